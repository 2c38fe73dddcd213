#pragma once

// Decides where a stream of commands needs barriers. A barrier is global, so the stream falls into epochs,
// one from each barrier to the next, and an access is safe once its epoch is visible to the stage that comes
// next.

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "translator/reflection.hpp"

namespace scoria::vulkan {

using translator::Access;
inline constexpr Access reading{.reads = true};
inline constexpr Access writing{.writes = true};

/// A point on a device's timeline: the number of a batch. Zero is always in the past.
using Ticket = uint64_t;

enum class Stage : uint8_t { Compute, Transfer };
using StageSet = uint8_t;
constexpr StageSet stageBit(Stage stage) { return StageSet{1} << static_cast<unsigned>(stage); }

/// The last batches that touch something. Any thread may look.
class LastUse {
 public:
  /// What must have finished before the host may access it in this way.
  Ticket conflicting(Access access) const { return (access.writes ? any_ : write_).load(); }

  void note(Access access, Ticket ticket) {
    any_.store(ticket, std::memory_order_release);
    if (access.writes) write_.store(ticket, std::memory_order_release);
  }

 private:
  std::atomic<Ticket> any_ = 0;
  std::atomic<Ticket> write_ = 0;
};

/// Anything that commands read and write by ranges: the bytes of a buffer, the levels of an image.
class Resource {
 public:
  const LastUse& lastUse() const { return lastUse_; }

 private:
  friend class HazardTracker;

  struct PastAccess {
    uint64_t begin;
    uint64_t end;
    uint64_t epoch;
    bool writes;
  };

  std::vector<PastAccess> recent_;
  LastUse lastUse_;
};

struct Use {
  Resource* resource = nullptr;
  Access access;
  uint64_t begin = 0;
  uint64_t end = UINT64_MAX;
};

/// All that one command touches. `untracked` is what it may do to any resource at all.
struct Footprint {
  std::span<const Use> uses;
  Access untracked;
};

class HazardTracker {
 public:
  /// Whether a command conflicts with an earlier one that no barrier keeps from its stage.
  bool conflicts(Stage stage, const Footprint& footprint) const;

  /// Accounts for a barrier before `stage`, and gives the stages that it must wait for.
  StageSet barrier(Stage stage);

  /// Accounts for a command.
  void note(Stage stage, const Footprint& footprint, Ticket ticket);

  /// Accounts for the end of every command so far.
  void settle();

  const LastUse& untrackedUse() const { return untrackedUse_; }

 private:
  /// The latest epochs in which something was accessed, and written.
  struct Epochs {
    uint64_t any = 0;
    uint64_t write = 0;

    uint64_t conflicting(Access access) const { return access.writes ? any : access.reads ? write : 0; }
    void note(Access access, uint64_t epoch);
  };

  void remember(const Use& use);

  uint64_t epoch_ = 1;
  std::array<uint64_t, 2> visible_{};  ///< By stage: the last epoch that it is sure to see.
  std::array<uint64_t, 2> active_{};   ///< By stage: the last epoch in which it had a command.
  Epochs everything_;
  Epochs untracked_;
  LastUse untrackedUse_;
};

}  // namespace scoria::vulkan
