#pragma once

#include <unordered_map>

#include "translator/ir/builder.hpp"
#include "translator/passes/translation.hpp"

namespace scoria::translator {

/// The object that a pointer was derived from, and where in it the pointer is. It holds no address, since a
/// local or private object whose address is taken loses its typed array.
struct Bounds {
  ir::Value* object = nullptr;  ///< An i32 index of Reflection::checkedObjects.
  ir::Value* size = nullptr;    ///< This and the next are i64. An object that is unknown has no bytes.
  ir::Value* offset = nullptr;
};

/// The i64 size of a Variable or an Alloca.
ir::Value* sizeOfObject(ir::Builder& b, const ir::Value* object);

/// Whether `bytes` bytes at `offset` lie within `size`.
ir::Value* fitsWithin(ir::Builder& b, ir::Value* offset, ir::Value* bytes, ir::Value* size);

/// Computes Bounds beside every pointer of a module, and passes them to functions as further arguments, and
/// back in private variables. Fills in Reflection::checkedObjects.
class BoundsTracker {
 public:
  explicit BoundsTracker(Translation& translation);

  /// Of a pointer that was there at the start; `b` stands at a use of it.
  Bounds of(ir::Builder& b, const ir::Value* pointer);

 private:
  void follow(ir::Builder& b, ir::Instruction& instruction);
  Bounds derive(ir::Builder& b, ir::Instruction& pointer);
  void leaveForCaller(ir::Builder b, const Bounds& bounds);
  Bounds takeFromCallee(const ir::Instruction& call);
  ir::Value* returnSlot(ir::Value* Bounds::* part, uint64_t bytes);
  void connect(const ir::Instruction& phi);
  Bounds unknown(uint32_t object) const;
  ir::Value* numberFor(const std::string& description);

  Translation& translation_;
  ir::ValueMap<Bounds> bounds_;
  Bounds returnSlots_;  ///< A variable for each part.
  std::vector<const ir::Instruction*> phis_;
  std::unordered_map<std::string, uint32_t> numbers_;
};

}  // namespace scoria::translator
