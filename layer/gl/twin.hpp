#pragma once

#include "layer/core/memory.hpp"
#include "layer/gl/identity.hpp"
#include "layer/gl/share_group.hpp"

namespace scoria::gl {

/// The OpenGL names of twins, as a semaphore operation lists them.
struct TwinNames {
  std::vector<GLuint> buffers;
  std::vector<GLuint> textures;
};

/// What stands between an object of the application's and its OpenCL object: an OpenGL object of Scoria's own
/// that holds the texels as Vulkan does. Either it is the Vulkan object's memory, imported, or the content
/// passes between the two through the host.
class Twin {
 public:
  virtual ~Twin() = default;

  /// Why the content passes through the host; empty if it does not.
  const std::string& obstacle() const { return obstacle_; }
  bool imported() const { return obstacle_.empty(); }
  virtual void list(TwinNames& names) const = 0;

  // These are jobs for the share group.
  /// Whether the name of the application's object is known to have passed to another.
  bool outlivedSource() const { return identity_ && identity_->replaced(); }
  virtual void copyFrom(const Source& source) = 0;
  virtual void copyTo(const Source& source) = 0;
  /// Adds what `copyFrom` would do to a plan, or `copyTo` for a release. False if a plan cannot hold it.
  virtual bool plan(const Source& source, vulkan::Handover direction, CopyPlan& copies) = 0;

  // These record commands on the share group's device, and give their ticket.
  /// Follows `copyFrom`.
  virtual vulkan::Ticket giveToVulkan() = 0;
  /// Comes before `copyTo`, or on its own if the content is not `needed`.
  virtual vulkan::Ticket takeFromVulkan(bool needed) = 0;

 protected:
  explicit Twin(ShareGroup& group) : group_(group), obstacle_(group.obstacle()) {}

  /// Runs `import` unless it is known to be futile, and `allocate` if it was or if it throws.
  void importOrElse(const std::function<void()>& import, const std::function<void()>& allocate);
  /// Gives a Vulkan object that is imported to Vulkan or to OpenGL.

  ShareGroup& group_;
  std::optional<Identity> identity_;
  Name memory_;
  std::vector<std::byte> host_;

 private:
  std::string obstacle_;
};

/// Destroys a twin with the companion current.
struct TwinDeleter {
  ShareGroup* group;
  void operator()(Twin* twin) const {
    group->cleanUp([&] { delete twin; });
  }
};

/// A new memory object and its twin, which must not outlive it.
struct Twinned {
  core::Ref<core::Memory> memory;
  std::unique_ptr<Twin, TwinDeleter> twin;
};

/// For a buffer object or a buffer texture, a core::Buffer; otherwise a core::Image. OpenGL owns them at
/// first.
Twinned createBufferTwin(core::Context& context, ShareGroup& group, cl_mem_flags flags, const Source& source);
Twinned createImageTwin(core::Context& context, ShareGroup& group, cl_mem_flags flags, const Origin& origin,
                        const Source& source);

}  // namespace scoria::gl
