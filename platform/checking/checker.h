#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "compiler/checks.h"
#include "platform/checking/findings.h"
#include "platform/checking/group_writes.h"
#include "platform/kernel.h"

namespace weft::platform {

/// Judges the accesses and barriers of one launch of a kernel that was compiled for checking.
class Checker : public Checks {
 public:
  Checker(const Kernel& kernel, const Device& device, const Launch& launch);

  /// A recorded launch may run again, so these bracket each run.
  void start();
  void publishFindings();

 private:
  class Group;

  static void unlessStarved(Checks* self, const auto& check);
  void describeArguments(const Kernel& kernel);

  std::string kernelName_;
  uint32_t subGroupSize_;
  Size3 localSize_;
  Size3 globalOffset_;
  Size3 groupCount_;
  std::vector<std::string> names_;
  std::vector<CheckedObject> objects_;
  std::vector<GroupWrites> groupWrites_;  ///< For each argument.
  Findings findings_;
  std::atomic<bool> isStarved_ = false;
};

}  // namespace weft::platform
