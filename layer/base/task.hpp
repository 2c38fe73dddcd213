#pragma once

#include <concepts>
#include <memory>
#include <utility>

namespace scoria {

/// A function to be called later. Only making one allocates, so a destructor or a thread with no caller to
/// tell can hand it on without the risk of failing.
class Task {
 public:
  Task() = default;
  template <std::invocable Function>
    requires(!std::same_as<Function, Task>)
  Task(Function function) : node_(new Holder<Function>(std::move(function))) {}

  explicit operator bool() const { return node_ != nullptr; }
  void operator()() const { node_->call(); }

 private:
  friend class TaskQueue;

  struct Node {
    virtual ~Node() = default;
    virtual void call() = 0;

    Node* next = nullptr;
  };

  template <class Function>
  struct Holder final : Node {
    explicit Holder(Function&& given) : function(std::move(given)) {}
    void call() override { function(); }

    Function function;
  };

  std::unique_ptr<Node> node_;
};

/// First in, first out. It never allocates.
class TaskQueue {
 public:
  TaskQueue() = default;
  TaskQueue(const TaskQueue&) = delete;
  TaskQueue& operator=(const TaskQueue&) = delete;
  ~TaskQueue() {
    while (pop()) {
    }
  }

  bool empty() const { return first_ == nullptr; }

  void push(Task task) {
    *end_ = task.node_.release();
    end_ = &(*end_)->next;
  }

  /// Moves all of another queue's tasks to the end of this one.
  void takeAll(TaskQueue& other) {
    if (other.empty()) return;
    *end_ = std::exchange(other.first_, nullptr);
    end_ = std::exchange(other.end_, &other.first_);
  }

  /// An empty task if there is none.
  Task pop() {
    Task task;
    if (empty()) return task;
    task.node_.reset(first_);
    first_ = std::exchange(first_->next, nullptr);
    if (empty()) end_ = &first_;
    return task;
  }

 private:
  Task::Node* first_ = nullptr;
  Task::Node** end_ = &first_;
};

}  // namespace scoria
