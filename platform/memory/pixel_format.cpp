#include "platform/memory/pixel_format.h"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string_view>

#include "executors/system/threads.h"

namespace weft::platform {
namespace {

enum class Encoding { Unorm, Snorm, Unsigned, Signed, Float };

struct ChannelType {
  cl_channel_type id;
  size_t bytes;
  Encoding encoding;
};

constexpr ChannelType kTypes[] = {
    {CL_UNORM_INT8, 1, Encoding::Unorm},        {CL_UNORM_INT16, 2, Encoding::Unorm},
    {CL_SNORM_INT8, 1, Encoding::Snorm},        {CL_SNORM_INT16, 2, Encoding::Snorm},
    {CL_UNSIGNED_INT8, 1, Encoding::Unsigned},  {CL_UNSIGNED_INT16, 2, Encoding::Unsigned},
    {CL_UNSIGNED_INT32, 4, Encoding::Unsigned}, {CL_SIGNED_INT8, 1, Encoding::Signed},
    {CL_SIGNED_INT16, 2, Encoding::Signed},     {CL_SIGNED_INT32, 4, Encoding::Signed},
    {CL_HALF_FLOAT, 2, Encoding::Float},        {CL_FLOAT, 4, Encoding::Float},
};

/// The types that the specification allows with an order.
enum class Allows { Any, Bytes, Fractions, Depths, Srgb, Packed };

struct ChannelOrder {
  cl_channel_order id;
  std::string_view channels;  ///< As they lie in memory.
  Allows allows;
  bool isSupported;
};

constexpr ChannelOrder kOrders[] = {
    {CL_R, "r", Allows::Any, true},
    {CL_A, "a", Allows::Any, true},
    {CL_RG, "rg", Allows::Any, true},
    {CL_RGBA, "rgba", Allows::Any, true},
    {CL_BGRA, "bgra", Allows::Bytes, true},
    {CL_ARGB, "argb", Allows::Bytes, true},
    {CL_INTENSITY, "r", Allows::Fractions, true},
    {CL_LUMINANCE, "r", Allows::Fractions, true},
    {CL_DEPTH, "r", Allows::Depths, true},
    {CL_sRGBA, "rgba", Allows::Srgb, true},
    {CL_sBGRA, "bgra", Allows::Srgb, false},
    {CL_RA, "ra", Allows::Any, false},
    {CL_ABGR, "abgr", Allows::Bytes, false},
    {CL_Rx, "rx", Allows::Any, false},
    {CL_RGx, "rgx", Allows::Any, false},
    {CL_RGB, "rgb", Allows::Packed, false},
    {CL_RGBx, "rgbx", Allows::Packed, false},
    {CL_sRGB, "rgb", Allows::Srgb, false},
    {CL_sRGBx, "rgbx", Allows::Srgb, false},
};

template <typename Row, size_t Count>
const Row* rowFor(const Row (&rows)[Count], cl_uint id) {
  const Row* row = std::ranges::find(rows, id, &Row::id);
  return row != std::end(rows) ? row : nullptr;
}

bool isAllowed(const ChannelOrder& order, const ChannelType& type) {
  switch (order.allows) {
    case Allows::Any:
      return true;
    case Allows::Bytes:
      return type.bytes == 1;
    case Allows::Fractions:
      return type.encoding != Encoding::Unsigned && type.encoding != Encoding::Signed;
    case Allows::Depths:
      return type.id == CL_UNORM_INT16 || type.id == CL_FLOAT;
    case Allows::Srgb:
      return type.id == CL_UNORM_INT8;
    default:
      return false;
  }
}

size_t bytesPerPackedPixel(const cl_image_format& format) {
  const bool hasThreeChannels = format.image_channel_order == CL_RGB || format.image_channel_order == CL_RGBx;
  switch (format.image_channel_data_type) {
    case CL_UNORM_SHORT_565:
    case CL_UNORM_SHORT_555:
      return hasThreeChannels ? 2 : 0;
    case CL_UNORM_INT_101010:
      return hasThreeChannels ? 4 : 0;
    case CL_UNORM_INT_101010_2:
      return format.image_channel_order == CL_RGBA ? 4 : 0;
    default:
      return 0;
  }
}

uint32_t linearToSrgb(uint32_t bits) {
  const double linear = std::bit_cast<float>(bits);
  return std::bit_cast<uint32_t>(
      static_cast<float>(linear < 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055));
}

int64_t encodeChannel(const ChannelType& type, uint32_t bits) {
  const int64_t largest = (int64_t{1} << 8 * type.bytes) - 1;
  const int64_t largestSigned = largest / 2;
  const auto real = std::bit_cast<float>(bits);
  const auto scaled = [&](float scale, float lowest) {
    return std::isnan(real) ? 0 : std::lrint(std::clamp(real * scale, lowest, scale));
  };
  switch (type.encoding) {
    case Encoding::Unorm:
      return scaled(largest, 0);
    case Encoding::Snorm:
      return scaled(largestSigned, -largestSigned);
    case Encoding::Unsigned:
      return std::min<int64_t>(bits, largest);
    case Encoding::Signed:
      return std::clamp<int64_t>(std::bit_cast<int32_t>(bits), -largestSigned - 1, largestSigned);
    default:
      return type.id == CL_HALF_FLOAT ? cl_half_from_float(real, CL_HALF_RTE) : bits;
  }
}

}  // namespace

size_t bytesPerPixel(const cl_image_format& format) {
  const ChannelOrder* order = rowFor(kOrders, format.image_channel_order);
  const ChannelType* type = rowFor(kTypes, format.image_channel_data_type);
  if (type == nullptr) {
    return bytesPerPackedPixel(format);
  }
  return order != nullptr && isAllowed(*order, *type) ? order->channels.size() * type->bytes : 0;
}

std::vector<cl_image_format> supportedFormats(cl_mem_object_type imageType, bool isWritten) {
  const bool isFlat = imageType == CL_MEM_OBJECT_IMAGE2D || imageType == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  std::vector<cl_image_format> formats;
  for (const ChannelOrder& order : kOrders) {
    if (!order.isSupported || (order.allows == Allows::Depths && !isFlat) ||
        (order.allows == Allows::Srgb && isWritten)) {
      continue;
    }
    for (const ChannelType& type : kTypes) {
      if (isAllowed(order, type)) {
        formats.push_back({order.id, type.id});
      }
    }
  }
  return formats;
}

std::vector<std::byte> encodePixel(const cl_image_format& format, const void* colour) {
  static_assert(std::endian::native == std::endian::little);
  const executors::DefaultFloatingPoint roundsToNearest;
  const ChannelOrder& order = *rowFor(kOrders, format.image_channel_order);
  const ChannelType& type = *rowFor(kTypes, format.image_channel_data_type);
  std::vector<std::byte> pixel(bytesPerPixel(format));
  for (size_t index = 0; index < order.channels.size(); ++index) {
    const char channel = order.channels[index];
    uint32_t bits = 0;
    std::memcpy(&bits, static_cast<const char*>(colour) + std::string_view("rgba").find(channel) * sizeof bits,
                sizeof bits);
    const int64_t value =
        encodeChannel(type, order.allows == Allows::Srgb && channel != 'a' ? linearToSrgb(bits) : bits);
    std::memcpy(&pixel[index * type.bytes], &value, type.bytes);
  }
  return pixel;
}

}  // namespace weft::platform
