#pragma once

#include "compiler/abi.h"
#include "platform/memory/memory.h"
#include "platform/memory/pixel_format.h"

namespace weft::platform {

/// The size and pitches of an image. A dimension that it lacks has size 1.
struct ImageShape {
  Size3 size{1, 1, 1};  ///< Pixels, rows, and slices or layers.
  size_t rowPitch = 0;
  size_t slicePitch = 0;
};

class Image final : public Memory {
 public:
  Image(Context& context, Description description, const cl_image_format& format, const ImageShape& shape)
      : Memory(context, std::move(description)), format_(format), shape_(shape), descriptor_(describe()) {}

  cl_mem_object_type type() const { return description().type; }
  bool isArray() const { return type() == CL_MEM_OBJECT_IMAGE1D_ARRAY || type() == CL_MEM_OBJECT_IMAGE2D_ARRAY; }
  const cl_image_format& format() const { return format_; }
  size_t pixelBytes() const { return bytesPerPixel(format_); }
  const ImageShape& shape() const { return shape_; }
  const ImageDescriptor& descriptor() const { return descriptor_; }

 private:
  ImageDescriptor describe() const {
    const auto slices = static_cast<uint32_t>(shape_.size[2]);
    return {.pixels = data(),
            .rowPitch = shape_.rowPitch,
            .slicePitch = shape_.slicePitch,
            .width = static_cast<uint32_t>(shape_.size[0]),
            .height = static_cast<uint32_t>(shape_.size[1]),
            .depth = isArray() ? 1 : slices,
            .layers = isArray() ? slices : 1,
            .channelOrder = format_.image_channel_order,
            .channelType = format_.image_channel_data_type};
  }

  const cl_image_format format_;
  const ImageShape shape_;
  const ImageDescriptor descriptor_;
};

}  // namespace weft::platform
