#pragma once

#include <string>
#include <vector>

#include "compiler/checks.h"
#include "platform/checking/findings.h"
#include "platform/kernel.h"

namespace weft::platform {

/// Judges the accesses and barriers of one launch of a kernel that was compiled for checking.
class Checker : public Checks {
 public:
  Checker(const Kernel& kernel, const Launch& launch);

  void publishFindings() { findings_.publish(kernelName_); }

 private:
  class Group;

  void describeArguments(const Kernel& kernel);

  std::string kernelName_;
  uint32_t subGroupSize_;
  Size3 localSize_;
  Size3 globalOffset_;
  std::vector<std::string> names_;
  std::vector<CheckedObject> objects_;
  Findings findings_;
};

}  // namespace weft::platform
