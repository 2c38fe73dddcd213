#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "layer/core/context.hpp"
#include "layer/core/executable.hpp"
#include "translator/frontend/compiler.hpp"
#include "translator/frontend/options.hpp"

namespace scoria::core {

/// A program object. Builds run on the caller's thread; other threads may query the program meanwhile.
class Program final : public ApiObject<cl_program, ObjectKind::Program> {
 public:
  enum class Origin : uint8_t { Source, Il, Binary, Link };
  using Devices = std::span<Device* const>;
  using Binary = std::shared_ptr<const ProgramBinary>;

  /// The state of the program on one device.
  struct Build {
    cl_build_status status = CL_BUILD_NONE;
    std::string options;
    std::string log;
    Binary binary;
    std::shared_ptr<Executable> executable;
  };

  Program(Context& context, std::string source);
  /// Throws CL_INVALID_VALUE unless `il` is a SPIR-V module.
  Program(Context& context, std::vector<uint32_t> il);
  /// With a binary for each device.
  Program(Context& context, Devices devices, std::span<const Binary> binaries);
  /// An empty program, to `link` into.
  Program(Context& context, Devices devices, Origin origin = Origin::Link);

  Context& context() const { return *context_; }
  Context* owningContext() override { return context_.get(); }
  Origin origin() const { return origin_; }
  Devices devices() const { return devices_; }
  const std::string& source() const { return source_; }
  std::span<const uint32_t> il() const { return il_; }

  /// Empty for a device that is not one of the program's.
  Build buildFor(const Device& device) const;
  /// Those of the devices for which the last build made one. Throws CL_INVALID_PROGRAM_EXECUTABLE for none.
  std::vector<std::shared_ptr<Executable>> executables() const;

  /// Some applications ask an executable binary for its kernels without building it first.
  void buildLoadedExecutables();

  /// Takes effect at the next build or compilation.
  void specialize(uint32_t id, std::span<const std::byte> value);

  // Each throws its own code for bad options, and its own for a failure, which is then in the log.
  void build(Devices devices, const std::string& options);
  void compile(Devices devices, const std::string& options, const std::vector<frontend::Header>& headers);
  void link(std::span<Program* const> inputs, const std::string& options);

  /// While one exists, the program cannot be built again.
  class Attachment {
   public:
    explicit Attachment(Program& program) : program_(program) { ++program_->attachments_; }
    Attachment(const Attachment& other) : Attachment(*other.program_) {}
    ~Attachment() { --program_->attachments_; }
    Program& program() const { return *program_; }

   private:
    Ref<Program> program_;
  };

 private:
  /// Sets the `binary` of a device's build, or leaves it null with the reason in its `log`.
  using Step = std::function<void(Device&, const frontend::BuildOptions&, Build&)>;

  size_t indexOf(const Device& device) const;
  void run(frontend::Stage stage, Devices devices, const std::string& options, const Step& step);
  void begin(Devices devices);
  void attempt(frontend::Stage stage, Device& device, const Step& step, Build& build) const;
  void finish(const Device& device, Build build);
  frontend::BuildOptions parse(const std::string& options, frontend::Stage stage) const;
  void makeModule(Device& device, const frontend::BuildOptions& options,
                  const std::vector<frontend::Header>& headers, cl_program_binary_type type,
                  Build& build) const;

  const Ref<Context> context_;
  const Origin origin_;
  const std::vector<Device*> devices_;
  std::string source_;
  std::vector<uint32_t> il_;
  std::vector<translator::Specialization> declaredConstants_;
  std::atomic<size_t> attachments_ = 0;

  mutable std::mutex mutex_;
  std::vector<ProgramBinary::Specialization> specializations_;
  std::vector<Build> builds_;
};

}  // namespace scoria::core
