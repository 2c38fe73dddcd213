#pragma once

#include <volk.h>

#include <memory>

namespace scoria::vulkan {

class Device;
struct PhysicalDevice;

/// A binary semaphore that is shared through a file descriptor, for `Recorder::waitFor` and
/// `Recorder::signal`. It may be dropped while in use.
class ExternalSemaphore {
 public:
  using Type = VkExternalSemaphoreHandleTypeFlagBits;
  /// A file that stands for the semaphore itself.
  static constexpr Type opaque = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
  /// A file that stands for one signal. -1 stands for one that has happened.
  static constexpr Type syncFile = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT;

  static bool canExport(const PhysicalDevice& device, Type type = opaque);
  static bool canImport(const PhysicalDevice& device, Type type);

  /// One that can be exported.
  static std::shared_ptr<ExternalSemaphore> create(Device& device, Type type = opaque);
  /// Owns the file if it succeeds.
  static std::shared_ptr<ExternalSemaphore> import(Device& device, Type type, int file);
  ~ExternalSemaphore();
  ExternalSemaphore(const ExternalSemaphore&) = delete;
  ExternalSemaphore& operator=(const ExternalSemaphore&) = delete;

  VkSemaphore handle() const { return handle_; }
  /// A new file descriptor, which the caller owns. For a sync file, a signal must have been submitted.
  int exportFile() const;
  /// Whether the signal of an imported sync file has happened.
  bool hasSignalled() const;

 private:
  ExternalSemaphore(Device& device, Type type, bool exportable);

  Device& device_;
  const Type type_;
  VkSemaphore handle_ = VK_NULL_HANDLE;
  int file_ = -1;
};

}  // namespace scoria::vulkan
