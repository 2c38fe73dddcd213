// The process's heap, which refuses the driver when a test says so. The other forms of `new` call these.

#include <cstdlib>
#include <new>

#include "tests/faults/faulty_device.hpp"

void* operator new(size_t size) {
  void* memory =
      scoria::test::faulty::heapIsShortFor(__builtin_return_address(0)) ? nullptr : std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }
