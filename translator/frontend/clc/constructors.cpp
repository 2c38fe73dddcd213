#include "translator/frontend/clc/constructors.hpp"

#include <llvm/IR/IRBuilder.h>

#include <map>

#include "translator/frontend/clc/error.hpp"
#include "translator/initializer.hpp"

namespace scoria::clc {

void gatherConstructors(llvm::Module& module) {
  llvm::GlobalVariable* list = module.getNamedGlobal("llvm.global_ctors");
  if (list == nullptr) return;
  std::multimap<uint64_t, llvm::Function*> byPriority;
  for (const llvm::Use& use : list->getInitializer()->operands()) {
    const auto* entry = llvm::cast<llvm::ConstantStruct>(use);
    byPriority.emplace(llvm::cast<llvm::ConstantInt>(entry->getOperand(0))->getZExtValue(),
                       llvm::cast<llvm::Function>(entry->getOperand(1)->stripPointerCasts()));
  }
  list->eraseFromParent();

  llvm::IRBuilder<> b(module.getContext());
  llvm::Function* kernel =
      llvm::Function::Create(llvm::FunctionType::get(b.getVoidTy(), false),
                             llvm::GlobalValue::ExternalLinkage, translator::initializerName, module);
  kernel->setCallingConv(llvm::CallingConv::SPIR_KERNEL);
  b.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", kernel));
  for (const auto& [priority, constructor] : byPriority) {
    if (!constructor->arg_empty()) throw Error("a constructor function cannot have parameters");
    // clang makes kernels of some.
    if (constructor->hasLocalLinkage()) constructor->setCallingConv(llvm::CallingConv::SPIR_FUNC);
    b.CreateCall(constructor)->setCallingConv(constructor->getCallingConv());
  }
  b.CreateRetVoid();
}

}  // namespace scoria::clc
