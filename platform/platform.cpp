#include "platform/platform.h"

#include "compiler/printing.h"
#include "platform/code/compiling.h"
#include "platform/commands/graph.h"
#include "platform/machine.h"
#include "platform/reporting/kernel_output.h"
#include "platform/reporting/log.h"
#include "platform/settings.h"
#include "platform/topology.h"

namespace weft::platform {

Platform& Platform::get() {
  static const Ref<Platform> only = new Platform;
  return *only;
}

Platform::Platform() : Object(kKind) {
  const Settings& chosen = settings();
  if (!chosen.error.empty()) {
    log(chosen.error + ", so there is no device");
    return;
  }
  // A fork takes these locks in the opposite order.
  guardGraphAgainstFork();
  guardCompilesAgainstFork();
  compiler::setPrinter(printKernelOutput);

  unitCount_ = std::max(chosen.threads ? *chosen.threads : usableCpus(cpus_.size()), chosen.devices);
  for (unsigned index = 0; index < chosen.devices; ++index) {
    Units units;
    for (unsigned unit = index * unitCount_ / chosen.devices; unit < (index + 1) * unitCount_ / chosen.devices;
         ++unit) {
      units.push_back(unit);
    }
    devices_.push_back(make<Device>(units, workersOf(units)));
  }
}

executors::CpuList Platform::cpusOf(const Units& units) const {
  static const executors::CpuList ordered = Topology::ofMachine().inOrder(cpus_);
  executors::CpuList cpus;
  for (const unsigned unit : units) {
    const size_t first = unit * ordered.size() / unitCount_;
    const size_t end = std::max(first + 1, (unit + 1) * ordered.size() / unitCount_);
    cpus.insert(cpus.end(), ordered.begin() + first, ordered.begin() + end);
  }
  return cpus;
}

Workers& Platform::workersOf(const Units& units) {
  const bool isWhole = units.size() == unitCount_;
  const std::lock_guard lock(mutex_);
  return workers_.try_emplace(units, isWhole ? cpus_ : cpusOf(units), units.size(), !isWhole).first->second;
}

compiler::Variant::Purpose purposeOf(const compiler::KernelSignature& kernel) {
  using enum compiler::Variant::Purpose;
  const bool isChecked = settings().check != Settings::Check::Off && settings().selects(kernel.name);
  return isChecked ? Check : kernel.hasDebugInformation ? Debug : Run;
}

const executors::Executor& executorFor(const compiler::KernelSignature& kernel) {
  using enum compiler::Variant::Purpose;
  // The checker needs a group on one thread.
  if (const auto purpose = purposeOf(kernel);
      purpose == Debug || (purpose == Check && settings().executor == Settings::Executor::Thread)) {
    return executors::fiberExecutor();
  }
  switch (settings().executor) {
    case Settings::Executor::Thread:
      return executors::threadExecutor();
    case Settings::Executor::Fiber:
      return executors::fiberExecutor();
    default:
      return executors::loopExecutor();
  }
}

}  // namespace weft::platform
