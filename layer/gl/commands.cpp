#include "layer/gl/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "layer/base/log.hpp"
#include "layer/core/internal_events.hpp"
#include "layer/gl/shared_object.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/recorder.hpp"

#include <CL/cl_gl.h>

namespace scoria::gl {
namespace {

using vulkan::Handover;
using vulkan::Ticket;

/// One acquire or release, while its command is being recorded. The copies run in the application's context
/// where they can, and otherwise in the companion.
///
/// Each side's work is submitted only when the host has seen the other's end: a GPU switches to a context
/// just to find it waiting, and a switch takes longer than the copies. A semaphore often costs two more
/// switches, so only the companion has one, for the routes by which a driver may change an image's layout.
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

  Ticket acquire() {
    // To copy one of these again would undo what kernels have written.
    std::erase_if(objects_, [](const SharedObject* object) { return object->acquired(); });
    if (objects_.empty()) return 0;
    const std::optional<CopyPlan> plan = planForCaller(objects_, Handover::Acquire);
    if (!plan || !copyInCaller(*plan)) copyIn();
    for (SharedObject* object : objects_) {
      object->setAcquired(true);
      include(object->twin().giveToVulkan());
      object->takeWritten();
    }
    if (sameDevice_) return ticket_;
    // The ticket means nothing to the queue of another device.
    stream_.wait(ticket_);
    return 0;
  }

  /// Returns when OpenGL may use the objects.
  void release() {
    for (const SharedObject* object : objects_) {
      if (!object->acquired())
        fail(CL_INVALID_OPERATION, "OpenGL " + object->origin().text() + " has not been acquired");
    }
    std::vector<SharedObject*> written;
    for (SharedObject* object : objects_) {
      const bool needed = object->takeWritten();
      if (needed) written.push_back(object);
      include(object->twin().takeFromVulkan(needed));
      object->setAcquired(false);
    }
    const std::optional<CopyPlan> plan = planForCaller(written, Handover::Release);
    if (!plan && !written.empty()) prepareSemaphore();
    if (semaphore_)
      include(semaphore_->freeAt = vulkan::Recorder(stream_).signal(semaphore_->vulkan->handle()));
    stream_.wait(ticket_);
    if (written.empty() || (plan && copyInCaller(*plan))) return;
    group_.run([&] { copyBack(written); });
  }

 private:
  /// The copies, if the application's context can do them all.
  std::optional<CopyPlan> planForCaller(std::span<SharedObject* const> objects, Handover direction) const {
    if (!caller_ || objects.empty()) return std::nullopt;
    CopyPlan plan;
    bool whole = false;
    try {
      group_.run([&] {
        whole = std::ranges::all_of(objects, [&](const SharedObject* object) {
          return object->twin().plan(object->inspectAgain(gl_), direction, plan);
        });
      });
    } catch (const Error&) {
      // The companion meets the same failure, and sees to the other objects.
      return std::nullopt;
    }
    return whole ? std::optional(std::move(plan)) : std::nullopt;
  }

  /// False if the copies must be done again.
  bool copyInCaller(const CopyPlan& plan) const {
    const bool done = caller_->copy(plan);
    if (done && logs(LogLevel::Debug)) {
      log(LogLevel::Debug,
          fmt::format("GL sharing: in the application's context, {} buffers copied, and {} images "
                      "copied by a compute shader",
                      plan.buffers.size(), plan.images.size()));
    }
    return done;
  }

  void copyIn() {
    prepareSemaphore();
    group_.run([&] {
      std::vector<Source> sources;
      sources.reserve(objects_.size());
      for (const SharedObject* object : objects_) sources.push_back(object->inspectAgain(gl_));
      for (size_t i = 0; i < sources.size(); ++i) objects_[i]->twin().copyFrom(sources[i]);
      if (semaphore_) operate(gl_.SignalSemaphoreEXT);
      gl_.Finish();
    });
    if (!semaphore_) return;
    vulkan::Recorder recorder(stream_);
    recorder.waitFor(semaphore_->vulkan->handle());
    include(semaphore_->freeAt = recorder.ticket());
  }

  /// A failure does not keep the other objects from getting back.
  void copyBack(std::span<SharedObject* const> written) const {
    if (semaphore_) operate(gl_.WaitSemaphoreEXT);
    std::exception_ptr failure;
    for (const SharedObject* object : written) {
      try {
        object->twin().copyTo(object->inspectAgain(gl_));
      } catch (...) {
        failure = std::current_exception();
      }
    }
    gl_.Finish();
    if (failure) std::rethrow_exception(failure);
  }

  void prepareSemaphore() {
    Semaphores* semaphores = group_.semaphores();
    if (!semaphores) return;
    semaphore_ = semaphores->findFree();
    if (!semaphore_) group_.run([&] { semaphore_ = &semaphores->add(); });
  }

  void operate(decltype(Functions::WaitSemaphoreEXT) operation) const {
    TwinNames names;
    for (const SharedObject* object : objects_) object->twin().list(names);
    const std::vector<GLenum> layouts(names.textures.size(), GL_LAYOUT_GENERAL_EXT);
    operation(semaphore_->gl, names.buffers.size(), names.buffers.data(), names.textures.size(),
              names.textures.data(), layouts.data());
  }

  void include(Ticket ticket) { ticket_ = std::max(ticket_, ticket); }

  ShareGroup& group_;
  const Functions& gl_;
  vulkan::Stream& stream_;
  const bool sameDevice_;
  const std::lock_guard<std::mutex> lock_;
  const CallerCopier* const caller_ = group_.callerCopier();
  std::vector<SharedObject*> objects_;
  Semaphores::Semaphore* semaphore_ = nullptr;  ///< Null if none is needed, or OpenGL imports none.
  Ticket ticket_ = 0;
};

class FenceEvent final : public core::Event {
 public:
  explicit FenceEvent(core::Context& context) : Event(context, CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR) {}
};

}  // namespace

void enqueueAcquire(core::Queue& queue, const core::Request& request, SharedMemory objects) {
  if (objects.empty()) return queue.synchronize(request);
  shareGroupOf(queue.context()).finishCaller();
  queue.enqueue(request, [&queue, objects = std::move(objects)] {
    return core::Queue::Recorded{Exchange(queue, objects).acquire()};
  });
}

void enqueueRelease(core::Queue& queue, const core::Request& request, SharedMemory objects) {
  if (objects.empty()) return queue.synchronize(request);
  const core::Ref<core::Event> event = core::enqueueTracked(request, [&](const core::Request& tracked) {
    queue.enqueue(tracked, [&queue, objects = std::move(objects)] {
      Exchange(queue, objects).release();
      return core::Queue::Recorded{};
    });
  });
  // Holding the caller holds its context.
  if (shareGroupOf(queue.context()).callerHasContext() && !core::awaitRecording(*event)) {
    log(LogLevel::Warning,
        "GL sharing: a release waits for a user event, so OpenGL must not use its objects before it "
        "completes");
  }
}

core::Ref<core::Event> createFenceEvent(core::Context& context, GLsync fence) {
  ShareGroup& group = shareGroupOf(context);
  const Functions& gl = group.gl();
  if (group.callerHasContext()) gl.Flush();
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
