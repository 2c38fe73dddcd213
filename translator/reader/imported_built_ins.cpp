#include "translator/reader/imported_built_ins.hpp"

#include <charconv>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>

#include "translator/ir/builder.hpp"
#include "translator/reader/spaces.hpp"

namespace scoria::translator::reader {
namespace {

using ir::literalOf;
using ir::Op;
using ir::Space;

/// A name in the Itanium C++ mangling; any other has no parameters.
struct MangledName {
  std::string_view name;
  std::string_view parameters;
};

MangledName demangle(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return {symbol};
  size_t length = 0;
  const char* const end = symbol.data() + symbol.size();
  const std::string_view rest(std::from_chars(symbol.data() + 2, end, length).ptr, end);
  return length <= rest.size() ? MangledName{rest.substr(0, length), rest.substr(length)} : MangledName{};
}

bool removePrefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

ir::Value* atomic(ir::Builder& b, MangledName mangled) {
  const ir::Function& function = b.function();
  std::string_view name = mangled.name;
  const bool isOrdered = removePrefix(name, "atomic_fetch_");
  if (!isOrdered && !removePrefix(name, "atomic_") && !removePrefix(name, "atom_")) return nullptr;
  if (function.returnType.bits < 32 || function.arguments()[0]->type().space == Space::Constant)
    return nullptr;
  const auto emit = [&](Op op, ir::Value* value) {
    const uint64_t semantics =
        isOrdered ? literalOf(spv::MemorySemanticsMask::SequentiallyConsistent | allMemory) : 0;
    return b.emit(op, function.returnType, {function.arguments()[0], value},
                  {literalOf(spv::Scope::Device), semantics});
  };
  if (name == "inc" || name == "dec")
    return emit(name == "inc" ? Op::AtomicIAdd : Op::AtomicISub, b.constant(function.returnType, 1));
  if (function.arguments().size() < 2) return nullptr;

  ir::Value* value = function.arguments()[1];
  const std::string_view upToValue = mangled.parameters.substr(0, mangled.parameters.find("12memory_order"));
  const bool isSigned = upToValue.ends_with('i') || upToValue.ends_with('l');
  name = name.substr(0, name.find("_explicit"));
  if (name == "xchg") return emit(Op::AtomicExchange, value);
  if (name == "min") return emit(isSigned ? Op::AtomicSMin : Op::AtomicUMin, value);
  if (name == "max") return emit(isSigned ? Op::AtomicSMax : Op::AtomicUMax, value);
  return nullptr;
}

ir::Value* fence(ir::Builder& b, std::string_view name) {
  const uint64_t semantics = literalOf(spv::MemorySemanticsMask::AcquireRelease | allMemory);
  if (name == "mem_fence" || name == "read_mem_fence" || name == "write_mem_fence") {
    return b.emit(Op::MemoryBarrier, ir::voidType, {}, {literalOf(spv::Scope::Workgroup), semantics});
  }
  if (name != "sub_group_barrier") return nullptr;
  const spv::Scope memory = b.function().arguments().size() == 1 ? spv::Scope::Subgroup : spv::Scope::Device;
  return b.emit(Op::ControlBarrier, ir::voidType, {},
                {literalOf(spv::Scope::Subgroup), literalOf(memory), semantics});
}

ir::Value* onGenericPointer(ir::Builder& b, std::string_view name) {
  ir::Value* pointer = b.function().arguments()[0];
  if (pointer->type() != ir::Type::pointer(Space::Generic)) return nullptr;
  if (name == "__to_global") return castIfInSpace(b, pointer, Space::Global);
  if (name == "__to_local") return castIfInSpace(b, pointer, Space::Local);
  if (name == "__to_private") return castIfInSpace(b, pointer, Space::Private);
  // The fence flags are the memory semantics, a byte lower.
  return name == "get_fence" ? b.shiftRight(semanticsFor(b, pointer), 8) : nullptr;
}

}  // namespace

void defineImportedBuiltIns(ir::Module& module) {
  for (ir::Function* function : module.functions()) {
    if (function->linkage != ir::Linkage::Imported || !function->blocks().empty() ||
        function->arguments().empty())
      continue;
    const MangledName mangled = demangle(function->name);
    ir::Builder b(function->addBlock());
    ir::Value* result = onGenericPointer(b, mangled.name);
    if (result == nullptr && !mangled.parameters.empty())
      result = function->returnType.isVoid() ? fence(b, mangled.name) : atomic(b, mangled);
    if (result == nullptr) {
      function->keepBlocks({});
      continue;
    }
    function->inlining = ir::Function::Inlining::Always;
    ir::Instruction* exit = b.emit(Op::Return, ir::voidType);
    if (!result->type().isVoid()) exit->addOperand(result);
  }
}

}  // namespace scoria::translator::reader
