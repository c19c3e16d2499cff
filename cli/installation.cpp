#include "cli/installation.h"

#include <dlfcn.h>
#include <fmt/core.h>

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

fs::path prefix() { return fs::read_symlink("/proc/self/exe").parent_path().parent_path(); }

fs::path installedLibrary(const char* name, const char* role) {
  fs::path library = prefix() / "lib" / name;
  if (!fs::exists(library)) {
    throw std::runtime_error(fmt::format("{} is missing: there is no {}", role, library.string()));
  }
  return library;
}

}  // namespace

fs::path driverLibrary() { return installedLibrary("libweft.so", "the driver"); }

fs::path timingLayer() { return installedLibrary("libweft_timing.so", "the layer that times other drivers"); }

std::string driverVendors() {
  const fs::path library = driverLibrary();
  const fs::path vendors = prefix() / "etc/OpenCL/vendors";
  const std::vector<fs::path> files = bench::icdFiles(vendors);
  std::error_code absent;
  // Every loader takes a folder. If the installation has moved or shares that folder, ocl-icd also takes a library.
  return files.size() == 1 && fs::equivalent(bench::icdLibrary(files.front()), library, absent) ? vendors : library;
}

std::vector<bench::Driver> executorDrivers(const std::vector<std::string>& executors) {
  std::vector<bench::Driver> drivers;
  for (const std::string& executor : bench::kExecutors) {
    if (std::ranges::count(executors, executor) > 0) {
      drivers.push_back(bench::executorDriver(executor, driverVendors()));
    }
  }
  return drivers;
}

void* driverFunction(const char* extensionFunction) {
  const fs::path path = driverLibrary();
  void* library = dlopen(path.c_str(), RTLD_NOW);
  if (library == nullptr) {
    throw std::runtime_error(fmt::format("the driver does not load: {}", dlerror()));
  }
  const auto lookUp = reinterpret_cast<void* (*)(const char*)>(dlsym(library, "clGetExtensionFunctionAddress"));
  void* function = lookUp == nullptr ? nullptr : lookUp(extensionFunction);
  if (function == nullptr) {
    throw std::runtime_error(fmt::format("{} lacks {}", path.string(), extensionFunction));
  }
  return function;
}

const control::Control& driverControl() {
  const control::Control& control = *reinterpret_cast<control::Function>(driverFunction(control::kFunctionName))();
  if (std::string_view(control.version) != WEFT_VERSION) {
    throw std::runtime_error(fmt::format("this is Weft {}, but its driver is of {}", WEFT_VERSION, control.version));
  }
  return control;
}

}  // namespace weft::cli
