#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bench/harness/process.h"
#include "bench/report/results.h"

namespace weft::bench {

/// A column, and the environment in which a process sees only its driver.
struct Driver {
  Column column;
  Environment environment;
  /// It was found on this machine, not asked for by name, so it may be dropped if it does not work.
  bool optional = false;
  /// It gets the source even where the others get SPIR-V.
  bool takesSource = false;
};

/// Slowest first. `scalar` is `loop` with the vectorizer off.
inline const std::vector<std::string> kExecutors{"thread", "fiber", "scalar", "loop"};

/// Shows the loader only `vendors`: a folder of .icd files, one such file or a driver's library.
Environment onlyDriver(const std::string& vendors);

Driver executorDriver(const std::string& executor, const std::string& weftVendors);

/// `loop` with one optimisation switched off, beside any that the environment switches off.
Driver loopWithout(const std::string& optimisation, const std::string& weftVendors);

/// `loop` from source, as a measure for `loop` from SPIR-V.
Driver loopFromSource(const std::string& weftVendors);

/// The folder in which the loader looks for .icd files.
std::filesystem::path loaderVendors();

/// The .icd files in a vendors folder, in order of name. A file stands for itself.
std::vector<std::filesystem::path> icdFiles(const std::filesystem::path& vendors);

/// The library that an .icd file names.
std::string icdLibrary(const std::filesystem::path& icdFile);

/// Each choice is `all`, `none`, the name of a platform that `all` would give, or a vendors folder.
std::vector<Driver> peerDrivers(const std::vector<std::string>& choices);

}  // namespace weft::bench
