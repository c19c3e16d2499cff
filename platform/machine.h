#pragma once

// Facts about the computer, and about this process's share of it.

#include <cstdint>
#include <string>

namespace weft::platform {

struct Processor {
  std::string name = "CPU";
  unsigned megahertz = 0;
};

const Processor& processor();

/// The lesser of `cpus` and the cgroup quota, rounded up.
unsigned usableCpus(unsigned cpus);

/// The least of the installed memory, the cgroup's limits and the process's own.
uint64_t usableMemoryBytes();

uint64_t lastLevelCacheBytes();
unsigned cacheLineBytes();

}  // namespace weft::platform
