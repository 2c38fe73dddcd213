#include "layer/gl/identity.hpp"

namespace scoria::gl {

Identity::Identity(const Functions& gl, const Surface& surface)
    : gl_(gl), surface_(surface), framebuffer_(gl, gl.GenFramebuffers, gl.DeleteFramebuffers) {
  const Bound bound(gl.BindFramebuffer, GL_READ_FRAMEBUFFER, framebuffer_);
  attachAt(GL_DEPTH_ATTACHMENT);
  comparable_ = compare();
}

bool Identity::namesFramebuffer() const { return !gl_.embedded && gl_.version >= 45; }

void Identity::attachAt(GLenum point) const {
  if (!namesFramebuffer()) return attach(gl_, GL_READ_FRAMEBUFFER, point, surface_, 0);
  if (surface_.target->isTexture())
    return gl_.NamedFramebufferTexture(framebuffer_, point, surface_.name, surface_.level);
  gl_.NamedFramebufferRenderbuffer(framebuffer_, point, GL_RENDERBUFFER, surface_.name);
}

/// OpenGL compares objects in one place only: it refuses a question about the depth and stencil attachment
/// if the two are different objects, whatever their formats.
bool Identity::compare() const {
  constexpr GLenum both = GL_DEPTH_STENCIL_ATTACHMENT;
  constexpr GLenum question = GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME;
  // Only an error from here on counts.
  gl_.succeeded();
  GLint name = 0;
  if (namesFramebuffer()) {
    attachAt(GL_STENCIL_ATTACHMENT);
    gl_.GetNamedFramebufferAttachmentParameteriv(framebuffer_, both, question, &name);
    gl_.NamedFramebufferTexture(framebuffer_, GL_STENCIL_ATTACHMENT, 0, 0);
  } else {
    const Bound bound(gl_.BindFramebuffer, GL_READ_FRAMEBUFFER, framebuffer_);
    attachAt(GL_STENCIL_ATTACHMENT);
    gl_.GetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, both, question, &name);
    gl_.FramebufferRenderbuffer(GL_READ_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, 0);
  }
  return gl_.succeeded();
}

}  // namespace scoria::gl
