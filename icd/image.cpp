#include <cstring>

#include "icd/reply.h"
#include "icd/transfers.h"
#include "platform/limits.h"

namespace weft::icd {
namespace {

/// Pixels, rows, and slices or layers; 1 for a dimension that the type lacks.
Size3 largestOf(cl_mem_object_type type, cl_int codeIfUnknown) {
  switch (type) {
    case CL_MEM_OBJECT_IMAGE1D:
      return {kMaxImageSide, 1, 1};
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
      return {kMaxImageBufferPixels, 1, 1};
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
      return {kMaxImageSide, 1, kMaxImageLayers};
    case CL_MEM_OBJECT_IMAGE2D:
      return {kMaxImageSide, kMaxImageSide, 1};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
      return {kMaxImageSide, kMaxImageSide, kMaxImageLayers};
    case CL_MEM_OBJECT_IMAGE3D:
      return {kMaxVolumeSide, kMaxVolumeSide, kMaxVolumeSide};
    default:
      fail(codeIfUnknown, "there is no such type of image");
  }
}

/// The shape of the pixels as the application has them.
ImageShape readShape(const cl_image_desc& given, size_t pixelBytes, bool hasPixels) {
  const Size3 largest = largestOf(given.image_type, CL_INVALID_IMAGE_DESCRIPTOR);
  const bool hasSlices = largest[2] > 1;
  const size_t slices = given.image_type == CL_MEM_OBJECT_IMAGE3D ? given.image_depth : given.image_array_size;
  ImageShape shape{.size = {given.image_width, largest[1] > 1 ? given.image_height : 1, hasSlices ? slices : 1}};
  for (size_t axis = 0; axis < 3; ++axis) {
    require(shape.size[axis] > 0 && shape.size[axis] <= largest[axis], CL_INVALID_IMAGE_SIZE,
            "a dimension is 0, or above the device's limit");
  }
  require(given.num_mip_levels == 0 && given.num_samples == 0, CL_INVALID_IMAGE_DESCRIPTOR,
          "there are no mipmaps or multisampled images");
  require(hasPixels || (given.image_row_pitch == 0 && (given.image_slice_pitch == 0 || !hasSlices)),
          CL_INVALID_IMAGE_DESCRIPTOR, "pitches are given, but no pixels");
  shape.rowPitch = given.image_row_pitch != 0 ? given.image_row_pitch : shape.size[0] * pixelBytes;
  // For this one kind of image, the specification blames the format.
  const auto* parent = find<Memory>(given.mem_object);
  const bool isPlaneOfBuffer = given.image_type == CL_MEM_OBJECT_IMAGE2D && parent != nullptr && parent->isBuffer();
  require(shape.rowPitch >= shape.size[0] * pixelBytes && shape.rowPitch % pixelBytes == 0,
          isPlaneOfBuffer ? CL_INVALID_IMAGE_FORMAT_DESCRIPTOR : CL_INVALID_IMAGE_DESCRIPTOR,
          "the row pitch is too small, or not a whole number of pixels");
  if (hasSlices) {
    const size_t rowsBytes = times(shape.rowPitch, shape.size[1]);
    shape.slicePitch = given.image_slice_pitch != 0 ? given.image_slice_pitch : rowsBytes;
    require(shape.slicePitch >= rowsBytes && shape.slicePitch % pixelBytes == 0, CL_INVALID_IMAGE_DESCRIPTOR,
            "the slice pitch is too small, or not a whole number of pixels");
  }
  return shape;
}

size_t bytesOf(const ImageShape& shape) {
  return shape.slicePitch != 0 ? times(shape.slicePitch, shape.size[2]) : times(shape.rowPitch, shape.size[1]);
}

/// An image can be a view of a buffer, or of an image that differs only in the order of its channels.
void checkView(const Memory& parent, const cl_image_desc& given, const cl_image_format& format, ImageShape& shape) {
  const cl_mem_object_type type = given.image_type;
  if (parent.isBuffer()) {
    require(type == CL_MEM_OBJECT_IMAGE1D_BUFFER || type == CL_MEM_OBJECT_IMAGE2D, CL_INVALID_IMAGE_DESCRIPTOR,
            "this type of image cannot be made from a buffer");
    require(bytesOf(shape) <= parent.size(), CL_INVALID_IMAGE_SIZE, "the image is larger than its buffer");
    return;
  }
  require(parent.isImage(), CL_INVALID_IMAGE_DESCRIPTOR, "an image cannot be made from a pipe");
  const auto& original = static_cast<const Image&>(parent);
  require(type == CL_MEM_OBJECT_IMAGE2D && type == original.type() && shape.size == original.shape().size,
          CL_INVALID_IMAGE_DESCRIPTOR, "an image made from another must be two-dimensional and of the same size");
  require(given.image_row_pitch == 0 || given.image_row_pitch == original.shape().rowPitch, CL_INVALID_IMAGE_DESCRIPTOR,
          "an image made from another must keep its row pitch");
  require(format.image_channel_data_type == original.format().image_channel_data_type &&
              bytesPerPixel(format) == original.pixelBytes(),
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "an image made from another may differ only in its channel order");
  shape = original.shape();
}

AnyHandle createImage(Context& context, Memory::Description description, const cl_image_format* format,
                      const cl_image_desc* given, const void* hostPointer) {
  const size_t pixelBytes = format != nullptr ? bytesPerPixel(*format) : 0;
  require(pixelBytes > 0, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format is null or not valid");
  require(given != nullptr, CL_INVALID_IMAGE_DESCRIPTOR, "the descriptor is null");
  ImageShape shape = readShape(*given, pixelBytes, hostPointer != nullptr || given->mem_object != nullptr);
  const Region hostPixels{Region::at(hostPointer).start, shape.rowPitch, shape.slicePitch};
  if (given->mem_object != nullptr || given->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    auto* parent = find<Memory>(given->mem_object);
    require(parent != nullptr && &parent->context() == &context, CL_INVALID_IMAGE_DESCRIPTOR,
            "the descriptor needs a valid memory object of this context");
    checkView(*parent, *given, *format, shape);
    deriveFrom(*parent, description);
  } else if (description.borrowed == nullptr) {
    shape.rowPitch = shape.size[0] * pixelBytes;
    shape.slicePitch = shape.slicePitch != 0 ? shape.rowPitch * shape.size[1] : 0;
  }
  const bool isOnlyWritten = (description.flags & CL_MEM_WRITE_ONLY) != 0;
  require(std::ranges::count(supportedFormats(given->image_type, isOnlyWritten), *format) > 0,
          CL_IMAGE_FORMAT_NOT_SUPPORTED, "the format is not supported");
  description.type = given->image_type;
  description.size = bytesOf(shape);
  require(description.size <= Device::maxAllocationBytes(), CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "the image is larger than CL_DEVICE_MAX_MEM_ALLOC_SIZE");

  const Ref<Image> image = make<Image>(context, std::move(description), *format, shape);
  if (hostPointer != nullptr && hostPointer != image->data()) {
    Copy(hostPixels, {image->data(), shape.rowPitch, shape.slicePitch}, {shape.rowPitch, shape.size[1], shape.size[2]})
        .runWhole(*context.devices().front());
  }
  return give(*image);
}

/// The functions from before OpenCL 1.2 have no descriptor to blame.
cl_mem createOldStyleImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                           const cl_image_desc& given, void* hostPointer, cl_int* code) {
  cl_int outcome = CL_SUCCESS;
  cl_mem image = clCreateImage(context, flags, format, &given, hostPointer, &outcome);
  store(code, outcome == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : outcome);
  return image;
}

void describeImage(const Image& image, cl_image_info query, const Reply& reply) {
  const ImageShape& shape = image.shape();
  Memory* parent = image.description().parent.get();
  switch (query) {
    case CL_IMAGE_FORMAT:
      return reply.as<cl_image_format>(image.format());
    case CL_IMAGE_ELEMENT_SIZE:
      return reply.as<size_t>(image.pixelBytes());
    case CL_IMAGE_ROW_PITCH:
      return reply.as<size_t>(shape.rowPitch);
    case CL_IMAGE_SLICE_PITCH:
      return reply.as<size_t>(shape.slicePitch);
    case CL_IMAGE_WIDTH:
      return reply.as<size_t>(shape.size[0]);
    case CL_IMAGE_HEIGHT:
      return reply.as<size_t>(largestOf(image.type(), CL_INVALID_MEM_OBJECT)[1] > 1 ? shape.size[1] : 0);
    case CL_IMAGE_DEPTH:
      return reply.as<size_t>(image.type() == CL_MEM_OBJECT_IMAGE3D ? shape.size[2] : 0);
    case CL_IMAGE_ARRAY_SIZE:
      return reply.as<size_t>(image.isArray() ? shape.size[2] : 0);
    case CL_IMAGE_BUFFER:
      return reply.object(parent != nullptr && parent->isBuffer() ? parent : nullptr);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
      return reply.as<cl_uint>(0);
    default:
      Reply::unknown();
  }
}

}  // namespace

extern "C" {

cl_mem clCreateImageWithProperties(cl_context handle, const cl_mem_properties* properties, cl_mem_flags flags,
                                   const cl_image_format* format, const cl_image_desc* given, void* hostPointer,
                                   cl_int* code) {
  return guarded(code, [&] {
    auto& context = unwrap<Context>(handle);
    return createImage(context, describeNewMemory(properties, flags, hostPointer), format, given, hostPointer);
  });
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format, const cl_image_desc* given,
                     void* hostPointer, cl_int* code) {
  return clCreateImageWithProperties(context, nullptr, flags, format, given, hostPointer, code);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                       size_t height, size_t rowPitch, void* hostPointer, cl_int* code) {
  return createOldStyleImage(context, flags, format, {CL_MEM_OBJECT_IMAGE2D, width, height, 0, 0, rowPitch},
                             hostPointer, code);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                       size_t height, size_t depth, size_t rowPitch, size_t slicePitch, void* hostPointer,
                       cl_int* code) {
  // Unlike `clCreateImage`, it needs a depth above 1.
  const cl_image_desc given{CL_MEM_OBJECT_IMAGE3D, width, height, depth > 1 ? depth : 0, 0, rowPitch, slicePitch};
  return createOldStyleImage(context, flags, format, given, hostPointer, code);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint capacity,
                                  cl_image_format* formats, cl_uint* count) {
  return guarded([&] {
    unwrap<Context>(context);
    checkMemoryFlags(flags & ~cl_mem_flags{CL_MEM_KERNEL_READ_AND_WRITE});
    largestOf(type, CL_INVALID_VALUE);
    require(formats == nullptr || capacity > 0, CL_INVALID_VALUE, "there is no room for the formats");
    const std::vector<cl_image_format> supported = supportedFormats(type, (flags & CL_MEM_READ_ONLY) == 0);
    if (formats != nullptr) {
      std::copy_n(supported.begin(), std::min<size_t>(capacity, supported.size()), formats);
    }
    store(count, supported.size());
  });
}

cl_int clGetImageInfo(cl_mem handle, cl_image_info query, size_t capacity, void* value, size_t* size) {
  return guarded([&] { describeImage(unwrapImage(handle), query, {capacity, value, size}); });
}

}  // extern "C"
}  // namespace weft::icd
