#pragma once

#include "layer/core/memory.hpp"
#include "layer/vulkan/region.hpp"

namespace scoria::api {

void checkMemoryFlags(cl_mem_flags flags);

/// Checks the flags and host pointer of a new memory object, and gives the flags with their defaults.
cl_mem_flags checkedMemoryFlags(cl_mem_flags flags, const void* hostPointer);

/// The same for a view of `parent`, from which it inherits.
cl_mem_flags checkedViewFlags(cl_mem_flags flags, const core::Memory& parent);

void requireInside(const core::Memory& buffer, size_t offset, size_t size);

/// The pattern with which a range is to be filled.
std::span<const std::byte> checkedPattern(const void* pattern, size_t patternSize, size_t offset,
                                          size_t size);
void checkMigrationFlags(cl_mem_migration_flags flags);

/// Where texels lie in the application's memory, given pitches that are 0 if packed. Fails with `code`.
vulkan::Layout checkedHostLayout(const vulkan::Extent& extent, size_t rowPitch, size_t slicePitch,
                                 cl_int code);

}  // namespace scoria::api
