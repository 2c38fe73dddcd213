#pragma once

// The names of OpenCL 3.1 and of recent extensions, which Debian's OpenCL headers lack. The rest of what 3.1
// made core has the values and signatures of the extensions that it came from.

#include "layer/base/opencl.hpp"

#ifndef cl_khr_spirv_queries
#define CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR 0x12B9
#define CL_DEVICE_SPIRV_EXTENSIONS_KHR 0x12BA
#define CL_DEVICE_SPIRV_CAPABILITIES_KHR 0x12BB
#endif
