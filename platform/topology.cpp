#include "platform/topology.h"

#include <hwloc.h>
#include <algorithm>
#include <climits>
#include <set>
#include <utility>

#include "platform/error.h"

namespace weft::platform {

namespace {

hwloc_obj_type_t typeOf(cl_device_affinity_domain level) {
  switch (level) {
    case CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE:
      return HWLOC_OBJ_L1CACHE;
    case CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE:
      return HWLOC_OBJ_L2CACHE;
    case CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE:
      return HWLOC_OBJ_L3CACHE;
    case CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE:
      return HWLOC_OBJ_L4CACHE;
    default:
      return HWLOC_OBJ_NUMANODE;
  }
}

}  // namespace

const Topology& Topology::ofMachine() {
  static const Topology& machine = *new Topology("");
  return machine;
}

Topology::Topology(const std::string& description) {
  hwloc_topology_t fresh = nullptr;
  if (hwloc_topology_init(&fresh) != 0) {
    throw std::bad_alloc();
  }
  hwloc_.reset(fresh, hwloc_topology_destroy);
  // Otherwise hwloc would move the calling thread from processor to processor to question each.
  hwloc_topology_set_flags(fresh, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
  if ((!description.empty() && hwloc_topology_set_synthetic(fresh, description.c_str()) != 0) ||
      hwloc_topology_load(fresh) != 0) {
    throw Error(CL_OUT_OF_RESOURCES, "hwloc cannot read the machine's topology");
  }
}

executors::CpuList Topology::inOrder(executors::CpuList cpus) const {
  std::vector<std::pair<unsigned, unsigned>> ranked;
  for (const unsigned cpu : cpus) {
    const hwloc_obj* unit = hwloc_get_pu_obj_by_os_index(hwloc_.get(), cpu);
    ranked.emplace_back(unit != nullptr ? unit->logical_index : UINT_MAX, cpu);
  }
  std::ranges::sort(ranked);
  std::ranges::transform(ranked, cpus.begin(), [](const auto& each) { return each.second; });
  return cpus;
}

std::optional<unsigned> Topology::domainOf(unsigned cpu, cl_device_affinity_domain level) const {
  for (hwloc_obj_t object = nullptr;
       (object = hwloc_get_next_obj_by_type(hwloc_.get(), typeOf(level), object)) != nullptr;) {
    if (hwloc_bitmap_isset(object->cpuset, cpu)) {
      return object->logical_index;
    }
  }
  return std::nullopt;
}

/// The processors in the smallest part of the machine that holds both.
unsigned Topology::distanceBetween(unsigned first, unsigned second) const {
  const hwloc_obj* part = hwloc_get_pu_obj_by_os_index(hwloc_.get(), first);
  while (part != nullptr && !hwloc_bitmap_isset(part->cpuset, second)) {
    part = part->parent;
  }
  return part != nullptr ? hwloc_bitmap_weight(part->cpuset) : UINT_MAX;
}

std::vector<executors::Place> Topology::placeWorkers(const executors::CpuList& cpus, unsigned workers,
                                                     unsigned current) const {
  const auto nodeOf = [&](unsigned cpu) { return domainOf(cpu, CL_DEVICE_AFFINITY_DOMAIN_NUMA); };
  executors::CpuList ordered = inOrder(cpus);
  std::ranges::rotate(ordered, std::ranges::find(ordered, nodeOf(current), nodeOf));
  std::vector<std::optional<unsigned>> nodes(ordered.size());
  std::ranges::transform(ordered, nodes.begin(), nodeOf);

  std::vector<executors::Place> places(workers);
  for (size_t worker = 0, previous = 0; worker < workers; ++worker) {
    const size_t first = worker * ordered.size() / workers;
    const size_t end = std::max(first + 1, (worker + 1) * ordered.size() / workers);
    const std::set<std::optional<unsigned>> own(nodes.begin() + first, nodes.begin() + end);
    for (size_t index = 0; index < ordered.size(); ++index) {
      if (own.contains(nodes[index])) {
        places[worker].cpus.push_back(ordered[index]);
      }
    }
    places[worker].distance = distanceBetween(ordered[std::exchange(previous, first)], ordered[first]);
  }
  return places;
}

}  // namespace weft::platform
