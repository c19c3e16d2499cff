#pragma once

#include <CL/cl.h>
#include <memory>
#include <optional>
#include <string>

#include "executors/layout.h"

struct hwloc_topology;

namespace weft::platform {

/// How processors share cores, caches and memory.
class Topology {
 public:
  /// The machine's, which takes some time to read.
  static const Topology& ofMachine();
  /// One in hwloc's synthetic form, such as "package:2 numa:1 core:96 pu:1".
  explicit Topology(const std::string& description);

  /// `cpus`, with those that share the most next to each other.
  executors::CpuList inOrder(executors::CpuList cpus) const;
  /// A number that is the same for processors in one NUMA node or behind one cache; nothing if there is no such level.
  std::optional<unsigned> domainOf(unsigned cpu, cl_device_affinity_domain level) const;

  /// Spreads `workers` evenly over `cpus`. Each may run anywhere in its NUMA node, so that the system can keep the
  /// workers of several processes apart. The node of `current` comes first, since the first workers get most jobs.
  std::vector<executors::Place> placeWorkers(const executors::CpuList& cpus, unsigned workers, unsigned current) const;

 private:
  unsigned distanceBetween(unsigned first, unsigned second) const;

  std::shared_ptr<hwloc_topology> hwloc_;
};

}  // namespace weft::platform
