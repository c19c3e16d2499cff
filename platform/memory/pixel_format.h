#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <vector>

inline bool operator==(const cl_image_format& left, const cl_image_format& right) {
  return left.image_channel_order == right.image_channel_order &&
         left.image_channel_data_type == right.image_channel_data_type;
}

namespace weft::platform {

/// 0 if the specification does not allow this order with this type.
size_t bytesPerPixel(const cl_image_format& format);

std::vector<cl_image_format> supportedFormats(cl_mem_object_type type, bool isWritten);

/// The pixel that `write_image` would store for `colour`, which is four floats, ints or uints as the format demands.
std::vector<std::byte> encodePixel(const cl_image_format& format, const void* colour);

}  // namespace weft::platform
