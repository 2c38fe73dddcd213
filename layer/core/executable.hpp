#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>

#include "layer/base/append_list.hpp"
#include "layer/base/hash.hpp"
#include "layer/base/lazy.hpp"
#include "layer/core/device.hpp"
#include "layer/core/program_binary.hpp"
#include "layer/core/specializer.hpp"
#include "translator/program.hpp"

namespace scoria::vulkan {
class Buffer;
class Pipeline;
}  // namespace scoria::vulkan

namespace scoria::core {

/// A kernel as translated for one ShaderKey, with its pipelines.
class KernelShader {
 public:
  KernelShader(Device& device, std::string_view name, const translator::ShaderKey& key,
               translator::Shader shader);

  const translator::ShaderKey& key() const { return key_; }
  const translator::Reflection& reflection() const { return shader_.reflection; }
  /// Null when the shader has no tables.
  vulkan::Buffer* tables() const { return tables_.get(); }

  size_t wordCount() const { return shader_.spirv.size(); }
  Specializer& specializer() { return specializer_; }

  /// The pipeline for these specialisation constants. Only the first request for each takes a lock.
  /// It may not be compiled yet.
  const vulkan::Pipeline& pipeline(std::span<const uint32_t> constants);

 private:
  struct Specialized {
    std::vector<uint32_t> constants;
    std::shared_ptr<vulkan::Pipeline> pipeline;
  };

  Device& device_;
  const std::string_view name_;
  const std::vector<translator::ArgumentClass> classes_;  ///< What the key borrows.
  translator::ShaderKey key_;
  const translator::Shader shader_;
  std::shared_ptr<vulkan::Buffer> tables_;
  std::mutex mutex_;
  std::array<AppendList<Specialized>, 31> buckets_;
  Specializer specializer_;
};

/// A program as built for one device. Its kernels are translated when first launched, on any thread.
class Executable {
 public:
  /// Throws translator::Error for a program that cannot run on the device.
  Executable(Device& device, std::shared_ptr<const ProgramBinary> binary);

  Device& device() const { return device_; }
  /// The application's kernels.
  std::span<const translator::KernelInfo> kernels() const {
    return std::span(declarations_.kernels).first(declarations_.kernels.size() - hasInitializer_);
  }
  /// One of `kernels()`, or the initialiser, whose index follows theirs.
  const translator::KernelInfo& kernel(size_t index) const { return declarations_.kernels[index]; }
  std::optional<size_t> findKernel(std::string_view name) const;
  /// Whether the group size must divide the global size.
  bool uniformGroups() const { return uniformGroups_; }
  /// Whether the application asked to be told of the kernels' arguments.
  bool hasArgumentInfo() const { return binary_->anyModuleHas(ProgramBinary::ArgumentInfo); }

  const translator::ProgramData& data() const { return declarations_.data; }
  struct Variables {
    std::shared_ptr<vulkan::Buffer> buffer;
    uint64_t address = 0;
  };
  /// Where `data()` is on the device. The first call puts it there.
  const Variables& variables();

  /// Whether a kernel must construct the variables before any other runs.
  bool hasInitializer() const { return hasInitializer_; }
  /// Calls `run` with the initialiser's index, unless there is none or a call has returned before.
  template <class Run>
  void initializeOnce(Run run) {
    if (!hasInitializer_) return;
    const std::lock_guard lock(initializerMutex_);
    if (!initialized_) run(kernels().size());
    initialized_ = true;
  }

  KernelShader& shader(size_t kernel, const translator::ShaderKey& key);

 private:
  struct Declarations {
    std::vector<translator::KernelInfo> kernels;
    translator::ProgramData data;
  };
  struct KernelShaders {
    std::mutex mutex;
    AppendList<KernelShader> list;
  };

  /// Read from the binary on first use: a run that finds everything in the disk cache never needs it.
  const translator::Program& linked();
  translator::Shader translate(size_t kernel, const translator::ShaderKey& key);

  Device& device_;
  const std::shared_ptr<const ProgramBinary> binary_;
  const Hash identity_;
  const bool uniformGroups_;
  std::mutex mutex_;
  std::optional<translator::Program> linked_;
  const Declarations declarations_;
  const bool hasInitializer_;
  std::mutex initializerMutex_;
  bool initialized_ = false;
  std::unordered_map<std::string_view, size_t> kernelsByName_;
  std::vector<KernelShaders> shaders_;
  Lazy<Variables> variables_;
};

}  // namespace scoria::core
