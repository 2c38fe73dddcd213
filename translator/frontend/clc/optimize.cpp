#include "translator/frontend/clc/optimize.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "translator/frontend/clc/address_space.hpp"
#include "translator/frontend/clc/builtins.hpp"
#include "translator/frontend/clc/growth.hpp"
#include "translator/frontend/clc/legalize.hpp"
#include "translator/frontend/clc/loop_exits.hpp"
#include "translator/frontend/clc/loops.hpp"
#include "translator/frontend/clc/operation.hpp"
#include "translator/frontend/clc/promote_scalars.hpp"
#include "translator/frontend/clc/sole_calls.hpp"
#include "translator/frontend/clc/wide_joins.hpp"

namespace scoria::clc {
namespace {

constexpr char harmlessPasses[] = "always-inline,function(mem2reg),globaldce";
constexpr char leastPasses[] =
    "always-inline,function(promote-scalars,sroa,instsimplify,simplifycfg),globaldce";

#define COMBINE "limit-sinking,instcombine<no-verify-fixpoint>"
#define ROTATE "loop-simplify,lcssa,rotate-loops"
#define HOIST "add-stops,loop-mssa(licm),remove-stops"
#define UNROLL "loop(indvars,loop-deletion,loop-unroll-full),sroa"

// Absent on purpose: whatever copies or merges control flow across a divergent branch (jump threading,
// unswitching, sinking), makes library calls or tables (loop idioms, switch lookup), or vectorises.
constexpr char allPasses[] =
    "function(promote-scalars),sole-calls,always-inline,"
    "function(lower-expect,sroa,early-cse,group-joins,simplifycfg),globaldce,"
    "cgscc(inline,function(sroa,early-cse,instsimplify,simplifycfg),function-attrs),globaldce,"
    "function(infer-address-spaces," COMBINE ",simplifycfg," ROTATE "," HOIST "," UNROLL
    // Counts that were kept in private arrays are constant only now.
    ",early-cse," UNROLL ",infer-address-spaces,early-cse<memssa>," COMBINE
    ",dse,adce,simplifycfg),globaldce";

/// In instructions.
constexpr size_t largeLibrary = 20'000;

bool isKernel(const llvm::Function& function) {
  return function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL && !function.isDeclaration();
}

bool isPrivate(const llvm::Value* pointer) {
  return pointer->getType()->isPointerTy() && llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(pointer));
}

bool indexesPrivateArray(const llvm::Loop& loop) {
  return llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
    return llvm::any_of(*block, [&](const llvm::Instruction& instruction) {
      return llvm::isa<llvm::GetElementPtrInst>(instruction) && isPrivate(&instruction) &&
             !loop.hasLoopInvariantOperands(&instruction);
    });
  });
}

/// A private array stays in registers only when every index is constant, which is worth a great deal of code.
class GpuCosts final : public llvm::TargetTransformInfoImplCRTPBase<GpuCosts> {
 public:
  explicit GpuCosts(const llvm::DataLayout& layout) : TargetTransformInfoImplCRTPBase(layout) {}

  bool hasBranchDivergence(const llvm::Function*) const override { return true; }
  unsigned getFlatAddressSpace() const override { return genericSpace; }
  bool areInlineCompatible(const llvm::Function*, const llvm::Function*) const override { return true; }
  bool isLoweredToCall(const llvm::Function* function) const override { return !function->isDeclaration(); }
  unsigned getInliningThresholdMultiplier() const override { return 10; }

  unsigned adjustInliningThreshold(const llvm::CallBase* call) const override {
    return llvm::any_of(call->args(), [](const llvm::Use& argument) { return isPrivate(argument); }) ? 2000
                                                                                                     : 0;
  }

  void getUnrollingPreferences(llvm::Loop* loop, llvm::ScalarEvolution&,
                               TTI::UnrollingPreferences& preferences,
                               llvm::OptimizationRemarkEmitter*) const override {
    const bool freesArray = indexesPrivateArray(*loop);
    preferences.Threshold = freesArray ? 8000 : 400;
    preferences.UpperBound = freesArray;
    preferences.MaxUpperBound = 32;
  }

  void getPeelingPreferences(llvm::Loop*, llvm::ScalarEvolution&,
                             TTI::PeelingPreferences& preferences) const override {
    preferences.AllowPeeling = false;
  }
};

/// instcombine sinks a computation towards its use one block at a time, and looks at all of it again after
/// each step. Down a long chain of unrolled loops or early returns, that takes quadratic time.
void limitSinking(const llvm::Function& function) {
  constexpr unsigned longestChain = 32;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> lengths;
  unsigned longest = 0;
  for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    const unsigned length = lengths.lookup(block->getUniquePredecessor()) + 1;
    longest = std::max(longest, lengths[block] = length);
  }
  llvm::cl::Option* sinks = llvm::cl::getRegisteredOptions().lookup("instcombine-code-sinking");
  static_cast<llvm::cl::opt<bool>*>(sinks)->setValue(longest <= longestChain);
}

/// A function of ours as a pass. It keeps the analyses only if it takes its unit as const.
template <class Unit, auto change>
struct OwnPass : llvm::PassInfoMixin<OwnPass<Unit, change>> {
  llvm::PreservedAnalyses run(Unit& unit, llvm::AnalysisManager<Unit>& analyses) {
    if constexpr (std::is_invocable_v<decltype(change), Unit&>) {
      change(unit);
    } else {
      change(unit, analyses);
    }
    return std::is_invocable_v<decltype(change), const Unit&> ? llvm::PreservedAnalyses::all()
                                                              : llvm::PreservedAnalyses::none();
  }
};

template <class Unit, auto change>
void namePass(llvm::PassBuilder& builder, llvm::StringRef name) {
  builder.registerPipelineParsingCallback([name](llvm::StringRef wanted, llvm::PassManager<Unit>& passes,
                                                 llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
    if (wanted == name) passes.addPass(OwnPass<Unit, change>());
    return wanted == name;
  });
}

void runPasses(llvm::Module& module, const char* list) {
  llvm::TargetLibraryInfoImpl library(module.getTargetTriple());
  library.disableAllFunctions();
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  functions.registerPass([&] { return llvm::TargetLibraryAnalysis(library); });
  functions.registerPass([] {
    return llvm::TargetIRAnalysis([](const llvm::Function& function) {
      return llvm::TargetTransformInfo(std::make_unique<GpuCosts>(function.getDataLayout()));
    });
  });
  llvm::PassInstrumentationCallbacks callbacks;
  llvm::OptNoneInstrumentation skipping(false);
  skipping.registerCallbacks(callbacks);
  callbacks.registerShouldRunOptionalPassCallback([](llvm::StringRef pass, const llvm::Any& unit) {
    return pass != "LoopFullUnrollPass" || mayUnroll(*llvm::any_cast<const llvm::Loop*>(unit));
  });
  llvm::PassBuilder builder(nullptr, {}, std::nullopt, &callbacks);
  namePass<llvm::Module, inlineSoleCalls>(builder, "sole-calls");
  namePass<llvm::Function, promoteScalars>(builder, "promote-scalars");
  namePass<llvm::Function, rotateLoops>(builder, "rotate-loops");
  namePass<llvm::Function, addSearchStops>(builder, "add-stops");
  namePass<llvm::Function, removeSearchStops>(builder, "remove-stops");
  namePass<llvm::Function, limitSinking>(builder, "limit-sinking");
  namePass<llvm::Function, groupWideJoins>(builder, "group-joins");
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, list));
  passes.run(module, modules);
}

bool maySynchronize(const llvm::Function& function) {
  if (isOperation(function)) return ordersMemory(function);
  return function.isDeclaration() && !function.isIntrinsic() && !function.use_empty();
}

/// To LLVM nothing else can change what a restrict pointer points to, not even at a barrier or an atomic.
void forgetRestrict(llvm::Function& function) {
  for (llvm::Argument& argument : function.args()) {
    if (argument.getType()->isPointerTy() && argument.getType()->getPointerAddressSpace() != privateSpace) {
      argument.removeAttr(llvm::Attribute::NoAlias);
    }
  }
}

void requireInlining(llvm::Function& function) {
  function.removeFnAttr(llvm::Attribute::OptimizeNone);
  function.removeFnAttr(llvm::Attribute::NoInline);
  function.addFnAttr(llvm::Attribute::AlwaysInline);
}

void makeInternal(llvm::GlobalObject& object) {
  object.setLinkage(llvm::GlobalValue::InternalLinkage);
  object.setComdat(nullptr);
}

/// Gives the kernels internal copies of all that they call, and returns the definitions that are left over.
std::vector<llvm::Function*> detachKernels(llvm::Module& module) {
  std::vector<llvm::Function*> work;
  std::vector<llvm::Function*> others;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) (isKernel(function) ? work : others).push_back(&function);
  }
  llvm::DenseMap<llvm::Function*, llvm::Function*> copies;
  while (!work.empty()) {
    llvm::Function* caller = work.back();
    work.pop_back();
    for (llvm::Instruction& instruction : llvm::instructions(caller)) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee == nullptr || callee->isDeclaration() || callee->isInterposable() || isKernel(*callee))
        continue;
      llvm::Function*& copy = copies[callee];
      if (copy == nullptr) {
        llvm::ValueToValueMapTy values;
        copy = work.emplace_back(llvm::CloneFunction(callee, values));
        makeInternal(*copy);
      }
      call->setCalledFunction(copy);
    }
  }
  return others;
}

/// Programs include whole libraries beside their kernels. Compiled for linking, such a module exports every
/// function of them, though another module seldom calls one.
bool exportsLargeLibrary(const llvm::Module& module) {
  size_t size = 0;
  for (const llvm::Function& function : module) {
    if (!isKernel(function) && !function.hasLocalLinkage()) size += function.getInstructionCount();
  }
  return size > largeLibrary && llvm::any_of(module, isKernel);
}

/// Inlining and legalisation fold a load past the end of a constant, and drop all that follows a store to a
/// pointer that is null or undefined.
void protectStrayAccesses(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) variable.setExternallyInitialized(true);
  for (llvm::Function& function : module) {
    function.addFnAttr(llvm::Attribute::NullPointerIsValid);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      for (llvm::Use& operand : instruction.operands()) {
        if (llvm::isa<llvm::UndefValue>(operand) && operand->getType()->isPointerTy())
          operand.set(llvm::Constant::getNullValue(operand->getType()));
      }
    }
  }
}

}  // namespace

void internalize(llvm::Module& module) {
  for (llvm::GlobalObject& object : module.global_objects()) {
    const auto* function = llvm::dyn_cast<llvm::Function>(&object);
    if (function != nullptr && isKernel(*function)) continue;
    if (!object.isDeclaration() && !object.hasAppendingLinkage()) makeInternal(object);
  }
}

void optimize(llvm::Module& module, Optimization level) {
  // With 32 bits as the one native width, LLVM narrows arithmetic to it and no further.
  module.setDataLayout(module.getDataLayoutStr() + "-n32");
  for (llvm::GlobalAlias& alias : module.aliases()) alias.replaceAllUsesWith(alias.getAliasee());
  lowerBuiltins(module);
  keepSubGroupCallsInLoops(module);
  const bool synchronizes = llvm::any_of(module, maySynchronize);
  for (llvm::Function& function : module) {
    // C99 promises an `inline` function a definition elsewhere; OpenCL programs have none.
    if (function.hasAvailableExternallyLinkage()) function.setLinkage(llvm::GlobalValue::InternalLinkage);
    if (function.isDeclaration()) continue;
    if (synchronizes) forgetRestrict(function);
    if (!llvm::all_of(function.getFunctionType()->subtypes(), isLegal)) requireInlining(function);
  }
  runPasses(module, "globaldce");
  limitForcedInlining(module);
  unwrapKernels(module);
  if (level == Optimization::KeepAccesses) {
    protectStrayAccesses(module);
    runPasses(module, harmlessPasses);
    return protectStrayAccesses(module);
  }
  if (level == Optimization::Full && exportsLargeLibrary(module)) {
    runPasses(module, leastPasses);
    for (llvm::Function* unreached : detachKernels(module))
      unreached->addFnAttr(llvm::Attribute::OptimizeNone);
  }
  runPasses(module, level == Optimization::Full ? allPasses : leastPasses);
}

}  // namespace scoria::clc
