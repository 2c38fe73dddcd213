#include "cli/emit.hpp"

#include <fmt/core.h>
#include <spirv_cross/spirv_cross_c.h>

#include <algorithm>
#include <memory>
#include <spirv-tools/libspirv.hpp>
#include <stdexcept>

#include "cli/cross_input.hpp"

namespace scoria::cli {
namespace {

std::string disassemble(const std::vector<uint32_t>& spirv) {
  std::string text;
  const uint32_t style = SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT;
  if (!spvtools::SpirvTools(SPV_ENV_VULKAN_1_2).Disassemble(spirv, &text, style)) {
    throw std::runtime_error("SPIRV-Tools cannot disassemble the shader");
  }
  return text;
}

std::string initializerList(const std::vector<uint32_t>& spirv) {
  constexpr size_t wordsInLine = 8;
  std::string text = "{";
  for (size_t i = 0; i < spirv.size(); ++i)
    text += fmt::format("{}{:#010x},", i % wordsInLine == 0 ? "\n" : " ", spirv[i]);
  return text + "\n}\n";
}

/// SPIRV-Cross uses the group size's specialisation constants in GLSL without declaring them.
void defineGroupSize(spvc_compiler compiler) {
  spvc_specialization_constant axes[3]{};
  spvc_compiler_get_work_group_size_specialization_constants(compiler, &axes[0], &axes[1], &axes[2]);
  for (int axis = 0; axis < 3; ++axis) {
    if (axes[axis].id == 0) continue;
    const std::string name = fmt::format("GROUP_SIZE_{}", "XYZ"[axis]);
    spvc_compiler_set_name(compiler, axes[axis].id, name.c_str());
    spvc_compiler_add_header_line(compiler,
                                  fmt::format("#define {} gl_WorkGroupSize.{}", name, "xyz"[axis]).c_str());
  }
}

/// SPIRV-Cross does not ask for the extensions that these capabilities need.
void requireExtensions(spvc_compiler compiler) {
  constexpr std::pair<SpvCapability, const char*> extensions[] = {
      {SpvCapabilityInt64Atomics, "GL_EXT_shader_atomic_int64"}};
  const SpvCapability* capabilities = nullptr;
  size_t count = 0;
  spvc_compiler_get_declared_capabilities(compiler, &capabilities, &count);
  for (const auto& [capability, extension] : extensions) {
    if (std::count(capabilities, capabilities + count, capability) != 0)
      spvc_compiler_require_extension(compiler, extension);
  }
}

using CrossOptions = std::initializer_list<std::pair<spvc_compiler_option, unsigned>>;

std::string crossCompile(const std::vector<uint32_t>& shader, std::string_view language, spvc_backend backend,
                         CrossOptions settings) {
  spvc_context context = nullptr;
  if (spvc_context_create(&context) != SPVC_SUCCESS) throw std::bad_alloc();
  const std::unique_ptr<spvc_context_s, void (*)(spvc_context)> owner(context, spvc_context_destroy);
  const auto check = [&](spvc_result result) {
    if (result == SPVC_SUCCESS) return;
    std::string_view reason = spvc_context_get_last_error_string(context);
    if (reason.starts_with("No backing variable for atomic"))
      reason = "SPIRV-Cross has no atomics on global memory for it";
    throw std::runtime_error(fmt::format("the kernel cannot be written as {}: {}", language, reason));
  };

  const std::vector<uint32_t> spirv = simplifyForCross(shader);
  spvc_parsed_ir module = nullptr;
  spvc_compiler compiler = nullptr;
  spvc_compiler_options options = nullptr;
  const char* text = nullptr;
  check(spvc_context_parse_spirv(context, spirv.data(), spirv.size(), &module));
  check(spvc_context_create_compiler(context, backend, module, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler));
  check(spvc_compiler_create_compiler_options(compiler, &options));
  for (const auto& [option, value] : settings) check(spvc_compiler_options_set_uint(options, option, value));
  check(spvc_compiler_install_compiler_options(compiler, options));
  if (backend == SPVC_BACKEND_GLSL) {
    defineGroupSize(compiler);
    requireExtensions(compiler);
  }
  check(spvc_compiler_compile(compiler, &text));
  return text;
}

}  // namespace

std::string emit(const std::vector<uint32_t>& spirv, const std::string& format) {
  if (format == "spvasm") return disassemble(spirv);
  if (format == "c") return initializerList(spirv);
  if (format == "glsl") {
    return crossCompile(
        spirv, "GLSL", SPVC_BACKEND_GLSL,
        {{SPVC_COMPILER_OPTION_GLSL_VERSION, 460}, {SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS, 1}});
  }
  if (format == "msl") {
    return crossCompile(spirv, "MSL", SPVC_BACKEND_MSL,
                        {{SPVC_COMPILER_OPTION_MSL_VERSION, SPVC_MAKE_MSL_VERSION(3, 0, 0)}});
  }
  return {reinterpret_cast<const char*>(spirv.data()), spirv.size() * sizeof(uint32_t)};
}

}  // namespace scoria::cli
