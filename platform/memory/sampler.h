#pragma once

#include <vector>

#include "compiler/abi.h"
#include "platform/context.h"

namespace weft::platform {

class Sampler final : public ContextObject {
 public:
  static constexpr Kind kKind = Kind::Sampler;

  struct Description {
    cl_bool isNormalized = CL_TRUE;
    cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
    cl_filter_mode filter = CL_FILTER_NEAREST;
    std::vector<cl_sampler_properties> properties;
  };

  Sampler(Context& context, Description description)
      : ContextObject(kKind, context), description_(std::move(description)) {}

  const Description& description() const { return description_; }

  /// What a kernel is given.
  uint64_t bits() const {
    constexpr std::array kAddressing{kAddressNone, kAddressClampToEdge, kAddressClamp, kAddressRepeat,
                                     kAddressMirroredRepeat};
    return kAddressing.at(description_.addressing - CL_ADDRESS_NONE) |
           (description_.filter == CL_FILTER_LINEAR ? kFilterLinear : kFilterNearest) |
           (description_.isNormalized != CL_FALSE ? uint64_t{kNormalizedCoordinates} : 0);
  }

 private:
  const Description description_;
};

}  // namespace weft::platform
