#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "compiler/checks.h"
#include "platform/checking/findings.h"
#include "platform/checking/known_objects.h"
#include "platform/checking/releases.h"
#include "platform/checking/shadow_memory.h"

namespace weft::platform {

struct Family;

/// Judges one launch of a kernel that was compiled for checking. It holds what the launch's `CheckedGroup`s share.
class Checker : public Checks {
 public:
  Checker(const Kernel& kernel, const Device& device, const Launch& launch);

  /// A recorded launch may run again, so these bracket each run.
  void start(Family* family);
  void publishFindings();

 private:
  friend class CheckedGroup;

  static CheckedItem* enterItem(Checks* self, const Entrance* entrance);
  void setHooks();

  /// A launch may move on to another variant. Each has its own range of the numbers that touches call sites by.
  uint32_t firstSiteOf(const CheckedCode& code);
  const CheckedSite& siteOf(const Touch& touch);

  const std::string kernelName_;
  const uint32_t subGroupSize_;
  const Size3 localSize_;
  const Size3 globalOffset_;
  const Size3 groupCount_;
  const std::shared_ptr<KnownObjects> objects_;
  ShadowMemory::Lease shadow_;
  std::unique_ptr<Releases> releases_;
  std::array<std::atomic<const CheckedCode*>, 4> variants_{};
  Findings findings_;
  std::atomic<bool> isStarved_ = false;
};

}  // namespace weft::platform
