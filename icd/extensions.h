#pragma once

#include <CL/cl.h>

#include <string>
#include <string_view>
#include <vector>

namespace weft::icd {

inline constexpr std::string_view kDotProductExtension = "cl_khr_integer_dot_product";

/// A function that an application gets by its name.
struct NamedFunction {
  template <typename Function>
  NamedFunction(std::string_view name, Function* function) : name(name), address(reinterpret_cast<void*>(function)) {}

  std::string_view name;
  void* address;
};

std::vector<NamedFunction> commandBufferFunctions();
std::vector<NamedFunction> mutableDispatchFunctions();
std::vector<NamedFunction> globalVariableFunctions();
std::vector<NamedFunction> unifiedMemoryFunctions();

cl_name_version nameVersion(std::string_view name, cl_version version);
std::string joinNames(const std::vector<cl_name_version>& items);

/// Of every device, and so of the platform.
std::vector<cl_name_version> allExtensions();
std::vector<cl_name_version> languageFeatures();

/// Whether the kernel language has this extension or feature. The device's queries follow from these.
bool languageHas(std::string_view name);

}  // namespace weft::icd
