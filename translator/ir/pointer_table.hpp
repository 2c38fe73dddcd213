#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace scoria::ir {

/// A hash table from numbers to pointers, in one array. Absent entries read as null. Unlike a ValueMap it
/// costs only as much as it holds.
template <class T>
class PointerTable {
 public:
  /// The reference lasts until the next call. An entry that is set must not become null again.
  T*& operator[](uint64_t key) {
    if (2 * count_ >= slots_.size()) grow();
    Slot& slot = slots_[find(key)];
    if (slot.pointer == nullptr) ++count_;
    slot.key = key;
    return slot.pointer;
  }
  T* get(uint64_t key) const { return slots_[find(key)].pointer; }

 private:
  struct Slot {
    uint64_t key = 0;
    T* pointer = nullptr;
  };

  size_t find(uint64_t key) const {
    const size_t mask = slots_.size() - 1;
    size_t at = key * 0x9e3779b97f4a7c15 >> std::countl_zero(uint64_t{mask});
    while (slots_[at].pointer != nullptr && slots_[at].key != key) at = (at + 1) & mask;
    return at;
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.pointer != nullptr) slots_[find(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  size_t count_ = 0;
};

}  // namespace scoria::ir
