#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace scoria::ir {

/// A vector that holds its first few items in itself, so that most instructions need no allocation and their
/// lists share their cache lines. A copy is a std::vector.
template <class T, uint32_t Few>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  SmallVector() = default;
  SmallVector(const SmallVector&) = delete;
  SmallVector& operator=(const SmallVector&) = delete;
  ~SmallVector() { release(); }

  SmallVector& operator=(std::initializer_list<T> items) {
    assign(items);
    return *this;
  }
  operator std::vector<T>() const { return {begin(), end()}; }
  bool operator==(const SmallVector& other) const {
    return std::equal(begin(), end(), other.begin(), other.end());
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return items_; }
  T* end() { return items_ + size_; }
  const T* begin() const { return items_; }
  const T* end() const { return items_ + size_; }
  T& operator[](size_t index) { return std::span(items_, size_)[index]; }
  const T& operator[](size_t index) const { return std::span(items_, size_)[index]; }
  const T& front() const { return (*this)[0]; }
  const T& back() const { return (*this)[size_ - 1]; }

  void push_back(T item) {
    if (size_ == capacity_) grow();
    items_[size_++] = item;
  }
  void pop_back() { --size_; }
  void clear() { size_ = 0; }
  void assign(std::span<const T> items) {
    clear();
    for (const T& item : items) push_back(item);
  }

 private:
  [[gnu::noinline]] void grow() {
    const uint32_t capacity = 4 * capacity_;
    T* larger = std::allocator<T>().allocate(capacity);
    std::uninitialized_copy(begin(), end(), larger);
    release();
    items_ = larger;
    capacity_ = capacity;
  }
  void release() {
    if (capacity_ > Few) std::allocator<T>().deallocate(items_, capacity_);
  }

  T* items_ = few_;
  uint32_t size_ = 0;
  uint32_t capacity_ = Few;
  T few_[Few] = {};
};

}  // namespace scoria::ir
