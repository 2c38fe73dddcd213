#include "layer/vulkan/hazards.hpp"

#include <algorithm>

namespace scoria::vulkan {
namespace {

/// Beyond this many ranges in one resource, the nearest are merged, which can only add barriers.
constexpr size_t mostRanges = 32;

constexpr size_t indexOf(Stage stage) { return static_cast<size_t>(stage); }

}  // namespace

void HazardTracker::Epochs::note(Access access, uint64_t epoch) {
  if (access.any()) any = epoch;
  if (access.writes) write = epoch;
}

bool HazardTracker::conflicts(Stage stage, const Footprint& footprint) const {
  const uint64_t visible = visible_[indexOf(stage)];
  if (everything_.conflicting(footprint.untracked) > visible) return true;
  for (const Use& use : footprint.uses) {
    if (everything_.conflicting(use.access) <= visible) continue;
    if (untracked_.conflicting(use.access) > visible) return true;
    for (const Resource::PastAccess& past : use.resource->recent_) {
      if (past.epoch > visible && (past.writes || use.access.writes) && past.begin < use.end &&
          use.begin < past.end) {
        return true;
      }
    }
  }
  return false;
}

StageSet HazardTracker::barrier(Stage stage) {
  StageSet sources = 0;
  for (const Stage source : {Stage::Compute, Stage::Transfer}) {
    if (active_[indexOf(source)] > visible_[indexOf(stage)]) sources |= stageBit(source);
  }
  visible_[indexOf(stage)] = epoch_++;
  return sources;
}

void HazardTracker::note(Stage stage, const Footprint& footprint, Ticket ticket) {
  active_[indexOf(stage)] = epoch_;
  if (footprint.untracked.any()) {
    everything_.note(footprint.untracked, epoch_);
    untracked_.note(footprint.untracked, epoch_);
    untrackedUse_.note(footprint.untracked, ticket);
  }
  for (const Use& use : footprint.uses) {
    if (!use.access.any()) continue;
    everything_.note(use.access, epoch_);
    use.resource->lastUse_.note(use.access, ticket);
    remember(use);
  }
}

void HazardTracker::settle() { visible_.fill(epoch_++); }

void HazardTracker::remember(const Use& use) {
  using PastAccess = Resource::PastAccess;
  std::vector<PastAccess>& recent = use.resource->recent_;
  PastAccess access{use.begin, use.end, epoch_, use.access.writes};

  // Whatever conflicts with a covered access conflicts with this one too, and the barrier then orders both.
  const uint64_t visibleToAll = std::ranges::min(visible_);
  std::erase_if(recent, [&](const PastAccess& past) {
    return past.epoch <= visibleToAll ||
           (access.begin <= past.begin && past.end <= access.end && (access.writes || !past.writes));
  });

  const auto gap = [&](const PastAccess& past) {
    const uint64_t begin = std::max(past.begin, access.begin);
    const uint64_t end = std::min(past.end, access.end);
    return begin > end ? begin - end : 0;
  };
  auto partner = std::ranges::find_if(recent, [&](const PastAccess& past) {
    return past.epoch == epoch_ && past.writes == access.writes && gap(past) == 0;
  });
  if (partner == recent.end() && recent.size() == mostRanges)
    partner = std::ranges::min_element(recent, {}, gap);
  if (partner == recent.end()) {
    recent.push_back(access);
  } else {
    *partner = {std::min(partner->begin, access.begin), std::max(partner->end, access.end), epoch_,
                partner->writes || access.writes};
  }
}

}  // namespace scoria::vulkan
