#pragma once

#include <llvm/IR/Module.h>

#include <memory>

#include "translator/frontend/channel.hpp"

namespace scoria::clc {

struct Parsed {
  std::unique_ptr<llvm::Module> module;  ///< Unoptimised, for spir64; null when the source has errors.
  std::string log;
  std::vector<frontend::Dependency> dependencies;
  bool readsClock = false;
};

/// Runs clang. The request's arguments come last on its command line, so they override the defaults.
Parsed parse(const frontend::Job& job, llvm::LLVMContext& context);

}  // namespace scoria::clc
