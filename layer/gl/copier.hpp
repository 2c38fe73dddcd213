#pragma once

#include <optional>
#include <vector>

#include "layer/gl/programs.hpp"

namespace scoria::gl {

/// A copy by a compute shader. Both sides are seen as integers, so every bit pattern passes unchanged.
struct ComputeCopy {
  Surface from;
  Surface to;
  GLenum rawFormat;
  Programs::Program program;

  // These work in any context of the share group, and leave the image units and the program bound.
  void bind(const Functions& gl) const;
  void dispatch(const Functions& gl) const;
};

struct BufferCopy {
  GLuint from;
  int64_t fromOffset;
  GLuint to;
  int64_t toOffset;
  int64_t bytes;
};

/// Copies that OpenGL is sure to accept.
struct CopyPlan {
  std::vector<ComputeCopy> images;
  std::vector<BufferCopy> buffers;
};

/// Moves texels and bytes between OpenGL objects, on the GPU. Failures are thrown.
class Copier {
 public:
  /// A compute shader is the fastest way to copy on a GPU, and the slowest on a CPU.
  Copier(const Functions& gl, bool prefersCompute);

  /// Between surfaces of one size and kind of texel, by the first route that OpenGL accepts.
  void copy(const Surface& from, const Surface& to);
  /// Between Scoria's own textures, by value. Each of the `samples` of a texel goes to a layer of its own.
  void convert(const Surface& from, const Surface& to, uint32_t samples, bool swapsRedAndBlue);
  void copy(const BufferCopy& range) const;

  /// Nothing if the surfaces need another route.
  std::optional<ComputeCopy> planCompute(const Surface& from, const Surface& to);
  Programs& programs() { return programs_; }

 private:
  bool byCompute(const Surface& from, const Surface& to);
  bool byCopyImage(const Surface& from, const Surface& to) const;
  bool byBlit(const Surface& from, const Surface& to) const;
  bool byPixelBuffer(const Surface& from, const Surface& to) const;

  const Functions& gl_;
  const bool prefersCompute_;
  const bool hasCopyImage_;
  Programs programs_;
  const Name vertices_;
};

}  // namespace scoria::gl
