#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <vector>

namespace scoria::test::strict {

/// Finds an order for a stream of commands that keeps what its barriers demand, and little else.
class ContraryOrder {
 public:
  enum Stage : size_t { Compute, Transfer, Timestamp, Transition, stageCount };
  using Stages = std::bitset<stageCount>;

  /// Commands are numbered from zero as they are added.
  void addCommand(Stage stage) {
    members_[stage].push_back(needs_.size());
    needs_.push_back(floors_[stage]);
  }

  void addBarrier(Stages sources, Stages destinations) {
    Prefixes needed{};
    for (size_t source = 0; source < stageCount; ++source) {
      if (!sources[source]) continue;
      raise(needed, floors_[source]);
      needed[source] = members_[source].size();
    }
    for (size_t destination = 0; destination < stageCount; ++destination) {
      if (destinations[destination]) raise(floors_[destination], needed);
    }
  }

  /// Each command comes as late as it can: the last is placed first, after only those that it needs.
  std::vector<size_t> order() {
    placed_.assign(needs_.size(), false);
    for (size_t command = needs_.size(); command-- != 0;) place(command);
    return order_;
  }

 private:
  /// For each stage, a number of its first commands.
  using Prefixes = std::array<size_t, stageCount>;

  static void raise(Prefixes& prefixes, const Prefixes& least) {
    for (size_t stage = 0; stage < stageCount; ++stage)
      prefixes[stage] = std::max(prefixes[stage], least[stage]);
  }

  void place(size_t command) {
    if (placed_[command]) return;
    for (size_t turn = 0; turn < stageCount; ++turn) {
      const size_t stage = (command + turn) % stageCount;
      for (size_t i = needs_[command][stage]; i > done_[stage]; --i) place(members_[stage][i - 1]);
      done_[stage] = std::max(done_[stage], needs_[command][stage]);
    }
    placed_[command] = true;
    order_.push_back(command);
  }

  std::array<std::vector<size_t>, stageCount> members_;
  std::array<Prefixes, stageCount> floors_{};  ///< What each stage's next command needs.
  std::vector<Prefixes> needs_;
  Prefixes done_{};
  std::vector<bool> placed_;
  std::vector<size_t> order_;
};

}  // namespace scoria::test::strict
