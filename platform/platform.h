#pragma once

#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "executors/executor.h"
#include "platform/device.h"

namespace weft::platform {

/// The one platform. It shares the process's processors out among its devices, and is never destroyed.
class Platform final : public Object {
 public:
  static constexpr Kind kKind = Kind::Platform;

  static Platform& get();

  /// None if a setting is wrong.
  std::span<const Ref<Device>> devices() const { return devices_; }

  const executors::CpuList& cpus() const { return cpus_; }
  /// The processors that some compute units run on.
  executors::CpuList cpusOf(const Units& units) const;
  /// Devices with the same compute units have the same workers.
  Workers& workersOf(const Units& units);

 private:
  Platform();

  const executors::CpuList cpus_ = executors::allowedCpus();
  unsigned unitCount_ = 0;
  std::mutex mutex_;
  std::map<Units, Workers> workers_;
  std::vector<Ref<Device>> devices_;
};

/// The one that the settings choose.
const executors::Executor& executorFor(const compiler::KernelSignature& kernel);

/// What a kernel is compiled for. A checker or a debugger needs it one work-item at a time, whatever the setting.
compiler::Variant::Purpose purposeOf(const compiler::KernelSignature& kernel);

}  // namespace weft::platform
