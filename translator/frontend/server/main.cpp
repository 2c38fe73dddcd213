// scoria-clc: answers compile jobs on the socket that is its standard input, until that closes.

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/thread.h>
#include <malloc.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <utility>

#include "translator/frontend/clc/constructors.hpp"
#include "translator/frontend/clc/optimize.hpp"
#include "translator/frontend/clc/parse.hpp"
#include "translator/frontend/clc/write_spirv.hpp"
#include "translator/frontend/limits.hpp"

namespace {

using namespace scoria;

constexpr int channel = STDIN_FILENO;

/// clang recurses as deeply as the source nests.
constexpr unsigned stackBytes = 256 << 20;

clc::Optimization levelFor(const frontend::Request& request) {
  if (request.checked) return clc::Optimization::KeepAccesses;
  return llvm::is_contained(request.arguments, "-cl-opt-disable") ? clc::Optimization::Least
                                                                  : clc::Optimization::Full;
}

/// Calls `reply` before it frees anything, so that the driver does not wait for that.
void build(const frontend::Job& job, llvm::function_ref<void(const frontend::Result&)> reply) {
  llvm::LLVMContext context;
  clc::Parsed parsed = clc::parse(job, context);
  frontend::Result result = {
      .log = parsed.log, .dependencies = parsed.dependencies, .repeatable = !parsed.readsClock};
  // To OpenCL C this is a name like any other, so clang does not say what the program meant by it.
  if (result.log.find("undeclared identifier 'asm'") != std::string::npos) {
    result.log += job.request.path + ": note: inline assembly is not supported\n";
  }
  try {
    if (parsed.module) {
      clc::gatherConstructors(*parsed.module);
      if (!job.request.separate) clc::internalize(*parsed.module);
      clc::optimize(*parsed.module, levelFor(job.request));
      result.spirv = clc::writeSpirv(*parsed.module);
      result.ok = true;
    }
  } catch (const std::exception& error) {
    result.log += job.request.path + ": error: " + error.what() + "\n";
  }
  reply(result);
}

bool waitFor(short events, int milliseconds) {
  pollfd socket = {.fd = channel, .events = events};
  return poll(&socket, 1, milliseconds) > 0;
}

/// Pages in the compiler while the driver is still busy with other things.
void rehearse() {
  const frontend::Request request = {
      .source = "kernel void k(global float* p, int n) { while (n--) p[get_global_id(0)] += sqrt(p[n]); }"};
  build({request}, [](const frontend::Result&) {});
}

void serve() {
  if (!waitFor(POLLIN, 0)) rehearse();
  while (const std::optional<frontend::Job> job = frontend::receiveJob(channel)) {
    build(*job, [](const frontend::Result& result) { frontend::sendResult(channel, result); });
  }
  _exit(0);
}

void reportFatalError(void*, const char* reason, bool) {
  frontend::sendResult(channel, {.log = std::string("error: the compiler stopped: ") + reason + "\n"});
  _exit(1);
}

/// Set aside for the report that there is no more.
void* spareMemory = nullptr;

void reportFullMemory(void*, const char*, bool) {
  std::free(std::exchange(spareMemory, nullptr));
  const std::string limit = std::to_string(frontend::maxCompilerMemory >> 30);
  reportFatalError(nullptr, ("it ran out of memory, of which it takes at most " + limit + " GiB").c_str(),
                   false);
}

/// The limit is on what builds add to the address space.
void limitMemory() {
  spareMemory = std::malloc(1 << 16);
  llvm::install_bad_alloc_error_handler(reportFullMemory);
  llvm::install_out_of_memory_new_handler();
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  rlimit limit = {};
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, pages * getpagesize() + stackBytes + frontend::maxCompilerMemory);
  setrlimit(RLIMIT_AS, &limit);
}

}  // namespace

int main() {
  struct stat input = {};
  if (fstat(channel, &input) != 0 || !S_ISSOCK(input.st_mode)) {
    std::fputs("scoria-clc is started by the Scoria driver; to compile a file, use 'scoria translate'\n",
               stderr);
    return 2;
  }
  // Keep the heap of a small build mapped for the next one.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 16 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  llvm::install_fatal_error_handler(reportFatalError);
  limitMemory();
  llvm::thread(std::optional(stackBytes), serve).detach();
  // Leave as soon as the driver does, even in the middle of a build.
  while (!waitFor(POLLRDHUP, -1)) {
  }
  _exit(0);
}
