#pragma once

#include <atomic>
#include <mutex>
#include <utility>

namespace scoria {

/// A list that only grows, so that finding an element takes no lock and a reference to one stays valid.
template <class T>
class AppendList {
 public:
  AppendList() = default;
  AppendList(const AppendList&) = delete;
  AppendList& operator=(const AppendList&) = delete;
  ~AppendList() {
    for (Node* node = head_.load(); node;) delete std::exchange(node, node->next);
  }

  /// The element that `matches`; if there is none, adds the one that `create` returns, holding `mutex`.
  template <class Matches, class Create>
  T& findOrAdd(std::mutex& mutex, Matches&& matches, Create&& create) {
    if (T* found = find(matches)) [[likely]]
      return *found;
    const std::lock_guard lock(mutex);
    if (T* found = find(matches)) return *found;
    auto* node = new Node{create(), head_.load()};
    head_.store(node, std::memory_order_release);
    return node->value;
  }

 private:
  struct Node {
    T value;
    Node* next;
  };

  template <class Matches>
  T* find(Matches& matches) const {
    for (Node* node = head_.load(std::memory_order_acquire); node; node = node->next) {
      if (matches(node->value)) return &node->value;
    }
    return nullptr;
  }

  std::atomic<Node*> head_ = nullptr;
};

}  // namespace scoria
