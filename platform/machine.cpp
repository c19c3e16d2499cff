#include "platform/machine.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>

#include "executors/system/arena.h"
#include "executors/system/folders.h"

namespace weft::platform {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCgroups = "/sys/fs/cgroup";

/// The `index`th word of a file as a number, or 0 if it is anything else, such as "max" or "-1".
uint64_t numberIn(const fs::path& file, int index = 0) {
  std::ifstream stream(file);
  std::string word;
  while (stream >> word && index-- > 0) {
  }
  return stream && !word.starts_with('-') ? std::strtoull(word.c_str(), nullptr, 10) : 0;
}

bool lists(const std::string& controllers, const std::string& controller) {
  return ("," + controllers + ",").find("," + controller + ",") != std::string::npos;
}

/// A hierarchy of cgroup v1 may be mounted with its controllers in another order than it lists them.
fs::path mountOf(const std::string& controller) {
  for (const std::string& name : executors::namesInFolder(kCgroups)) {
    if (lists(name, controller)) {
      return fs::path(kCgroups) / name;
    }
  }
  return kCgroups;
}

/// The least that `limitIn` finds, 0 aside, in this process's cgroups and those above them, in either hierarchy.
uint64_t cgroupLimit(const std::string& controller, const std::function<uint64_t(const fs::path&)>& limitIn) {
  uint64_t least = UINT64_MAX;
  std::ifstream memberships("/proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(memberships, id, ':') &&
                                           std::getline(memberships, controllers, ':') &&
                                           std::getline(memberships, group);) {
    if (!controllers.empty() && !lists(controllers, controller)) {
      continue;
    }
    fs::path folder = controllers.empty() ? kCgroups : mountOf(controller);
    for (const fs::path& step : fs::path(group)) {
      folder /= step.relative_path();
      if (const uint64_t limit = limitIn(folder)) {
        least = std::min(least, limit);
      }
    }
  }
  return least;
}

uint64_t cpuQuotaIn(const fs::path& folder) {
  const bool isUnified = numberIn(folder / "cpu.max", 1) != 0;
  const uint64_t quota = numberIn(folder / (isUnified ? "cpu.max" : "cpu.cfs_quota_us"));
  if (quota == 0) {
    return 0;
  }
  const uint64_t period = isUnified ? numberIn(folder / "cpu.max", 1) : numberIn(folder / "cpu.cfs_period_us");
  return period != 0 ? executors::divideUp(quota, period) : 0;
}

uint64_t memoryLimitIn(const fs::path& folder) {
  uint64_t least = UINT64_MAX;
  for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    const uint64_t limit = numberIn(folder / file);
    least = limit != 0 ? std::min(least, limit) : least;
  }
  return least;
}

uint64_t resourceLimit(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}

}  // namespace

const Processor& processor() {
  static const Processor found = [] {
    Processor first;
    std::ifstream description("/proc/cpuinfo");
    for (std::string line; std::getline(description, line) && !line.empty();) {
      const std::string value = line.substr(std::min(line.find(':') + 2, line.size()));
      if (line.starts_with("model name")) {
        first.name = value.substr(0, value.find_last_not_of(' ') + 1);
      } else if (line.starts_with("cpu MHz")) {
        first.megahertz = std::strtoul(value.c_str(), nullptr, 10);
      }
    }
    if (const uint64_t kilohertz = numberIn("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq")) {
      first.megahertz = kilohertz / 1000;
    }
    return first;
  }();
  return found;
}

unsigned usableCpus(unsigned cpus) {
  static const uint64_t quota = cgroupLimit("cpu", cpuQuotaIn);
  return std::min<uint64_t>(cpus, quota);
}

uint64_t usableMemoryBytes() {
  static const uint64_t bytes =
      std::min({static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)),
                cgroupLimit("memory", memoryLimitIn), resourceLimit(RLIMIT_AS), resourceLimit(RLIMIT_DATA)});
  return bytes;
}

uint64_t lastLevelCacheBytes() {
  static const uint64_t bytes = std::max({sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE), 256L << 10});
  return bytes;
}

unsigned cacheLineBytes() { return std::max(sysconf(_SC_LEVEL1_DCACHE_LINESIZE), 64L); }

}  // namespace weft::platform
