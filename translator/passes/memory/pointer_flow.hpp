#pragma once

#include <vector>

#include "translator/ir/module.hpp"

namespace scoria::translator {

/// Whether objects of this space become arrays; the other spaces are reached through device addresses.
constexpr bool isArraySpace(ir::Space space) {
  return space == ir::Space::Local || space == ir::Space::Private;
}

/// The high 32 bits of a local or private address. No canonical device address has them, so a pointer has the
/// same bits in its own space and in the generic one.
constexpr uint32_t addressTag(ir::Space space) { return space == ir::Space::Local ? 0x4c000000 : 0x50000000; }

/// Null or undefined.
bool pointsNowhere(const ir::Value* pointer);

/// Whether the pointer comes from memory or from an integer, and so may point to anything whose address
/// escapes.
bool isForged(const ir::Value* pointer);

/// A function stands for what it returns, in these two and in PointerFlow.
ir::Type carriedType(const ir::Value* value);
void setCarriedType(ir::Value* value, ir::Type type);

/// The value that is derived from this operand, if it is a pointer: the user itself, an argument of its
/// callee, or the function that returns it. Null for other uses.
ir::Value* receiverOf(ir::Instruction& user, size_t operand);

/// A null, constant or undefined pointer as another type; null for any other value.
ir::Value* retypeConstant(ir::Module& module, const ir::Value* pointer, ir::Type type);

/// Which pointers are derived from which, across the module. Those that point nowhere are left out.
class PointerFlow {
 public:
  /// Removes unreachable blocks.
  explicit PointerFlow(const ir::Module& module);

  /// Instructions come after their operands, phis apart.
  const std::vector<ir::Value*>& pointers() const { return pointers_; }
  const std::vector<ir::Value*>& sources(const ir::Value* pointer) const { return node(pointer).sources; }
  const std::vector<ir::Value*>& receivers(const ir::Value* pointer) const { return node(pointer).receivers; }

  enum class Direction : uint8_t { ToSources, ToReceivers };
  /// Marks `seeds` and all that they lead to.
  ir::ValueMap<bool> reach(std::vector<ir::Value*> seeds, Direction direction) const;

 private:
  struct Node {
    std::vector<ir::Value*> sources;
    std::vector<ir::Value*> receivers;
  };
  const Node& node(const ir::Value* pointer) const { return nodes_[positions_.get(pointer)]; }
  uint32_t add(ir::Value* pointer);
  void connect(ir::Value* source, ir::Value* receiver);

  std::vector<ir::Value*> pointers_;
  std::vector<Node> nodes_{1};  ///< The first is that of every value that is left out.
  ir::ValueMap<uint32_t> positions_;
};

}  // namespace scoria::translator
