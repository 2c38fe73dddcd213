#include "layer/gl/commands.hpp"

#include <algorithm>
#include <chrono>

#include "layer/base/log.hpp"
#include "layer/gl/shared_object.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/recorder.hpp"

#include <CL/cl_gl.h>

namespace scoria::gl {
namespace {

using Current = ShareGroup::Current;
using vulkan::Ticket;

/// A point in one context's commands that another is to wait for.
class Fence {
 public:
  explicit Fence(ShareGroup& group) : group_(group) {}
  Fence(const Fence&) = delete;
  Fence& operator=(const Fence&) = delete;
  ~Fence() {
    if (!sync_) return;
    group_.cleanUp([&] {
      if (group_.gl().alive) group_.gl().DeleteSync(sync_);
    });
  }

  bool isSet() const { return sync_ != nullptr; }

  // These act on the context that is current. Setting needs a flush after it.
  void set() { sync_ = group_.gl().FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0); }
  void await() {
    if (!sync_) return;
    group_.gl().WaitSync(sync_, 0, GL_TIMEOUT_IGNORED);
    group_.gl().DeleteSync(std::exchange(sync_, nullptr));
  }

 private:
  ShareGroup& group_;
  GLsync sync_ = nullptr;
};

/// One acquire or release, while its command is being recorded.
class Exchange {
 public:
  Exchange(const core::Queue& queue, const SharedMemory& memory)
      : group_(shareGroupOf(queue.context())),
        gl_(group_.gl()),
        stream_(group_.device().vulkan().stream()),
        sameDevice_(&queue.device() == &group_.device()),
        lock_(group_.handoverMutex()) {
    for (const core::Ref<core::Memory>& object : memory) {
      SharedObject* shared = SharedObject::of(*object);
      if (std::ranges::find(objects_, shared) == objects_.end()) objects_.push_back(shared);
    }
  }

  Ticket acquire(Fence& afterApplication) {
    // To copy one of these again would undo what kernels have written.
    std::erase_if(objects_, [](const SharedObject* object) { return object->acquired(); });
    prepareSemaphores();
    group_.run([&] {
      afterApplication.await();
      std::vector<Source> sources;
      for (const SharedObject* object : objects_) sources.push_back(object->inspectAgain(gl_));
      for (size_t i = 0; i < sources.size(); ++i) objects_[i]->twin().copyFrom(sources[i]);
      endGlWork();
    });
    awaitGlWork();
    for (SharedObject* object : objects_) {
      object->setAcquired(true);
      include(object->twin().giveToVulkan());
      object->takeWritten();
    }
    return result();
  }

  /// `beforeApplication` may be null. It is set only if the copies are still under way on return.
  Ticket release(Fence* beforeApplication) {
    for (const SharedObject* object : objects_) {
      if (!object->acquired())
        fail(CL_INVALID_OPERATION, "OpenGL " + object->origin().text() + " has not been acquired");
    }
    prepareSemaphores();
    std::vector<const SharedObject*> written;
    for (SharedObject* object : objects_) {
      const bool needed = object->takeWritten();
      if (needed) written.push_back(object);
      include(object->twin().takeFromVulkan(needed));
      object->setAcquired(false);
    }
    if (pair_) {
      vulkan::Recorder(stream_).signal(pair_->toGl.vulkan->handle());
    } else {
      stream_.wait(ticket_);
    }

    std::exception_ptr failure;
    group_.run([&] {
      if (pair_) operate(gl_.WaitSemaphoreEXT, pair_->toGl);
      // The other objects must get back, and the semaphores must stay in step.
      for (const SharedObject* object : written) {
        try {
          object->twin().copyTo(object->inspectAgain(gl_));
        } catch (...) {
          failure = std::current_exception();
        }
      }
      if (pair_ && beforeApplication) beforeApplication->set();
      endGlWork();
    });
    awaitGlWork();
    if (failure) std::rethrow_exception(failure);
    return result();
  }

 private:
  void prepareSemaphores() {
    Semaphores* semaphores = group_.semaphores();
    if (!semaphores) return;
    for (const SharedObject* object : objects_) object->twin().list(names_);
    layouts_.assign(names_.textures.size(), GL_LAYOUT_GENERAL_EXT);
    pair_ = semaphores->findFree();
    if (!pair_) group_.run([&] { pair_ = &semaphores->add(); });
  }

  void operate(decltype(Functions::WaitSemaphoreEXT) operation,
               const Semaphores::Semaphore& semaphore) const {
    operation(semaphore.gl, names_.buffers.size(), names_.buffers.data(), names_.textures.size(),
              names_.textures.data(), layouts_.data());
  }

  /// The last step of a job.
  void endGlWork() const {
    if (!pair_) return gl_.Finish();
    operate(gl_.SignalSemaphoreEXT, pair_->toVulkan);
    gl_.Flush();
  }

  /// Puts the device's later commands, and this one's completion, after that job's.
  void awaitGlWork() {
    if (!pair_) return;
    vulkan::Recorder recorder(stream_);
    recorder.waitFor(pair_->toVulkan.vulkan->handle());
    include(pair_->freeAt = recorder.ticket());
  }

  void include(Ticket ticket) { ticket_ = std::max(ticket_, ticket); }

  /// A ticket means nothing to the queue of another device.
  Ticket result() const {
    if (sameDevice_) return ticket_;
    stream_.wait(ticket_);
    return 0;
  }

  ShareGroup& group_;
  const Functions& gl_;
  vulkan::Stream& stream_;
  const bool sameDevice_;
  const std::lock_guard<std::mutex> lock_;
  std::vector<SharedObject*> objects_;
  TwinNames names_;
  std::vector<GLenum> layouts_;
  Semaphores::Pair* pair_ = nullptr;  ///< Null if the two sides wait for each other on the host.
  Ticket ticket_ = 0;
};

/// Holds the caller, and so its context, until a release is complete. The release may be waiting for a user
/// event that this very thread is to set, so while any is unset the wait has a limit.
void awaitRelease(const core::Event& release) {
  using namespace std::chrono_literals;
  const auto limit = std::chrono::steady_clock::now() + 250ms;
  while (!release.settled()) {
    if (release.context().unsetUserEvents() > 0 && std::chrono::steady_clock::now() > limit) {
      return log(LogLevel::Warning,
                 "GL sharing: a release waits for a user event, so OpenGL must not use its objects before it "
                 "completes");
    }
    std::this_thread::sleep_for(50us);
  }
  release.wait();
}

class FenceEvent final : public core::Event {
 public:
  explicit FenceEvent(core::Context& context) : Event(context, CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR) {}
};

}  // namespace

void enqueueAcquire(core::Queue& queue, const core::Request& request, SharedMemory objects) {
  if (objects.empty()) return queue.synchronize(request);
  ShareGroup& group = shareGroupOf(queue.context());
  const auto afterApplication = std::make_shared<Fence>(group);
  const Current current = group.current();
  // The companion cannot see the fences of a context outside the share group.
  if (current == Current::Other) group.gl().Finish();
  if (current == Current::Partner) {
    afterApplication->set();
    group.gl().Flush();
  }
  queue.enqueue(request, [&queue, objects = std::move(objects), afterApplication] {
    return core::Queue::Recorded{Exchange(queue, objects).acquire(*afterApplication)};
  });
}

void enqueueRelease(core::Queue& queue, const core::Request& request, SharedMemory objects) {
  if (objects.empty()) return queue.synchronize(request);
  ShareGroup& group = shareGroupOf(queue.context());
  const Current current = group.current();
  const auto beforeApplication = std::make_shared<Fence>(group);
  const std::thread::id waiter = current == Current::Partner ? std::this_thread::get_id() : std::thread::id();

  cl_event handle = nullptr;
  core::Request tracked = request;
  tracked.event = &handle;
  queue.enqueue(tracked, [&queue, objects = std::move(objects), beforeApplication, waiter] {
    Fence* fence = std::this_thread::get_id() == waiter ? beforeApplication.get() : nullptr;
    return core::Queue::Recorded{Exchange(queue, objects).release(fence)};
  });
  const core::Ref<core::Event> event = core::eventOf(handle);
  event->release();
  if (request.event) *request.event = event.share();

  if (beforeApplication->isSet()) return beforeApplication->await();
  if (current != Current::Nothing) awaitRelease(*event);
}

core::Ref<core::Event> createFenceEvent(core::Context& context, GLsync fence) {
  ShareGroup& group = shareGroupOf(context);
  const Functions& gl = group.gl();
  if (group.current() != Current::Nothing) gl.Flush();
  group.run([&] {
    require(gl.IsSync(fence), CL_INVALID_GL_OBJECT, "sync is not a sync object of the context's share group");
    gl.WaitSync(fence, 0, GL_TIMEOUT_IGNORED);
  });
  const core::Ref<core::Event> event = core::make<FenceEvent>(context);
  static const core::Worker* const waiter = new core::Worker;
  waiter->post([event, &group] {
    group.cleanUp([&] {
      if (group.gl().alive) group.gl().Finish();
    });
    event->settle(CL_SUCCESS);
  });
  return event;
}

}  // namespace scoria::gl
