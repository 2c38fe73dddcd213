#include <map>

#include "translator/passes/interface/parameter.hpp"
#include "translator/passes/memory/access.hpp"
#include "translator/passes/memory/memory.hpp"
#include "translator/passes/memory/regions.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// New code is written in terms of the old values, which the analyses know; they are replaced at the very
/// end.
struct Changes {
  std::vector<std::pair<Instruction*, Value*>> replacements;
  std::vector<Value*> deadPointers;
};

/// Whether this compares two addresses of one space, or one with null.
bool comparesAddresses(const Instruction& instruction) {
  if (!isComparison(instruction)) return false;
  const Instruction* left = instruction.operand(0)->as(Op::PtrToInt);
  const Instruction* right = instruction.operand(1)->as(Op::PtrToInt);
  return left != nullptr && (right != nullptr ? right->operand(0)->type() == left->operand(0)->type()
                                              : pointsNowhere(instruction.operand(1)));
}

class SpaceLowering {
 public:
  SpaceLowering(Translation& translation, const PointerFlow& flow, const Alignments& alignments, Space space,
                Changes& changes)
      : module_(translation.module),
        target_(translation.target),
        alignments_(alignments),
        space_(space),
        changes_(changes),
        users_(findUsers()),
        regions_(flow, alignments, accessesAmongUsers(), space, translation) {}

  void run() {
    const std::vector<Instruction*> comparisons = findComparisons();
    for (Value* pointer : regions_.pointers()) makeHandle(pointer);
    for (Instruction* comparison : comparisons) lowerComparison(*comparison);
    lowerAccesses();
    for (Instruction* user : users_) {
      if (user->op == Op::PtrToInt) {
        lowerAddress(*user);
      } else if (user->op != Op::PtrAdd) {
        passHandles(*user);
      }
    }
  }

 private:
  bool isInSpace(const Value* value) const { return value->type() == Type::pointer(space_); }

  std::vector<Instruction*> findUsers() const {
    std::vector<Instruction*> users;
    forEachInstruction(module_, [&](Instruction& user) {
      if (std::ranges::any_of(user.operands(), [&](Value* value) { return isInSpace(value); }))
        users.push_back(&user);
    });
    return users;
  }

  std::vector<Instruction*> accessesAmongUsers() const {
    std::vector<Instruction*> accesses = users_;
    std::erase_if(accesses, [](const Instruction* user) { return !isAccess(*user); });
    return accesses;
  }

  std::vector<Instruction*> findComparisons() const {
    std::vector<Instruction*> comparisons;
    for (const Instruction* conversion : users_) {
      if (conversion->op != Op::PtrToInt) continue;
      for (const Use& use : conversion->uses()) {
        if (use.operand == 0 && comparesAddresses(*use.user)) comparisons.push_back(use.user);
      }
    }
    return comparisons;
  }

  /// Gives a handle to each root that is chosen at run time. Phis, selects, calls and arguments become their
  /// own.
  void makeHandle(Value* pointer) {
    if (pointer->isUndefined() || pointer->as<Constant>() != nullptr) return;
    const Region& region = regions_.of(pointer);
    if (Instruction* forged = pointer->as(Op::IntToPtr)) {
      Builder b(forged);
      handles_[pointer] = b.shiftRight(b.zeroResize(forged->operand(0), 32), exponentOf(region.granule));
    } else if (pointer->as(Op::PtrAdd) != nullptr) {
      Instruction* root = regions_.derivation(pointer).root->as(Op::PtrAdd);
      if (root != nullptr && handles_.get(root) == nullptr) {
        Builder b(root);
        Value* handle = addressIn(b, root, region.granule);
        handles_[root] = handle;
      }
    } else if (!isObject(pointer)) {
      setCarriedType(pointer, i32);
      handles_[pointer] = pointer;
      return;
    }
    changes_.deadPointers.push_back(pointer);
  }

  /// From the start of the pointer's region.
  Offset offsetOf(Builder& b, const Value* pointer) const {
    const Region& region = regions_.of(pointer);
    const auto& [root, fromRoot] = regions_.derivation(pointer);
    Offset offset = fromRoot;
    if (isObject(root)) {
      const MemoryRegions::Place place = regions_.placeOf(root);
      offset.bytes += place.bytes;
      for (uint32_t id : std::span(region.sizeConstants).first(place.argumentsBefore)) {
        Value* size =
            b.binaryWith(Op::IAdd, b.emit(Op::SpecConstant, i32, {}, {id}), region.argumentPadding - 1);
        Value* blocks = b.shiftRight(size, exponentOf(region.argumentPadding));
        offset.terms.push_back({blocks, false, region.argumentPadding, largestUsefulAlignment});
      }
      return offset;
    }
    offset.bytes -= region.address;
    if (const auto* constant = root->as<Constant>()) offset.bytes += constant->bits();
    if (Value* handle = handles_.get(root)) {
      offset.terms.insert(offset.terms.begin(), {handle, true, region.granule, alignments_.of(root)});
    }
    return offset;
  }

  /// The low 32 bits of the pointer's address, divided by `unit`.
  Value* addressIn(Builder& b, const Value* pointer, uint64_t unit) const {
    if (pointsNowhere(pointer)) return b.zero(i32);
    Offset offset = offsetOf(b, pointer);
    offset.bytes += regions_.of(pointer).address;
    return offset.inUnits(b, unit);
  }

  void passHandles(Instruction& user) {
    for (size_t i = 0; i < user.operands().size(); ++i) {
      Value* pointer = user.operand(i);
      if (!isInSpace(pointer) || receiverOf(user, i) == nullptr) continue;
      Builder b(user.op == Op::Phi ? user.incomingBlock(i / 2)->terminator() : &user);
      user.setOperand(i, addressIn(b, pointer, regions_.of(receiverOf(user, i)).granule));
    }
  }

  void lowerAddress(Instruction& conversion) {
    Builder b(&conversion);
    const Value* pointer = conversion.operand(0);
    Value* low = addressIn(b, pointer, 1);
    Value* address = b.binaryWith(Op::BitwiseOr, b.zeroResize(low, 64), uint64_t{addressTag(space_)} << 32);
    if (pointsNowhere(pointer) || !isObject(regions_.derivation(pointer).root)) {
      // Null and other small numbers have no tag.
      Value* isSmall = b.compareWith(Op::SLessThan, low, firstArrayAddress / 2);
      address = b.select(isSmall, b.signResize(low, 64), address);
    }
    changes_.replacements.emplace_back(&conversion, address);
  }

  void lowerComparison(Instruction& comparison) {
    Builder b(&comparison);
    std::vector<Value*> sides;
    for (Value* side : comparison.operands()) {
      const Instruction* conversion = side->as(Op::PtrToInt);
      sides.push_back(conversion != nullptr ? addressIn(b, conversion->operand(0), 1) : b.zero(i32));
    }
    changes_.replacements.emplace_back(&comparison, b.emitLike(comparison, boolean, sides));
  }

  Variable* declareArray(const Region& region, Type element) {
    const bool isFixed = region.sizeConstants.empty();
    const uint64_t size = roundUp(std::max<uint64_t>(region.size, isFixed ? 1 : 0), element.bytes());
    const std::string name = (space_ == Space::Local ? "local." : "private.") + std::to_string(arrayCount_++);
    Variable* array =
        module_.addVariable(name, space_, size, isFixed ? element.bytes() : region.argumentPadding);
    array->element = element;
    array->sizeConstants = region.sizeConstants;
    array->isAliasedView = region.hasViews;
    return array;
  }

  /// Arrays are declared widest element first, so that a driver needs no padding between them.
  void lowerAccesses() {
    std::vector<const Region*> ordered;
    for (const Region& region : regions_.all()) ordered.push_back(&region);
    std::erase_if(ordered, [](const Region* region) { return region->accesses.empty(); });
    std::ranges::sort(ordered, {}, [](const Region* region) {
      return std::pair(~region->element.bytes(), region->accesses.front().instruction->id());
    });
    for (const Region* region : ordered) {
      std::map<uint32_t, Variable*> arrays;
      for (const ArrayAccess& access : region->accesses) {
        const Type element = region->hasViews ? chooseElement({&access, 1}, target_) : region->element;
        Variable*& array = arrays[element.key()];
        if (array == nullptr) array = declareArray(*region, element);
        Builder b(access.instruction);
        const Offset offset = offsetOf(b, access.instruction->operand(0));
        changes_.replacements.emplace_back(access.instruction, emitArrayAccess(access, *array, offset));
      }
    }
  }

  Module& module_;
  const Target& target_;
  const Alignments& alignments_;
  Space space_;
  Changes& changes_;
  std::vector<Instruction*> users_;
  MemoryRegions regions_;
  ValueMap<Value*> handles_;
  unsigned arrayCount_ = 0;
};

}  // namespace

void lowerArrays(Translation& translation) {
  Module& module = translation.module;
  std::vector<Variable*> variables = module.variables();
  std::erase_if(variables, [](const Variable* variable) { return !isArraySpace(variable->type().space); });
  const PointerFlow flow(module);
  for (Value* pointer : flow.pointers()) {
    if (isObject(pointer) && isArraySpace(pointer->type().space)) raiseAlignment(pointer);
  }
  const Alignments alignments(module);
  Changes changes;
  for (Space space : {Space::Local, Space::Private})
    SpaceLowering(translation, flow, alignments, space, changes).run();
  for (const auto& [instruction, replacement] : changes.replacements) instruction->replaceWith(replacement);
  for (Value* pointer : changes.deadPointers) {
    if (auto* instruction = pointer->as<Instruction>()) instruction->erase();
  }
  module.erase(variables);
}

void measureLocalMemory(Translation& translation) {
  Reflection& reflection = translation.reflection;
  uint64_t largestView = 0;
  for (const Variable* array : translation.module.variables()) {
    if (array->type().space != Space::Local) continue;
    if (array->isAliasedView) {
      largestView = std::max(largestView, array->size);
    } else {
      reflection.localBytes += array->size;
    }
    for (const uint32_t id : array->sizeConstants) {
      reflection.localPadding.resize(std::max<size_t>(reflection.localPadding.size(), id + 1));
      reflection.localPadding[id] = static_cast<uint32_t>(array->alignment);
    }
  }
  reflection.localBytes += largestView;
}

}  // namespace scoria::translator
