#include "translator/frontend/clc/sole_calls.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace scoria::clc {
namespace {

/// In instructions, with all that it draws in. Several of LLVM's passes are slow on very large functions.
constexpr size_t largestBody = 3000;

/// Null unless the function's one use is a call, and it can go once that is inlined.
llvm::CallInst* soleCall(llvm::Function& function) {
  if (!function.hasLocalLinkage() || !function.hasOneUse()) return nullptr;
  auto* call = llvm::dyn_cast<llvm::CallInst>(function.user_back());
  return call != nullptr && call->getCalledFunction() == &function ? call : nullptr;
}

bool isForced(const llvm::Function& function) {
  return function.hasFnAttribute(llvm::Attribute::AlwaysInline);
}

/// A call in a function that must be inlined may be about to multiply.
bool mayInline(llvm::Function& function) {
  const llvm::CallInst* call = soleCall(function);
  return call != nullptr && !call->isNoInline() && !function.isVarArg() &&
         (isForced(function) || !isForced(*call->getFunction()));
}

/// Each after its caller, and later calls first: inlining moves all that follows the call in its block.
std::vector<llvm::Function*> callersFirst(llvm::Module& module) {
  std::vector<llvm::Function*> order;
  for (llvm::Function& function : module) {
    if (!mayInline(function) && !function.hasOptNone()) order.push_back(&function);
  }
  const auto roots = std::ssize(order);
  for (size_t i = 0; i < order.size(); ++i) {
    for (llvm::Instruction& instruction : llvm::reverse(llvm::instructions(order[i]))) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee != nullptr && mayInline(*callee)) order.push_back(callee);
    }
  }
  order.erase(order.begin(), order.begin() + roots);
  return order;
}

}  // namespace

void unwrapKernels(llvm::Module& module) {
  for (llvm::Function& body : llvm::make_early_inc_range(module)) {
    llvm::CallInst* call = body.getName().starts_with("__clang_ocl_kern_imp_") ? soleCall(body) : nullptr;
    if (call == nullptr || body.getSubprogram() != nullptr || call->hasByValArgument()) continue;
    llvm::Function& kernel = *call->getFunction();
    if (body.getName().substr(sizeof "__clang_ocl_kern_imp_" - 1) != kernel.getName() || kernel.size() != 1 ||
        kernel.getFunctionType() != body.getFunctionType()) {
      continue;
    }
    kernel.front().eraseFromParent();
    kernel.splice(kernel.end(), &body);
    for (llvm::Argument& argument : body.args())
      argument.replaceAllUsesWith(kernel.getArg(argument.getArgNo()));
    llvm::AttributeFuncs::mergeAttributesForInlining(kernel, body);
    body.eraseFromParent();
  }
}

void inlineSoleCalls(llvm::Module& module) {
  const std::vector<llvm::Function*> order = callersFirst(module);
  llvm::DenseMap<const llvm::Function*, size_t> drawnIn;
  std::vector<llvm::Function*> chosen;
  for (llvm::Function* callee : llvm::reverse(order)) {
    const size_t size = callee->getInstructionCount() + drawnIn.lookup(callee);
    if (size > largestBody && !isForced(*callee)) continue;
    drawnIn[soleCall(*callee)->getFunction()] += size;
    chosen.push_back(callee);
  }
  for (llvm::Function* callee : llvm::reverse(chosen)) {
    // The copy of its caller may have been made without the call.
    llvm::CallInst* call = soleCall(*callee);
    llvm::InlineFunctionInfo info;
    if (call != nullptr && llvm::InlineFunction(*call, info, /*MergeAttributes=*/true).isSuccess())
      callee->eraseFromParent();
  }
}

}  // namespace scoria::clc
