#include "platform/commands/supervisor.h"

#include "platform/error.h"
#include "platform/writing.h"

namespace weft::platform {

void Supervisor::fail(std::string reason, bool isAssertion) noexcept {
  if (!hasFailed_.exchange(true)) {
    reason_ = std::move(reason);
    isAssertion_ = isAssertion;
  }
}

void Supervisor::conclude(const std::string& kernelName) {
  children_.settleEvents();
  if (!hasFailed_) {
    children_.prepare();
    return;
  }
  if (isAssertion_) {
    writeBehind(stderr, reason_ + "\n");
  }
  // OpenCL has no code for a fault of the kernel's own, and GPUs give this one.
  throw Error(CL_OUT_OF_RESOURCES, "a work-item of " + kernelName + " could not go on: " + reason_);
}

}  // namespace weft::platform
