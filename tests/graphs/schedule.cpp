#include "tests/graphs/schedule.hpp"

#include <chrono>
#include <future>
#include <thread>

namespace scoria::test {
namespace {

cl_int statusOf(cl_event event) {
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

std::string nameOf(Schedule::Id id) { return "#" + std::to_string(id); }

void awaitCallback(cl_event event) {
  auto* const promise = new std::promise<void>;
  const std::future<void> called = promise->get_future();
  const auto callback = [](cl_event, cl_int, void* owned) {
    std::unique_ptr<std::promise<void>>(static_cast<std::promise<void>*>(owned))->set_value();
  };
  check(clSetEventCallback(event, CL_COMPLETE, callback, promise), "clSetEventCallback");
  called.wait();
}

}  // namespace

bool conflict(std::span<const Touch> these, std::span<const Touch> those) {
  for (const Touch& a : these) {
    for (const Touch& b : those) {
      if (a.memory == b.memory && (a.writes || b.writes) && a.begin < b.end && b.begin < a.end) return true;
    }
  }
  return false;
}

Schedule::Schedule(cl_context context, std::span<const cl_device_id> devices, Dice& dice, std::string& story)
    : context_(context), dice_(dice), story_(story) {
  for (size_t count = 1 + dice.below(4); lanes_.size() < count;) {
    const bool inOrder = dice.oneIn(2);
    const bool profiled = dice.oneIn(8);
    const size_t device = dice.below(devices.size());
    story_ += "queue " + std::to_string(lanes_.size()) + (inOrder ? " is in order" : " is out of order") +
              (profiled ? ", profiled," : "") + " on device " + std::to_string(device) + "\n";
    const cl_command_queue_properties properties =
        (inOrder ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) | (profiled ? CL_QUEUE_PROFILING_ENABLE : 0);
    lanes_.push_back({create(clCreateCommandQueue, context, devices[device], properties), inOrder});
  }
}

Schedule::~Schedule() {
  for (Id id = 0; id < nodes_.size(); ++id) {
    if (!nodes_[id].lane && !known_[id]) clSetUserEventStatus(nodes_[id].event, CL_COMPLETE);
  }
  for (const Lane& lane : lanes_) clFinish(lane.queue);
}

Schedule::Id Schedule::add(Command command) {
  Lane& lane = dice_.in(lanes_);
  Order order;
  Set implied = lane.floor;
  for (Id id = nodes_.size(); id-- != 0;) {
    if (implied[id] || known_[id] || !conflict(nodes_[id].command.touches, command.touches)) continue;
    if (dice_.oneIn(4 * blocks_)) {
      await(id);
    } else {
      implied |= nodes_[order.waits.emplace_back(withEvent(id))].upTo;
    }
  }
  if (dice_.oneIn(gates_)) order.waits.push_back(addGate());
  if (!order.waits.empty() && dice_.oneIn(8)) synchronize(lane, true, std::exchange(order.waits, {}));
  return enqueue(lane, std::move(command), order);
}

Schedule::Id Schedule::enqueue(Lane& lane, Command command, const Order& order) {
  const Id id = nodes_.size();
  Node& node = nodes_.emplace_back(&lane, std::move(command), order.followsAll ? lane.all : lane.floor);
  node.upTo.set(id);
  std::vector<cl_event> waits;
  const auto laneIndex = std::ranges::find(lanes_, &lane, [](Lane& each) { return &each; }) - lanes_.begin();
  std::string line = nameOf(id) + " on queue " + std::to_string(laneIndex) + ": " + node.command.text;
  for (const Id wait : order.waits) {
    node.upTo |= nodes_[wait].upTo;
    waits.push_back(nodes_[wait].event);
    line += ", after " + nameOf(wait);
  }
  lane.all |= node.upTo;
  if (lane.inOrder || order.precedesAll) lane.floor = node.upTo;

  const bool blocking = node.command.mayBlock && dice_.oneIn(blocks_);
  const bool hasEvent = order.needsEvent || dice_.oneIn(events_);
  if (blocking) openGates(node.upTo);
  story_ += line + (blocking ? ", blocking" : "") + (hasEvent ? ", with an event\n" : "\n");
  const Call call{lane.queue, blocking, static_cast<cl_uint>(waits.size()),
                  waits.empty() ? nullptr : waits.data(), hasEvent ? node.event.out() : nullptr};
  check(std::exchange(node.command.enqueue, nullptr)(call), nameOf(id));
  if (blocking) learn(node.upTo);
  return id;
}

Schedule::Id Schedule::synchronize(Lane& lane, bool isBarrier, const std::vector<Id>& waits) {
  const auto function = isBarrier ? clEnqueueBarrierWithWaitList : clEnqueueMarkerWithWaitList;
  const auto call = [&](const Call& c) { return function(c.queue, c.waitCount, c.waits, c.event); };
  return enqueue(lane, {.text = isBarrier ? "barrier" : "marker", .enqueue = call},
                 {waits, waits.empty(), isBarrier, !isBarrier});
}

Schedule::Id Schedule::withEvent(Id id) {
  return nodes_[id].event.get() ? id : synchronize(*nodes_[id].lane, false, {});
}

Schedule::Id Schedule::addGate() {
  const Id id = nodes_.size();
  story_ += nameOf(id) + " is a user event\n";
  nodes_.push_back({.upTo = Set().set(id), .event = create(clCreateUserEvent, context_)});
  return id;
}

void Schedule::openGates(Set among) {
  for (Id gate = nodes_.size(); gate-- != 0;) {
    if (!among[gate] || known_[gate] || nodes_[gate].lane) continue;
    for (Id id = gate + 1; id < nodes_.size(); ++id) {
      if (nodes_[id].upTo[gate] && nodes_[id].event.get() && statusOf(nodes_[id].event) <= CL_RUNNING)
        throw std::runtime_error(nameOf(id) + " has not waited for " + nameOf(gate));
    }
    story_ += "complete " + nameOf(gate) + "\n";
    check(clSetUserEventStatus(nodes_[gate].event, CL_COMPLETE), "clSetUserEventStatus");
    known_.set(gate);
  }
}

void Schedule::await(Id id) {
  const Node& node = nodes_[id];
  if (known_[id]) return;
  if (!node.lane) return openGates(node.upTo);
  if (!node.event.get() && dice_.oneIn(2)) return finish(*node.lane);
  awaitEvent(withEvent(id));
}

void Schedule::awaitEvent(Id id) {
  const Node& node = nodes_[id];
  openGates(node.upTo);
  const size_t manner = dice_.below(4);
  story_ += (manner == 0 ? "poll " : manner == 1 ? "await a callback of " : "wait for ") + nameOf(id) + "\n";
  if (manner == 0) {
    while (statusOf(node.event) > CL_COMPLETE) std::this_thread::sleep_for(std::chrono::microseconds(200));
  } else if (manner == 1) {
    awaitCallback(node.event);
  } else {
    check(clWaitForEvents(1, node.event.list()), "clWaitForEvents");
  }
  learn(node.upTo);
}

void Schedule::finish(Lane& lane) {
  openGates(lane.all);
  story_ += "finish a queue\n";
  check(clFinish(lane.queue), "clFinish");
  learn(lane.all);
}

void Schedule::finish() {
  for (Lane& lane : lanes_) finish(lane);
}

void Schedule::learn(Set complete) {
  complete &= ~known_;
  known_ |= complete;
  // Results first, since asking for a status makes progress.
  for (Id id = 0; id < nodes_.size(); ++id) {
    if (complete[id] && nodes_[id].command.onComplete) nodes_[id].command.onComplete();
  }
  for (Id id = 0; id < nodes_.size(); ++id) {
    if (complete[id] && nodes_[id].event.get() && statusOf(nodes_[id].event) != CL_COMPLETE)
      throw std::runtime_error(nameOf(id) + " is not complete, though it must be");
  }
}

void Schedule::interject() {
  if (nodes_.empty()) return;
  Lane& lane = dice_.in(lanes_);
  const Id some = dice_.below(nodes_.size());
  switch (dice_.below(6)) {
    case 0: synchronize(lane, dice_.oneIn(2), {}); break;
    case 1: synchronize(lane, dice_.oneIn(2), {withEvent(some)}); break;
    case 2: openGates(nodes_[some].upTo); break;
    case 3:
      if (blocks_ != 0) await(some);
      break;
    default: check(clFlush(lane.queue), "clFlush");
  }
}

}  // namespace scoria::test
