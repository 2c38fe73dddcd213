#pragma once

// Events with which the driver orders commands among themselves and with work on the host.

#include <functional>

#include "layer/core/queue.hpp"

namespace scoria::core {

/// A user event that the driver sets.
class HostEvent final : public Event {
 public:
  /// One that waits for a further call of the application's counts among the context's unset user events.
  explicit HostEvent(Context& context, bool awaitsApplication = false);

  /// `outcome` is CL_SUCCESS or a negative code. Only the first call counts.
  void finish(cl_int outcome);

 private:
  const bool awaitsApplication_;
};

/// Has `enqueue` submit a request, and gives the command's event whether or not the application wants it too.
Ref<Event> enqueueTracked(const Request& request, const std::function<void(const Request&)>& enqueue);

/// Holds the caller until a command has been recorded. The command may be waiting for a user event that this
/// very thread is to set, so while any is unset the wait has a limit; false if that is reached.
bool awaitRecording(const Event& event);

}  // namespace scoria::core
