#include "layer/core/specializer.hpp"

#include <algorithm>
#include <utility>

#include "layer/core/worker.hpp"
#include "layer/vulkan/thread.hpp"

namespace scoria::core {
namespace {

constexpr size_t mostRecent = 8;

template <class Entries>
auto findEntry(Entries& entries, std::span<const uint32_t> constants) {
  return std::ranges::find_if(
      entries, [&](const auto& entry) { return std::ranges::equal(entry.constants, constants); });
}

}  // namespace

Specializer::Step Specializer::observe(std::span<const uint32_t> constants) {
  const std::lock_guard lock(mutex_);
  if (const auto chosen = findEntry(chosen_, constants); chosen != chosen_.end()) {
    return chosen->isBuilt ? Step::UseSpecial : Step::UseGeneral;
  }
  if (chosen_.size() == mostBuilt) return Step::UseGeneral;
  auto seen = findEntry(recent_, constants);
  if (seen == recent_.end()) {
    if (recent_.size() == mostRecent) recent_.erase(recent_.begin());
    seen = recent_.insert(recent_.end(), {{constants.begin(), constants.end()}});
  }
  if (++seen->launches < launchesBeforeBuilding) return Step::UseGeneral;
  chosen_.push_back(std::move(*seen));
  recent_.erase(seen);
  return Step::Build;
}

void Specializer::markBuilt(std::span<const uint32_t> constants) {
  const std::lock_guard lock(mutex_);
  findEntry(chosen_, constants)->isBuilt = true;
}

void Specializer::buildInBackground(std::function<void()> build) {
  // With no thread to spare, the general shader goes on serving.
  vulkan::runLogged([&] {
    static const Worker* const worker = new Worker;
    worker->post([build = std::move(build)]() mutable {
      // What the build holds goes before the permit, since releasing that calls Vulkan too.
      if (const auto permit = vulkan::permitBackgroundWork(vulkan::BackgroundWork::Compiling))
        std::exchange(build, nullptr)();
    });
  });
}

}  // namespace scoria::core
