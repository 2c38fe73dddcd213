#pragma once

#include <cstdint>
#include <span>

#include "examples/demo/scene.h"

/// One pixel, computed on the CPU without OpenCL.
uint32_t referencePixel(std::span<const Sphere> spheres, int x, int y);
