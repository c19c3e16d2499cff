#include "bench/harness/drivers.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "bench/harness/files.h"

namespace weft::bench {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::vector<fs::path> sortedEntries(const fs::path& folder) {
  std::error_code absent;
  std::vector<fs::path> entries(fs::directory_iterator(folder, absent), {});
  std::ranges::sort(entries);
  return entries;
}

/// Where scripts/peers installs, one prefix for each peer.
fs::path peersFolder() {
  const std::string data = variable("XDG_DATA_HOME");
  return (data.empty() ? fs::path(variable("HOME")) / ".local/share" : fs::path(data)) / "weft/peers";
}

Driver peerDriver(const fs::path& icdFile) {
  const std::string stem = icdFile.stem();
  Driver driver{.column = {.name = stem.substr(0, stem.find_first_of("-_", 1)), .role = Role::Peer},
                .environment = onlyDriver(fs::absolute(icdFile))};
  // A driver in a prefix of its own may need that prefix's newer C++ library. Intel's vanishes silently without it.
  const fs::path libraries = fs::weakly_canonical(fs::absolute(icdFile).parent_path() / "../../../lib");
  if (fs::exists(libraries / "libstdc++.so.6")) {
    const std::string inherited = variable("LD_LIBRARY_PATH");
    driver.environment["LD_LIBRARY_PATH"] = libraries.string() + (inherited.empty() ? "" : ":" + inherited);
  }
  return driver;
}

/// Adds `driver` unless it is there already. A second driver of the same name gets a number.
void add(std::vector<Driver>& drivers, Driver driver) {
  if (std::ranges::find(drivers, driver.environment, &Driver::environment) != drivers.end()) {
    return;
  }
  const auto isTaken = [&](const std::string& name) {
    return std::ranges::count(kExecutors, name) > 0 ||
           std::ranges::any_of(drivers, [&](const Driver& other) { return other.column.name == name; });
  };
  const std::string stem = driver.column.name;
  for (int number = 2; isTaken(driver.column.name); ++number) {
    driver.column.name = fmt::format("{}-{}", stem, number);
  }
  drivers.push_back(std::move(driver));
}

std::vector<Driver> installedPeers() {
  std::vector<fs::path> folders;
  for (const fs::path& prefix : sortedEntries(peersFolder())) {
    folders.push_back(prefix / "etc/OpenCL/vendors");
  }
  folders.push_back(loaderVendors());
  std::vector<Driver> drivers;
  for (const fs::path& folder : folders) {
    for (const fs::path& file : icdFiles(folder)) {
      if (file.stem() != "weft") {
        add(drivers, peerDriver(file));
      }
    }
  }
  return drivers;
}

std::vector<Driver> chosenPeers(const std::string& choice) {
  std::vector<Driver> drivers;
  std::vector<std::string> names{"all", "none"};
  for (Driver& driver : installedPeers()) {
    names.push_back(driver.column.name);
    driver.optional = choice == "all";
    if (choice == "all" || choice == driver.column.name) {
      drivers.push_back(std::move(driver));
    }
  }
  if (std::ranges::count(names, choice) > 0) {
    return drivers;
  }
  std::ranges::transform(icdFiles(choice), std::back_inserter(drivers), peerDriver);
  if (drivers.empty()) {
    throw std::runtime_error(fmt::format("--platforms: \"{}\" is neither a folder with .icd files nor one of: {}",
                                         choice, fmt::join(names, ", ")));
  }
  return drivers;
}

}  // namespace

Environment onlyDriver(const std::string& vendors) {
  // DPC++ hides every driver but Intel's unless it is told otherwise.
  return {{"OCL_ICD_VENDORS", vendors},
          {"OCL_ICD_FILENAMES", std::nullopt},
          {"SYCL_DEVICE_ALLOWLIST", "BackendName:opencl"}};
}

Driver executorDriver(const std::string& executor, const std::string& weftVendors) {
  Driver driver{.column = {.name = executor, .role = Role::Executor}, .environment = onlyDriver(weftVendors)};
  driver.environment["WEFT_EXECUTOR"] = executor == "scalar" ? "loop" : executor;
  if (executor == "scalar") {
    driver.environment["WEFT_VECTORIZE"] = "0";
  }
  return driver;
}

Driver loopWithout(const std::string& optimisation, const std::string& weftVendors) {
  Driver driver = executorDriver("loop", weftVendors);
  driver.column.name = "no " + optimisation;
  const std::string others = variable("WEFT_DISABLE");
  driver.environment["WEFT_DISABLE"] = optimisation + (others.empty() ? "" : "," + others);
  return driver;
}

Driver loopFromSource(const std::string& weftVendors) {
  Driver driver = executorDriver("loop", weftVendors);
  driver.column.name = "source";
  driver.takesSource = true;
  return driver;
}

fs::path loaderVendors() {
  for (const char* name : {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"}) {
    if (std::string chosen = variable(name); !chosen.empty()) {
      return chosen;
    }
  }
  // The loader of a conda environment looks in that environment.
  if (Dl_info loader; dladdr(dlsym(RTLD_DEFAULT, "clGetPlatformIDs"), &loader) != 0) {
    const fs::path prefix = fs::weakly_canonical(loader.dli_fname).parent_path().parent_path();
    if (fs::exists(prefix / "conda-meta")) {
      return prefix / "etc/OpenCL/vendors";
    }
  }
  return "/etc/OpenCL/vendors";
}

std::vector<fs::path> icdFiles(const fs::path& vendors) {
  std::vector<fs::path> files = fs::is_regular_file(vendors) ? std::vector{vendors} : sortedEntries(vendors);
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".icd"; });
  return files;
}

std::string icdLibrary(const fs::path& icdFile) {
  const std::string text = readFile(icdFile);
  return text.substr(0, text.find_first_of("\r\n"));
}

std::vector<Driver> peerDrivers(const std::vector<std::string>& choices) {
  std::vector<Driver> drivers;
  for (const std::string& choice : choices) {
    for (Driver& driver : chosenPeers(choice)) {
      add(drivers, std::move(driver));
    }
  }
  return drivers;
}

}  // namespace weft::bench
