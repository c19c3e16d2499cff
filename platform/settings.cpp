#include "platform/settings.h"

#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <sstream>

#include "compiler/error.h"

namespace weft::platform {
namespace {

using Names = std::vector<std::string>;

/// The values that a setting takes.
struct Syntax {
  std::string choices;
  /// Stores a value, or returns false if it is not valid. It may throw instead, to say why.
  std::function<bool(const std::string&)> parse;
};

struct Row {
  const char* name;
  Syntax syntax;
  const char* byDefault;
  const char* meaning;
};

std::string join(const Names& names, const char* separator) {
  std::string text;
  for (const std::string& name : names) {
    text += (text.empty() ? "" : separator) + name;
  }
  return text;
}

std::string trimmed(const std::string& text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

std::optional<size_t> indexOf(const Names& names, const std::string& text) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  const auto found = std::ranges::find_if(
      names, [&](const std::string& name) { return std::ranges::equal(name, trimmed(text), {}, lower, lower); });
  return found == names.end() ? std::nullopt : std::optional<size_t>(found - names.begin());
}

Syntax oneOf(const Names& names, const std::function<void(size_t)>& store) {
  return {join(names, "|"), [=](const std::string& text) {
            const std::optional<size_t> index = indexOf(names, text);
            if (index) {
              store(*index);
            }
            return index.has_value();
          }};
}

/// `names` are those of the values of `T`, in order.
template <typename T>
Syntax choice(T& target, const Names& names) {
  return oneOf(names, [&target](size_t index) { target = static_cast<T>(index); });
}

Syntax someOf(const Names& names, const std::function<void(size_t)>& store) {
  return {"any of " + join(names, ","), [one = oneOf(names, store)](const std::string& text) {
            std::istringstream items(text);
            for (std::string item; std::getline(items, item, ',');) {
              if (!trimmed(item).empty() && !one.parse(item)) {
                return false;
              }
            }
            return true;
          }};
}

template <typename T>
Syntax count(T& target, unsigned most) {
  return {"1.." + std::to_string(most), [&target, most](const std::string& text) {
            const std::string digits = trimmed(text);
            unsigned number = 0;
            const char* end = digits.data() + digits.size();
            const bool isValid =
                std::from_chars(digits.data(), end, number).ptr == end && number >= 1 && number <= most;
            if (isValid) {
              target = number;
            }
            return isValid;
          }};
}

Syntax schedule(compiler::Schedule& target) {
  return {"FIELD=VALUE ..., as weft explain prints them", [&target](const std::string& text) {
            target = compiler::Schedule::parse(text);
            return true;
          }};
}

Syntax bundle(compiler::Schedule& target) {
  Names names;
  std::vector<compiler::BundleSize> sizes;
  for (unsigned lanes = 2; lanes <= 64; lanes *= 2) {
    for (unsigned columns = 1; lanes * columns <= 64; columns *= 2) {
      for (unsigned rows = 1; rows <= 16; rows *= 2) {
        names.push_back(std::to_string(lanes) + "x" + std::to_string(columns) + "x" + std::to_string(rows));
        sizes.push_back({lanes, columns, rows});
      }
    }
  }
  return {"LANESxCOLUMNSxROWS in powers of two, with 2..64 lanes, at most 64 in a row and at most 16 rows",
          oneOf(names, [&target, sizes](size_t index) { target.regions[0].bundle = sizes[index]; }).parse};
}

/// Made absolute, since the host may change its working folder later.
Syntax path(std::string& target, const char* placeholder) {
  return {placeholder, [&target](const std::string& text) {
            std::error_code error;
            target = std::filesystem::absolute(text, error);
            return !error;
          }};
}

Syntax patterns(Names& target) {
  return {"NAME,... with * and ?", [&target](const std::string& text) {
            std::istringstream items(text);
            for (std::string item; std::getline(items, item, ',');) {
              target.push_back(trimmed(item));
            }
            return true;
          }};
}

std::vector<Row> tableFor(Settings& to) {
  const Names levels = compiler::cpuLevels();
  const Names optimisations = compiler::optimisationNames();
  const std::array topics{&to.log.errors, &to.log.builds, &to.log.launches, &to.log.explain, &to.log.hints};
  return {
      {"WEFT_EXECUTOR", choice(to.executor, {"thread", "fiber", "loop"}), "loop", "How work-items are run."},
      {"WEFT_VECTORIZE", choice(to.code.vectorize, {"0", "1"}), "1",
       "Whether the loop executor runs work-items as vector lanes."},
      {"WEFT_THREADS", count(to.threads, 4096), "the affinity mask and the cgroup quota",
       "The number of workers, which is the number of compute units."},
      {"WEFT_SPECIALIZE", choice(to.specialize, {"background", "eager", "off"}), "background",
       "When a kernel is compiled for its sizes and arguments: once it is hot, before every launch, or never."},
      {"WEFT_TUNE", choice(to.tunes, {"0", "1"}), "1", "Whether other schedules are tried on a kernel that stays hot."},
      {"WEFT_CPU", oneOf(levels, [&to, levels](size_t index) { to.code.cpu = levels[index]; }),
       "all that the processor has", "The highest instruction set that kernels use."},
      {"WEFT_DISABLE",
       someOf(optimisations, [&to, optimisations](size_t index) { to.code.disabled.push_back(optimisations[index]); }),
       "none", "Optimisations to switch off."},
      {"WEFT_SCHEDULE", schedule(to.code.schedule), "the cost model's", "Decisions that full variants are to follow."},
      {"WEFT_BUNDLE", bundle(to.code.schedule), "an estimate for each region",
       "How many work-items a hot kernel runs at once."},
      {"WEFT_DEVICE_TYPE", choice(to.posesAsGpu, {"cpu", "gpu"}), "cpu", "What the device answers as."},
      {"WEFT_DEVICES", count(to.devices, 64), "1", "The number of devices, which share out the workers."},
      {"WEFT_CACHE", choice(to.usesCache, {"0", "1"}), "1", "Whether compiled code is kept on disk."},
      {"WEFT_CACHE_DIR", path(to.cacheFolder, "FOLDER"), "weft in the XDG cache folder", "Where it is kept."},
      {"WEFT_LOG",
       someOf({"errors", "builds", "launches", "explain", "hints"},
              [topics](size_t index) { *topics.at(index) = true; }),
       "none", "What is reported on standard error."},
      {"WEFT_LAUNCH_LOG", path(to.launchLogFile, "FILE"), "none",
       "A file to which the launch counts and times of each kernel are appended."},
      {"WEFT_TRACE", path(to.traceFile, "FILE"), "none", "A timeline of commands and compiles, which Perfetto opens."},
      {"WEFT_CHECK", choice(to.check, {"0", "1", "strict"}), "0",
       "Whether kernels are checked for overruns, races and divergent barriers; strict also fails on warnings, and "
       "on faults that change no result."},
      {"WEFT_CHECK_LOG", path(to.checkLogFile, "FILE"), "none",
       "A file to which what the checks find is appended as well."},
      {"WEFT_KERNELS", patterns(to.kernels), "all", "The kernels that are checked or explained."},
      {"WEFT_PROFILE", choice(to.profiles, {"0", "1"}), "0", "Whether times and samples are taken for weft profile."},
      {"WEFT_NOTES", path(to.notesFile, "FILE"), "none", "Where weft check and weft profile hear from the driver."},
      {"WEFT_PERF", choice(to.tellsPerf, {"0", "1"}), "0",
       "Whether the names and lines of kernels are written out for perf."},
      {"WEFT_VERIFY", choice(to.code.verifies, {"0", "1"}), "0",
       "Whether the compiler checks itself after every pass."},
      {"WEFT_DUMP", path(to.code.dumpFolder, "FOLDER"), "none", "A folder for the IR of each stage of each compile."},
  };
}

std::optional<std::string> variable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr && !trimmed(value).empty() ? std::optional<std::string>(value) : std::nullopt;
}

std::string defaultCacheFolder() {
  if (const auto caches = variable("XDG_CACHE_HOME"); caches && caches->starts_with('/')) {
    return *caches + "/weft";
  }
  const auto home = variable("HOME");
  return home ? *home + "/.cache/weft" : "";
}

struct Environment {
  Environment() {
    settings.cacheFolder = defaultCacheFolder();
    Names complaints;
    for (const Row& row : tableFor(settings)) {
      const std::optional<std::string> value = variable(row.name);
      try {
        if (value && !row.syntax.parse(*value)) {
          complaints.push_back(row.name + ("=" + *value) + " is not valid (use " + row.syntax.choices + ")");
        }
      } catch (const compiler::Error& error) {
        complaints.push_back(row.name + std::string(" is not valid (") + error.what() + ")");
      }
      descriptions.push_back({row.name, value, row.syntax.choices, row.byDefault, row.meaning});
    }
    settings.code.sourceFolder = settings.cacheFolder.empty() ? "" : settings.cacheFolder + "/sources";
    settings.error = join(complaints, "; ");
    std::ranges::replace(settings.error, '\n', ' ');
  }

  Settings settings;
  std::vector<SettingDescription> descriptions;
};

const Environment& environment() {
  static const Environment read;
  return read;
}

}  // namespace

bool Settings::selects(const std::string& kernel) const {
  return kernels.empty() || std::ranges::any_of(kernels, [&](const std::string& each) {
           return fnmatch(each.c_str(), kernel.c_str(), 0) == 0;
         });
}

std::string_view Settings::debugOption() const {
  return check != Check::Off ? "-gnames-only" : log.explain || profiles ? "-gline-tables-only" : "";
}

const Settings& settings() { return environment().settings; }

std::span<const SettingDescription> settingDescriptions() { return environment().descriptions; }

}  // namespace weft::platform
