#include "layer/core/queue.hpp"

#include <algorithm>
#include <array>
#include <memory_resource>
#include <optional>
#include <system_error>

#include "layer/base/log.hpp"
#include "layer/core/internal_events.hpp"
#include "layer/core/traced_command.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/recorder.hpp"
#include "layer/vulkan/thread.hpp"
#include "layer/vulkan/trace.hpp"

namespace scoria::core {
namespace {

/// With more commands deferred than this, the application waits for the worker to do what it can.
constexpr size_t mostDeferred = 4096;

/// A launch that owns what it refers to.
class KeptLaunch {
 public:
  explicit KeptLaunch(const Launch& launch)
      : dispatches_(launch.dispatches.begin(), launch.dispatches.end()),
        memory_(launch.memory.begin(), launch.memory.end()),
        buffers_(launch.buffers.begin(), launch.buffers.end()),
        launch_{dispatches_, memory_, buffers_, launch.untracked, launch.onComplete} {
    for (vulkan::Dispatch& dispatch : dispatches_) {
      owners_.push_back(dispatch.pipeline->shared_from_this());
      dispatch.push = bytes_.emplace_back(dispatch.push.begin(), dispatch.push.end());
      if (!dispatch.spill.empty())
        dispatch.spill = bytes_.emplace_back(dispatch.spill.begin(), dispatch.spill.end());
      if (!dispatch.descriptors.empty())
        dispatch.descriptors =
            descriptors_.emplace_back(dispatch.descriptors.begin(), dispatch.descriptors.end());
    }
    for (const MemoryUse& use : memory_) objects_.emplace_back(use.memory);
    for (const BufferUse& use : buffers_) owners_.push_back(use.buffer->shared_from_this());
  }

  const Launch& launch() const { return launch_; }

 private:
  std::vector<vulkan::Dispatch> dispatches_;
  const std::vector<MemoryUse> memory_;
  const std::vector<BufferUse> buffers_;
  const Launch launch_;
  std::vector<std::vector<std::byte>> bytes_;
  std::vector<std::vector<vulkan::Descriptor>> descriptors_;
  std::vector<std::shared_ptr<const void>> owners_;
  std::vector<Ref<Memory>> objects_;
};

/// What a deferred command waits for. The first is the call that defers it.
struct Obstacles {
  std::atomic<size_t> count = 1;
  Task start;

  void clearOne() {
    if (--count == 0) start();
  }
};

}  // namespace

struct Queue::Deferred {
  Ref<Event> event;  ///< Keeps the queue alive.
  Ordering ordering;
  Command command;
  std::vector<cl_event> waits;
  std::vector<Ref<Event>> waitOwners;
};

/// The compiling of a deferred launch's pipeline. The queue and its context count it for as long as it
/// exists.
class Queue::Compile {
 public:
  struct Permits {
    std::shared_ptr<const void> recording = permitBackgroundWork(vulkan::BackgroundWork::Recording);
    std::shared_ptr<const void> compiling = permitBackgroundWork(vulkan::BackgroundWork::Compiling);
  };

  Compile(Permits permits, Queue& queue, const vulkan::Pipeline& pipeline, HostEvent& done)
      : permits_(std::move(permits)), queue_(queue), pipeline_(pipeline.shared_from_this()), done_(done) {
    queue.compiles_.begin();
    queue.context().compiles().begin();
  }
  ~Compile() {
    queue_->compiles_.end();
    queue_->context().compiles().end();
  }
  Compile(const Compile&) = delete;
  Compile& operator=(const Compile&) = delete;

  /// To be held until the launch has been deferred, or has failed to be.
  std::unique_lock<std::mutex> holdBack() { return std::unique_lock(deferring_); }

  /// Returns when the launch has been recorded, or is left waiting for something else.
  void run() {
    // After a failure, the launch tries again and reports its own.
    vulkan::runLogged([&] { pipeline_->compile(); });
    permits_.compiling = nullptr;
    holdBack().unlock();
    done_->finish(CL_SUCCESS);
    queue_->worker_.drain();
  }

 private:
  Permits permits_;  ///< The last to go, since releasing the others calls Vulkan.
  const Ref<Queue> queue_;
  const std::shared_ptr<const vulkan::Pipeline> pipeline_;
  const Ref<HostEvent> done_;
  std::mutex deferring_;
};

Queue::Queue(Context& context, Device& device, cl_command_queue_properties properties,
             std::vector<cl_queue_properties> propertyList)
    : context_(context),
      device_(device),
      stream_(device.vulkan().stream()),
      properties_(properties),
      propertyList_(std::move(propertyList)),
      traceTrack_(vulkan::addTraceTrack("queue", device.physical().properties.deviceName)) {}

Queue::Queue(Context& context, Device& device, Sink sink)
    : context_(context),
      device_(device),
      stream_(device.vulkan().stream()),
      traceTrack_(0),
      sink_(std::move(sink)) {}

void Queue::changeProperties(cl_command_queue_properties properties, bool enable) {
  if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) finish();
  if (enable) {
    properties_ |= properties;
  } else {
    properties_ &= ~properties;
  }
}

/// Runs `record` now if the command's turn has come, and otherwise the Command that `keep` gives, later.
template <class Record, class Keep>
void Queue::submit(const Request& request, Ordering ordering, const Record& record, const Keep& keep) {
  if ((properties() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0)
    ordering.followsAll = ordering.precedesAll = true;
  Ref<Event> event = request.event ? make<Event>(*this, request.type) : nullptr;

  std::unique_lock lock(mutex_);
  if (mayRunNow(request.waits, ordering)) [[likely]] {
    const Recorded recorded =
        order(run(record, event.get()), request.waits, ordering, static_cast<bool>(event));
    lock.unlock();
    if (event) event->settle(CL_SUCCESS, recorded.ticket);
    if (request.blocking && !recorded.seemsComplete) stream_.wait(recorded.ticket);
    stream_.pace();
  } else {
    if (!event) event = make<Event>(*this, request.type);
    defer(*event, request.waits, ordering, keep());
    lock.unlock();
    if (deferredCount_ > mostDeferred) worker_.drain();
    if (const cl_int status = request.blocking ? event->wait() : CL_COMPLETE; status < 0) {
      unseenFailure_ = CL_SUCCESS;
      fail(status, "the command, or one that it waited for, has failed");
    }
  }
  if (request.blocking) reportUnseenFailure();
  if (request.event) *request.event = event.share();
}

void Queue::reportUnseenFailure() {
  if (unseenFailure_.load(std::memory_order_relaxed) == CL_SUCCESS) [[likely]]
    return;
  const cl_int failure = unseenFailure_.exchange(CL_SUCCESS);
  require(failure == CL_SUCCESS, failure == CL_OUT_OF_HOST_MEMORY ? failure : CL_OUT_OF_RESOURCES,
          "an earlier command of the queue has failed");
}

bool Queue::mayRunNow(WaitList waits, Ordering ordering) const {
  if (gate_ || ordering.lengthy || (ordering.followsAll && !sinceGate_.empty())) return false;
  return std::ranges::all_of(waits, [&](cl_event handle) {
    return eventOf(handle).precedesCommandsOn(device_) && !eventOf(handle).failed();
  });
}

template <class Record>
Queue::Recorded Queue::run(const Record& record, const Event* event) {
  // Even a copy by the host would be of memory whose content is now undefined.
  require(!stream_.lost(), CL_OUT_OF_RESOURCES, "the device is lost");
  std::unique_lock<std::mutex> migrating;
  if (context_->devices().size() > 1) migrating = std::unique_lock(context_->migrationMutex());

  const bool profiled = event && event->profile();
  if (profiled) {
    event->profile()->submitted = vulkan::now();
    vulkan::Recorder recorder(stream_);
    recorder.serialize();
    recorder.timestamp({event->profile(), &event->profile()->execution.start});
  }
  Recorded recorded;
  try {
    recorded = record();
    if (profiled) {
      vulkan::Recorder recorder(stream_);
      recorder.timestamp({event->profile(), &event->profile()->execution.end});
      recorded.ticket = recorder.ticket();
    }
  } catch (...) {
    // What was recorded before the failure must not use the application's memory afterwards.
    stream_.tryWait(stream_.last());
    throw;
  }
  return recorded;
}

/// Hazard tracking orders the commands' effects. What is left is to order their completion.
Queue::Recorded Queue::order(Recorded recorded, WaitList waits, Ordering ordering, bool hasEvent) {
  const vulkan::Ticket last = last_.load(std::memory_order_relaxed);
  recorded.ticket = std::max(recorded.ticket, ordering.followsAll ? last : floor_);
  for (cl_event wait : waits) recorded.ticket = std::max(recorded.ticket, eventOf(wait).ticketOn(device_));
  if (ordering.precedesAll) floor_ = recorded.ticket;
  last_.store(std::max(last, recorded.ticket), std::memory_order_release);

  recorded.seemsComplete =
      recorded.seemsComplete && !hasEvent && waits.empty() && stream_.hasRetired(lastNoticeable_);
  if (!recorded.seemsComplete) lastNoticeable_ = std::max(lastNoticeable_, recorded.ticket);
  return recorded;
}

void Queue::defer(Event& event, WaitList waits, Ordering ordering, Command command) {
  const auto obstacles = std::make_shared<Obstacles>();
  Task start = worker_.reserve(
      [this, deferred = Deferred{
                 event, ordering, std::move(command), {waits.begin(), waits.end()}, holdAll(waits)}] {
        runDeferred(deferred);
      });
  const auto follow = [&](Event& earlier) {
    ++obstacles->count;
    earlier.whenPreceding(&device_, [obstacles] { obstacles->clearOne(); });
  };
  for (cl_event wait : waits) follow(eventOf(wait));
  if (gate_) follow(*gate_);
  if (ordering.followsAll) {
    for (Event* earlier : sinceGate_) follow(*earlier);
  }
  std::unordered_set<Event*> replacement;
  if (!ordering.precedesAll) (ordering.followsAll ? replacement : sinceGate_).insert(&event);

  // Nothing can fail from here on.
  if (ordering.followsAll) sinceGate_.swap(replacement);
  if (ordering.precedesAll) gate_ = &event;
  ++deferredCount_;
  obstacles->start = std::move(start);
  obstacles->clearOne();
}

void Queue::runDeferred(const Deferred& deferred) {
  const Ref<Event>& event = deferred.event;
  cl_int outcome = CL_SUCCESS;
  Recorded recorded;
  std::optional<Error> complaint;
  try {
    if (std::ranges::any_of(deferred.waitOwners, [](const Ref<Event>& wait) { return wait->failed(); })) {
      outcome = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    } else {
      // Without the lock, since it may wait for the device. What must follow it is deferred meanwhile.
      recorded = run(deferred.command, event.get());
    }
  } catch (const Error& error) {
    outcome = error.code();
    complaint = error;
  } catch (const std::exception&) {
    outcome = CL_OUT_OF_HOST_MEMORY;
  }
  std::unique_lock lock(mutex_);
  if (outcome == CL_SUCCESS) {
    recorded = order(recorded, deferred.waits, deferred.ordering, true);
  } else if (outcome != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
    unseenFailure_ = outcome;
  }
  if (gate_ == event.get()) gate_ = nullptr;
  sinceGate_.erase(event.get());
  event->settle(outcome, recorded.ticket);
  const bool caughtUp = --deferredCount_ == 0;
  lock.unlock();

  if (caughtUp) flush();
  stream_.pace();
  if (!complaint) return;
  log(LogLevel::Error, complaint->what());
  callbackWorker().post([context = context_, error = *complaint] { context->notify(error.what()); });
}

Queue::Recorded Queue::record(const Launch& launch) {
  if (launch.dispatches.empty() && !launch.onComplete) return {};
  for (const vulkan::Dispatch& dispatch : launch.dispatches) {
    if (!dispatch.pipeline->isCompiled()) dispatch.pipeline->compile();
  }
  std::array<std::byte, 16 * sizeof(vulkan::Use)> stack;
  std::pmr::monotonic_buffer_resource arena(stack.data(), stack.size(), std::pmr::new_delete_resource());
  std::pmr::vector<vulkan::Use> uses(&arena);
  uses.reserve(launch.memory.size() + launch.buffers.size());
  for (const MemoryUse& use : launch.memory) uses.push_back(use.memory->acquire(device_, use.access));
  for (const BufferUse& use : launch.buffers) uses.push_back({use.buffer, use.access});
  Recorded recorded;
  {
    vulkan::Recorder recorder(stream_);
    recorder.dispatch(launch.dispatches, {uses, launch.untracked});
    if (launch.onComplete) recorder.hostStep(launch.onComplete);
    recorded.ticket = recorder.ticket();
  }
  for (const MemoryUse& use : launch.memory) {
    if (use.access.writes) recorded.ticket = std::max(recorded.ticket, use.memory->publish(device_));
  }
  return recorded;
}

Queue::Command Queue::keep(const Launch& launch) {
  return [this, kept = std::make_shared<KeptLaunch>(launch)] { return record(kept->launch()); };
}

void Queue::launch(const Request& request, const Launch& launch) {
  awaitOtherQueues(request.waits);
  for (const vulkan::Dispatch& dispatch : launch.dispatches) {
    if (dispatch.pipeline->isCompiled()) [[likely]]
      continue;
    if (launchOnceCompiled(request, launch)) return;
    dispatch.pipeline->compile();
  }
  if (sink_) [[unlikely]]
    return sink_(request, launch, keep(launch));
  if (traceTrack_ != 0) [[unlikely]]
    return submitCommand(request, {}, keep(launch));
  submit(request, {}, [&] { return record(launch); }, [&] { return keep(launch); });
}

/// Defers a launch while another thread compiles its pipeline, unless the caller had better do that.
bool Queue::launchOnceCompiled(const Request& request, const Launch& launch) {
  if (!launch.compilesAside || sink_ || request.blocking || launch.dispatches.size() != 1) return false;
  // Those who wait for the compile would wait for the worker's other commands too, and so for the device.
  if (compiles_.isZero() && !worker_.isIdle()) return false;
  const vulkan::Pipeline& pipeline = *launch.dispatches.front().pipeline;
  Compile::Permits permits;
  if (!permits.compiling || !pipeline.claim()) return false;

  const Ref<HostEvent> compiled = make<HostEvent>(*context_);
  std::vector waits(request.waits.begin(), request.waits.end());
  waits.push_back(compiled->handle());
  Request later = request;
  later.waits = waits;
  const auto compile = std::make_shared<Compile>(std::move(permits), *this, pipeline, *compiled);
  const std::unique_lock deferring = compile->holdBack();
  try {
    anyWorker().post([compile] { compile->run(); });
    submitCommand(later, {}, keep(launch));
  } catch (const std::system_error&) {
    // There is no thread to spare.
    return false;
  }
  return true;
}

/// Only a queue's own launches are deferred behind its compiles, so that it knows when they all are recorded.
void Queue::awaitOtherQueues(WaitList waits) const {
  for (cl_event wait : waits) {
    const Event& event = eventOf(wait);
    if (!event.settled() && event.queue() && event.queue() != this) awaitWorkers(event.queue()->compiles_);
  }
}

/// Other commands wait for such launches instead of queueing behind them, since careless programs count on a
/// write taking their data at once.
void Queue::awaitCompiles(WaitList waits) const {
  awaitOtherQueues(waits);
  awaitWorkers(compiles_);
}

void Queue::submitCommand(const Request& request, Ordering ordering, Command command) {
  if (traceTrack_ != 0) command = traced(stream_, traceTrack_, request, std::move(command));
  submit(request, ordering, command, [&] { return std::move(command); });
}

void Queue::enqueue(const Request& request, Command command) {
  if (sink_) return sink_(request, {.memory = request.operands}, std::move(command));
  awaitCompiles(request.waits);
  submitCommand(request, {}, std::move(command));
}

void Queue::enqueueLengthy(const Request& request, Command command) {
  if (sink_) return enqueue(request, std::move(command));
  awaitCompiles(request.waits);
  submitCommand(request, {.lengthy = !request.blocking}, std::move(command));
}

void Queue::synchronize(const Request& request) {
  awaitOtherQueues(request.waits);
  const auto nothing = [] { return Recorded{}; };
  submit(request, {.followsAll = request.waits.empty(), .precedesAll = request.type == CL_COMMAND_BARRIER},
         nothing, [&] { return nothing; });
}

void Queue::flush() {
  // At exit, the Vulkan driver may be half gone: only work that someone waits for is worth the risk.
  if (stream_.closed()) return;
  stream_.flushSoon(last_);
  stream_.pace();
}

void Queue::finish() {
  if (deferredCount_ != 0) return synchronize({.type = CL_COMMAND_MARKER, .blocking = true});
  stream_.wait(last_);
  reportUnseenFailure();
}

}  // namespace scoria::core
