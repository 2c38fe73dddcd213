#include "layer/core/kernel.hpp"

#include <algorithm>

#include "layer/core/image_arguments.hpp"

namespace scoria::core {
namespace {

using translator::ArgumentKind;

bool haveSameArguments(const translator::KernelInfo& a, const translator::KernelInfo& b) {
  return std::ranges::equal(a.arguments, b.arguments, [](const auto& x, const auto& y) {
    return x.kind == y.kind && x.size == y.size && x.image == y.image;
  });
}

}  // namespace

Kernel::Kernel(Program& program, std::string_view name) : attachment_(program) {
  const std::vector<std::shared_ptr<Executable>> executables = program.executables();
  for (const std::shared_ptr<Executable>& executable : executables) {
    if (const std::optional<size_t> index = executable->findKernel(name))
      instances_.push_back({executable, *index});
  }
  if (instances_.empty())
    fail(CL_INVALID_KERNEL_NAME, "the program has no kernel named " + std::string(name));
  const auto agrees = [&](const Instance& instance) { return haveSameArguments(instance.info(), info()); };
  require(instances_.size() == executables.size() && std::ranges::all_of(instances_, agrees),
          CL_INVALID_KERNEL_DEFINITION, "the kernel is not declared alike for every device");

  size_t offset = 0;
  bindings_.reserve(info().arguments.size());
  for (const translator::Argument& argument : info().arguments) {
    const size_t size = argument.kind == ArgumentKind::Value ? argument.size : 0;
    bindings_.push_back({.kind = argument.kind, .offset = offset, .size = size});
    offset += size;
    if (argument.kind == ArgumentKind::Image || argument.kind == ArgumentKind::Sampler)
      classes_.resize(bindings_.size());
  }
  values_.resize(offset);
}

Kernel::Kernel(const Kernel& other)
    : ApiObject(),
      attachment_(other.attachment_),
      instances_(other.instances_),
      bindings_(other.bindings_),
      values_(other.values_),
      classes_(other.classes_),
      reached_(other.reached_),
      pointerDevice_(other.pointerDevice_) {}

const Kernel::Instance& Kernel::instanceOn(const Device& device) const {
  for (const Instance& instance : instances_) {
    if (&instance.executable->device() == &device) return instance;
  }
  fail(CL_INVALID_PROGRAM_EXECUTABLE, "the kernel's program was not built for the device");
}

void Kernel::setValue(size_t index, const void* value) {
  Binding& binding = bindings_[index];
  std::copy_n(static_cast<const std::byte*>(value), binding.size, values_.data() + binding.offset);
  binding.isSet = true;
}

void Kernel::setBuffer(size_t index, Buffer* buffer) {
  Binding& binding = bindings_[index];
  if (buffer && (buffer != binding.buffer || binding.lifetime.expired()))
    binding.lifetime = buffer->lifetime();
  binding.buffer = buffer;
  binding.pointer = 0;
  binding.isSet = true;
}

void Kernel::point(Binding& binding, uint64_t pointer) {
  if (!pointerDevice_) pointerDevice_ = &instances_.front().executable->device();
  binding.buffer = context().addresses().find(*pointerDevice_, pointer);
  if (binding.buffer) binding.lifetime = binding.buffer->lifetime();
  binding.pointer = pointer;
  binding.isSet = true;
}

void Kernel::setPointer(size_t index, uint64_t pointer) { point(bindings_[index], pointer); }

void Kernel::setReached(PointerList list, std::span<const uint64_t> pointers) {
  std::vector<Binding>& reached = reached_[static_cast<size_t>(list)];
  reached.assign(pointers.size(), {ArgumentKind::GlobalBuffer});
  for (size_t i = 0; i < pointers.size(); ++i) point(reached[i], pointers[i]);
}

bool Kernel::checkPointers(const Device& device) const {
  const auto hold = [](const std::vector<Binding>& bindings) {
    return std::ranges::none_of(bindings, [](const Binding& binding) {
      return binding.pointer != 0 && binding.buffer && binding.lifetime.expired();
    });
  };
  return pointerDevice_ == &device && hold(bindings_) && std::ranges::all_of(reached_, hold);
}

Ref<Kernel> Kernel::withPointersOn(const Device& device) const {
  Ref<Kernel> copy = make<Kernel>(*this);
  copy->pointerDevice_ = &device;
  for (std::vector<Binding>* bindings : {&copy->bindings_, &copy->reached_[0], &copy->reached_[1]}) {
    for (Binding& binding : *bindings) {
      if (binding.pointer != 0) copy->point(binding, binding.pointer);
    }
  }
  return copy;
}

void Kernel::setImage(size_t index, Image& image) {
  Binding& binding = bindings_[index];
  if (binding.image == &image && !binding.lifetime.expired()) return;
  classes_[index].image = classOf(image, info().arguments[index].image);
  binding.lifetime = image.lifetime();
  binding.image = &image;
  binding.isSet = true;
}

void Kernel::setSampler(size_t index, const Sampler& sampler) {
  classes_[index].sampler = sampler.state().mode;
  bindings_[index].sampler = sampler.state();
  bindings_[index].isSet = true;
}

void Kernel::setLocalSize(size_t index, size_t size) {
  bindings_[index].size = size;
  bindings_[index].isSet = true;
}

uint64_t Kernel::localMemorySize(const Instance& instance) const {
  uint64_t size = instance.info().localMemorySize;
  for (const Binding& binding : bindings_) {
    // Saturating, since an application may ask for any size.
    if (binding.kind == ArgumentKind::LocalBuffer) size += std::min<uint64_t>(binding.size, ~size);
  }
  return size;
}

}  // namespace scoria::core
