#include <array>
#include <cmath>

#include "conformance/api/helpers.h"

namespace weft::test {
namespace {

using Size3 = std::array<size_t, 3>;

constexpr cl_image_format kWords{CL_R, CL_UNSIGNED_INT32};

Owned<cl_mem> newImage(const cl_image_desc& shape, cl_mem_flags flags = 0, void* pixels = nullptr,
                       const cl_image_format& format = kWords) {
  return create(clCreateImage, context(), flags, &format, &shape, pixels);
}

template <typename T = cl_uint>
std::vector<T> readImage(cl_mem image, const Size3& origin, const Size3& region) {
  const auto pixelBytes = info<size_t>(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
  std::vector<T> pixels(region[0] * region[1] * region[2] * pixelBytes / sizeof(T));
  check(enqueueCode(clEnqueueReadImage, queue(), image, CL_TRUE, origin.data(), region.data(), 0, 0, pixels.data()));
  return pixels;
}

TEST(Image, ChecksItsDescription) {
  const auto codeWith = [](const cl_image_desc& shape, const cl_image_format& format = kWords) {
    return codeOf([&] { newImage(shape, 0, nullptr, format); });
  };
  EXPECT_EQ(codeWith({CL_MEM_OBJECT_IMAGE2D, 4, 0}), CL_INVALID_IMAGE_SIZE);
  EXPECT_EQ(codeWith({CL_MEM_OBJECT_IMAGE2D, 4, size_t{1} << 40}), CL_INVALID_IMAGE_SIZE);
  EXPECT_EQ(codeWith({CL_MEM_OBJECT_BUFFER, 4, 4}), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(codeWith({CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, 16}), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(codeWith({CL_MEM_OBJECT_IMAGE1D_BUFFER, 4}), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(codeWith({CL_MEM_OBJECT_IMAGE1D, 4}, {CL_BGRA, CL_FLOAT}), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(codeWith({CL_MEM_OBJECT_IMAGE1D, 4}, {CL_RGB, CL_UNORM_SHORT_565}), CL_IMAGE_FORMAT_NOT_SUPPORTED);
}

TEST(Image, TakesPixelsWithTheHostsPitches) {
  std::vector<cl_uint> host = counting(300);
  for (const cl_mem_flags flags : {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR}) {
    const Owned image = newImage({CL_MEM_OBJECT_IMAGE3D, 3, 3, 3, 0, 40, 400}, flags, host.data());
    EXPECT_EQ(readImage(image, {1, 2, 1}, {2, 1, 2}), (std::vector<cl_uint>{121, 122, 221, 222}));
    EXPECT_EQ(codeOf([&] { readImage(image, {1, 2, 1}, {2, 2, 2}); }), CL_INVALID_VALUE);
  }
}

TEST(Image, LayersOfAOneDimensionalArrayCopyToRows) {
  std::vector<cl_uint> host = counting(40);
  const Owned layers = newImage({CL_MEM_OBJECT_IMAGE1D_ARRAY, 3, 0, 0, 4, 20, 40}, CL_MEM_USE_HOST_PTR, host.data());
  const Owned rows = newImage({CL_MEM_OBJECT_IMAGE2D, 2, 3});
  check(enqueueCode(clEnqueueCopyImage, queue(), layers, rows, Size3{1, 1, 0}.data(), Size3{}.data(),
                    Size3{2, 3, 1}.data()));
  EXPECT_EQ(readImage(rows, {}, {2, 3, 1}), (std::vector<cl_uint>{11, 12, 21, 22, 31, 32}));
}

TEST(Image, AFillIsConvertedToTheFormat) {
  const auto filled = [](const cl_image_format& format, const auto& colour) {
    const Owned image = newImage({CL_MEM_OBJECT_IMAGE1D, 1}, 0, nullptr, format);
    check(enqueueCode(clEnqueueFillImage, queue(), image, colour.data(), Size3{}.data(), Size3{1, 1, 1}.data()));
    return readImage(image, {}, {1, 1, 1}).at(0);
  };
  EXPECT_EQ(filled({CL_BGRA, CL_UNORM_INT8}, std::array{0.5F, 2.0F, -1.0F, NAN}), 0x0080FF00);
  EXPECT_EQ(filled({CL_sRGBA, CL_UNORM_INT8}, std::array{0.5F, 0.0F, 1.0F, 0.5F}), 0x80FF00BC);
  EXPECT_EQ(filled({CL_RG, CL_HALF_FLOAT}, std::array{1.0F, -2.0F, 0.0F, 0.0F}), 0xC0003C00);
  EXPECT_EQ(filled({CL_RG, CL_SIGNED_INT16}, std::array{70000, -70000, 0, 0}), 0x80007FFF);
  EXPECT_EQ(filled({CL_RG, CL_SNORM_INT16}, std::array{2.0F, -2.0F, 0.0F, 0.0F}), 0x80017FFF);
}

TEST(Image, InSrgbIsNotForKernelsToWrite) {
  const Owned image = newImage({CL_MEM_OBJECT_IMAGE1D, 1}, 0, nullptr, {CL_sRGBA, CL_UNORM_INT8});
  EXPECT_EQ(codeOf([&] { Kernel("kernel void k(write_only image1d_t image) {}").bind(image); }), CL_INVALID_ARG_VALUE);
}

TEST(Image, FromABufferSharesItsMemory) {
  const Buffer<cl_uint> buffer(counting(8));
  cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 3, 2, 0, 0, 16};
  shape.buffer = buffer;
  Kernel(R"(kernel void k(write_only image2d_t image) { write_imageui(image, (int2)(get_global_id(0), 1), 9); })")
      .run({3}, newImage(shape));
  EXPECT_EQ(buffer.read(), (std::vector<cl_uint>{0, 1, 2, 3, 9, 9, 9, 7}));
  shape.image_height = 3;
  EXPECT_EQ(codeOf([&] { newImage(shape); }), CL_INVALID_IMAGE_SIZE);
  shape.image_height = 1;
  shape.image_row_pitch = 13;
  EXPECT_EQ(codeOf([&] { newImage(shape); }), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
}

TEST(Image, AKernelSeesEachSamplersMode) {
  std::vector<cl_uint> host{10, 11, 12, 13};
  const Owned image = newImage({CL_MEM_OBJECT_IMAGE1D, 4}, CL_MEM_COPY_HOST_PTR, host.data());
  const Kernel kernel(
      "kernel void k(global uint* out, image1d_t image, sampler_t s) { *out = read_imageui(image, s, 1.4f).x; }");
  const auto sample = [&](cl_bool isNormalized, cl_addressing_mode mode) {
    const Buffer<cl_uint> out(1);
    kernel.run({1}, out, image, create(clCreateSampler, context(), isNormalized, mode, CL_FILTER_NEAREST));
    return out.read()[0];
  };
  EXPECT_EQ(sample(CL_FALSE, CL_ADDRESS_NONE), 11);
  EXPECT_EQ(sample(CL_TRUE, CL_ADDRESS_CLAMP), 0);
  EXPECT_EQ(sample(CL_TRUE, CL_ADDRESS_CLAMP_TO_EDGE), 13);
  EXPECT_EQ(sample(CL_TRUE, CL_ADDRESS_REPEAT), 11);
  EXPECT_EQ(sample(CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT), 12);
}

TEST(Image, AsAnArgumentMustSuitTheKernel) {
  const Kernel kernel("kernel void k(read_only image2d_t image, global int* buffer, sampler_t sampler) {}");
  EXPECT_EQ(clSetKernelArg(kernel, 2, sizeof(cl_sampler), nullptr), CL_INVALID_SAMPLER);
  EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof(cl_mem), nullptr), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(codeOf([&] { kernel.set(0, Buffer<int>(1)); }), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(codeOf([&] { kernel.set(1, newImage({CL_MEM_OBJECT_IMAGE2D, 1, 1})); }), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(codeOf([&] { kernel.set(0, newImage({CL_MEM_OBJECT_IMAGE2D, 1, 1}, CL_MEM_WRITE_ONLY)); }),
            CL_INVALID_ARG_VALUE);
}

TEST(Image, AsAnArgumentHasTheTypeBehindItsName) {
  const Kernel kernel(R"(typedef image2d_array_t image2d_stack;
                         typedef image3d_t volume;
                         kernel void k(image2d_stack layers, volume cube, image2d_depth_t depths) {})",
                      "-cl-std=CL3.0");
  const cl_image_desc flat{CL_MEM_OBJECT_IMAGE2D, 2, 2};
  EXPECT_EQ(codeOf([&] { kernel.set(0, newImage({CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, 2, 0, 2})); }), CL_SUCCESS);
  EXPECT_EQ(codeOf([&] { kernel.set(1, newImage(flat)); }), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(codeOf([&] { kernel.set(2, newImage(flat)); }), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(codeOf([&] { kernel.set(2, newImage(flat, 0, nullptr, {CL_DEPTH, CL_FLOAT})); }), CL_SUCCESS);
}

TEST(Image, AViewKeepsItsPitchAndIsNotCopiedToItsOwnBuffer) {
  const Owned original = newImage({CL_MEM_OBJECT_IMAGE2D, 2, 2});
  const auto codeWithPitch = [&](size_t pitch) {
    return codeOf([&] { newImage({CL_MEM_OBJECT_IMAGE2D, 2, 2, 0, 0, pitch, 0, 0, 0, {original}}); });
  };
  EXPECT_EQ(codeWithPitch(8), CL_SUCCESS);
  EXPECT_EQ(codeWithPitch(16), CL_INVALID_IMAGE_DESCRIPTOR);
  const Buffer<cl_uint> buffer(4);
  const Owned row = newImage({CL_MEM_OBJECT_IMAGE1D_BUFFER, 2, 0, 0, 0, 0, 0, 0, 0, {buffer}});
  EXPECT_EQ(enqueueCode(clEnqueueCopyImageToBuffer, queue(), row, buffer, Size3{}.data(), Size3{2, 1, 1}.data(), 8),
            CL_INVALID_MEM_OBJECT);
}

}  // namespace
}  // namespace weft::test
