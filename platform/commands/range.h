#pragma once

#include <optional>

#include "platform/kernel.h"

namespace weft::platform {

/// The work-items that an application asks for. Unused dimensions have size 1 and offset 0.
struct Range {
  unsigned dimensions = 1;
  Size3 globalSize{1, 1, 1};
  Size3 globalOffset{};
  std::optional<Size3> localSize;
};

/// The local size for a launch that gives none. It is the same under every executor, since a kernel can see it.
Size3 chooseLocalSize(const Kernel& kernel, const Device& device, const Size3& globalSize);

}  // namespace weft::platform
