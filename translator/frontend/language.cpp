#include "translator/frontend/language.hpp"

#include <optional>
#include <span>

namespace scoria::frontend {
namespace {

using translator::Feature;

struct Row {
  std::string_view name;
  std::optional<Feature> needs;
  std::optional<Feature> alsoNeeds;
  uint32_t major = 0;  ///< Of its version, where that is not the first.
};

constexpr Row extensions[] = {
    {"cl_khr_byte_addressable_store"},
    {"cl_khr_global_int32_base_atomics"},
    {"cl_khr_global_int32_extended_atomics"},
    {"cl_khr_local_int32_base_atomics"},
    {"cl_khr_local_int32_extended_atomics"},
    {"cl_khr_int64_base_atomics", Feature::Int64Atomics},
    {"cl_khr_int64_extended_atomics", Feature::Int64Atomics},
    {"cl_khr_3d_image_writes"},
    {"cl_khr_depth_images"},
    {"cl_khr_gl_depth_images"},
    {"cl_khr_gl_msaa_sharing"},
    {"cl_khr_mipmap_image"},
    {"cl_khr_mipmap_image_writes"},
    {"cl_khr_srgb_image_writes"},
    {"cl_khr_expect_assume"},
    {"cl_khr_extended_bit_ops"},
    {"cl_khr_fp16", Feature::Float16},
    {"cl_khr_fp64", Feature::Float64},
    {.name = "cl_khr_integer_dot_product", .major = 2},
    {"cl_ext_float_atomics"},
    {"cl_khr_subgroup_extended_types", Feature::Subgroups},
    {"cl_khr_subgroup_non_uniform_vote", Feature::Subgroups},
    {"cl_khr_subgroup_ballot", Feature::Subgroups},
    {"cl_khr_subgroup_non_uniform_arithmetic", Feature::Subgroups},
    {"cl_khr_subgroup_shuffle", Feature::Subgroups},
    {"cl_khr_subgroup_shuffle_relative", Feature::Subgroups},
    {"cl_khr_subgroup_clustered_reduce", Feature::Subgroups},
    {"cl_khr_subgroup_rotate", Feature::Subgroups},
};

constexpr Row features[] = {
    {"__opencl_c_int64"},
    {"__opencl_c_fp64", Feature::Float64},
    {"__opencl_c_images"},
    {"__opencl_c_3d_image_writes"},
    {"__opencl_c_read_write_images"},
    {"__opencl_c_generic_address_space"},
    {"__opencl_c_program_scope_global_variables"},
    {"__opencl_c_atomic_order_acq_rel"},
    {"__opencl_c_atomic_order_seq_cst"},
    {"__opencl_c_atomic_scope_device"},
    {"__opencl_c_work_group_collective_functions"},
    {"__opencl_c_subgroups", Feature::Subgroups},
    {"__opencl_c_integer_dot_product_input_4x8bit"},
    {"__opencl_c_integer_dot_product_input_4x8bit_packed"},
    {"__opencl_c_ext_fp32_global_atomic_add"},
    {"__opencl_c_ext_fp32_global_atomic_min_max"},
    {"__opencl_c_ext_fp32_local_atomic_add"},
    {"__opencl_c_ext_fp32_local_atomic_min_max"},
    {"__opencl_c_ext_fp64_global_atomic_add", Feature::Float64, Feature::Int64Atomics},
    {"__opencl_c_ext_fp64_global_atomic_min_max", Feature::Float64, Feature::Int64Atomics},
    {"__opencl_c_ext_fp64_local_atomic_add", Feature::Float64, Feature::Int64Atomics},
    {"__opencl_c_ext_fp64_local_atomic_min_max", Feature::Float64, Feature::Int64Atomics},
};

bool isPresent(const Row& row, const translator::Target& target) {
  return (!row.needs || target.has(*row.needs)) && (!row.alsoNeeds || target.has(*row.alsoNeeds));
}

std::vector<LanguageItem> present(std::span<const Row> rows, const translator::Target& target,
                                  uint32_t major) {
  std::vector<LanguageItem> items;
  for (const Row& row : rows) {
    if (isPresent(row, target)) items.push_back({row.name, std::max(row.major, major)});
  }
  return items;
}

}  // namespace

std::vector<LanguageItem> languageExtensions(const translator::Target& target) {
  return present(extensions, target, 1);
}

std::vector<LanguageItem> languageFeatures(const translator::Target& target) {
  return present(features, target, 3);
}

std::vector<std::string_view> macrosOfEveryVersion(const translator::Target& target) {
  std::vector<std::string_view> names;
  for (const auto& items : {languageExtensions(target), languageFeatures(target)}) {
    for (const LanguageItem& item : items) {
      if (item.name.starts_with("cl_khr_") || item.name.starts_with("__opencl_c_integer_dot_product_"))
        names.push_back(item.name);
    }
  }
  return names;
}

}  // namespace scoria::frontend
