#include "layer/vulkan/device.hpp"

#include <pthread.h>
#include <unistd.h>

#include <cstdlib>
#include <map>

#include "layer/base/default_arithmetic.hpp"
#include "layer/base/fork.hpp"
#include "layer/vulkan/buffer_pool.hpp"
#include "layer/vulkan/features.hpp"
#include "layer/vulkan/image_pool.hpp"
#include "layer/vulkan/pipeline_factory.hpp"
#include "layer/vulkan/probe.hpp"
#include "layer/vulkan/result.hpp"
#include "layer/vulkan/samplers.hpp"
#include "layer/vulkan/stream.hpp"
#include "layer/vulkan/thread.hpp"
#include "layer/vulkan/trace.hpp"
#include "layer/vulkan/transfers.hpp"

namespace scoria::vulkan {
namespace {

struct OpenDevices {
  std::mutex mutex;
  std::map<const PhysicalDevice*, Device*> devices;
};

OpenDevices& openDevices() {
  static OpenDevices* const open = new OpenDevices;
  return *open;
}

void windDown(void (Stream::*action)()) {
  if (inheritedDevice) return;
  stopBackgroundWork();
  OpenDevices& open = openDevices();
  const std::lock_guard lock(open.mutex);
  for (const auto& [physical, device] : open.devices) (device->stream().*action)();
}

/// Commands must not be running while the Vulkan driver's static objects are destroyed.
void prepareForExit() {
  // This runs before the destructors of those that exist by now.
  std::atexit([] { windDown(&Stream::close); });
  // Others are made on first use. Only the exiting thread's own objects are destroyed before all of them.
  struct FirstToGo {
    ~FirstToGo() { windDown(&Stream::rest); }
  };
  if (gettid() == getpid()) thread_local const FirstToGo onMainThread;
}

}  // namespace

Device& Device::open(const PhysicalDevice& physical) {
  require(!inheritedDevice, CL_OUT_OF_RESOURCES, inheritedDeviceSentence);
  [[maybe_unused]] static const int watchesForks =
      pthread_atfork(nullptr, nullptr, [] { inheritedDevice = true; });
  OpenDevices& open = openDevices();
  const std::lock_guard lock(open.mutex);
  if (const auto found = open.devices.find(&physical); found != open.devices.end()) return *found->second;

  const TraceSpan span("start", "open the device");
  // A driver that runs shaders on the CPU starts its threads here.
  const DefaultArithmetic arithmetic;
  Device* const device = new Device(physical);
  try {
    device->start();
    open.devices.emplace(&physical, device);
  } catch (...) {
    delete device;
    throw;
  }
  prepareForExit();
  return *device;
}

Device::Device(const PhysicalDevice& physical) : physical_(physical) {
  Features features;
  features.request(physical);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = physical.queueFamily,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features.core,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(features.extensions.size()),
                                .ppEnabledExtensionNames = features.extensions.data()};
  check(vkCreateDevice(physical.handle, &info, nullptr, &handle_), "vkCreateDevice");
  volkLoadDeviceTable(&calls_, handle_);
}

VkPipelineLayout Device::createPipelineLayout(std::span<const VkDescriptorSetLayout> sets) const {
  const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, physical_.target.pushConstantBytes};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = static_cast<uint32_t>(sets.size()),
                                        .pSetLayouts = sets.data(),
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &range};
  VkPipelineLayout layout = VK_NULL_HANDLE;
  check(calls_.vkCreatePipelineLayout(handle_, &info, nullptr, &layout), "vkCreatePipelineLayout");
  return layout;
}

void Device::start() {
  pipelineLayout_ = createPipelineLayout({});
  pipelineFactory_ = std::make_unique<PipelineFactory>(*this);
  imagePool_ = std::make_unique<ImagePool>(*this);
  samplers_ = std::make_unique<Samplers>(*this);
  bufferPool_ = std::make_unique<BufferPool>(*this);
  stream_ = std::make_unique<Stream>(*this);
  transfers_ = std::make_unique<Transfers>(*this);
}

/// Only of a device that could not be started.
Device::~Device() {
  transfers_.reset();
  stream_.reset();
  bufferPool_.reset();
  calls_.vkDestroyPipelineLayout(handle_, pipelineLayout_, nullptr);
  calls_.vkDestroyDevice(handle_, nullptr);
}

const translator::Target& Device::target() {
  return target_.get([&] {
    const TraceSpan span("start", "probe the device");
    return probeTarget(*this);
  });
}

std::shared_ptr<Buffer> Device::createBuffer(uint64_t size, Placement placement) {
  if (std::shared_ptr<Buffer> buffer = bufferPool_->tryTake(size, placement)) return buffer;
  reclaimMemory();
  return bufferPool_->take(size, placement);
}

std::shared_ptr<Buffer> Device::createBuffer(uint64_t size, std::span<const uint8_t> content) {
  std::shared_ptr<Buffer> buffer = createBuffer(size);
  transfers_->initialize(*buffer, size, content);
  return buffer;
}

void Device::reclaimMemory() {
  stream_->wait(stream_->last());
  imagePool_->clear();
  bufferPool_->clear();
}

Hasher Device::cacheKey(const PhysicalDevice& physical, std::string_view purpose) {
  return Hasher()
      .add(purpose)
      .addValue(buildId())
      .addValue(physical.target)
      .addValue(physical.properties.vendorID)
      .addValue(physical.properties.deviceID)
      .addValue(physical.properties.driverVersion)
      .addRange(physical.properties.pipelineCacheUUID)
      .add(physical.properties.deviceName)
      .add(physical.properties12.driverInfo);
}

}  // namespace scoria::vulkan
