#include "translator/frontend/clc/growth.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>

#include "translator/frontend/clc/error.hpp"
#include "translator/frontend/limits.hpp"

namespace scoria::clc {
namespace {

using namespace frontend;

void limit(uint64_t count, uint64_t most, const char* what, const clang::SourceManager& sources,
           clang::SourceLocation at) {
  if (count <= most) return;
  llvm::report_fatal_error(llvm::Twine("the number of ") + what + " exceeds the limit of " +
                               llvm::Twine(most) + " at " +
                               sources.getExpansionLoc(at).printToString(sources),
                           false);
}

class ExpansionCounter : public clang::PPCallbacks {
 public:
  explicit ExpansionCounter(const clang::SourceManager& sources) : sources_(sources) {}

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro, clang::SourceRange,
                    const clang::MacroArgs*) override {
    tokens_ += 1 + macro.getMacroInfo()->getNumTokens();
    limit(tokens_, maxMacroTokens, "tokens in macro expansions", sources_, name.getLocation());
  }

  void FileChanged(clang::SourceLocation at, FileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                   clang::FileID) override {
    if (reason == EnterFile) limit(++includes_, maxIncludes, "includes", sources_, at);
  }

 private:
  const clang::SourceManager& sources_;
  uint64_t tokens_ = 0;
  uint64_t includes_ = 0;
};

}  // namespace

PreprocessorLimits::PreprocessorLimits(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<ExpansionCounter>(preprocessor.getSourceManager()));
}

void PreprocessorLimits::count(const clang::Token& token) {
  limit(++tokens_, maxTokens, "tokens", preprocessor_.getSourceManager(), token.getLocation());
}

void limitForcedInlining(llvm::Module& module) {
  const auto isForced = [](const llvm::Function& function) {
    return function.hasFnAttribute(llvm::Attribute::AlwaysInline);
  };
  if (llvm::none_of(module, isForced)) return;
  llvm::CallGraph graph(module);
  llvm::DenseMap<const llvm::Function*, uint64_t> inlinedSizes;
  uint64_t added = 0;
  for (const llvm::CallGraphNode* node : llvm::post_order(&graph)) {
    const llvm::Function* function = node->getFunction();
    if (function == nullptr) continue;
    uint64_t drawnIn = 0;
    for (const llvm::CallGraphNode::CallRecord& call : *node)
      drawnIn += inlinedSizes.lookup(call.second->getFunction());
    if (isForced(*function)) inlinedSizes[function] = function->getInstructionCount() + drawnIn;
    if (added + drawnIn > maxForcedInlining) {
      throw Error("the code that always_inline adds, in instructions, exceeds the limit of " +
                  std::to_string(maxForcedInlining) + " in function '" + function->getName().str() + "'");
    }
    // The others' bodies go once they have been inlined.
    if (!isForced(*function) || !function->hasLocalLinkage()) added += drawnIn;
  }
}

bool mayUnroll(const llvm::Loop& loop) {
  const std::optional<int> copies = llvm::getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count");
  if (!copies) return true;
  uint64_t size = 0;
  for (const llvm::BasicBlock* block : loop.blocks()) size += block->size();
  return size * static_cast<uint32_t>(*copies) <= maxUnrolledSize;
}

}  // namespace scoria::clc
