#include "layer/vulkan/shared_buffer.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <vector>

#include "layer/vulkan/lifetime.hpp"

namespace scoria::vulkan {
namespace {

/// Something else in the process may lie at one buffer's address, and not at the next one's.
constexpr size_t mostAttempts = 8;

/// The start and the end of whole pages.
using Run = std::pair<uintptr_t, uintptr_t>;

/// The pages that have been placed. Neighbouring buffers of one device share those at their ends.
class Placements {
 public:
  static Placements& instance() {
    static auto* const placements = new Placements;
    return *placements;
  }

  bool hold(const Device& device, Run run) {
    const std::lock_guard lock(mutex_);
    const auto [entry, isNew] = holders_.try_emplace({&device, run}, 0);
    if (isNew && !place(run)) {
      holders_.erase(entry);
      return false;
    }
    ++entry->second;
    return true;
  }

  void release(const Device& device, Run run) {
    const std::lock_guard lock(mutex_);
    const auto entry = holders_.find({&device, run});
    if (--entry->second != 0) return;
    munmap(reinterpret_cast<void*>(run.first), run.second - run.first);
    holders_.erase(entry);
  }

 private:
  static bool place(Run run) {
    void* const wanted = reinterpret_cast<void*>(run.first);
    const size_t size = run.second - run.first;
    void* const given = mmap(wanted, size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
    // A kernel that does not know the last flag takes the address as a hint.
    if (given != wanted && given != MAP_FAILED) munmap(given, size);
    return given == wanted;
  }

  std::mutex mutex_;
  std::map<std::pair<const Device*, Run>, size_t> holders_;
};

/// A buffer, and the host's pages at its address.
class ShadowedBuffer {
 public:
  ShadowedBuffer(const Device& device, std::shared_ptr<Buffer> buffer)
      : device_(device), buffer_(std::move(buffer)) {}
  ~ShadowedBuffer() {
    for (const Run& run : runs_) Placements::instance().release(device_, run);
  }

  bool placePages(uint64_t size) {
    const uintptr_t page = sysconf(_SC_PAGESIZE);
    const uintptr_t first = buffer_->address() / page * page;
    const uintptr_t last = (buffer_->address() + size - 1) / page * page;
    runs_.reserve(3);
    for (const Run& run : {Run{first, first + page}, Run{first + page, last}, Run{last, last + page}}) {
      if (run.first >= run.second) continue;
      if (!Placements::instance().hold(device_, run)) return false;
      runs_.push_back(run);
    }
    return true;
  }

 private:
  const Device& device_;
  const std::shared_ptr<Buffer> buffer_;
  std::vector<Run> runs_;
};

}  // namespace

std::shared_ptr<Buffer> createSharedBuffer(Device& device, uint64_t size) {
  std::vector<std::shared_ptr<Buffer>> tried;
  while (tried.size() < mostAttempts) {
    const std::shared_ptr<Buffer>& buffer = tried.emplace_back(device.createBuffer(size));
    if (reinterpret_cast<uintptr_t>(buffer->hostBytes()) == buffer->address()) return buffer;
    auto shadowed = std::make_unique<ShadowedBuffer>(device, buffer);
    // A command that has yet to retire may copy to the pages.
    if (shadowed->placePages(size)) return {shareWithCommands(device, std::move(shadowed)), buffer.get()};
  }
  return nullptr;
}

}  // namespace scoria::vulkan
