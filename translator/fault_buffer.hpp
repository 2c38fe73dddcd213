#pragma once

// The buffer through which a shader that checks its accesses tells the host of those that it left out. It has
// a FaultHeader, a FaultRecord for each of Reflection::checkedAccesses, and then the ValidRanges.

#include <cstdint>

namespace scoria::translator {

struct FaultHeader {
  uint32_t rangesOffset = 0;  ///< In bytes, from the start of the buffer.
  uint32_t rangeCount = 0;    ///< At least one.
};

/// Starts as zeros. All but the count is of the first fault.
struct FaultRecord {
  uint32_t count = 0;
  uint32_t object = 0;  ///< In Reflection::checkedObjects.
  int64_t offset = 0;   ///< From the start of the object; of the `untracedObject`, the address.
  uint64_t bytes = 0;
  uint64_t objectSize = 0;
  uint64_t workItem[3] = {};
};

/// Device addresses that a pointer of unknown origin may reach. The ranges are in order, and do not overlap.
struct ValidRange {
  uint64_t address = 0;
  uint64_t size = 0;
};

/// Faults are no longer counted once a record has this many, since each count is a round trip to the host's
/// memory.
inline constexpr uint32_t mostCountedFaults = 10'000;

/// What a pointer is meant for if it was loaded from memory or made from an integer.
inline constexpr uint32_t untracedObject = 0;
/// The same for one that is null or undefined.
inline constexpr uint32_t noObject = 1;
/// The kernel's arguments follow in order, and then the variables.
inline constexpr uint32_t firstArgumentObject = 2;

}  // namespace scoria::translator
