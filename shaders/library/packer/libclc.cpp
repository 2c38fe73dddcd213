#include "shaders/library/packer/libclc.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

#include <algorithm>
#include <stdexcept>

#include "translator/frontend/clc/address_space.hpp"

namespace scoria::library {
namespace {

struct Wanted {
  std::string_view name;
  std::string_view parameters = "T";  ///< As mangled, with T for float or double.
};

/// Each is taken in the precisions for which the library's own sources do not define it, or call it by
/// another name (libclc_acos_f32).
constexpr Wanted wanted[] = {
    {"acos"},  {"acosh"},       {"acospi"},        {"asin"},  {"asinh"},       {"asinpi"},
    {"atan"},  {"atan2", "TT"}, {"atan2pi", "TT"}, {"atanh"}, {"atanpi"},      {"cbrt"},
    {"cosh"},  {"erf"},         {"erfc"},          {"expm1"}, {"hypot", "TT"}, {"lgamma_r", "TPi"},
    {"log1p"}, {"pown", "Ti"},  {"rootn", "Ti"},   {"sinh"},  {"tan"},         {"tanh"},
    {"tanpi"},
};

void retypeAddresses(llvm::Value& address) {
  for (llvm::User* user : address.users()) {
    if (!user->getType()->isPointerTy() || user->getType() == address.getType()) continue;
    user->mutateType(address.getType());
    retypeAddresses(*user);
  }
}

/// Some indices come from converting a NaN or a huge number. The value read is then unused, but a GPU faults
/// on the address.
void clampIndices(llvm::GlobalVariable& table) {
  const llvm::DataLayout& layout = table.getDataLayout();
  for (llvm::User* user : table.users()) {
    auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
    if (element == nullptr || element->hasAllConstantIndices()) continue;
    const uint64_t count = layout.getTypeAllocSize(table.getValueType()) /
                           layout.getTypeAllocSize(element->getResultElementType());
    llvm::IRBuilder<> b(element);
    llvm::Use& index = element->getOperandUse(element->getNumIndices());
    index = b.CreateBinaryIntrinsic(llvm::Intrinsic::umin, b.CreateFreeze(index),
                                    llvm::ConstantInt::get(index->getType(), count - 1));
  }
}

/// The number that nvptx gives to constant memory is that of generic pointers on spir64.
void moveToConstantSpace(llvm::GlobalVariable& table) {
  llvm::convertUsersOfConstantsToInstructions({&table});
  table.mutateType(llvm::PointerType::get(table.getContext(), clc::constantSpace));
  retypeAddresses(table);
}

}  // namespace

void addFromLibclc(llvm::Module& module, const std::string& path, unsigned bits) {
  llvm::SMDiagnostic fault;
  std::unique_ptr<llvm::Module> libclc = llvm::getLazyIRFileModule(path, fault, module.getContext());
  if (!libclc) throw std::runtime_error(path + ": " + fault.getMessage().str());
  libclc->setTargetTriple(module.getTargetTriple());
  libclc->setDataLayout(module.getDataLayout());

  for (const Wanted& entry : wanted) {
    std::string name = std::string(entry.name) + "_f" + std::to_string(bits);
    if (module.getFunction(name) != nullptr) {
      name.insert(0, "libclc_");
      if (module.getFunction(name) == nullptr) continue;
    }
    std::string parameters(entry.parameters);
    std::ranges::replace(parameters, 'T', bits == 64 ? 'd' : 'f');
    const std::string mangled =
        "_Z" + std::to_string(entry.name.size()) + std::string(entry.name) + parameters;
    llvm::Function* function = libclc->getFunction(mangled);
    if (function == nullptr) throw std::runtime_error(path + " has no " + mangled);
    function->setName(name);
    function->setCallingConv(llvm::CallingConv::SPIR_FUNC);
    module.getOrInsertFunction(name, function->getFunctionType());
  }
  // The built-ins that the library's own sources call are for the translator to lower.
  for (llvm::Function& function : *libclc) {
    if (function.getName().starts_with("_Z")) function.deleteBody();
  }
  if (llvm::Linker::linkModules(module, std::move(libclc), llvm::Linker::LinkOnlyNeeded)) {
    throw std::runtime_error("cannot link " + path);
  }
  for (llvm::GlobalVariable& table : module.globals()) {
    if (table.getAddressSpace() != clc::genericSpace) continue;
    moveToConstantSpace(table);
    clampIndices(table);
  }
}

}  // namespace scoria::library
