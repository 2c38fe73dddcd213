#pragma once

namespace scoria {

/// Whether this process was forked from one that had opened a device. It then has the driver's objects and
/// locks but not their threads, and what it did to the device would be done to its parent's.
inline bool inheritedDevice = false;

inline constexpr char inheritedDeviceSentence[] =
    "a process cannot use OpenCL if it was forked after its parent had opened a device; fork earlier, or "
    "exec";

}  // namespace scoria
