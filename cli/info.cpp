#include <CL/cl_ext.h>
#include <fmt/core.h>

#include <span>

#include "bench/report/units.h"
#include "cli/commands.h"
#include "cli/installation.h"
#include "cli/shell.h"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

void printLine(std::string_view name, std::string_view value) { fmt::print("  {:<24}{}\n", name, value); }

template <typename Handle>
std::string queryText(cl_int (*query)(Handle, cl_uint, size_t, void*, size_t*), Handle handle, cl_uint name) {
  std::array<char, 1024> text{};
  query(handle, name, text.size() - 1, text.data(), nullptr);
  return text.data();
}

template <typename T>
T queryNumber(cl_device_id device, cl_device_info name) {
  T value{};
  clGetDeviceInfo(device, name, sizeof value, &value, nullptr);
  return value;
}

/// Straight from the driver, whether or not the loader sees it.
cl_platform_id ownPlatform() {
  cl_platform_id platform = nullptr;
  reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(driverFunction("clIcdGetPlatformIDsKHR"))(1, &platform, nullptr);
  return platform;
}

void printDevice(cl_platform_id platform) {
  cl_device_id device = nullptr;
  cl_uint count = 0;
  fmt::print("\nDevice\n");
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, &count) != CL_SUCCESS) {
    const char* reason = driverControl().settingsError;
    printLine("none", reason == nullptr ? "" : reason);
    return;
  }
  printLine("name", queryText(clGetDeviceInfo, device, CL_DEVICE_NAME));
  printLine("type", (queryNumber<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0 ? "GPU" : "CPU");
  printLine("version", queryText(clGetDeviceInfo, device, CL_DEVICE_VERSION));
  printLine("devices", std::to_string(count));
  printLine("compute units", std::to_string(queryNumber<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS)));
  printLine("floats per vector", std::to_string(driverControl().vectorBytes() / sizeof(float)));
  printLine("largest work-group", std::to_string(queryNumber<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)));
  printLine("global memory", bench::formatBytes(queryNumber<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE)));
  printLine("local memory", bench::formatBytes(queryNumber<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE)));
}

std::span<const control::Setting> settings() { return {driverControl().settings, driverControl().settingCount}; }

void printSettings() {
  fmt::print("\nSettings\n");
  for (const control::Setting& setting : settings()) {
    const bool isSet = setting.value != nullptr && *setting.value != '\0';
    printLine(setting.name, isSet ? setting.value : fmt::format("{} (default)", setting.byDefault));
  }
}

std::vector<cl_platform_id> loaderPlatforms() {
  cl_uint count = 0;
  clGetPlatformIDs(0, nullptr, &count);
  std::vector<cl_platform_id> platforms(count);
  clGetPlatformIDs(count, platforms.data(), nullptr);
  return platforms;
}

void printLoader(cl_platform_id own) {
  fmt::print("\nLoader\n");
  printLine("looks in", bench::loaderVendors().string());
  const std::vector<cl_platform_id> platforms = loaderPlatforms();
  for (cl_platform_id platform : platforms) {
    const std::string name = queryText(clGetPlatformInfo, platform, CL_PLATFORM_NAME);
    printLine("finds", name == "Weft" && platform != own ? "another copy of Weft" : name);
  }
  if (std::ranges::count(platforms, own) > 0) {
    fmt::print("\nThe loader sees Weft.\n");
    return;
  }
  fmt::print("\nThe loader does not see Weft. Any one of these fixes that:\n");
  printLine("for one program", "weft run -- PROGRAM");
  printLine("for this shell", "export OCL_ICD_VENDORS=" + shellQuoted(driverVendors()));
  if (const fs::path system = "/etc/OpenCL/vendors"; bench::loaderVendors() == system) {
    printLine("for every user", fmt::format("sudo mkdir -p {0} && echo {1} | sudo tee {0}/weft.icd", system.string(),
                                            shellQuoted(driverLibrary())));
  }
}

}  // namespace

int runInfo() {
  fmt::print("Weft {}\n", driverControl().driverVersion);
  printLine("driver", driverLibrary().string());
  cl_platform_id platform = ownPlatform();
  printDevice(platform);
  printSettings();
  if (driverControl().settingsError != nullptr) {
    return 1;
  }
  printLoader(platform);
  fmt::print("\nA SYCL program built by DPC++ needs this too, unless `weft run` starts it:\n");
  printLine("for this shell", "export SYCL_DEVICE_ALLOWLIST=BackendName:opencl");
  return 0;
}

std::string describeSettings() try {
  std::string text = "Settings, which the driver reads from the environment:";
  for (const control::Setting& setting : settings()) {
    text += fmt::format("\n  {}={} (default: {})\n      {}", setting.name, setting.choices, setting.byDefault,
                        setting.meaning);
  }
  return text;
} catch (const std::exception& error) {
  return fmt::format("The settings cannot be listed, because {}", error.what());
}

}  // namespace weft::cli
