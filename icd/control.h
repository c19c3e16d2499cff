#pragma once

// The private extension through which the `weft` command reaches the driver's internals. The two are released
// together, so this may change in any release: compare `version` first.

#include <cstddef>
#include <cstdint>

namespace weft::control {

struct Setting {
  const char* name;
  const char* value;    ///< As set in the environment, or null.
  const char* choices;  ///< Such as "thread|fiber|loop" or "FILE".
  const char* byDefault;
  const char* meaning;
};

struct CacheStatus {
  const char* folder;  ///< Empty if there is nowhere to put one.
  bool isEnabled;
  uint64_t entries;
  uint64_t bytes;
  uint64_t limitBytes;
};

/// For `weft explain`.
struct Question {
  const char* source;
  size_t sourceBytes;
  const char* options;
  const char* kernel;     ///< Empty for all.
  uint64_t localSize[3];  ///< Zero if not known.
  bool showsIr;
  bool showsAssembly;
};

struct Answer {
  const char* text;  ///< Valid until the thread's next question.
  bool hasFailed;
};

/// Every string lives as long as the process.
struct Control {
  const char* version;        ///< The release, such as "0.1.0".
  const char* driverVersion;  ///< `CL_DRIVER_VERSION`, which also names the build.
  const Setting* settings;
  size_t settingCount;
  const char* settingsError;  ///< Why there is no device, or null.
  unsigned (*vectorBytes)();
  CacheStatus (*cacheStatus)();
  /// Returns false if some entry could not be removed.
  bool (*clearCache)();
  /// Compiles the full variants that programs have been seen to need. Returns how many.
  uint64_t (*finishTuning)();
  Answer (*explain)(const Question& question);
};

/// Ask `clGetExtensionFunctionAddressForPlatform` for it, or the `clGetExtensionFunctionAddress` that the library
/// exports.
inline constexpr const char* kFunctionName = "clGetControlWEFT";
using Function = const Control* (*)();

}  // namespace weft::control
