#pragma once

#include <atomic>
#include <string>

#include "platform/commands/children.h"

namespace weft::platform {

/// Serves the work-items of one launch, and keeps the reason of the first that cannot go on. A copy starts afresh.
class Supervisor final : public LaunchHost {
 public:
  Supervisor(const Kernel& kernel, const Device& device, Inheritance inheritance)
      : children_(kernel, device, std::move(inheritance)) {}
  Supervisor(const Supervisor& other) : children_(other.children_) {}
  Supervisor& operator=(const Supervisor&) = delete;

  void fail(std::string reason, bool isAssertion) noexcept override;
  uint64_t serve(Request request, const RequestWords& words) noexcept override {
    return children_.serve(request, words);
  }

  /// Once all work-items have ended. If one has failed, this throws, after printing its assertion if that was the
  /// cause.
  void conclude(const std::string& kernelName);
  const Children& children() const { return children_; }

 private:
  Children children_;
  std::atomic<bool> hasFailed_ = false;
  bool isAssertion_ = false;
  std::string reason_;
};

}  // namespace weft::platform
