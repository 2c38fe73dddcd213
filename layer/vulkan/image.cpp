#include "layer/vulkan/image.hpp"

#include <algorithm>

#include "layer/vulkan/allocator.hpp"
#include "layer/vulkan/buffer_pool.hpp"
#include "layer/vulkan/external.hpp"
#include "layer/vulkan/lifetime.hpp"
#include "layer/vulkan/recorder.hpp"
#include "layer/vulkan/result.hpp"

namespace scoria::vulkan {
namespace {

using formats::Format;

constexpr VkFormatFeatureFlags usedFeatures = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT |
                                              VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT |
                                              VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;

VkFormat storageFormat(const Format& format) { return static_cast<VkFormat>(format.storage.value); }

VkFormat sampledFormat(const Format& format) {
  return format.isDepth() ? storageFormat(format) : static_cast<VkFormat>(format.vulkan.value);
}

VkFormatProperties propertiesOf(const PhysicalDevice& device, VkFormat format) {
  VkFormatProperties properties{};
  vkGetPhysicalDeviceFormatProperties(device.handle, format, &properties);
  return properties;
}

VkComponentMapping mappingOf(std::string_view swizzle) {
  const auto at = [&](size_t place) {
    if (swizzle[place] == "rgba"[place]) return VK_COMPONENT_SWIZZLE_IDENTITY;
    return static_cast<VkComponentSwizzle>(VK_COMPONENT_SWIZZLE_ZERO +
                                           std::string_view("01rgba").find(swizzle[place]));
  };
  return {at(0), at(1), at(2), at(3)};
}

VkImageViewType viewTypeOf(const ImageShape& shape) {
  if (shape.dimensions == 1) return shape.arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
  if (shape.dimensions == 2)
    return shape.arrayed || shape.multisampled ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  return VK_IMAGE_VIEW_TYPE_3D;
}

/// Every format that a view of the image may have; the first is the image's own. An imported image must be as
/// its exporter made it, so it has the format that the application names and no other that it can do without.
std::vector<VkFormat> viewFormatsOf(const ImageDescription& description, bool writable) {
  const Format& format = *description.format;
  const bool isImported = description.importedFile >= 0;
  std::vector<VkFormat> list;
  const auto add = [&](VkFormat other) {
    if (std::ranges::find(list, other) == list.end()) list.push_back(other);
  };
  if (isImported) add(sampledFormat(format));
  if (writable) add(storageFormat(format));
  add(sampledFormat(format));
  if (const Format* other = formats::counterpart(format); other && !isImported) add(sampledFormat(*other));
  return list;
}

/// `direction` says whether its memory is exported or imported; zero if neither.
bool canCreate(const PhysicalDevice& device, const VkImageCreateInfo& image,
               VkExternalMemoryFeatureFlags direction) {
  const VkPhysicalDeviceExternalImageFormatInfo external{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO,
      .handleType = exportedMemoryType};
  const VkPhysicalDeviceImageFormatInfo2 info{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
                                              .pNext = direction != 0 ? &external : nullptr,
                                              .format = image.format,
                                              .type = image.imageType,
                                              .tiling = image.tiling,
                                              .usage = image.usage,
                                              .flags = image.flags};
  VkExternalImageFormatProperties sharing{VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
  VkImageFormatProperties2 answer{VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
                                  direction != 0 ? &sharing : nullptr};
  const VkResult result = vkGetPhysicalDeviceImageFormatProperties2(device.handle, &info, &answer);
  if (result == VK_ERROR_FORMAT_NOT_SUPPORTED) return false;
  check(result, "vkGetPhysicalDeviceImageFormatProperties2");
  const VkImageFormatProperties& most = answer.imageFormatProperties;
  return image.extent.width <= most.maxExtent.width && image.extent.height <= most.maxExtent.height &&
         image.extent.depth <= most.maxExtent.depth && image.arrayLayers <= most.maxArrayLayers &&
         image.mipLevels <= most.maxMipLevels &&
         (sharing.externalMemoryProperties.externalMemoryFeatures & direction) == direction;
}

/// Devices differ in the call at which they refuse an image for its size.
void checkSize(VkResult result, const char* call) {
  require(result != VK_ERROR_OUT_OF_DEVICE_MEMORY, CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "the device cannot have so large an image");
  check(result, call);
}

}  // namespace

FormatSupport imageSupport(const PhysicalDevice& device, const Format& format) {
  const VkFormatFeatureFlags sampled = propertiesOf(device, sampledFormat(format)).optimalTilingFeatures;
  const VkFormatFeatureFlags raw = propertiesOf(device, storageFormat(format)).optimalTilingFeatures;
  const bool reads = (sampled & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT) != 0;
  return {.reads = reads,
          .filters = (sampled & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) != 0,
          .writes = reads && (raw & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) != 0};
}

FormatSupport texelBufferSupport(const PhysicalDevice& device, const Format& format) {
  // A view must serve every use that its buffer allows, and all buffers allow both.
  constexpr VkFormatFeatureFlags both =
      VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT | VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT;
  const bool works = (propertiesOf(device, storageFormat(format)).bufferFeatures & both) == both;
  return {.reads = works, .writes = works};
}

std::shared_ptr<Image> Image::create(Device& device, const ImageDescription& description) {
  std::shared_ptr<Image> image =
      shareWithCommands(device, std::unique_ptr<Image>(new Image(device, description)));
  image->createHandle();
  image->allocate();
  if (description.importedFile < 0) image->enterGeneralLayout();
  return image;
}

Image::Image(Device& device, const ImageDescription& description)
    : device_(device), description_(description) {}

Image::~Image() {
  for (const CachedView& view : views_)
    device_.calls().vkDestroyImageView(device_.handle(), view.handle, nullptr);
  device_.calls().vkDestroyBuffer(device_.handle(), alias_, nullptr);
  vmaDestroyImage(device_.bufferPool().allocator(), handle_, allocation_);
}

void Image::createHandle() {
  const auto& [shape, format, exportable, importedFile, isReadOnly] = description_;
  const bool writable = !isReadOnly && imageSupport(device_.physical(), *format).writes;
  const std::vector<VkFormat> viewFormats = viewFormatsOf(description_, writable);

  const VkExternalMemoryImageCreateInfo external{.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                                                 .handleTypes = exportedMemoryType};
  const VkImageFormatListCreateInfo list{.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO,
                                         .pNext = exportable ? &external : nullptr,
                                         .viewFormatCount = static_cast<uint32_t>(viewFormats.size()),
                                         .pViewFormats = viewFormats.data()};
  VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .pNext = &list,
                         .imageType = static_cast<VkImageType>(VK_IMAGE_TYPE_1D + shape.dimensions - 1),
                         .format = viewFormats.front(),
                         .extent = {shape.width, shape.height, shape.depth},
                         .mipLevels = shape.levels,
                         .arrayLayers = everything().layerCount,
                         .samples = VK_SAMPLE_COUNT_1_BIT,
                         .tiling = VK_IMAGE_TILING_OPTIMAL,
                         .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                  VK_IMAGE_USAGE_SAMPLED_BIT};
  if (viewFormats.size() > 1) info.flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
  if (writable && info.format != storageFormat(*format)) info.flags |= VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
  const VkFormatFeatureFlags own = propertiesOf(device_.physical(), info.format).optimalTilingFeatures;
  if (writable || (own & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) != 0) info.usage |= VK_IMAGE_USAGE_STORAGE_BIT;
  VkExternalMemoryFeatureFlags direction = 0;
  if (exportable) {
    direction = importedFile < 0 ? VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT
                                 : VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT;
    // The importer may draw to it, where the device can.
    VkImageCreateInfo drawable = info;
    drawable.usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const VkPhysicalDeviceLimits& limits = device_.physical().properties.limits;
    if (shape.width <= limits.maxFramebufferWidth && shape.height <= limits.maxFramebufferHeight &&
        canCreate(device_.physical(), drawable, direction))
      info = drawable;
  } else if (device_.physical().isCpu() && device_.physical().unifiedMemory) {
    VkImageCreateInfo inRows = info;
    inRows.tiling = VK_IMAGE_TILING_LINEAR;
    linear_ =
        std::ranges::all_of(
            viewFormats,
            [&](VkFormat view) {
              const VkFormatProperties features = propertiesOf(device_.physical(), view);
              return (features.optimalTilingFeatures & ~features.linearTilingFeatures & usedFeatures) == 0;
            }) &&
        canCreate(device_.physical(), inRows, direction);
    if (linear_) info = inRows;
  }

  require(canCreate(device_.physical(), info, direction), CL_IMAGE_FORMAT_NOT_SUPPORTED,
          "the device cannot have an image of this format and shape");
  checkSize(nullOnFailure(device_.calls().vkCreateImage(device_.handle(), &info, nullptr, &handle_), handle_),
            "vkCreateImage");
}

void Image::allocate() {
  if (description_.exportable) {
    const MemoryFile imported{exportedMemoryType, description_.importedFile};
    exportable_ = std::make_unique<ExternalMemory>(device_, handle_, imported.file < 0 ? nullptr : &imported);
    return;
  }
  BufferPool& pool = device_.bufferPool();
  const VmaAllocationCreateInfo wanted =
      linear_ ? VmaAllocationCreateInfo{.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT,
                                        .requiredFlags = unifiedMemoryFlags}
              : VmaAllocationCreateInfo{.requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
  VkMemoryRequirements needs;
  device_.calls().vkGetImageMemoryRequirements(device_.handle(), handle_, &needs);
  if (linear_ && needs.size <= std::min<uint64_t>(INT32_MAX, device_.physical().maxBufferBytes))
    createAlias(needs);
  VmaAllocationInfo allocation;
  const auto tryAllocate = [&] {
    const VkResult result =
        alias_ ? vmaAllocateMemory(pool.allocator(), &needs, &wanted, &allocation_, &allocation)
               : vmaAllocateMemoryForImage(pool.allocator(), handle_, &wanted, &allocation_, &allocation);
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY) check(result, "vmaAllocateMemoryForImage");
    return result == VK_SUCCESS;
  };
  if (!tryAllocate()) {
    device_.reclaimMemory();
    require(tryAllocate(), CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device has no room for the image");
  }
  allocatedBytes_ = allocation.size;
  if (linear_) hostBytes_ = static_cast<std::byte*>(allocation.pMappedData);
  checkSize(vmaBindImageMemory(pool.allocator(), allocation_, handle_), "vkBindImageMemory");
  if (!alias_) return;
  checkSize(vmaBindBufferMemory(pool.allocator(), allocation_, alias_), "vkBindBufferMemory");
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = alias_};
  address_ = device_.calls().vkGetBufferDeviceAddress(device_.handle(), &info);
}

/// Adds the buffer's needs to the image's.
void Image::createAlias(VkMemoryRequirements& needs) {
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = needs.size,
      .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  VkBuffer created = VK_NULL_HANDLE;
  checkSize(device_.calls().vkCreateBuffer(device_.handle(), &info, nullptr, &created), "vkCreateBuffer");
  alias_ = created;
  VkMemoryRequirements own;
  device_.calls().vkGetBufferMemoryRequirements(device_.handle(), alias_, &own);
  needs = {std::max(needs.size, own.size), std::max({needs.alignment, own.alignment, Buffer::alignment}),
           needs.memoryTypeBits & own.memoryTypeBits};
}

void Image::enterGeneralLayout() {
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                     .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
                                     .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = handle_,
                                     .subresourceRange = everything()};
  Recorder recorder(device_.stream());
  device_.calls().vkCmdPipelineBarrier(recorder.transfer({}, 0), VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                                       &barrier);
  readyAt_ = recorder.ticket();
}

VkImageSubresourceRange Image::everything() const {
  return {VK_IMAGE_ASPECT_COLOR_BIT, 0, shape().levels, 0, shape().layers * shape().samples};
}

uint32_t Image::texelBytes() const {
  return format().packing == formats::Packing::DepthStencil ? sizeof(float) : format().texelBytes;
}

VkImageView Image::view(const Format& format, ImageView kind, uint32_t level) {
  const bool sampled = kind == ImageView::Sampled;
  if (level == allLevels && (!sampled || shape().levels == 1)) level = 0;
  const std::lock_guard lock(mutex_);
  for (const CachedView& view : views_) {
    if (view.format == &format && view.kind == kind && view.level == level) return view.handle;
  }
  const VkImageViewUsageCreateInfo usage{
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
      .usage = VkImageUsageFlags{sampled ? VK_IMAGE_USAGE_SAMPLED_BIT : VK_IMAGE_USAGE_STORAGE_BIT}};
  VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                             .pNext = &usage,
                             .image = handle_,
                             .viewType = viewTypeOf(shape()),
                             .format = sampled ? sampledFormat(format) : storageFormat(format),
                             .components = mappingOf(sampled ? format.swizzle : "rgba"),
                             .subresourceRange = everything()};
  if (level != allLevels) {
    info.subresourceRange.baseMipLevel = level;
    info.subresourceRange.levelCount = 1;
  }
  views_.reserve(views_.size() + 1);
  VkImageView handle = VK_NULL_HANDLE;
  check(device_.calls().vkCreateImageView(device_.handle(), &info, nullptr, &handle), "vkCreateImageView");
  views_.push_back({&format, kind, level, handle});
  return handle;
}

Layout Image::hostLayout(const Box& box) const {
  const bool isVolume = shape().dimensions == 3;
  const VkImageSubresource first{VK_IMAGE_ASPECT_COLOR_BIT, box.level, isVolume ? 0 : box.origin[2]};
  VkSubresourceLayout place;
  device_.calls().vkGetImageSubresourceLayout(device_.handle(), handle_, &first, &place);
  Layout layout{place.offset, place.rowPitch, isVolume ? place.depthPitch : place.arrayPitch};
  layout.offset =
      layout.at(uint64_t{box.origin[0]} * texelBytes(), box.origin[1], isVolume ? box.origin[2] : 0);
  return layout;
}

Ticket Image::busyUntil(Access access) const { return std::max(readyAt_, lastUse().conflicting(access)); }

Use Image::use(const Box& box, Access access) {
  // A range counts the slices of one level after another.
  const uint64_t first = uint64_t{box.level} << 32 | box.origin[2];
  return {this, access, first, first + box.size[2]};
}

std::shared_ptr<TexelBuffer> TexelBuffer::create(Device& device, std::shared_ptr<Buffer> buffer,
                                                 uint64_t offset, uint64_t size, const Format& format) {
  require(offset % device.physical().properties.limits.minTexelBufferOffsetAlignment == 0,
          CL_MISALIGNED_SUB_BUFFER_OFFSET, "the device cannot start an image at this sub-buffer's origin");
  const VkBufferViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                    .buffer = buffer->handle(),
                                    .format = storageFormat(format),
                                    .offset = offset,
                                    .range = size};
  std::unique_ptr<TexelBuffer> view(new TexelBuffer(device, std::move(buffer)));
  check(nullOnFailure(device.calls().vkCreateBufferView(device.handle(), &info, nullptr, &view->handle_),
                      view->handle_),
        "vkCreateBufferView");
  return shareWithCommands(device, std::move(view));
}

TexelBuffer::~TexelBuffer() { device_.calls().vkDestroyBufferView(device_.handle(), handle_, nullptr); }

}  // namespace scoria::vulkan
