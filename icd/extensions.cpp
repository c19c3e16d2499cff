#include "icd/extensions.h"

#include <algorithm>

#include "compiler/program.h"

namespace weft::icd {
namespace {

constexpr cl_version kFirst = CL_MAKE_VERSION(1, 0, 0);

}  // namespace

cl_name_version nameVersion(std::string_view name, cl_version version) {
  cl_name_version item{.version = version};
  name.copy(item.name, sizeof item.name - 1);
  return item;
}

std::string joinNames(const std::vector<cl_name_version>& items) {
  std::string text;
  for (const cl_name_version& item : items) {
    text.append(text.empty() ? "" : " ").append(item.name);
  }
  return text;
}

std::vector<cl_name_version> allExtensions() {
  std::vector<cl_name_version> extensions{nameVersion("cl_khr_icd", kFirst)};
  for (const std::string_view name : compiler::languageExtensions()) {
    extensions.push_back(nameVersion(name, name == kDotProductExtension ? CL_MAKE_VERSION(2, 0, 0) : kFirst));
  }
  for (const char* name : {"cl_khr_create_command_queue", "cl_khr_device_uuid", "cl_khr_image2d_from_buffer",
                           "cl_khr_suggested_local_work_size"}) {
    if (!languageHas(name)) {
      extensions.push_back(nameVersion(name, kFirst));
    }
  }
  for (const char* name : {"cl_khr_expect_assume", "cl_khr_il_program", "cl_khr_spirv_linkonce_odr",
                           "cl_khr_spirv_no_integer_wrap_decoration", "cl_khr_spirv_queries"}) {
    extensions.push_back(nameVersion(name, kFirst));
  }
  extensions.push_back(nameVersion("cl_khr_command_buffer", CL_MAKE_VERSION(0, 9, 8)));
  extensions.push_back(nameVersion("cl_khr_command_buffer_mutable_dispatch", CL_MAKE_VERSION(0, 9, 5)));
  for (const char* name :
       {"cl_intel_devicelib_assert", "cl_intel_global_variable_access", "cl_intel_spirv_subgroups"}) {
    extensions.push_back(nameVersion(name, kFirst));
  }
  extensions.push_back(nameVersion("cl_ext_buffer_device_address", CL_MAKE_VERSION(1, 0, 2)));
  extensions.push_back(nameVersion("cl_intel_unified_shared_memory", CL_MAKE_VERSION(1, 2, 0)));
  return extensions;
}

std::vector<cl_name_version> languageFeatures() {
  std::vector<cl_name_version> features;
  for (const std::string_view name : compiler::languageFeatures()) {
    features.push_back(nameVersion(name, CL_MAKE_VERSION(3, 0, 0)));
  }
  return features;
}

bool languageHas(std::string_view name) {
  return std::ranges::count(compiler::languageExtensions(), name) +
             std::ranges::count(compiler::languageFeatures(), name) >
         0;
}

}  // namespace weft::icd
