// Texels in each format that the device lists. The format is read from the descriptor with plain loads, so that a
// kernel that is specialised for one format is left with no choice to make.

#pragma once

#include "coefficients.h"

/// As `ImageDescriptor` in compiler/abi.h.
struct Image {
  global uchar* pixels;
  ulong rowPitch;
  ulong slicePitch;
  int width;
  int height;
  int depth;
  int layers;
  uint channelOrder;
  uint channelType;
};

/// Clang's header hides CLK_sRGBA from C++.
constexpr uint kSrgba = 0x10C1;

/// A position that no channel has.
constexpr uint kAbsent = 4;

struct Format {
  uint order;
  uint type;

  uint channelCount() const {
    const bool hasFour = order == CLK_RGBA || order == CLK_BGRA || order == CLK_ARGB || order == kSrgba;
    return hasFour ? 4 : order == CLK_RG ? 2 : 1;
  }

  uint channelBits() const {
    if (type == CLK_UNORM_INT8 || type == CLK_SNORM_INT8 || type == CLK_UNSIGNED_INT8 || type == CLK_SIGNED_INT8) {
      return 8;
    }
    return type == CLK_FLOAT || type == CLK_UNSIGNED_INT32 || type == CLK_SIGNED_INT32 ? 32 : 16;
  }

  uint texelBytes() const { return channelCount() * channelBits() / 8; }
  uint channelMask() const { return ~0U >> (32 - channelBits()); }
  bool isUnorm() const { return type == CLK_UNORM_INT8 || type == CLK_UNORM_INT16; }
  bool isSnorm() const { return type == CLK_SNORM_INT8 || type == CLK_SNORM_INT16; }

  /// Where red, green, blue and alpha are among the stored channels.
  uint4 positions() const {
    switch (order) {
      case CLK_RGBA:
      case kSrgba:
        return uint4{0, 1, 2, 3};
      case CLK_BGRA:
        return uint4{2, 1, 0, 3};
      case CLK_ARGB:
        return uint4{1, 2, 3, 0};
      case CLK_RG:
        return uint4{0, 1, kAbsent, kAbsent};
      case CLK_A:
        return uint4{kAbsent, kAbsent, kAbsent, 0};
      case CLK_INTENSITY:
        return uint4{0, 0, 0, 0};
      case CLK_LUMINANCE:
        return uint4{0, 0, 0, kAbsent};
      default:
        return uint4{0, kAbsent, kAbsent, kAbsent};
    }
  }

  bool hasAlpha() const { return positions().w != kAbsent; }
};

template <class To, class From>
INLINE To convert(From value) {
  return __builtin_convertvector(value, To);
}

/// An image over host memory is aligned only to a channel.
template <class T>
using Unaligned __attribute__((aligned(1))) = T;

/// One access of the texel's own size, since an access that differs by lane costs far more than the shifts after it.
INLINE uint4 loadWords(const global uchar* texel, uint bytes) {
  switch (bytes) {
    case 1:
      return uint4{*texel, 0, 0, 0};
    case 2:
      return uint4{*(const global Unaligned<ushort>*)texel, 0, 0, 0};
    case 4:
      return uint4{*(const global Unaligned<uint>*)texel, 0, 0, 0};
    case 8:
      return (uint4)(*(const global Unaligned<uint2>*)texel, 0, 0);
    default:
      return *(const global Unaligned<uint4>*)texel;
  }
}

INLINE void storeWords(global uchar* texel, uint bytes, uint4 words) {
  if (bytes == 1) {
    *texel = words.x;
  } else if (bytes == 2) {
    *(global Unaligned<ushort>*)texel = words.x;
  } else if (bytes == 4) {
    *(global Unaligned<uint>*)texel = words.x;
  } else if (bytes == 8) {
    *(global Unaligned<uint2>*)texel = words.xy;
  } else {
    *(global Unaligned<uint4>*)texel = words;
  }
}

/// The bits of red, green, blue and alpha; zero for one that is absent.
INLINE uint4 unpackChannels(uint4 words, Format format) {
  // Only orders of bytes are shuffled, so a wider channel is in its natural place or is the only one.
  const uint bits = format.channelBits();
  const uint4 positions = format.positions();
  const uint4 holders = bits == 8 || format.channelCount() == 1 ? words.xxxx : bits == 16 ? words.xxyy : words;
  return holders >> positions * bits & (positions == kAbsent ? 0 : format.channelMask());
}

INLINE uint4 packChannels(uint4 channels, Format format) {
  if (format.channelCount() == 1) {
    return format.order == CLK_A ? channels.wwww : channels;
  }
  const uint bits = format.channelBits();
  const uint4 placed = (channels & format.channelMask())
                       << (bits == 8 ? format.positions() * 8 : uint4{0, bits, 0, bits});
  const uint2 pairs = placed.xz | placed.yw;
  return bits == 32   ? channels
         : bits == 16 ? pairs.xyxy
                      : uint4(format.channelCount() == 4 ? pairs.x | pairs.y : pairs.x);
}

INLINE int4 extendSign(uint4 channels, Format format) {
  const uint spare = 32 - format.channelBits();
  return as_int4(channels << spare) >> spare;
}

template <class T>
INLINE Vector<T, 4> decode(uint4 channels, Format format) {
  if constexpr (!kIsFloating<T>) {
    return bitCast<Vector<T, 4>>(kIsSigned<T> ? as_uint4(extendSign(channels, format)) : channels);
  } else if (format.order == kSrgba) {
    return float4{kLinearOfSrgb[channels.x], kLinearOfSrgb[channels.y], kLinearOfSrgb[channels.z],
                  float(int(channels.w)) * (1.0f / 255)};
  } else if (format.isUnorm()) {
    return convert<float4>(as_int4(channels)) * (format.channelBits() == 8 ? 1.0f / 255 : 1.0f / 65535);
  } else if (format.isSnorm()) {
    const float scale = format.channelBits() == 8 ? 1.0f / 127 : 1.0f / 32767;
    return greater<float4>(convert<float4>(extendSign(channels, format)) * scale, -1);
  } else {
    return format.type == CLK_HALF_FLOAT ? convert<float4>(as_half4(convert<ushort4>(channels))) : as_float4(channels);
  }
}

INLINE uint4 encode(uint4 colour, Format format) { return lesser<uint4>(colour, format.channelMask()); }

INLINE uint4 encode(int4 colour, Format format) {
  const int highest = format.channelMask() >> 1;
  return as_uint4(bounded<int4>(colour, ~highest, highest));
}

INLINE uint4 encode(float4 colour, Format format) {
  if (format.isUnorm() || format.isSnorm()) {
    const float4 fraction = bounded<float4>(colour == colour ? colour : 0, format.isSnorm() ? -1 : 0, 1);
    const int highest = format.channelMask() >> int(format.isSnorm());
    return as_uint4(convert<int4>(roundToEven(fraction * float(highest))));
  }
  return format.type == CLK_HALF_FLOAT ? convert<uint4>(as_ushort4(convert<half4>(colour))) : as_uint4(colour);
}
