#include "layer/core/semaphore.hpp"

#include <utility>

#include "layer/base/log.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/external_semaphore.hpp"
#include "layer/vulkan/recorder.hpp"
#include "layer/vulkan/transfers.hpp"

namespace scoria::core {
namespace {

using vulkan::ExternalSemaphore;
using vulkan::Ticket;
using Natives = std::vector<std::shared_ptr<ExternalSemaphore>>;

ExternalSemaphore::Type typeOf(cl_external_semaphore_handle_type_khr type) {
  return type == CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR ? ExternalSemaphore::opaque : ExternalSemaphore::syncFile;
}

template <class T>
T takeFirst(std::deque<T>& items) {
  T first = std::move(items.front());
  items.pop_front();
  return first;
}

Ticket submitSignals(vulkan::Device& device, const Natives& natives) {
  Ticket ticket = 0;
  for (const std::shared_ptr<ExternalSemaphore>& native : natives) {
    // A read is not complete until the host has done its part.
    device.stream().wait(device.stream().lastHostStep());
    ticket = vulkan::Recorder(device.stream()).signal(native->handle());
  }
  return ticket;
}

Ticket submitWaits(vulkan::Device& device, const Natives& natives) {
  vulkan::Stream& stream = device.stream();
  // This covers the signals of OpenCL's own, which have been recorded.
  Ticket ticket = stream.last();
  if (natives.empty()) return ticket;
  // A wait holds up the whole of its batch.
  stream.flush(ticket);
  {
    vulkan::Recorder recorder(stream);
    for (const std::shared_ptr<ExternalSemaphore>& native : natives) recorder.waitFor(native->handle());
    ticket = recorder.ticket();
  }
  stream.flush(ticket);
  // The other API may be using any of the application's memory, which later transfers would touch at once.
  device.transfers().hostMemory().expectWrite({static_cast<const std::byte*>(nullptr), PTRDIFF_MAX}, ticket);
  return ticket;
}

}  // namespace

bool Semaphore::canExport(const Device& device, cl_external_semaphore_handle_type_khr type) {
  return ExternalSemaphore::canExport(device.physical(), typeOf(type));
}

bool Semaphore::canImport(const Device& device, cl_external_semaphore_handle_type_khr type) {
  return ExternalSemaphore::canImport(device.physical(), typeOf(type));
}

Semaphore::Semaphore(Context& context, Device& device, Description description)
    : context_(context), device_(device), description_(std::move(description)) {
  const std::optional<int> file = description_.importedFile;
  if (description_.handleType == CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR) {
    opaque_ = file ? ExternalSemaphore::import(device.vulkan(), ExternalSemaphore::opaque, *file)
                   : ExternalSemaphore::create(device.vulkan());
  } else if (file) {
    importSyncFile(*file);
  }
}

Semaphore::~Semaphore() {
  for (const Ref<HostEvent>& wait : waits_) wait->finish(invalidHandle);
}

bool Semaphore::isSignalled() const {
  const std::lock_guard lock(mutex_);
  if (!signals_.empty() && !signals_.front().recorded) return signals_.front().syncFile->hasSignalled();
  if (!lastSignal_ || lastSignal_->status() != CL_COMPLETE) return false;
  return opaque_ || !signals_.empty() || (waits_.empty() && lastWait_ && lastWait_->status() > CL_COMPLETE);
}

int Semaphore::exportFile() {
  if (opaque_) return opaque_->exportFile();
  std::unique_lock lock(mutex_);
  if (!signals_.empty()) {
    // A queue's worker may be about to record it, its user event having just been set.
    const Ref<HostEvent> recorded = signals_.front().recorded;
    lock.unlock();
    awaitRecording(*recorded);
    lock.lock();
  }
  require(!signals_.empty() && signals_.front().recorded->settled(), CL_INVALID_OPERATION,
          "a sync file needs a signal that has been enqueued, and that waits for no user event");
  const Signal signal = takeFirst(signals_);
  require(!signal.recorded->failed(), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "the signal has failed");
  return signal.syncFile->exportFile();
}

void Semaphore::importSyncFile(int file) {
  Signal signal{.syncFile = ExternalSemaphore::import(device_.vulkan(), ExternalSemaphore::syncFile, file)};
  const std::lock_guard lock(mutex_);
  signals_ = {std::move(signal)};
  lastSignal_ = nullptr;
}

Semaphore::Turn Semaphore::takeTurn(Operation operation) {
  const std::lock_guard lock(mutex_);
  if (opaque_) {
    // A wait fails with its signal, which will never come. No other failure is handed on.
    const bool follows =
        previous_ && (!previous_->settled() || (operation == Operation::Wait && lastSignal_));
    Turn turn{follows ? previous_ : nullptr, make<HostEvent>(context()), opaque_};
    previous_ = turn.recorded;
    return turn;
  }
  if (operation == Operation::Wait) {
    if (signals_.empty()) return {.after = waits_.emplace_back(make<HostEvent>(context(), true))};
    const Signal signal = takeFirst(signals_);
    return signal.recorded ? Turn{.after = signal.recorded} : Turn{.native = signal.syncFile};
  }
  if (!waits_.empty()) return {.recorded = takeFirst(waits_)};
  Signal signal{make<HostEvent>(context())};
  if (isExportable())
    signal.syncFile = ExternalSemaphore::create(device_.vulkan(), ExternalSemaphore::syncFile);
  signals_.push_back(signal);
  return {.recorded = signal.recorded, .native = signal.syncFile};
}

void Semaphore::noteCommand(Operation operation, Event& event) {
  const std::lock_guard lock(mutex_);
  (operation == Operation::Signal ? lastSignal_ : lastWait_) = event;
  if (opaque_ && operation == Operation::Wait) lastSignal_ = nullptr;
}

void Semaphore::enqueue(Queue& queue, const Request& request, Operation operation,
                        std::span<Semaphore* const> semaphores) {
  std::vector<Turn> turns;
  const auto finish = [](const std::vector<Turn>& all, bool failed) {
    for (const Turn& turn : all) {
      if (turn.recorded)
        turn.recorded->finish(failed ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS);
    }
  };
  Natives natives;
  Ref<Event> event;
  const auto command = std::make_shared<const Event*>();
  Task finishTurns;
  try {
    std::vector<cl_event> waits(request.waits.begin(), request.waits.end());
    turns.reserve(semaphores.size());
    for (Semaphore* semaphore : semaphores) {
      const Turn& turn = turns.emplace_back(semaphore->takeTurn(operation));
      if (turn.after) waits.push_back(turn.after->handle());
      if (turn.native) natives.push_back(turn.native);
    }
    finishTurns = [finish, turns, command] { finish(turns, (*command)->failed()); };
    const auto submit = operation == Operation::Signal ? submitSignals : submitWaits;
    event = enqueueTracked({request.type, waits, request.event}, [&](const Request& tracked) {
      queue.enqueue(tracked, [submit, &device = queue.device().vulkan(), natives] {
        return Queue::Recorded{submit(device, natives)};
      });
    });
  } catch (...) {
    finish(turns, true);
    throw;
  }
  for (Semaphore* semaphore : semaphores) semaphore->noteCommand(operation, *event);
  *command = event.get();
  event->whenPreceding(&queue.device(), std::move(finishTurns));
  if (natives.empty()) return;
  if (awaitRecording(*event)) return finish(turns, event->failed());
  log(LogLevel::Warning,
      "a command on a shared semaphore waits for a user event, so another API must not use the semaphore "
      "before the command completes");
}

}  // namespace scoria::core
