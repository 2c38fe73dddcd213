#include "translator/passes/builtins/library.hpp"

#include <algorithm>
#include <optional>

#include "shaders/library/index.hpp"
#include "translator/ir/builder.hpp"
#include "translator/ir/control_flow.hpp"
#include "translator/reader/reader.hpp"

namespace scoria::translator::builtins {
namespace {

using namespace ir;

std::span<const uint32_t> findModule(const std::string& name) {
  const std::span<const library::IndexEntry> index = library::index();
  const auto found = std::ranges::lower_bound(index, name, {}, &library::IndexEntry::name);
  if (found == index.end() || found->name != name) throw Error("the built-in library has no " + name);
  return found->spirv;
}

/// The library asks about the device by calling has_FusedFma32() and the like.
std::optional<Feature> featureAskedBy(const Function& function) {
#define FEATURE(enumerator, text, meaning) \
  if (function.name == "has_" #enumerator) return Feature::enumerator;
#include "translator/features.def"
#undef FEATURE
  return std::nullopt;
}

/// Answers those calls, and drops the code for other devices before it can link anything more.
void specialize(Function& function, const Target& target) {
  rewrite(function, [&](Builder& b, Instruction& instruction) -> Value* {
    if (instruction.op == Op::Call) {
      const std::optional<Feature> feature = featureAskedBy(*instruction.callee());
      return feature ? b.constant(boolean, target.has(*feature) ? 1 : 0) : nullptr;
    }
    const Constant* known =
        instruction.op == Op::BranchConditional ? instruction.operand(0)->as<Constant>() : nullptr;
    if (known == nullptr || instruction.operand(1) == instruction.operand(2)) return nullptr;
    const size_t taken = known->bits() != 0 ? 1 : 2;
    for (Instruction* phi : instruction.operand(3 - taken)->as<Block>()->phis())
      phi->removeIncoming(b.block());
    return b.branch(instruction.operand(taken)->as<Block>());
  });
  removeUnreachableBlocks(function);
}

size_t sizeWithCalls(const Function& function) {
  size_t size = 0;
  forEachInstruction(function, [&](const Instruction& instruction) {
    size += instruction.op == Op::Call ? sizeWithCalls(*instruction.callee()) : 1;
  });
  return size;
}

}  // namespace

void Library::finish(Function& function) {
  function.linkage = Linkage::Internal;
  specialize(function, translation_.target);
  forEachInstruction(function, [&](Instruction& instruction) {
    if (instruction.op == Op::Call && instruction.callee()->blocks().empty()) {
      instruction.setOperand(0, link(instruction.callee()->name).function);
    }
  });
  lower_(function);
}

Library::Entry Library::link(const std::string& name) {
  if (const auto found = linked_.find(name); found != linked_.end()) return found->second;
  Module& module = translation_.module;
  const size_t firstVariable = module.variables().size();
  const auto firstFunction = static_cast<ptrdiff_t>(module.functions().size());
  readLibrary(findModule(name), module);
  for (Variable* table : std::span(module.variables()).subspan(firstVariable)) table->isLibraryTable = true;

  // A module defines one function, and imports any others that it calls.
  std::vector<Function*> imports(module.functions().begin() + firstFunction, module.functions().end());
  Function* function = *std::ranges::find(imports, name, &Function::name);
  std::erase(imports, function);
  finish(*function);
  module.erase(imports);
  return linked_[name] = {function, sizeWithCalls(*function)};
}

}  // namespace scoria::translator::builtins
