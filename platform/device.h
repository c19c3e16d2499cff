#pragma once

#include <CL/cl.h>

#include <string>
#include <vector>

#include "executors/system/per_process.h"
#include "executors/worker_pool.h"
#include "platform/object.h"

namespace weft::platform {

/// Some of the platform's compute units, by number. Each is one worker.
using Units = std::vector<unsigned>;

struct Workers {
  Workers(executors::CpuList cpus, unsigned count, bool ownCpus)
      : cpus(std::move(cpus)), count(count), ownCpus(ownCpus) {}

  std::vector<executors::Place> places() const;

  const executors::CpuList cpus;
  const unsigned count;
  const bool ownCpus;  ///< They have only some of the process's processors, so a host thread cannot stand in.
  executors::PerProcess<executors::WorkerPool> pool;
};

class Device final : public Object {
 public:
  static constexpr Kind kKind = Kind::Device;
  using Partition = std::vector<cl_device_partition_property>;

  Device(Units units, Workers& workers, Device* parent = nullptr, Partition partition = {})
      : Object(kKind), units_(std::move(units)), workers_(workers), parent_(parent), partition_(std::move(partition)) {}

  static cl_device_type type();
  static uint64_t maxAllocationBytes();

  /// Tells it from the machine's other devices. Its UUID is made from this, so the wording must never change.
  std::string lastingName() const;

  unsigned computeUnits() const { return units_.size(); }
  executors::WorkerPool& pool() const {
    return workers_.pool.get([&] { return workers_.places(); });
  }
  bool acceptsHostThreads() const { return !workers_.ownCpus; }

  /// Null unless this is a sub-device.
  Device* parent() const { return parent_.get(); }
  const Partition& partition() const { return partition_; }
  /// Whether this is `other`, or was partitioned from it.
  bool isWithin(const Device& other) const { return this == &other || (parent_ && parent_->isWithin(other)); }

  /// The levels of the machine's topology at which this device can be divided into more than one.
  cl_device_affinity_domain affinityDomains() const;
  std::vector<Units> divideByCounts(const std::vector<unsigned>& counts) const;
  std::vector<Units> divideByDomain(cl_device_affinity_domain level) const;
  Ref<Device> makeSubDevice(const Units& units, const Partition& partition);

 private:
  const Units units_;
  Workers& workers_;
  const Ref<Device> parent_;
  const Partition partition_;
};

}  // namespace weft::platform
