#pragma once

#include "platform/commands/command_buffer.h"
#include "platform/commands/range.h"

namespace weft::platform {

/// A launch in a command buffer, with what is needed to prepare it again. It lives as long as that buffer.
class MutableLaunch final : public ContextObject {
 public:
  static constexpr Kind kKind = Kind::MutableCommand;

  /// What an update may change.
  struct State {
    Ref<Kernel> arguments;  ///< A clone of the kernel, which only this launch has.
    Range range;
    /// A kernel does not keep its arguments alive, and neither does a launch that cannot run yet.
    std::vector<Ref<Memory>> memories;
  };

  MutableLaunch(CommandBuffer& buffer, Kernel& kernel, std::vector<cl_properties> properties, cl_bitfield fields,
                State state)
      : ContextObject(kKind, buffer.context()),
        buffer(buffer),
        kernel(kernel),
        properties(std::move(properties)),
        updatableFields(fields),
        state(std::move(state)) {}

  CommandBuffer& buffer;
  const Ref<Kernel> kernel;
  const std::vector<cl_properties> properties;
  const cl_bitfield updatableFields;
  CommandBuffer::SyncPoint point = 0;
  State state;
};

}  // namespace weft::platform
