#include "layer/core/compilers.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include "layer/base/log.hpp"
#include "layer/core/cached.hpp"
#include "layer/core/dump.hpp"
#include "layer/core/worker.hpp"
#include "layer/vulkan/thread.hpp"
#include "layer/vulkan/trace.hpp"

namespace scoria::core {
namespace {

/// Without a thread to do it, the helpers stay until after a later build.
void dismissLater() {
  static constexpr std::chrono::seconds patience{2};
  static std::atomic<bool> isPlanned = false;
  vulkan::runLogged([] {
    static const Worker* const worker = new Worker;
    const Task plan = worker->reserve([] {
      std::this_thread::sleep_for(patience);
      isPlanned = false;
      if (frontend::dismissUnused()) dismissLater();
    });
    if (!isPlanned.exchange(true)) plan();
  });
}

}  // namespace

void warmUpCompiler() {
  frontend::warmUp();
  dismissLater();
}

frontend::Result compileSource(const frontend::Request& request) {
  const vulkan::TraceSpan span("build", "compile");
  dump("program", "cl", std::as_bytes(std::span(request.source)));
  const Hash key = cacheKey("source", frontend::compilerStamp(), request);
  std::optional<frontend::Result> stored = loadCached<frontend::Result>(key);
  if (stored && std::ranges::all_of(stored->dependencies, frontend::isCurrent)) return std::move(*stored);
  log(LogLevel::Debug, "compiling a program");
  frontend::Result result = frontend::compile(request);
  dismissLater();
  if (result.ok && result.repeatable) storeCached(key, result);
  return result;
}

}  // namespace scoria::core
