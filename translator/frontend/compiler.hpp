#pragma once

// OpenCL C to OpenCL SPIR-V, by way of a pool of scoria-clc processes. Safe from any thread and after a fork.

#include <cstdint>
#include <string>
#include <vector>

#include "translator/frontend/dependency.hpp"
#include "translator/target.hpp"

namespace scoria::frontend {

/// An embedded header: `#include "name"` finds it ahead of any file. Of two with one name the first counts.
struct Header {
  std::string name;
  std::string text;
};

/// Relative paths start at the caller's current directory, which is searched for includes too.
struct Request {
  std::string source;
  std::string path = "<source>";       ///< Names the source in the log; quoted includes are sought beside it.
  std::vector<std::string> arguments;  ///< BuildOptions::compilerArguments.
  std::vector<Header> headers;
  translator::Target target;
  bool separate = false;  ///< Whether it will be linked with others, so that its exports must be kept.
  /// Whether its accesses will be checked: all of them are then kept as written, with their lines.
  bool checked = false;
};

struct Result {
  bool ok = false;
  std::string log;
  std::vector<uint32_t> spirv;
  /// The same request gives the same result for as long as all of these are current, if it is `repeatable`.
  std::vector<Dependency> dependencies;
  bool repeatable = false;  ///< False when the source reads the clock or the compiler did not finish.
};

/// Every failure comes back in the log, that of a compiler which is missing, crashes or takes longer than
/// `mostSeconds` included.
Result compile(const Request& request, unsigned mostSeconds = 600);

/// Changes when the compiler does, for the key of a cache. Starts no process.
std::string compilerStamp();

/// Starts a compiler unless one is idle, and returns without waiting for it.
void warmUp();

/// Ends the compilers that have been idle ever since the last call. Tells whether any other is idle.
bool dismissUnused();

}  // namespace scoria::frontend
