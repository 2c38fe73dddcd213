#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "layer/core/buffer.hpp"
#include "layer/core/program.hpp"
#include "layer/core/sampler.hpp"

namespace scoria::core {

class Image;

/// A kernel object: a function of a program, and values for its arguments. Launches only read it.
class Kernel final : public ApiObject<cl_kernel, ObjectKind::Kernel> {
 public:
  /// The kernel on one device.
  struct Instance {
    std::shared_ptr<Executable> executable;
    size_t index;

    const translator::KernelInfo& info() const { return executable->kernel(index); }
  };

  /// What an argument is set to.
  struct Binding {
    translator::ArgumentKind kind;
    bool isSet = false;
    size_t offset = 0;  ///< Of a Value, in `values_`.
    size_t size = 0;    ///< Of a Value or a LocalBuffer.
    /// A kernel does not keep its arguments alive, so these may be followed only until `lifetime` expires.
    Buffer* buffer = nullptr;
    Image* image = nullptr;
    std::weak_ptr<const void> lifetime;
    Sampler::State sampler;
    /// Not zero if the argument was given as a pointer. `buffer` is then the one that it points into, if any.
    uint64_t pointer = 0;
  };

  /// The application names what a kernel reaches through other pointers than its arguments in two lists.
  enum class PointerList : uint8_t { Shared, Device };

  Kernel(Program& program, std::string_view name);
  /// One without arguments, for one device.
  Kernel(Program& program, const Instance& instance) : attachment_(program), instances_{instance} {}
  Kernel(const Kernel& other);

  Program& program() const { return attachment_.program(); }
  Context& context() const { return program().context(); }
  Context* owningContext() override { return &context(); }

  /// The name and the arguments are the same on every device.
  const translator::KernelInfo& info() const { return instances_.front().info(); }
  bool hasArgumentInfo() const { return instances_.front().executable->hasArgumentInfo(); }
  /// Throws CL_INVALID_PROGRAM_EXECUTABLE if the program was not built for the device.
  const Instance& instanceOn(const Device& device) const;

  std::span<const Binding> bindings() const { return bindings_; }
  const std::byte* valueOf(const Binding& binding) const { return values_.data() + binding.offset; }
  /// For a ShaderKey. Empty unless the kernel takes an image or a sampler.
  std::span<const translator::ArgumentClass> classes() const { return classes_; }

  // The argument exists and is of that kind; a value is of its size.
  void setValue(size_t index, const void* value);
  void setBuffer(size_t index, Buffer* buffer);
  void setPointer(size_t index, uint64_t pointer);
  void setImage(size_t index, Image& image);
  void setSampler(size_t index, const Sampler& sampler);
  void setLocalSize(size_t index, size_t size);

  void setReached(PointerList list, std::span<const uint64_t> pointers);
  /// Each Binding has a `pointer`.
  std::span<const std::vector<Binding>> reached() const { return reached_; }

  /// Whether the buffer that each pointer was found in is still the one that it means on a device.
  bool pointersHoldOn(const Device& device) const { return !pointerDevice_ || checkPointers(device); }
  /// A copy for which they do.
  Ref<Kernel> withPointersOn(const Device& device) const;

  /// Of its own variables and its arguments as they are set.
  uint64_t localMemorySize(const Instance& instance) const;

 private:
  void point(Binding& binding, uint64_t pointer);
  bool checkPointers(const Device& device) const;

  const Program::Attachment attachment_;
  std::vector<Instance> instances_;
  std::vector<Binding> bindings_;
  std::vector<std::byte> values_;
  std::vector<translator::ArgumentClass> classes_;
  std::array<std::vector<Binding>, 2> reached_;
  const Device* pointerDevice_ = nullptr;  ///< Where pointers were looked up; null until there is one.
};

}  // namespace scoria::core
