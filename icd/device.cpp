#include "icd/device.h"

#include <numeric>

#include "icd/dispatch.h"
#include "platform/reporting/hints.h"

namespace weft::icd {
namespace {

struct Division {
  std::vector<Units> parts;
  Device::Partition partition;
};

Division divideEqually(const Device& device, cl_device_partition_property size) {
  require(size > 0, CL_INVALID_VALUE, "a sub-device needs at least one compute unit");
  require(size <= device.computeUnits(), CL_INVALID_DEVICE_PARTITION_COUNT, "the device has too few compute units");
  require(size < device.computeUnits(), CL_DEVICE_PARTITION_FAILED, "one sub-device would be the whole device");
  return {device.divideByCounts(std::vector<unsigned>(device.computeUnits() / size, size)),
          {CL_DEVICE_PARTITION_EQUALLY, size, 0}};
}

Division divideByCounts(const Device& device, const cl_device_partition_property* properties) {
  std::vector<unsigned> counts;
  cl_device_partition_property left = device.computeUnits();
  const cl_device_partition_property* count = properties + 1;
  for (; *count != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; ++count) {
    require(*count > 0 && *count <= left, CL_INVALID_DEVICE_PARTITION_COUNT,
            "the counts must be positive, and within the device's compute units");
    left -= *count;
    counts.push_back(*count);
  }
  require(!counts.empty(), CL_INVALID_DEVICE_PARTITION_COUNT, "there are no counts");
  Device::Partition partition(properties, count + 1);
  partition.push_back(0);
  return {device.divideByCounts(counts), partition};
}

Division divideByDomain(const Device& device, cl_device_affinity_domain level) {
  const cl_device_affinity_domain levels = device.affinityDomains();
  require(std::has_single_bit(level) && (levels & level) != 0, CL_INVALID_VALUE,
          "the device cannot be divided by that affinity domain");
  if (level == CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE) {
    level = levels & -levels;
  }
  return {device.divideByDomain(level),
          {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, static_cast<cl_device_partition_property>(level), 0}};
}

Division divide(const Device& device, const cl_device_partition_property* properties) {
  require(properties != nullptr, CL_INVALID_VALUE, "no partition is given");
  require(device.computeUnits() > 1, CL_INVALID_VALUE, "a device of one compute unit cannot be partitioned");
  switch (properties[0]) {
    case CL_DEVICE_PARTITION_EQUALLY:
      return divideEqually(device, properties[1]);
    case CL_DEVICE_PARTITION_BY_COUNTS:
      return divideByCounts(device, properties);
    case CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN:
      return divideByDomain(device, properties[1]);
    default:
      fail(CL_INVALID_VALUE, "there is no such kind of partition");
  }
}

}  // namespace

std::vector<Ref<Device>> devicesOfType(cl_device_type type) {
  constexpr cl_device_type kKnown = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                    CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  require((type & kKnown) != 0, CL_INVALID_DEVICE_TYPE, "there is no such type of device");
  const std::span<const Ref<Device>> all = thePlatform().devices();
  const bool isOfType = (type & (Device::type() | CL_DEVICE_TYPE_DEFAULT)) != 0;
  if (!all.empty() && !isOfType && (type & CL_DEVICE_TYPE_GPU) != 0) {
    noteRefusedGpu();
    fail(CL_DEVICE_NOT_FOUND, "the device is a CPU; with WEFT_DEVICE_TYPE=gpu it answers as a GPU");
  }
  require(!all.empty() && isOfType, CL_DEVICE_NOT_FOUND, "there is no device of that type");
  return {all.begin(), (type & Device::type()) != 0 ? all.end() : all.begin() + 1};
}

std::vector<Ref<Device>> unwrapDevices(std::span<const cl_device_id> handles) {
  std::vector<Ref<Device>> devices;
  for (cl_device_id handle : handles) {
    if (const Ref<Device> device = unwrap<Device>(handle); std::ranges::count(devices, device) == 0) {
      devices.push_back(device);
    }
  }
  return devices;
}

extern "C" {

cl_int clGetDeviceIDs(cl_platform_id handle, cl_device_type type, cl_uint capacity, cl_device_id* handles,
                      cl_uint* count) {
  return guarded([&] {
    checkPlatform(handle);
    require(handles != nullptr ? capacity > 0 : count != nullptr, CL_INVALID_VALUE, "there is no room for an answer");
    store(count, 0);
    const std::vector<Ref<Device>> devices = devicesOfType(type);
    for (size_t index = 0; handles != nullptr && index < std::min<size_t>(capacity, devices.size()); ++index) {
      handles[index] = handleOf(devices[index].get());
    }
    store(count, devices.size());
  });
}

cl_int clCreateSubDevices(cl_device_id handle, const cl_device_partition_property* properties, cl_uint capacity,
                          cl_device_id* handles, cl_uint* count) {
  return guarded([&] {
    Device& device = unwrap<Device>(handle);
    const auto [parts, partition] = divide(device, properties);
    require(handles == nullptr || capacity >= parts.size(), CL_INVALID_VALUE, "there is no room for the sub-devices");
    for (size_t index = 0; handles != nullptr && index < parts.size(); ++index) {
      handles[index] = give(*device.makeSubDevice(parts[index], partition));
    }
    store(count, parts.size());
  });
}

cl_int clRetainDevice(cl_device_id handle) {
  return guarded([&] {
    if (Device& device = unwrap<Device>(handle); device.parent() != nullptr) {
      give(device);
    }
  });
}

cl_int clReleaseDevice(cl_device_id handle) {
  return guarded([&] {
    if (Device& device = unwrap<Device>(handle); device.parent() != nullptr) {
      take(device);
    }
  });
}

cl_int clGetDeviceAndHostTimer(cl_device_id handle, cl_ulong* deviceTime, cl_ulong* hostTime) {
  return guarded([&] {
    unwrap<Device>(handle);
    require(deviceTime != nullptr && hostTime != nullptr, CL_INVALID_VALUE, "there is nowhere to put the time");
    *hostTime = nanoseconds(executors::Clock::now());
    *deviceTime = *hostTime;
  });
}

cl_int clGetHostTimer(cl_device_id handle, cl_ulong* hostTime) {
  return clGetDeviceAndHostTimer(handle, hostTime, hostTime);
}

}  // extern "C"
}  // namespace weft::icd
