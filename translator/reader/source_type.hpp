#pragma once

#include <cstdint>
#include <spirv/unified1/spirv.hpp11>
#include <vector>

#include "translator/images.hpp"
#include "translator/ir/type.hpp"

namespace scoria::translator::reader {

constexpr uint64_t alignUp(uint64_t offset, uint64_t alignment) {
  return (offset + alignment - 1) & ~(alignment - 1);
}

/// A type as a SPIR-V module declares it, with OpenCL's layout.
struct SourceType {
  struct Member {
    const SourceType* type;
    uint64_t offset;
  };

  spv::Op op = spv::Op::OpTypeVoid;
  ir::Type lowered;  ///< Void for an aggregate, and for a type that has no values.
  uint64_t size = 0;
  uint64_t alignment = 1;
  uint64_t count = 0;                   ///< Of members, elements or lanes.
  const SourceType* element = nullptr;  ///< Of an array or a vector; what a function returns.
  std::vector<Member> members;          ///< Of a struct; a function's parameters.
  uint32_t pointee = 0;                 ///< An id, since a struct may point to itself.
  spv::StorageClass storage = spv::StorageClass::Function;
  bool isPacked = false;
  ImageType image;      ///< Of an image or a sampled image.
  uint32_t depth = 0;   ///< Of nested aggregates.
  uint64_t leaves = 1;  ///< The scalars, vectors and pointers in it; never 0, and it saturates.

  /// An aggregate of more leaves is held in memory rather than as an IR value for each.
  static constexpr uint64_t maxSplitLeaves = 64;

  bool isAggregate() const { return op == spv::Op::OpTypeStruct || op == spv::Op::OpTypeArray; }
  bool isLarge() const { return leaves > maxSplitLeaves; }
  bool hasValues() const { return isAggregate() || !lowered.isVoid(); }
  /// As a function takes it: an aggregate goes by the address of a private copy.
  ir::Type passed() const { return isAggregate() ? ir::Type::pointer(ir::Space::Private) : lowered; }
  /// `index` is below `count`, unless this is an array or a vector.
  Member member(uint64_t index) const {
    return element != nullptr ? Member{element, index * element->size} : members[index];
  }
};

}  // namespace scoria::translator::reader
