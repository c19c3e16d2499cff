#pragma once

#include <atomic>
#include <string>

#include "compiler/abi.h"

namespace weft::platform {

/// Keeps the reason of the first work-item of a launch that cannot go on. A copy starts afresh.
class FirstFailure final : public FailureSink {
 public:
  FirstFailure() = default;
  FirstFailure(const FirstFailure& /*other*/) {}
  FirstFailure& operator=(const FirstFailure&) = delete;

  void fail(std::string reason, bool isAssertion) noexcept override;

  /// Once all work-items have ended: throws if one has failed, after printing its assertion if that was the cause.
  void raise(const std::string& kernelName) const;

 private:
  std::atomic<bool> hasFailed_ = false;
  bool isAssertion_ = false;
  std::string reason_;
};

}  // namespace weft::platform
