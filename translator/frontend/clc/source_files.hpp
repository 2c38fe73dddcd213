#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "translator/frontend/channel.hpp"

namespace scoria::clc {

/// Where clang's own header is among the source files.
inline constexpr char baseHeaderFolder[] = "/<built-in>";

/// The job's source and headers, laid over the disk. All that is asked of the disk goes into `dependencies`.
/// Both arguments must outlive the result.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> sourceFiles(const frontend::Job& job,
                                                            std::vector<frontend::Dependency>& dependencies);

}  // namespace scoria::clc
