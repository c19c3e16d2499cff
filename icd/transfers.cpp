#include "icd/transfers.h"

#include <bit>

namespace weft::icd {
namespace {

/// A box at `offset` bytes from the start of something, which has to be `end` bytes long to hold it.
struct Layout {
  size_t rowPitch;
  size_t slicePitch;
  size_t offset;
  size_t end;
};

Layout layOut(const Rectangle& rectangle, const Size3& box) {
  require(rectangle.origin != nullptr, CL_INVALID_VALUE, "the origin is null");
  const size_t rowPitch = rectangle.rowPitch != 0 ? rectangle.rowPitch : box[0];
  const size_t slicePitch = rectangle.slicePitch != 0 ? rectangle.slicePitch : times(rowPitch, box[1]);
  require(rowPitch >= box[0], CL_INVALID_VALUE, "the row pitch is less than the region's width");
  require(slicePitch >= times(rowPitch, box[1]), CL_INVALID_VALUE,
          "the slice pitch is less than the region's rows need");
  const auto offsetOf = [&](size_t x, size_t y, size_t z) {
    return plus(x, plus(times(y, rowPitch), times(z, slicePitch)));
  };
  const size_t offset = offsetOf(rectangle.origin[0], rectangle.origin[1], rectangle.origin[2]);
  return {rowPitch, slicePitch, offset, plus(offset, offsetOf(box[0], box[1] - 1, box[2] - 1))};
}

std::unique_ptr<Work> copyApart(Region from, Region to, const Size3& box) {
  require(!overlap(from, to, box), CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
  return std::make_unique<Copy>(std::move(from), std::move(to), box);
}

std::unique_ptr<Work> fillRange(Region to, const void* pattern, size_t patternSize, size_t offset, size_t size) {
  require(pattern != nullptr && std::has_single_bit(patternSize) && patternSize <= kMaxAlignment, CL_INVALID_VALUE,
          "the pattern must be 1, 2, 4 and so on up to 128 bytes");
  require(offset % patternSize == 0 && size % patternSize == 0, CL_INVALID_VALUE,
          "the start and the size must be multiples of the pattern's size");
  const auto* bytes = static_cast<const std::byte*>(pattern);
  return std::make_unique<Fill>(std::vector(bytes, bytes + patternSize), std::move(to), Size3{size, 1, 1});
}

/// The part of a buffer that holds a box of `image` with no gaps.
Region packedIn(Memory& buffer, size_t offset, const Image& image, const Size3& box) {
  require(image.type() != CL_MEM_OBJECT_IMAGE1D_BUFFER || image.description().parent.get() != &buffer,
          CL_INVALID_MEM_OBJECT, "the image was made from this buffer");
  return boxIn(buffer, {Size3{offset, 0, 0}.data(), 0, 0}, box);
}

}  // namespace

Size3 readBox(const size_t* region) {
  require(region != nullptr && region[0] > 0 && region[1] > 0 && region[2] > 0, CL_INVALID_VALUE,
          "the region is null or empty");
  return {region[0], region[1], region[2]};
}

Region rangeIn(Memory& buffer, size_t offset, size_t size) {
  require(plus(offset, size) <= buffer.size(), CL_INVALID_VALUE, "the range is outside the buffer");
  return Region::in(buffer, offset);
}

Region boxIn(Memory& buffer, const Rectangle& rectangle, const Size3& box) {
  const Layout layout = layOut(rectangle, box);
  require(layout.end <= buffer.size(), CL_INVALID_VALUE, "the region is outside the buffer");
  return {buffer.data() + layout.offset, layout.rowPitch, layout.slicePitch, buffer};
}

Region boxIn(const void* hostPointer, const Rectangle& rectangle, const Size3& box) {
  require(hostPointer != nullptr, CL_INVALID_VALUE, "the host pointer is null");
  const Layout layout = layOut(rectangle, box);
  require(layout.end <= PTRDIFF_MAX, CL_INVALID_VALUE, "the region is larger than the host's memory can be");
  return {Region::at(hostPointer).start + layout.offset, layout.rowPitch, layout.slicePitch};
}

ImageBox boxIn(Image& image, const size_t* origin, const size_t* region) {
  require(origin != nullptr, CL_INVALID_VALUE, "the origin is null");
  Size3 box = readBox(region);
  Size3 corner{origin[0], origin[1], origin[2]};
  if (image.type() == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    std::swap(box[1], box[2]);
    std::swap(corner[1], corner[2]);
  }
  const ImageShape& shape = image.shape();
  for (size_t axis = 0; axis < 3; ++axis) {
    require(plus(corner[axis], box[axis]) <= shape.size[axis], CL_INVALID_VALUE, "the region is outside the image");
  }
  Region rows{image.data() + corner[0] * image.pixelBytes(), shape.rowPitch, shape.slicePitch, image};
  rows.start = rows.row(corner[1], corner[2]);
  box[0] *= image.pixelBytes();
  return {rows, box};
}

std::unique_ptr<Work> copyBuffer(const Context& context, cl_mem from, cl_mem to, size_t fromOffset, size_t toOffset,
                                 size_t size) {
  Memory& source = unwrapBuffer(from, context);
  Memory& destination = unwrapBuffer(to, context);
  return copyApart(rangeIn(source, fromOffset, size), rangeIn(destination, toOffset, size), {size, 1, 1});
}

std::unique_ptr<Work> copyBufferRect(const Context& context, cl_mem from, cl_mem to, const Rectangle& fromRectangle,
                                     const Rectangle& toRectangle, const size_t* region) {
  Memory& source = unwrapBuffer(from, context);
  Memory& destination = unwrapBuffer(to, context);
  const Size3 box = readBox(region);
  const Region read = boxIn(source, fromRectangle, box);
  const Region written = boxIn(destination, toRectangle, box);
  require(from != to || read.rowPitch == written.rowPitch || read.slicePitch == written.slicePitch, CL_INVALID_VALUE,
          "a copy within one buffer must keep its pitches");
  return copyApart(read, written, box);
}

std::unique_ptr<Work> fillBuffer(const Context& context, cl_mem buffer, const void* pattern, size_t patternSize,
                                 size_t offset, size_t size) {
  return fillRange(rangeIn(unwrapBuffer(buffer, context), offset, size), pattern, patternSize, offset, size);
}

std::unique_ptr<Work> copyImage(const Context& context, cl_mem from, cl_mem to, const size_t* fromOrigin,
                                const size_t* toOrigin, const size_t* region) {
  Image& source = unwrapImage(from, context);
  Image& destination = unwrapImage(to, context);
  require(source.format() == destination.format(), CL_IMAGE_FORMAT_MISMATCH, "the images have different formats");
  ImageBox read = boxIn(source, fromOrigin, region);
  ImageBox written = boxIn(destination, toOrigin, region);
  // The layers of a one-dimensional array are copied to or from the rows of any other image.
  if (read.box != written.box) {
    ImageBox& layers = source.type() == CL_MEM_OBJECT_IMAGE1D_ARRAY ? read : written;
    layers.region.rowPitch = layers.region.slicePitch;
    std::swap(layers.box[1], layers.box[2]);
  }
  return copyApart(read.region, written.region, read.box);
}

std::unique_ptr<Work> copyImageToBuffer(const Context& context, cl_mem image, cl_mem buffer, const size_t* origin,
                                        const size_t* region, size_t offset) {
  Memory& destination = unwrapBuffer(buffer, context);
  Image& source = unwrapImage(image, context);
  const auto [pixels, box] = boxIn(source, origin, region);
  return copyApart(pixels, packedIn(destination, offset, source, box), box);
}

std::unique_ptr<Work> copyBufferToImage(const Context& context, cl_mem buffer, cl_mem image, size_t offset,
                                        const size_t* origin, const size_t* region) {
  Memory& source = unwrapBuffer(buffer, context);
  Image& destination = unwrapImage(image, context);
  const auto [pixels, box] = boxIn(destination, origin, region);
  return copyApart(packedIn(source, offset, destination, box), pixels, box);
}

std::unique_ptr<Work> fillImage(const Context& context, cl_mem handle, const void* colour, const size_t* origin,
                                const size_t* region) {
  Image& image = unwrapImage(handle, context);
  require(colour != nullptr, CL_INVALID_VALUE, "the colour is null");
  const auto [pixels, box] = boxIn(image, origin, region);
  return std::make_unique<Fill>(encodePixel(image.format(), colour), pixels, box);
}

std::unique_ptr<Work> copyShared(const void* from, void* to, size_t size) {
  require(size == 0 || (from != nullptr && to != nullptr), CL_INVALID_VALUE, "a pointer is null");
  return copyApart(Region::at(from), Region::at(to), {size, 1, 1});
}

std::unique_ptr<Work> fillShared(void* to, const void* pattern, size_t patternSize, size_t size) {
  require(size == 0 || to != nullptr, CL_INVALID_VALUE, "the pointer is null");
  return fillRange(Region::at(to), pattern, patternSize, reinterpret_cast<uintptr_t>(to), size);
}

}  // namespace weft::icd
