#include "platform/commands/first_failure.h"

#include "platform/error.h"
#include "platform/writing.h"

namespace weft::platform {

void FirstFailure::fail(std::string reason, bool isAssertion) noexcept {
  if (!hasFailed_.exchange(true)) {
    reason_ = std::move(reason);
    isAssertion_ = isAssertion;
  }
}

void FirstFailure::raise(const std::string& kernelName) const {
  if (!hasFailed_) {
    return;
  }
  if (isAssertion_) {
    writeBehind(stderr, reason_ + "\n");
  }
  // OpenCL has no code for a fault of the kernel's own, and GPUs give this one.
  throw Error(CL_OUT_OF_RESOURCES, "a work-item of " + kernelName + " could not go on: " + reason_);
}

}  // namespace weft::platform
