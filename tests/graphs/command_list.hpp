#pragma once

#include <map>
#include <optional>

#include "tests/graphs/graph.hpp"
#include "tests/graphs/schedule.hpp"
#include "tests/support/extensions.hpp"

namespace scoria::test {

/// A command that never blocks, so that its effect on the model may follow it.
struct Change {
  std::string text;
  std::vector<Touch> touches;
  std::function<void(cl_uint salt)> effect;
  std::optional<cl_uint> salt;  ///< Of a launch that has it as its argument `saltIndex`.

  static constexpr cl_uint saltIndex = 5;
};

/// The same commands in one command buffer for each device.
class CommandList {
 public:
  explicit CommandList(const Stage& stage);
  ~CommandList();
  CommandList(const CommandList&) = delete;
  CommandList& operator=(const CommandList&) = delete;

  /// `arguments` are those of the clCommand function between its properties and its sync points.
  void record(Change change, auto function, auto... arguments) {
    Entry& entry = entries_.emplace_back(std::move(change));
    for (const auto& [device, buffer] : buffers_) {
      check(function(buffer, nullptr, nullptr, arguments..., 0, nullptr, nullptr,
                     entry.change.salt ? &entry.handles[buffer] : nullptr),
            "recording");
    }
  }
  void finalize() const;
  /// Gives one of the launches another salt, by chance.
  void update(Dice& dice);

  /// What an enqueue does now.
  Change whole() const;
  cl_int enqueue(const Schedule::Call& call) const;

 private:
  struct Entry {
    Change change;
    std::map<cl_command_buffer_khr, cl_mutable_command_khr> handles;
  };

  const cl_platform_id platform;
  std::map<cl_device_id, cl_command_buffer_khr> buffers_;
  std::vector<Entry> entries_;
};

}  // namespace scoria::test
