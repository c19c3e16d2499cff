#include "platform/topology.h"

#include <hwloc.h>

#include <algorithm>

#include "platform/error.h"

namespace weft::platform {
namespace {

hwloc_topology_t topology() {
  static hwloc_topology_t loaded = [] {
    hwloc_topology_t fresh = nullptr;
    require(hwloc_topology_init(&fresh) == 0, CL_OUT_OF_RESOURCES, "hwloc cannot start");
    // Otherwise hwloc would move the calling thread from processor to processor to question each.
    hwloc_topology_set_flags(fresh, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
    require(hwloc_topology_load(fresh) == 0, CL_OUT_OF_RESOURCES, "hwloc cannot read the machine's topology");
    return fresh;
  }();
  return loaded;
}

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

std::optional<unsigned> indexOfEnclosing(unsigned cpu, hwloc_obj_type_t type) {
  for (hwloc_obj_t object = nullptr; (object = hwloc_get_next_obj_by_type(topology(), type, object)) != nullptr;) {
    if (hwloc_bitmap_isset(object->cpuset, cpu)) {
      return object->logical_index;
    }
  }
  return std::nullopt;
}

}  // namespace

executors::CpuList inTopologicalOrder(executors::CpuList cpus) {
  std::ranges::sort(cpus, {}, [](unsigned cpu) { return std::pair(indexOfEnclosing(cpu, HWLOC_OBJ_PU), cpu); });
  return cpus;
}

std::optional<unsigned> domainOf(unsigned cpu, cl_device_affinity_domain level) {
  return indexOfEnclosing(cpu, typeOf(level));
}

}  // namespace weft::platform
