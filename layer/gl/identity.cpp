#include "layer/gl/identity.hpp"

namespace scoria::gl {

Identity::Identity(const Functions& gl, const Surface& surface)
    : gl_(gl), surface_(surface), framebuffer_(gl, gl.GenFramebuffers, gl.DeleteFramebuffers) {
  const Bound bound(gl.BindFramebuffer, GL_READ_FRAMEBUFFER, framebuffer_);
  attach(gl, GL_READ_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, surface, 0);
  comparable_ = compare();
}

/// OpenGL compares objects in one place only: it refuses a question about the depth and stencil attachment
/// if the two are different objects, whatever their formats.
bool Identity::compare() const {
  // Only an error from here on counts.
  gl_.succeeded();
  const Bound bound(gl_.BindFramebuffer, GL_READ_FRAMEBUFFER, framebuffer_);
  attach(gl_, GL_READ_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, surface_, 0);
  GLint name = 0;
  gl_.GetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT,
                                          GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &name);
  gl_.FramebufferRenderbuffer(GL_READ_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, 0);
  return gl_.succeeded();
}

}  // namespace scoria::gl
