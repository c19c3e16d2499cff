#include "platform/device.h"

#include <sched.h>
#include "platform/error.h"
#include "platform/machine.h"
#include "platform/platform.h"
#include "platform/settings.h"
#include "platform/topology.h"

namespace weft::platform {

std::vector<executors::Place> Workers::places() const {
  // So few processors are one node, or near enough, and reading the topology would take longer than many programs run.
  constexpr size_t kFewCpus = 3;
  try {
    if (cpus.size() > kFewCpus) {
      return Topology::ofMachine().placeWorkers(cpus, count, std::max(sched_getcpu(), 0));
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a sandbox may hide the topology, and the pool does without.
  }
  return {count, executors::Place{.cpus = cpus}};
}

cl_device_type Device::type() { return settings().posesAsGpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU; }

uint64_t Device::maxAllocationBytes() { return usableMemoryBytes() / 2 / kMaxAlignment * kMaxAlignment; }

std::string Device::lastingName() const {
  if (parent_) {
    return parent_->lastingName() + ", units " + std::to_string(units_.front()) + "-" + std::to_string(units_.back());
  }
  const std::span<const Ref<Device>> all = Platform::get().devices();
  return "Weft on " + processor().name + ", device " +
         std::to_string(std::ranges::find(all, this, &Ref<Device>::get) - all.begin());
}

cl_device_affinity_domain Device::affinityDomains() const {
  cl_device_affinity_domain levels = 0;
  for (cl_device_affinity_domain level = CL_DEVICE_AFFINITY_DOMAIN_NUMA; level <= CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE;
       level <<= 1) {
    if (divideByDomain(level).size() > 1) {
      levels |= level | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
    }
  }
  return levels;
}

std::vector<Units> Device::divideByCounts(const std::vector<unsigned>& counts) const {
  std::vector<Units> parts;
  auto next = units_.begin();
  for (const unsigned count : counts) {
    parts.emplace_back(next, next + count);
    next += count;
  }
  return parts;
}

std::vector<Units> Device::divideByDomain(cl_device_affinity_domain level) const {
  std::vector<Units> parts;
  std::optional<unsigned> previous;
  for (const unsigned unit : units_) {
    const std::optional<unsigned> domain =
        Topology::ofMachine().domainOf(Platform::get().cpusOf({unit}).front(), level);
    if (parts.empty() || domain != previous) {
      parts.emplace_back();
    }
    parts.back().push_back(unit);
    previous = domain;
  }
  return parts;
}

Ref<Device> Device::makeSubDevice(const Units& units, const Partition& partition) {
  return make<Device>(units, Platform::get().workersOf(units), this, partition);
}

}  // namespace weft::platform
