#pragma once

#include <atomic>

#include "layer/gl/twin.hpp"

namespace scoria::gl {

/// The OpenGL side of a memory object.
class SharedObject final : public core::Loan {
 public:
  SharedObject(const Origin& origin, const Source& source, bool alwaysWritten,
               std::unique_ptr<Twin, TwinDeleter> twin)
      : origin_(origin), source_(source), alwaysWritten_(alwaysWritten), twin_(std::move(twin)) {}

  /// Null if the memory object is not shared with OpenGL.
  static SharedObject* of(const core::Memory& memory) { return dynamic_cast<SharedObject*>(memory.loan()); }

  const Origin& origin() const { return origin_; }
  uint32_t samples() const { return source_.shape.samples; }
  Twin& twin() const { return *twin_; }

  /// A job for the share group. Throws if the object has been deleted or given other storage.
  Source inspectAgain(const Functions& gl) const;

  bool acquired() const { return acquired_; }
  void setAcquired(bool acquired) { acquired_ = acquired; }
  /// Whether a command may have changed the content since the last time of asking.
  bool takeWritten() { return written_.exchange(false) || alwaysWritten_; }

  void noteUse(vulkan::Access access) override;

 private:
  const Origin origin_;
  const Source source_;
  const bool alwaysWritten_;
  const std::unique_ptr<Twin, TwinDeleter> twin_;
  std::atomic<bool> acquired_ = false;
  std::atomic<bool> written_ = false;
};

/// Fails with CL_INVALID_CONTEXT if the context was not created from an OpenGL context.
ShareGroup& shareGroupOf(const core::Context& context);

/// A new memory object for an OpenGL object, which is left as it is.
core::Ref<core::Memory> share(core::Context& context, cl_mem_flags flags, const Origin& origin);

}  // namespace scoria::gl
