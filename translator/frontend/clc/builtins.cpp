#include "translator/frontend/clc/builtins.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "translator/frontend/clc/address_space.hpp"
#include "translator/frontend/clc/builtin_call.hpp"

namespace scoria::clc {
namespace {

using llvm::StringRef;

/// Takes a length and that many characters off the front of a mangled name.
StringRef takeSourceName(StringRef& mangled) {
  size_t length = 0;
  if (mangled.consumeInteger(10, length) || length > mangled.size()) return {};
  const StringRef name = mangled.take_front(length);
  mangled = mangled.drop_front(length);
  return name;
}

llvm::Type* scalarType(Builder& b, StringRef mangled) {
  if (mangled.starts_with("Dh")) return b.getHalfTy();
  if (mangled.starts_with("f")) return b.getFloatTy();
  if (mangled.starts_with("d")) return b.getDoubleTy();
  const size_t index = mangled.empty() ? StringRef::npos : StringRef("chstijlm").find(mangled[0]);
  return index == StringRef::npos ? nullptr : b.getIntNTy(8 << index / 2);
}

/// LLVM's types have no sign and no pointee; the mangled first parameter gives all that built-ins need of
/// both.
void readFirstParameter(BuiltinCall& call) {
  StringRef mangled = call.parameters;
  const bool isPointer = mangled.consume_front("P");
  for (mangled = mangled.ltrim("KVr"); mangled.consume_front("U"); mangled = mangled.ltrim("KVr")) {
    takeSourceName(mangled);
  }
  unsigned lanes = 0;
  if (mangled.consume_front("Dv") && !mangled.consumeInteger(10, lanes)) mangled.consume_front("_");
  call.isSigned = !mangled.empty() && StringRef("csil").contains(mangled[0]);
  llvm::Type* scalar = scalarType(call.b, mangled);
  if (isPointer && scalar != nullptr)
    call.pointee = lanes == 0 ? scalar : llvm::FixedVectorType::get(scalar, lanes);
}

llvm::Value* castFromGeneric(Builder& b, llvm::Value* pointer, AddressSpace space) {
  const spv::StorageClass storage = space == globalSpace  ? spv::StorageClassCrossWorkgroup
                                    : space == localSpace ? spv::StorageClassWorkgroup
                                                          : spv::StorageClassFunction;
  return emit(b, {spv::OpGenericCastToPtrExplicit, b.getPtrTy(space), {pointer, literal(storage)}});
}

llvm::Value* lowerPointerQuery(const BuiltinCall& call) {
  Builder& b = call.b;
  if (call.is("__to_global", 1)) return castFromGeneric(b, call.args[0], globalSpace);
  if (call.is("__to_local", 1)) return castFromGeneric(b, call.args[0], localSpace);
  if (call.is("__to_private", 1)) return castFromGeneric(b, call.args[0], privateSpace);
  if (!call.is("get_fence", 1)) return nullptr;
  // SPIR-V's bits for local and global memory are OpenCL's, eight places up.
  return b.CreateLShr(emit(b, {spv::OpGenericPtrMemSemantics, call.result, {call.args[0]}}), 8);
}

llvm::Value* lowerPrintf(const BuiltinCall& call) {
  if (call.name != "printf" || call.args.empty() || !call.type(0)->isPointerTy()) return nullptr;
  return emitStd(call.b, OpenCLLIB::Printf, call.result, Operands(call.args.begin(), call.args.end()),
                 Effects::Any);
}

constexpr decltype(&lowerMath) families[] = {
    lowerWorkItem, lowerInteger, lowerMath,  lowerConversion, lowerVectorAccess, lowerRelational,
    lowerFence,    lowerAtomic,  lowerGroup, lowerImage,      lowerPointerQuery, lowerPrintf};

/// Built-ins are overloaded, so their names are mangled, but for a few. None takes or returns a struct.
bool mayBeBuiltin(const llvm::Function& callee) {
  const StringRef name = callee.getName();
  return callee.isDeclaration() && (name.starts_with("_Z") || name.starts_with("__t") || name == "printf") &&
         llvm::none_of(callee.args(), [](const llvm::Argument& argument) {
           return argument.hasByValAttr() || argument.hasStructRetAttr();
         });
}

llvm::Value* lowerCall(Builder& b, llvm::CallInst& instruction) {
  BuiltinCall call = {
      .b = b, .name = instruction.getCalledFunction()->getName(), .result = instruction.getType()};
  call.args.assign(instruction.arg_begin(), instruction.arg_end());
  if (call.name.consume_front("_Z")) {
    call.parameters = call.name;
    call.name = takeSourceName(call.parameters);
    readFirstParameter(call);
  }
  if (llvm::isa<llvm::FPMathOperator>(instruction)) b.setFastMathFlags(instruction.getFastMathFlags());
  for (const auto family : families) {
    if (llvm::Value* value = family(call)) return value;
  }
  return nullptr;
}

}  // namespace

void lowerBuiltins(llvm::Module& module) {
  std::vector<llvm::Instruction*> work;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (instruction.isAtomic() || (callee != nullptr && mayBeBuiltin(*callee)))
        work.push_back(&instruction);
    }
  }
  for (llvm::Instruction* instruction : work) {
    Builder b(instruction);
    auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
    llvm::Value* value = call != nullptr ? lowerCall(b, *call) : lowerAtomicInstruction(b, *instruction);
    if (value == nullptr) continue;
    if (!instruction->getType()->isVoidTy()) instruction->replaceAllUsesWith(value);
    instruction->eraseFromParent();
  }
}

}  // namespace scoria::clc
