#include "layer/gl/twin.hpp"

#include "layer/core/buffer.hpp"
#include "layer/core/image.hpp"
#include "layer/gl/pixels.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/image_transfers.hpp"
#include "layer/vulkan/stream.hpp"

namespace scoria::gl {

using vulkan::Handover;
using vulkan::Ticket;
constexpr auto untilReturn = vulkan::Transfers::HostUse::UntilReturn;

void Twin::importOrElse(const std::function<void()>& import, const std::function<void()>& allocate) {
  if (imported()) {
    try {
      import();
      // The application's context may use the twin next.
      group_.run([&] { group_.gl().Finish(); });
      // OpenGL may use the memory at once, so Vulkan must have prepared it and let go.
      return group_.device().vulkan().stream().wait(group_.device().vulkan().stream().last());
    } catch (const Error& error) {
      obstacle_ = error.what();
    }
  }
  allocate();
}

namespace {

class BufferTwin final : public Twin {
 public:
  BufferTwin(ShareGroup& group, int64_t bytes) : Twin(group), bytes_(bytes) {}

  core::Ref<core::Memory> create(core::Context& context, cl_mem_flags flags) {
    vulkan::Device& device = group_.device().vulkan();
    std::shared_ptr<vulkan::Buffer> storage;
    importOrElse(
        [&] {
          // Mesa refuses an import that leaves less than this after the buffer's end.
          constexpr int64_t padding = 256;
          const auto exportable = vulkan::ExternalBuffer::create(device, bytes_ + padding);
          storage = exportable.buffer;
          define("import the buffer's memory", [&](const Functions& gl) {
            memory_ = group_.import(*exportable.memory);
            gl.BufferStorageMemEXT(GL_COPY_WRITE_BUFFER, bytes_, memory_, 0);
          });
          vulkan::handOver(device, *storage, Handover::Release);
        },
        [&] {
          storage = device.createBuffer(bytes_);
          host_.resize(bytes_);
          define("allocate a buffer", [&](const Functions& gl) {
            gl.BufferData(GL_COPY_WRITE_BUFFER, bytes_, nullptr, GL_STREAM_READ);
          });
        });
    const auto buffer = core::make<core::Buffer>(
        context, core::Memory::Description{.flags = flags, .size = static_cast<size_t>(bytes_)},
        group_.device(), storage);
    buffer_ = buffer.get();
    return buffer;
  }

  void list(TwinNames& names) const override { names.buffers.push_back(name_); }

  void copyFrom(const Source& source) override {
    group_.copier().copy(rangeOf(source, Handover::Acquire));
    if (imported()) return;
    const Functions& gl = group_.gl();
    const Bound bound(gl.BindBuffer, GL_COPY_READ_BUFFER, name_);
    const auto* content =
        static_cast<std::byte*>(gl.MapBufferRange(GL_COPY_READ_BUFFER, 0, bytes_, GL_MAP_READ_BIT));
    require(content != nullptr, CL_OUT_OF_RESOURCES, "OpenGL could not map a buffer");
    host_.assign(content, content + bytes_);
    gl.UnmapBuffer(GL_COPY_READ_BUFFER);
  }

  void copyTo(const Source& source) override {
    if (!imported()) {
      const Bound bound(group_.gl().BindBuffer, GL_COPY_WRITE_BUFFER, name_);
      group_.gl().BufferSubData(GL_COPY_WRITE_BUFFER, 0, bytes_, host_.data());
    }
    group_.copier().copy(rangeOf(source, Handover::Release));
  }

  bool plan(const Source& source, Handover direction, CopyPlan& copies) override {
    copies.buffers.push_back(rangeOf(source, direction));
    const Bound bound(group_.gl().BindBuffer, GL_COPY_READ_BUFFER, source.buffer);
    GLint64 mapped = GL_FALSE;
    group_.gl().GetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_MAPPED, &mapped);
    return imported() && !mapped;
  }

  Ticket giveToVulkan() override {
    buffer_->discardContent();
    vulkan::Buffer& storage = buffer_->storageFor(group_.device(), vulkan::writing);
    if (imported()) return vulkan::handOver(group_.device().vulkan(), storage, Handover::Acquire);
    return transfers().upload(host_.data(), storage, vulkan::Region::linear(0, 0, bytes_), untilReturn);
  }

  Ticket takeFromVulkan(bool needed) override {
    vulkan::Buffer& storage = buffer_->storageFor(group_.device(), {.reads = needed});
    if (imported()) return vulkan::handOver(group_.device().vulkan(), storage, Handover::Release);
    if (!needed) return 0;
    return transfers().download(storage, host_.data(), vulkan::Region::linear(0, 0, bytes_), untilReturn);
  }

 private:
  vulkan::Transfers& transfers() const { return group_.device().vulkan().transfers(); }

  BufferCopy rangeOf(const Source& source, Handover direction) const {
    if (direction == Handover::Acquire) return {source.buffer, source.offset, name_, 0, bytes_};
    return {name_, 0, source.buffer, source.offset, bytes_};
  }

  /// Makes a new buffer object, to which `giveStorage` gives storage through GL_COPY_WRITE_BUFFER.
  void define(const char* action, const auto& giveStorage) {
    group_.run([&] {
      const Functions& gl = group_.gl();
      name_ = {gl, gl.GenBuffers, gl.DeleteBuffers};
      const Bound bound(gl.BindBuffer, GL_COPY_WRITE_BUFFER, name_);
      giveStorage(gl);
      gl.check(action);
    });
  }

  const int64_t bytes_;
  Name name_;
  core::Buffer* buffer_ = nullptr;
};

/// Vulkan holds depth as colour, and samples as layers. OpenGL cannot import blue-first texels as such. These
/// are converted by a shader, which reads a private copy: the application's texture may have a swizzle or a
/// comparison, and a renderbuffer cannot be sampled at all.
class ImageTwin final : public Twin {
 public:
  ImageTwin(ShareGroup& group, const Origin& origin, const Source& source)
      : Twin(group), origin_(origin), format_(*source.format), shape_(source.shape) {
    group.run([&] { identity_.emplace(group.gl(), surfaceOf(source, 0)); });
  }

  core::Ref<core::Memory> create(core::Context& context, cl_mem_flags flags) {
    vulkan::Device& device = group_.device().vulkan();
    std::shared_ptr<vulkan::Image> storage;
    importOrElse(
        [&] {
          storage =
              vulkan::Image::create(device, {.shape = twinShape(), .format = &format_, .exportable = true});
          group_.run([&] {
            memory_ = group_.import(*storage->exportableMemory());
            texture_ = Texture(group_.gl(), twinFormat(), twinShape(), memory_);
            group_.gl().check("import the image's memory");
          });
          vulkan::handOver(device, *storage, Handover::Release);
        },
        [&] {
          storage = vulkan::Image::create(device, {.shape = twinShape(), .format = &format_});
          host_.resize(hostLayout(shape_.levels).offset);
          allocate(texture_, twinFormat(), twinShape());
        });
    if (converts()) allocate(staging_, swapsRedAndBlue() ? twinFormat() : format_, shape_);

    const vulkan::Extent extent = shape_.box().extent(format_.texelBytes);
    const auto image = core::make<core::Image>(
        context, core::Memory::Description{origin_.target->memoryType, flags, extent.bytes()},
        core::Image::Geometry{&format_, shape_, vulkan::Layout::packed(extent),
                              origin_.level < 0 ? shape_.levels : 0},
        group_.device(), storage);
    image_ = image.get();
    return image;
  }

  void list(TwinNames& names) const override { names.textures.push_back(texture_.name()); }

  void copyFrom(const Source& source) override {
    for (uint32_t level = 0; level < shape_.levels; ++level) {
      const Surface twin = texture_.level(level);
      group_.copier().copy(surfaceOf(source, level), converts() ? staging_.level(level) : twin);
      if (converts()) group_.copier().convert(staging_.level(level), twin, shape_.samples, swapsRedAndBlue());
      if (imported()) continue;
      readPixels(group_.gl(), twin, &host_[hostLayout(level).offset]);
      group_.gl().check("read the shared image");
    }
  }

  void copyTo(const Source& source) override {
    for (uint32_t level = 0; level < shape_.levels; ++level) {
      const Surface twin = texture_.level(level);
      if (!imported()) {
        writePixels(group_.gl(), &host_[hostLayout(level).offset], twin);
        group_.gl().check("write the shared image");
      }
      if (converts()) group_.copier().convert(twin, staging_.level(level), 1, swapsRedAndBlue());
      group_.copier().copy(converts() ? staging_.level(level) : twin, surfaceOf(source, level));
    }
  }

  bool plan(const Source& source, Handover direction, CopyPlan& copies) override {
    if (!imported() || converts()) return false;
    for (uint32_t level = 0; level < shape_.levels; ++level) {
      Surface from = surfaceOf(source, level);
      Surface to = texture_.level(level);
      if (direction == Handover::Release) std::swap(from, to);
      const std::optional<ComputeCopy> copy = group_.copier().planCompute(from, to);
      if (!copy) return false;
      copies.images.push_back(*copy);
    }
    return true;
  }

  Ticket giveToVulkan() override {
    image_->discardContent();
    vulkan::Image& storage = image_->storageFor(group_.device(), vulkan::writing);
    if (imported()) return vulkan::handOver(group_.device().vulkan(), storage, Handover::Acquire);
    Ticket ticket = 0;
    for (uint32_t level = 0; level < shape_.levels; ++level)
      ticket =
          transfers().upload(host_.data(), hostLayout(level), storage, twinShape().box(level), untilReturn);
    return ticket;
  }

  Ticket takeFromVulkan(bool needed) override {
    vulkan::Image& storage = image_->storageFor(group_.device(), {.reads = needed});
    if (imported()) return vulkan::handOver(group_.device().vulkan(), storage, Handover::Release);
    Ticket ticket = 0;
    for (uint32_t level = 0; needed && level < shape_.levels; ++level)
      ticket =
          transfers().download(storage, twinShape().box(level), host_.data(), hostLayout(level), untilReturn);
    return ticket;
  }

 private:
  bool swapsRedAndBlue() const { return format_.order == CL_BGRA; }
  bool converts() const { return format_.isDepth() || swapsRedAndBlue() || shape_.multisampled; }

  const formats::Format& twinFormat() const {
    if (swapsRedAndBlue()) return *formats::findGl(GL_RGBA8);
    if (!format_.isDepth()) return format_;
    return *formats::findGl(format_.type == CL_UNORM_INT16 ? GL_R16 : GL_R32F);
  }

  vulkan::ImageShape twinShape() const {
    vulkan::ImageShape shape = shape_;
    shape.arrayed |= std::exchange(shape.multisampled, false);
    shape.layers *= std::exchange(shape.samples, 1);
    return shape;
  }

  /// In `host_`, the levels follow each other.
  vulkan::Layout hostLayout(uint32_t level) const {
    const auto extentOf = [&](uint32_t index) {
      return twinShape().box(index).extent(twinFormat().texelBytes);
    };
    uint64_t offset = 0;
    for (uint32_t earlier = 0; earlier < level; ++earlier) offset += extentOf(earlier).bytes();
    return vulkan::Layout::packed(extentOf(level), offset);
  }

  Surface surfaceOf(const Source& source, uint32_t level) const {
    return {origin_.target,           origin_.name, source.firstLevel + static_cast<GLint>(level),
            levelSize(shape_, level), &format_,     source.sized,
            source.bindable};
  }

  void allocate(Texture& texture, const formats::Format& format, const vulkan::ImageShape& shape) {
    group_.run([&] {
      texture = Texture(group_.gl(), format, shape);
      group_.gl().check("allocate a texture");
    });
  }

  vulkan::ImageTransfers transfers() const { return vulkan::ImageTransfers(group_.device().vulkan()); }

  const Origin origin_;
  const formats::Format& format_;
  const vulkan::ImageShape shape_;
  Texture texture_;
  Texture staging_;
  core::Image* image_ = nullptr;
};

template <class Kind, class... Arguments>
Twinned createTwin(core::Context& context, ShareGroup& group, cl_mem_flags flags,
                   const Arguments&... arguments) {
  auto* twin = new Kind(group, arguments...);
  Twinned twinned{.twin = {twin, {&group}}};
  twinned.memory = twin->create(context, flags);
  return twinned;
}

}  // namespace

Twinned createBufferTwin(core::Context& context, ShareGroup& group, cl_mem_flags flags,
                         const Source& source) {
  return createTwin<BufferTwin>(context, group, flags, source.bytes);
}

Twinned createImageTwin(core::Context& context, ShareGroup& group, cl_mem_flags flags, const Origin& origin,
                        const Source& source) {
  return createTwin<ImageTwin>(context, group, flags, origin, source);
}

}  // namespace scoria::gl
