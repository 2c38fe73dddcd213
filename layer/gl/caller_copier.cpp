#include "layer/gl/caller_copier.hpp"

#include <algorithm>
#include <array>

namespace scoria::gl {
namespace {

/// The arguments with which an image unit was bound, until the end of a scope.
class SavedImageUnit {
 public:
  SavedImageUnit(const Functions& gl, GLuint unit) : gl_(gl), unit_(unit) {
    constexpr GLenum names[] = {GL_IMAGE_BINDING_LEVEL, GL_IMAGE_BINDING_LAYERED, GL_IMAGE_BINDING_LAYER,
                                GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT};
    for (size_t i = 0; i < values_.size(); ++i) gl.GetIntegeri_v(names[i], unit, &values_[i]);
  }
  ~SavedImageUnit() {
    const auto [level, layered, layer, access, format] = values_;
    gl_.BindImageTexture(unit_, 0, level, layered, layer, access, format);
  }

 private:
  const Functions& gl_;
  const GLuint unit_;
  std::array<GLint, 5> values_{};
};

}  // namespace

CallerCopier::CallerCopier(const Functions& gl, Programs& programs)
    : gl_(gl),
      witnessProgram_(programs.witness().name),
      witnessBuffer_(gl, gl.CreateBuffers, gl.DeleteBuffers),
      witnessTexture_(gl, gl.GenTextures, gl.DeleteTextures) {
  constexpr GLbitfield access =
      GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  gl.NamedBufferStorage(witnessBuffer_, sizeof(uint32_t), nullptr, access | GL_CLIENT_STORAGE_BIT);
  witness_ = static_cast<uint32_t*>(gl.MapNamedBufferRange(witnessBuffer_, 0, sizeof(uint32_t), access));
  const Bound bound(gl.BindTexture, GL_TEXTURE_BUFFER, witnessTexture_);
  gl.TexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, witnessBuffer_);
  gl.Finish();
  gl.check("map a buffer");
}

CallerCopier::Features CallerCopier::findFeatures() const {
  if (std::string_view(reinterpret_cast<const char*>(gl_.GetString(GL_VERSION))) < "3.2") return {};
  const std::vector<std::string> extensions = gl_.listExtensions();
  const auto has = [&](std::string_view name) {
    return std::ranges::find(extensions, name) != extensions.end();
  };
  Features features{.copies = has("GL_ARB_compute_shader") && has("GL_ARB_shader_image_load_store") &&
                              has("GL_ARB_direct_state_access") && has("GL_ARB_transform_feedback2"),
                    .pipelines = has("GL_ARB_separate_shader_objects")};
  if (!has("GL_ARB_shader_subroutine")) return features;
  std::vector<GLenum>& stages = features.subroutineStages;
  stages = {GL_VERTEX_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER};
  if (has("GL_ARB_tessellation_shader"))
    stages.insert(stages.end(), {GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER});
  return features;
}

/// Once it is replaced, a deleted program is gone, one whose last link failed cannot be used again, and the
/// choice of subroutines is lost.
bool CallerCopier::survivesRebinding(GLuint program) const {
  GLint deleted = GL_FALSE;
  GLint linked = GL_FALSE;
  gl_.GetProgramiv(program, GL_DELETE_STATUS, &deleted);
  gl_.GetProgramiv(program, GL_LINK_STATUS, &linked);
  return !deleted && linked && std::ranges::none_of(features_->subroutineStages, [&](GLenum stage) {
    GLint subroutines = 0;
    gl_.GetProgramStageiv(program, stage, GL_ACTIVE_SUBROUTINE_UNIFORMS, &subroutines);
    return subroutines != 0;
  });
}

bool CallerCopier::canBorrow() {
  if (!features_) features_ = findFeatures();
  if (!features_->copies) return false;
  const bool hasLists = (gl_.integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0;
  if ((hasLists && gl_.integer(GL_LIST_INDEX) != 0) || gl_.integer(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 ||
      (features_->pipelines && gl_.integer(GL_PROGRAM_PIPELINE_BINDING) != 0))
    return false;
  for (const GLuint unit : Programs::imageUnits(gl_)) {
    GLint texture = 0;
    gl_.GetIntegeri_v(GL_IMAGE_BINDING_NAME, unit, &texture);
    if (texture != 0) return false;
  }
  const GLuint program = gl_.integer(GL_CURRENT_PROGRAM);
  return program == 0 || survivesRebinding(program);
}

bool CallerCopier::copy(const CopyPlan& plan) const {
  for (const auto& [from, fromOffset, to, toOffset, bytes] : plan.buffers)
    gl_.CopyNamedBufferSubData(from, to, fromOffset, toOffset, bytes);
  if (!plan.images.empty()) dispatch(plan.images);
  gl_.Finish();
  return plan.images.empty() || *witness_ != 0;
}

void CallerCopier::dispatch(std::span<const ComputeCopy> copies) const {
  const auto [first, second] = Programs::imageUnits(gl_);
  const SavedImageUnit saved[] = {{gl_, first}, {gl_, second}};
  const GLuint program = gl_.integer(GL_CURRENT_PROGRAM);
  for (const ComputeCopy& copy : copies) {
    copy.bind(gl_);
    copy.dispatch(gl_);
  }
  // A context that drops one of them drops this too.
  *witness_ = 0;
  gl_.BindImageTexture(second, witnessTexture_, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32UI);
  gl_.UseProgram(witnessProgram_);
  gl_.DispatchCompute(1, 1, 1);
  gl_.MemoryBarrier(GL_ALL_BARRIER_BITS);
  gl_.UseProgram(program);
}

}  // namespace scoria::gl
