#include "bench/harness/machine.h"

#include <fmt/core.h>
#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include <array>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <sstream>

#include "bench/harness/files.h"

namespace weft::bench {
namespace {

cpu_set_t allowedCores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return cores;
}

double procNumber(const char* path, std::string_view name) {
  return std::strtod(procField(path, name).c_str(), nullptr);
}

std::string describeProcessor() {
  std::string text = procField("/proc/cpuinfo", "model name");
  std::istringstream flags(procField("/proc/cpuinfo", "flags") + procField("/proc/cpuinfo", "Features"));
  for (std::string flag; flags >> flag;) {
    if (flag == "avx2" || flag == "avx512f" || flag == "asimd" || flag == "sve") {
      text += (text.empty() ? "" : ", ") + flag;
    }
  }
  return text;
}

std::string now() {
  const std::time_t time = std::time(nullptr);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", std::gmtime(&time));
  return text.data();
}

}  // namespace

int coreCount() {
  const cpu_set_t cores = allowedCores();
  return CPU_COUNT(&cores);
}

void keepToCores(int count) {
  cpu_set_t cores = allowedCores();
  for (int core = CPU_SETSIZE - 1; CPU_COUNT(&cores) > count; --core) {
    CPU_CLR(core, &cores);
  }
  sched_setaffinity(0, sizeof cores, &cores);
}

double contextSwitches() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_nvcsw + usage.ru_nivcsw;
}

double threadCount() { return procNumber("/proc/self/status", "Threads"); }

double peakMemory() { return procNumber("/proc/self/status", "VmHWM") * 1024; }

void resetPeakMemory() {
  malloc_trim(0);
  // See proc(5).
  std::ofstream("/proc/self/clear_refs") << "5";
}

std::vector<std::pair<std::string, std::string>> describeMachine() {
  utsname system{};
  uname(&system);
  double load = 0;
  getloadavg(&load, 1);
  return {{"date", now()},
          {"processor", describeProcessor()},
          {"cores", std::to_string(coreCount())},
          {"memory", fmt::format("{:.0f} GiB", procNumber("/proc/meminfo", "MemTotal") / (1 << 20))},
          {"system", fmt::format("{} {} {}", system.sysname, system.release, system.machine)},
          {"load at the start", fmt::format("{:.2f}", load)}};
}

}  // namespace weft::bench
