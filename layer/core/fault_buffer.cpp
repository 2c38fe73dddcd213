#include "layer/core/fault_buffer.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <tuple>

#include "layer/base/log.hpp"
#include "layer/core/fault_report.hpp"
#include "layer/vulkan/buffer.hpp"
#include "layer/vulkan/device.hpp"

namespace scoria::core {
namespace {

using translator::FaultHeader;
using translator::FaultRecord;
using translator::ValidRange;

/// The buffers whose addresses kernels have been given, and so may have stored. Never destroyed, since other
/// threads may launch while the host exits.
class GivenBuffers {
 public:
  static GivenBuffers& instance() {
    static GivenBuffers& buffers = *new GivenBuffers;
    return buffers;
  }

  void add(const Device& device, ValidRange range, const std::weak_ptr<const void>& lifetime) {
    const std::lock_guard lock(mutex_);
    lifetimes_[{&device, range.address, range.size}] = lifetime;
    if (lifetimes_.size() < nextSweep_) return;
    std::erase_if(lifetimes_, [](const auto& entry) { return entry.second.expired(); });
    nextSweep_ = 2 * lifetimes_.size();
  }

  void listAlive(const Device& device, std::vector<ValidRange>& ranges) {
    const std::lock_guard lock(mutex_);
    for (const auto& [key, lifetime] : lifetimes_) {
      const auto& [owner, address, size] = key;
      if (owner == &device && !lifetime.expired()) ranges.push_back({address, size});
    }
  }

 private:
  std::mutex mutex_;
  std::map<std::tuple<const Device*, uint64_t, uint64_t>, std::weak_ptr<const void>> lifetimes_;
  size_t nextSweep_ = 0;
};

std::vector<ValidRange> validRanges(Context& context, Executable& executable) {
  std::vector<ValidRange> ranges{{executable.variables().address, executable.data().size}};
  GivenBuffers::instance().listAlive(executable.device(), ranges);
  for (const auto& [begin, end] : context.addresses().spans(executable.device()))
    ranges.push_back({begin, end - begin});
  std::ranges::sort(ranges, {}, &ValidRange::address);
  std::vector<ValidRange> merged{ranges.front()};
  for (const ValidRange& range : ranges) {
    ValidRange& last = merged.back();
    if (range.address >= last.address + last.size) {
      merged.push_back(range);
    } else {
      last.size = std::max(last.size, range.address + range.size - last.address);
    }
  }
  return merged;
}

}  // namespace

ArgumentExtent extentOf(const Kernel::Binding& binding, Device& device) {
  if (!binding.buffer) return {};
  return {binding.buffer->size(),
          binding.pointer == 0 ? 0 : binding.pointer - binding.buffer->address(device)};
}

FaultBuffer::FaultBuffer(const Kernel& kernel, const Kernel::Instance& instance,
                         const translator::Reflection& reflection)
    : instance_(instance), reflection_(&reflection) {
  Device& device = instance.executable->device();
  for (const Kernel::Binding& binding : kernel.bindings()) {
    ValidRange& range = arguments_.emplace_back();
    if (!binding.buffer) continue;
    range = {binding.buffer->address(device), binding.buffer->size()};
    GivenBuffers::instance().add(device, range, binding.lifetime);
  }
  const bool followsPointers = reflection.untrackedAccess.any();
  const std::vector<ValidRange> ranges =
      followsPointers ? validRanges(kernel.context(), *instance.executable) : std::vector<ValidRange>(1);
  const FaultHeader header{.rangesOffset = static_cast<uint32_t>(
                               sizeof header + reflection.checkedAccesses.size() * sizeof(FaultRecord)),
                           .rangeCount = static_cast<uint32_t>(ranges.size())};
  const size_t rangeBytes = std::span(ranges).size_bytes();
  buffer_ = device.vulkan().createBuffer(header.rangesOffset + rangeBytes, vulkan::Placement::Host);
  std::memset(buffer_->hostBytes(), 0, header.rangesOffset);
  std::memcpy(buffer_->hostBytes(), &header, sizeof header);
  std::memcpy(buffer_->hostBytes() + header.rangesOffset, ranges.data(), rangeBytes);
  buffer_->flush();
}

void FaultBuffer::operator()() const noexcept {
  try {
    buffer_->invalidate();
    const auto* records = reinterpret_cast<const FaultRecord*>(buffer_->hostBytes() + sizeof(FaultHeader));
    reportFaults(
        {instance_.info(), *reflection_, arguments_, {records, reflection_->checkedAccesses.size()}});
  } catch (const std::exception& error) {
    log(LogLevel::Error, error.what());
  }
}

}  // namespace scoria::core
