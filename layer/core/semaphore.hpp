#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "layer/core/internal_events.hpp"

namespace scoria::vulkan {
class ExternalSemaphore;
}

namespace scoria::core {

/// A binary semaphore. Its waits are paired with its signals in the order in which each kind is enqueued, and
/// a wait follows its signal as it would an event. One that is shared by an opaque file is a Vulkan
/// semaphore, whose signals and waits are submitted in the order in which they are enqueued. Safe from any
/// thread.
class Semaphore final : public ApiObject<cl_semaphore_khr, ObjectKind::Semaphore> {
 public:
  struct Description {
    std::vector<cl_properties> properties;                 ///< As given, with the terminator.
    cl_external_semaphore_handle_type_khr handleType = 0;  ///< Zero unless it is exportable or imported.
    std::optional<int> importedFile;
  };
  enum class Operation : uint8_t { Signal, Wait };

  static bool canExport(const Device& device, cl_external_semaphore_handle_type_khr type);
  static bool canImport(const Device& device, cl_external_semaphore_handle_type_khr type);

  /// Owns an imported file if it succeeds.
  Semaphore(Context& context, Device& device, Description description);
  /// Waits that have no signal yet fail, since none can come.
  ~Semaphore() override;

  Context& context() const { return *context_; }
  Context* owningContext() override { return context_.get(); }
  Device& device() const { return device_; }
  const Description& description() const { return description_; }
  bool isExportable() const { return description_.handleType != 0 && !description_.importedFile; }

  /// As far as OpenCL can know: what another API does with an opaque file's semaphore does not show.
  bool isSignalled() const;
  /// A new file descriptor. A sync file takes a signal, as a wait would.
  int exportFile();
  /// Replaces the signals that no wait has taken with that of a sync file, which it owns if it succeeds.
  void importSyncFile(int file);

  /// The semaphores are of the queue's device. What another API can see has been submitted on return.
  static void enqueue(Queue& queue, const Request& request, Operation operation,
                      std::span<Semaphore* const> semaphores);

 private:
  /// A semaphore's part in a command. Any member may be null.
  struct Turn {
    Ref<HostEvent> after;                               ///< What the command follows.
    Ref<HostEvent> recorded;                            ///< To be set once the command has been recorded.
    std::shared_ptr<vulkan::ExternalSemaphore> native;  ///< What it signals, or waits for, in Vulkan.
  };
  /// One that no wait has taken.
  struct Signal {
    Ref<HostEvent> recorded;  ///< Null for an imported sync file.
    std::shared_ptr<vulkan::ExternalSemaphore> syncFile;
  };

  Turn takeTurn(Operation operation);
  void noteCommand(Operation operation, Event& event);

  const Ref<Context> context_;
  Device& device_;
  const Description description_;
  std::shared_ptr<vulkan::ExternalSemaphore> opaque_;

  mutable std::mutex mutex_;
  std::deque<Signal> signals_;
  std::deque<Ref<HostEvent>> waits_;  ///< Those that have no signal yet.
  Ref<HostEvent> previous_;           ///< With `opaque_`: set once the latest command has been recorded.
  Ref<Event> lastSignal_;
  Ref<Event> lastWait_;
};

}  // namespace scoria::core
