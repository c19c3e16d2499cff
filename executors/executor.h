#pragma once

#include <algorithm>
#include "compiler/native.h"
#include "executors/job.h"

namespace weft::executors {

/// A launch, divided into parts.
struct Plan {
  Partition partition;
  /// If `mergesGroups`, each part is a box of work-items of this size. Otherwise it is `groupsPerPart` groups.
  Size3 tile{};
  uint64_t groupsPerPart = 1;
  bool mergesGroups = false;
  bool takesTurns = false;
  uint32_t subGroupSize = kDefaultSubGroupSize;  ///< For the caller to set, from the kernel's signature.

  /// Whether another variant of the kernel can take over the parts that remain.
  bool suits(const compiler::KernelNeeds& needs) const {
    const auto isMultiple = [](uint64_t size, uint64_t grain) { return size % grain == 0; };
    return (!mergesGroups || (needs.mergesGroups && std::ranges::equal(tile, needs.tileGrain, isMultiple))) &&
           needs.takesTurns == takesTurns && (needs.stackBytes <= kHostStackBytes || !partition.suitsHostThread);
  }
};

/// A way to run the work-items of a compiled kernel. It has no state of its own.
class Executor {
 public:
  virtual ~Executor() = default;

  virtual compiler::Variant::Form form() const = 0;

  /// `paidFor` is how many of the workers the kernel's earlier launches promise to keep busy.
  virtual Plan plan(const Launch& launch, const compiler::KernelNeeds& needs, unsigned workers,
                    unsigned paidFor) const = 0;

  /// Throws `std::system_error` if the system refuses memory or threads.
  virtual void run(const Launch& launch, const compiler::NativeKernel& kernel, const Plan& plan, Parts parts,
                   Workspace& workspace) const = 0;
};

const Executor& threadExecutor();
const Executor& fiberExecutor();
const Executor& loopExecutor();

}  // namespace weft::executors
