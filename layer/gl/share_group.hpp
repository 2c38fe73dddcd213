#pragma once

#include <optional>

#include "layer/core/context.hpp"
#include "layer/gl/caller_copier.hpp"
#include "layer/gl/companion.hpp"
#include "layer/gl/context_thread.hpp"
#include "layer/gl/copier.hpp"
#include "layer/gl/semaphores.hpp"
#include "layer/vulkan/external.hpp"

namespace scoria::gl {

/// The application's context, as the properties of an OpenCL context name it.
struct Partner {
  void* context = nullptr;
  void* eglDisplay = nullptr;
  void* glxDisplay = nullptr;
};

/// Scoria's way into the objects of an OpenGL context: a companion context, on a thread of its own.
class ShareGroup final : public core::Sharing {
 public:
  explicit ShareGroup(const Partner& partner);
  ~ShareGroup() override;

  /// Whether OpenGL runs on this device and driver, which sharing memory takes.
  bool runsOn(const core::Device& device) const;
  /// Chooses among open devices the one that holds the shared objects, and finds out how it can share them.
  void settleOn(std::span<core::Device* const> devices);

  core::Device& device() const { return *device_; }
  /// Why objects must be copied through the host; empty if they need not be.
  const std::string& obstacle() const { return obstacle_; }
  /// How objects are shared, and why, as a sentence.
  std::string route() const;

  /// Whether any OpenGL context is current on the calling thread.
  bool callerHasContext() const { return currentContext_() != nullptr; }
  /// Waits for the commands of that context, if there is one.
  void finishCaller() const {
    if (callerHasContext()) gl_.Finish();
  }
  const Functions& gl() const { return gl_; }

  /// Runs `job` with the companion current.
  void run(const std::function<void()>& job);
  /// Runs `job`, which destroys objects, in the same way for as long as there is a companion.
  void cleanUp(const std::function<void()>& job);

  // These are for jobs.
  Copier& copier() { return *copier_; }
  /// A memory object for an allocation. Leaves a failure for the caller to check.
  Name import(const vulkan::ExternalMemory& memory) const;

  /// Null where OpenGL imports none.
  Semaphores* semaphores() { return semaphores_ ? &*semaphores_ : nullptr; }
  /// Null unless the application's context is current on this thread, and its state can be borrowed.
  const CallerCopier* callerCopier();
  /// Held while objects change hands.
  std::mutex& handoverMutex() { return handoverMutex_; }

 private:
  void readIdentity();
  std::string findObstacle() const;
  void close();

  void* const partnerContext_;
  ContextThread thread_;
  std::unique_ptr<Companion> companion_;
  std::function<void*()> currentContext_;
  Functions gl_;
  std::string renderer_;
  std::string deviceUuid_;  ///< Empty if OpenGL imports no memory.
  std::string driverUuid_;
  core::Device* device_ = nullptr;
  std::string obstacle_;
  std::optional<Copier> copier_;
  std::optional<CallerCopier> callerCopier_;
  std::optional<Semaphores> semaphores_;
  std::mutex handoverMutex_;
};

}  // namespace scoria::gl
