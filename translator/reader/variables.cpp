#include <algorithm>

#include "translator/ir/budget.hpp"
#include "translator/reader/limits.hpp"
#include "translator/reader/objects.hpp"
#include "translator/reader/statements.hpp"

namespace scoria::translator::reader {
namespace {

class InitializerWriter {
 public:
  InitializerWriter(Context& context, ir::Variable& variable) : c_(context), variable_(variable) {}

  void write(const Object& constant, uint64_t offset) {
    Context::limit(++c_.initializerElements, maxInitializerElements, "the number of initialised elements");
    ir::Budget::spend(sizeof(ir::Variable::Relocation));
    const SourceType& type = *constant.type;
    if (constant.members != nullptr) {
      for (uint64_t i = 0; i < type.count; ++i) {
        write(constant.members->items[i], offset + type.member(i).offset);
      }
    } else if (constant.value != nullptr) {
      writeValue(constant.value, offset);
    }
  }

 private:
  void writeValue(ir::Value* value, uint64_t offset) {
    const ir::Type type = value->type();
    const unsigned laneBytes = std::max(type.laneBytes(), 1U);
    const auto* known = value->as<ir::Constant>();
    const ir::Instruction* built = value->as(ir::Op::Construct);
    if (known == nullptr && built == nullptr) {
      if (!value->isUndefined()) writeAddress(value, offset);
      return;
    }
    for (unsigned lane = 0; lane < type.lanes; ++lane, offset += laneBytes) {
      if (built != nullptr) writeValue(built->operand(lane), offset);
      if (known != nullptr && known->bits(lane) != 0) writeBits(known->bits(lane), laneBytes, offset);
    }
  }

  /// A variable's address plus a constant, as a pointer or as a 64-bit integer.
  void writeAddress(ir::Value* value, uint64_t offset) {
    uint64_t addend = 0;
    for (unsigned depth = 0; const auto* step = value->as<ir::Instruction>(); ++depth) {
      Context::limit(depth, maxNesting, "the depth of a constant expression");
      addend += addendOf(*step);
      value = step->operand(0);
    }
    if (const auto* known = value->as<ir::Constant>()) addend += known->bits();
    writeBits(addend, 8, offset);
    auto* target = value->as<ir::Variable>();
    if (target == nullptr) return;
    if (target->type().space == ir::Space::Local) refuse();
    variable_.relocations.push_back({offset, target});
  }

  uint64_t addendOf(const ir::Instruction& step) const {
    using enum ir::Op;
    if (step.op == CastSpace || step.op == PtrToInt || step.op == IntToPtr) return 0;
    const auto* amount = step.operands().size() == 2 ? step.operand(1)->as<ir::Constant>() : nullptr;
    if (amount == nullptr) refuse();
    if (step.op == PtrAdd) return static_cast<uint64_t>(amount->signedValue()) * step.literals[0];
    if (step.type() != ir::i64 || (step.op != IAdd && step.op != ISub)) refuse();
    return step.op == IAdd ? amount->bits() : 0 - amount->bits();
  }

  [[noreturn]] void refuse() const {
    throw Error("the initialiser of '" + variable_.name +
                "' is neither a constant nor a global or constant address plus a constant");
  }

  void writeBits(uint64_t bits, unsigned count, uint64_t offset) {
    std::vector<uint8_t>& bytes = variable_.bytes;
    if (offset + count > bytes.size()) {
      c_.initializerBytes += offset + count - bytes.size();
      Context::limit(c_.initializerBytes, maxInitializerBytes, "the size of the initialisers");
      ir::Budget::spend(offset + count - bytes.size());
      bytes.resize(offset + count);
    }
    for (unsigned i = 0; i < count; ++i) bytes[offset + i] = static_cast<uint8_t>(bits >> 8 * i);
  }

  Context& c_;
  ir::Variable& variable_;
};

}  // namespace

void writeInitializer(Context& c, ir::Variable& variable, const Object& constant) {
  InitializerWriter(c, variable).write(constant, 0);
}

void readLinkage(Context& c, uint32_t id, std::string& name, ir::Linkage& linkage) {
  const Statement* attributes = c.decoration(id, spv::Decoration::LinkageAttributes);
  name = attributes != nullptr ? attributes->string(2) : c.name(id);
  if (attributes == nullptr) {
    if (name.empty()) name = std::to_string(id);
    return;
  }
  switch (attributes->as<spv::LinkageType>(2 + name.size() / 4 + 1)) {
    case spv::LinkageType::Export: linkage = ir::Linkage::Exported; break;
    case spv::LinkageType::Import: linkage = ir::Linkage::Imported; break;
    case spv::LinkageType::LinkOnceODR: linkage = ir::Linkage::LinkOnce; break;
    default: break;  // The Khronos translator lets its own number for internal linkage out.
  }
}

void declareVariable(Context& c, const Statement& s) {
  if (c.decoration(s[1], spv::Decoration::BuiltIn) != nullptr) return declareBuiltIn(c, s);
  const SourceType& pointer = c.resultType();
  c.require(pointer.op == spv::Op::OpTypePointer, "its type is not a pointer");
  ir::Space space = pointer.lowered.space;
  // Some producers leave the constants from which private arrays are filled in the private space.
  if (space == ir::Space::Private && c.decoration(s[1], spv::Decoration::Constant) != nullptr) {
    space = ir::Space::Constant;
  }
  c.require(space != ir::Space::Private && space != ir::Space::Generic,
            "its storage class is not one for a variable outside a function");
  const SourceType& type = c.type(pointer.pointee);
  ir::Variable* variable = c.module.addVariable({}, space, std::max<uint64_t>(type.size, 1),
                                                c.declaredAlignment(s[1], type.alignment));
  readLinkage(c, s[1], variable->name, variable->linkage);
  c.require(type.hasValues() || variable->linkage == ir::Linkage::Imported, "its type has no values");
  c.setResult(variable);
}

void initializeVariable(Context& c, const Statement& s) {
  const Definition& declared = c.definition(s[1]);
  if (s.size() < 4 || declared.kind != Definition::Kind::Object) return;
  ir::Variable& variable = *declared.object.value->as<ir::Variable>();
  if (variable.type().space == ir::Space::Local) return;
  const Object initializer = c.objectAt(3);
  c.requireType(initializer, c.pointee(*declared.object.type));
  writeInitializer(c, variable, initializer);
}

}  // namespace scoria::translator::reader
