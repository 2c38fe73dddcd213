#pragma once

#include <bitset>
#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tests/graphs/dice.hpp"
#include "tests/support/session.hpp"

namespace scoria::test {

/// A range of some memory that a command reads or writes.
struct Touch {
  const void* memory;
  size_t begin;
  size_t end;
  bool writes;
};

bool conflict(std::span<const Touch> these, std::span<const Touch> those);

/// Spreads commands over random queues, with just enough of OpenCL's means of ordering that those which
/// conflict run in the order in which they were given. Throws if an event's status contradicts that order.
class Schedule {
 public:
  using Id = size_t;

  /// The arguments that clEnqueue functions have in common.
  struct Call {
    cl_command_queue queue;
    cl_bool blocking;
    cl_uint waitCount;
    const cl_event* waits;
    cl_event* event;
  };

  struct Command {
    std::string text;
    std::vector<Touch> touches;
    std::function<cl_int(const Call&)> enqueue;
    bool mayBlock = false;
    std::function<void()> onComplete;  ///< Runs as soon as the host has a right to think it complete.
  };

  /// Each thing that is done adds a line to `story`.
  Schedule(cl_context context, std::span<const cl_device_id> devices, Dice& dice, std::string& story);
  /// Lets every command end, unchecked.
  ~Schedule();

  Id add(Command command);
  void await(Id id);
  /// A marker, a barrier, a flush, a wait, or the completion of a user event.
  void interject();
  void finish();

 private:
  using Set = std::bitset<1024>;

  struct Lane {
    Queue queue;
    bool inOrder;
    Set all;    ///< Its commands, and what they follow.
    Set floor;  ///< What its next command follows in any case.
  };

  struct Node {
    Lane* lane;  ///< Null for a user event.
    Command command;
    Set upTo;  ///< Itself, and what it follows.
    Event event;
  };

  struct Order {
    std::vector<Id> waits;
    bool followsAll = false;
    bool precedesAll = false;
    bool needsEvent = false;
  };

  Id enqueue(Lane& lane, Command command, const Order& order);
  Id synchronize(Lane& lane, bool isBarrier, const std::vector<Id>& waits);
  Id withEvent(Id id);
  Id addGate();
  void openGates(Set among);
  void awaitEvent(Id id);
  void finish(Lane& lane);
  void learn(Set complete);

  const cl_context context_;
  Dice& dice_;
  std::string& story_;
  // A graph has each habit to a degree of its own: once in so many chances.
  const size_t gates_ = dice_.among({0, 0, 6, 20});
  const size_t blocks_ = dice_.among({0, 2, 10});
  const size_t events_ = dice_.among({0, 1, 2});
  std::deque<Lane> lanes_;
  std::deque<Node> nodes_;
  Set known_;  ///< What the host has seen complete.
};

}  // namespace scoria::test
