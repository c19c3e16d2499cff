#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/variant.h"

namespace weft::platform {

/// Everything that the environment can change. The table in settings.cpp says what each means.
struct Settings {
  enum class Executor { Thread, Fiber, Loop };
  enum class Specialize { Background, Eager, Off };
  enum class Check { Off, On, Strict };
  struct Log {
    bool errors = false;
    bool builds = false;
    bool launches = false;
    bool explain = false;
    bool hints = false;
  };

  Executor executor = Executor::Loop;
  std::optional<unsigned> threads;
  Specialize specialize = Specialize::Background;
  bool tunes = true;
  compiler::CodeOptions code;
  bool posesAsGpu = false;
  unsigned devices = 1;
  bool usesCache = true;
  std::string cacheFolder;
  Log log;
  std::string launchLogFile;
  std::string traceFile;
  Check check = Check::Off;
  std::string checkLogFile;
  std::vector<std::string> kernels;
  bool tellsPerf = false;
  bool profiles = false;
  std::string notesFile;

  /// What is wrong with the environment, in one line, or empty.
  std::string error;

  /// Whether `kernel` is to be checked or explained.
  bool selects(const std::string& kernel) const;
  /// The build option that keeps what the tools report on, or an empty string.
  std::string_view debugOption() const;
};

struct SettingDescription {
  std::string name;
  std::optional<std::string> value;
  std::string choices;
  std::string byDefault;
  std::string meaning;
};

/// The environment is read once, on first use.
const Settings& settings();
std::span<const SettingDescription> settingDescriptions();

}  // namespace weft::platform
