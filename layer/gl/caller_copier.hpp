#pragma once

#include <optional>
#include <span>
#include <vector>

#include "layer/gl/copier.hpp"

namespace scoria::gl {

/// Carries out copies in the application's own context, and puts back the little state that they need. A GPU
/// takes longer to switch to the companion and back than to copy a 4K texture.
class CallerCopier {
 public:
  /// With the companion current, which is of desktop OpenGL 4.5 or later.
  CallerCopier(const Functions& gl, Programs& programs);

  // These need the application's context current. They neither cause an error there, nor ask for one.

  /// Whether its state, as it is now, could be put back exactly.
  bool canBorrow();
  /// Returns when the copies have finished. False if the context has dropped any, as conditional rendering
  /// does, about which OpenGL answers no question.
  bool copy(const CopyPlan& plan) const;

 private:
  /// What the application's context has, which may be of a lower version than the companion.
  struct Features {
    bool copies = false;
    bool pipelines = false;
    std::vector<GLenum> subroutineStages;
  };

  Features findFeatures() const;
  void dispatch(std::span<const ComputeCopy> copies) const;
  bool survivesRebinding(GLuint program) const;

  const Functions& gl_;
  /// A program that sets the one texel of a buffer texture, which the host sees.
  const GLuint witnessProgram_;
  const Name witnessBuffer_;
  const Name witnessTexture_;
  volatile uint32_t* witness_;
  std::optional<Features> features_;
};

}  // namespace scoria::gl
