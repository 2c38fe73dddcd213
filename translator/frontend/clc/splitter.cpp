#include "translator/frontend/clc/splitter.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

#include "translator/frontend/clc/error.hpp"

namespace scoria::clc {

void Splitter::run() {
  std::vector<llvm::Instruction*> work;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function_)) {
    for (llvm::Instruction& instruction : *block) {
      if (rewrites(instruction)) work.push_back(&instruction);
    }
  }
  for (llvm::Instruction* instruction : work) {
    b_.SetInsertPoint(instruction);
    auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction);
    Pieces result = phi != nullptr ? splitPhi(*phi) : rewrite(*instruction);
    if (splits(instruction->getType())) {
      pieces_[instruction] = std::move(result);
    } else if (!instruction->getType()->isVoidTy()) {
      instruction->replaceAllUsesWith(result[0]);
    }
  }
  for (llvm::Instruction* instruction : work) {
    auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction);
    for (unsigned i = 0; phi != nullptr && i < phi->getNumIncomingValues(); ++i) {
      for (auto [piece, incoming] : llvm::zip(pieces(phi), pieces(phi->getIncomingValue(i)))) {
        llvm::cast<llvm::PHINode>(piece)->addIncoming(incoming, phi->getIncomingBlock(i));
      }
    }
  }
  for (llvm::Instruction* instruction : work) instruction->dropAllReferences();
  for (llvm::Instruction* instruction : work) instruction->eraseFromParent();
}

bool Splitter::rewrites(const llvm::Instruction& instruction) const {
  return splits(instruction.getType()) ||
         llvm::any_of(instruction.operands(), [&](const llvm::Use& use) { return splits(use->getType()); });
}

Splitter::Pieces Splitter::pieces(llvm::Value* value) {
  if (!splits(value->getType())) return {value};
  if (auto* constant = llvm::dyn_cast<llvm::Constant>(value)) return splitConstant(constant);
  if (llvm::isa<llvm::Argument>(value)) refuse(*b_.GetInsertPoint());
  return pieces_.lookup(value);
}

void Splitter::refuse(const llvm::Instruction& instruction) {
  std::string text;
  llvm::raw_string_ostream(text) << instruction;
  throw Error("a type that OpenCL C does not have is used in '" + llvm::StringRef(text).trim().str() + "'");
}

Splitter::Pieces Splitter::splitPhi(llvm::PHINode& phi) {
  Pieces result = splitConstant(llvm::Constant::getNullValue(phi.getType()));
  for (llvm::Value*& piece : result) piece = b_.CreatePHI(piece->getType(), phi.getNumIncomingValues());
  return result;
}

}  // namespace scoria::clc
