#pragma once

#include <functional>
#include <mutex>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "layer/core/event.hpp"
#include "layer/core/memory.hpp"
#include "layer/core/worker.hpp"
#include "layer/vulkan/pipeline.hpp"

namespace scoria::vulkan {
class Buffer;
}

namespace scoria::core {

struct MemoryUse {
  Memory* memory = nullptr;
  vulkan::Access access;
};

/// What every clEnqueue* call says about its command.
struct Request {
  cl_command_type type = 0;
  WaitList waits;
  cl_event* event = nullptr;  ///< Where the application wants the command's event, if it does.
  bool blocking = false;
  std::string_view kernel;  ///< For the trace, as is `bytes`.
  uint64_t bytes = 0;
  /// All that a transfer touches, if the device does it alone and in the same way every time.
  std::span<const MemoryUse> operands;

  Request moving(uint64_t size, std::span<const MemoryUse> touched = {}) const {
    return {type, waits, event, blocking, kernel, size, touched};
  }
};

struct BufferUse {
  vulkan::Buffer* buffer = nullptr;
  vulkan::Access access;
};

/// A kernel launch. It only borrows: the queue copies or holds whatever it needs after the call.
struct Launch {
  /// They may run in any order and at once. With none, the launch is a marker.
  std::span<const vulkan::Dispatch> dispatches;
  std::span<const MemoryUse> memory;
  std::span<const BufferUse> buffers;  ///< The driver's own: program data, tables, printf.
  vulkan::Access untracked;            ///< What it may do to any memory at all.
  /// Runs on the host, on any thread, after the kernel and before its event completes. It sees what the
  /// kernel wrote to Host buffers once it has invalidated them. It must not wait, enqueue or throw.
  std::function<void()> onComplete;
  /// Whether a new pipeline is worth compiling on another thread, because launches of others may follow.
  bool compilesAside = false;
};

/// A command queue. A command whose turn has come is recorded into its device's stream at once, on the
/// caller's thread. One that waits for a user event, another device or its pipeline is recorded later, by the
/// queue's worker.
class Queue final : public ApiObject<cl_command_queue, ObjectKind::Queue> {
 public:
  /// `propertyList` is as the application gave it, with the terminator; empty if it gave none.
  Queue(Context& context, Device& device, cl_command_queue_properties properties,
        std::vector<cl_queue_properties> propertyList);

  Context& context() const { return *context_; }
  Context* owningContext() override { return context_.get(); }
  Device& device() const { return device_; }
  cl_command_queue_properties properties() const { return properties_; }
  std::span<const cl_queue_properties> propertyList() const { return propertyList_; }

  /// Turns properties on or off, once the commands so far have finished.
  void changeProperties(cl_command_queue_properties properties, bool enable);

  void launch(const Request& request, const Launch& launch);

  /// What a command tells its queue once it has been recorded.
  struct Recorded {
    vulkan::Ticket ticket = 0;  ///< When it completes; zero if it left nothing for the device to do.
    /// Whether the application cannot tell that it has not completed, so that a blocking call may return.
    bool seemsComplete = false;
  };
  /// Records a command. It owns what it needs, and may wait for the device but for nothing else.
  using Command = std::function<Recorded()>;

  /// Takes the commands of a queue that runs none. Of a transfer, the Launch has only the request's operands.
  using Sink = std::function<void(const Request&, const Launch&, Command)>;
  /// A queue that only checks and prepares commands. Whoever runs them must do so one at a time.
  Queue(Context& context, Device& device, Sink sink);

  void enqueue(const Request& request, Command command);
  /// The same, for a command that keeps a thread busy for long: the caller's only if the call is blocking.
  void enqueueLengthy(const Request& request, Command command);

  /// A marker or a barrier, as the request's type says. With no wait list, it follows every earlier command.
  void synchronize(const Request& request);

  void flush();
  void finish();

 private:
  struct Deferred;
  class Compile;
  struct Ordering {
    bool followsAll = false;
    bool precedesAll = false;
    bool lengthy = false;
  };

  template <class Record, class Keep>
  void submit(const Request& request, Ordering ordering, const Record& record, const Keep& keep);
  template <class Record>
  Recorded run(const Record& record, const Event* event);
  Recorded order(Recorded recorded, WaitList waits, Ordering ordering, bool hasEvent);

  bool launchOnceCompiled(const Request& request, const Launch& launch);
  void awaitOtherQueues(WaitList waits) const;
  void awaitCompiles(WaitList waits) const;
  Command keep(const Launch& launch);
  void submitCommand(const Request& request, Ordering ordering, Command command);
  bool mayRunNow(WaitList waits, Ordering ordering) const;
  void defer(Event& event, WaitList waits, Ordering ordering, Command command);
  void runDeferred(const Deferred& deferred);
  void reportUnseenFailure();
  Recorded record(const Launch& launch);

  const Ref<Context> context_;
  Device& device_;
  vulkan::Stream& stream_;
  std::atomic<cl_command_queue_properties> properties_;
  const std::vector<cl_queue_properties> propertyList_;
  const uint32_t traceTrack_;  ///< Zero when there is no trace.
  /// Of a deferred command. The next call that blocks reports it, since few programs ask an event how it
  /// ended.
  std::atomic<cl_int> unseenFailure_ = CL_SUCCESS;
  std::atomic<vulkan::Ticket> last_ = 0;  ///< When every recorded command has completed.
  std::atomic<size_t> deferredCount_ = 0;
  WorkCount compiles_;  ///< Deferred launches whose pipelines are being compiled.
  const Sink sink_;
  const Worker worker_;

  std::mutex mutex_;                      ///< Guards the rest.
  vulkan::Ticket lastNoticeable_ = 0;     ///< When every recorded command seems to have completed.
  vulkan::Ticket floor_ = 0;              ///< No later command completes before this.
  Event* gate_ = nullptr;                 ///< The last deferred command that all later ones follow.
  std::unordered_set<Event*> sinceGate_;  ///< The deferred commands after it.
};

}  // namespace scoria::core
