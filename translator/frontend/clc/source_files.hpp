#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "translator/frontend/channel.hpp"

namespace scoria::clc {

/// The header that declares OpenCL C's types and constants.
inline constexpr char preludePath[] = "/<built-in>/prelude.h";

/// The job's source and headers, laid over the disk. All that is asked of the disk goes into `dependencies`.
/// Both arguments must outlive the result.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> sourceFiles(const frontend::Job& job,
                                                            std::vector<frontend::Dependency>& dependencies);

}  // namespace scoria::clc
