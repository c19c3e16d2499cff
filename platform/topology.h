#pragma once

// How processors share cores, caches and memory. It is looked up only when a device is partitioned.

#include <CL/cl.h>

#include <optional>

#include "executors/system/threads.h"

namespace weft::platform {

/// `cpus`, with those that share the most next to each other.
executors::CpuList inTopologicalOrder(executors::CpuList cpus);

/// A number that is the same for processors in one NUMA node or behind one cache; nothing if there is no such level.
std::optional<unsigned> domainOf(unsigned cpu, cl_device_affinity_domain level);

}  // namespace weft::platform
