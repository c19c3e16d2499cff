// Reading and writing images in kernels: formats, samplers and shapes.

#include "conformance/language/evaluate.h"

namespace weft::test {
namespace {

template <typename T>
Owned<cl_mem> makeImage(cl_image_format format, const cl_image_desc& shape, std::vector<T> channels) {
  return create(clCreateImage, context(), CL_MEM_COPY_HOST_PTR, &format, &shape, channels.data());
}

cl_image_desc plane(size_t width, size_t height) { return {CL_MEM_OBJECT_IMAGE2D, width, height}; }

/// The components of `expression`, a vector of four that is computed from `image`.
template <typename T = float>
std::vector<T> readFrom(const Owned<cl_mem>& image, const std::string& type, const std::string& expression) {
  const Buffer<T> out(4);
  Kernel(kEnableHalf + "kernel void k(global " + typeName<T>() + "4* out, " + type + " image) { *out = " + expression +
             "; }",
         "-cl-std=CL3.0")
      .run({1}, out, image);
  return out.read();
}

/// Writes `colour` to the second of two texels, and returns the channels of both.
template <typename T>
std::vector<T> written(cl_image_format format, size_t channels, const std::string& suffix, const std::string& colour) {
  std::vector<T> texels(2 * channels, 9);
  const Owned<cl_mem> image = makeImage(format, plane(2, 1), texels);
  Kernel("kernel void k(write_only image2d_t image) { write_image" + suffix +
         "(image, (int2)(get_global_id(0) + 1, 0), " + colour + "); }")
      .run({3}, image);
  const size_t origin[] = {0, 0, 0};
  const size_t region[] = {2, 1, 1};
  check(clEnqueueReadImage(queue(), image, CL_TRUE, origin, region, 0, 0, texels.data(), 0, nullptr, nullptr));
  return texels;
}

TEST(Images, ReadEachChannelOrder) {
  const std::pair<cl_channel_order, std::vector<float>> orders[] = {
      {CL_R, {51, 0, 0, 255}},          {CL_A, {0, 0, 0, 51}},
      {CL_RG, {51, 102, 0, 255}},       {CL_RGBA, {51, 102, 153, 204}},
      {CL_BGRA, {153, 102, 51, 204}},   {CL_ARGB, {102, 153, 204, 51}},
      {CL_INTENSITY, {51, 51, 51, 51}}, {CL_LUMINANCE, {51, 51, 51, 255}},
  };
  for (const auto& [order, want] : orders) {
    const auto image = makeImage<uint8_t>({order, CL_UNORM_INT8}, plane(1, 1), {51, 102, 153, 204});
    EXPECT_EQ(readFrom(image, "image2d_t", "rint(read_imagef(image, (int2)0) * 255)"), want) << std::hex << order;
  }
}

TEST(Images, ReadEachChannelType) {
  const auto first = [](cl_channel_type type, const auto& channels) {
    return makeImage({CL_RG, type}, plane(1, 1), channels);
  };
  const std::string asFloats = "read_imagef(image, (int2)0)";
  EXPECT_EQ(readFrom(first(CL_SNORM_INT8, std::vector<int8_t>{-128, 127}), "image2d_t", asFloats),
            (std::vector<float>{-1, 1, 0, 1}));
  EXPECT_EQ(readFrom(first(CL_UNORM_INT16, std::vector<uint16_t>{0, 65535}), "image2d_t", asFloats),
            (std::vector<float>{0, 1, 0, 1}));
  EXPECT_EQ(readFrom(first(CL_HALF_FLOAT, std::vector<Half>{-2.5, 7}), "image2d_t",
                     "convert_float4(read_imageh(image, (int2)0))"),
            (std::vector<float>{-2.5, 7, 0, 1}));
  EXPECT_EQ(
      readFrom<int>(first(CL_SIGNED_INT16, std::vector<int16_t>{-300, 5}), "image2d_t", "read_imagei(image, (int2)0)"),
      (std::vector{-300, 5, 0, 1}));
  EXPECT_EQ(
      readFrom<unsigned>(first(CL_UNSIGNED_INT32, std::vector{~0U, 5U}), "image2d_t", "read_imageui(image, (int2)0)"),
      (std::vector{~0U, 5U, 0U, 1U}));
  const auto srgb = makeImage<uint8_t>({CL_sRGBA, CL_UNORM_INT8}, plane(1, 1), {0, 188, 255, 51});
  EXPECT_EQ(readFrom(srgb, "image2d_t", "rint(" + asFloats + " * 1000)"), (std::vector<float>{0, 503, 1000, 200}));
}

TEST(Images, WriteSaturatesAndStaysInside) {
  EXPECT_EQ(written<uint8_t>({CL_BGRA, CL_UNORM_INT8}, 4, "f", "(float4)(2, 0.5f, NAN, -1)"),
            (std::vector<uint8_t>{9, 9, 9, 9, 0, 128, 255, 0}));
  EXPECT_EQ(written<int16_t>({CL_RG, CL_SIGNED_INT16}, 2, "i", "(int4)(-70000, 5, 1, 1)"),
            (std::vector<int16_t>{9, 9, -32768, 5}));
  EXPECT_EQ(written<int8_t>({CL_RG, CL_SNORM_INT8}, 2, "f", "(float4)(-3, 1, 1, 1)"),
            (std::vector<int8_t>{9, 9, -127, 127}));
  EXPECT_EQ(written<uint8_t>({CL_A, CL_UNSIGNED_INT8}, 1, "ui", "(uint4)(1, 2, 3, 400)"),
            (std::vector<uint8_t>{9, 255}));
  EXPECT_EQ(written<uint16_t>({CL_R, CL_HALF_FLOAT}, 1, "f", "(float4)1"), (std::vector<uint16_t>{9, 0x3c00}));
}

TEST(Images, FollowEachAddressingAndFilterMode) {
  struct Case {
    cl_addressing_mode addressing;
    cl_filter_mode filter;
    std::vector<float> want;
  };
  const Case cases[] = {
      {CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, {10, 10, 30, 40}},
      {CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, {0, 10, 30, 0}},
      {CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, {30, 10, 30, 10}},
      {CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST, {20, 10, 30, 40}},
      {CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR, {10, 10, 25, 40}},
      {CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, {0, 5, 25, 0}},
      {CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, {30, 25, 25, 10}},
      {CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_LINEAR, {20, 10, 25, 40}},
  };
  const auto image = makeImage<float>({CL_R, CL_FLOAT}, plane(4, 1), {10, 20, 30, 40});
  const Kernel kernel(R"(kernel void k(global float* at, image2d_t image, sampler_t sampler) {
    at[get_global_id(0)] = read_imagef(image, sampler, (float2)(at[get_global_id(0)], 0.5f)).x;
  })");
  for (const Case& each : cases) {
    const Buffer<float> at({-0.375, 0, 0.5, 1.125});
    kernel.run({4}, at, image, create(clCreateSampler, context(), CL_TRUE, each.addressing, each.filter));
    EXPECT_EQ(at.read(), each.want) << std::hex << each.addressing << " " << each.filter;
  }
}

TEST(Images, ComeInEachShape) {
  const std::vector<float> texels{0, 1, 2, 3, 4, 5, 6, 7};
  const std::string linear = "read_imagef(image, CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE, ";
  const auto shaped = [&](const cl_image_desc& shape) { return makeImage({CL_R, CL_FLOAT}, shape, texels); };
  EXPECT_EQ(readFrom(shaped({CL_MEM_OBJECT_IMAGE1D, 8}), "image1d_t", linear + "3.0f)")[0], 2.5);
  EXPECT_EQ(
      readFrom(shaped({CL_MEM_OBJECT_IMAGE1D_ARRAY, 2, 0, 0, 4}), "image1d_array_t", linear + "(float2)(1, 2.4f))")[0],
      4.5);
  EXPECT_EQ(readFrom(shaped({CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, 2, 0, 2}), "image2d_array_t",
                     linear + "(float4)(1, 1, 9, 0))")[0],
            5.5);
  const auto cube = shaped({CL_MEM_OBJECT_IMAGE3D, 2, 2, 2});
  EXPECT_EQ(readFrom(cube, "image3d_t", linear + "(float4)(1, 1, 1.25f, 0))")[0], 4.5);
  EXPECT_EQ(readFrom<int>(cube, "read_write image3d_t", "get_image_dim(image)"), (std::vector{2, 2, 2, 0}));
  EXPECT_EQ(readFrom(makeImage({CL_DEPTH, CL_FLOAT}, plane(4, 2), texels), "image2d_depth_t",
                     "read_imagef(image, (int2)(2, 1))")[0],
            6);
}

TEST(Images, TakeASamplerFromProgramScope) {
  const Buffer<float> out(2);
  Kernel(R"(constant sampler_t kBlend = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;
            float middle(image2d_t image, sampler_t sampler) { return read_imagef(image, sampler, (float2)(1, 0.5f)).x; }
            kernel void k(global float* out, image2d_t image) {
              sampler_t copy = kBlend;
              out[0] = middle(image, kBlend);
              out[1] = middle(image, copy);
            })")
      .run({1}, out, makeImage<float>({CL_R, CL_FLOAT}, plane(2, 1), {2, 4}));
  EXPECT_EQ(out.read(), (std::vector<float>{3, 3}));
}

TEST(Images, TakeASamplerThatIsDefinedElsewhere) {
  const std::string user = R"(extern SPACE sampler_t kBlend;
    kernel void k(global float* out, image2d_t image) {
      sampler_t copy = kBlend;
      out[0] = read_imagef(image, kBlend, (float2)(1, 0.5f)).x;
      out[1] = read_imagef(image, copy, (float2)(0.75f, 0.5f)).x;
    })";
  const std::string definition = "SPACE sampler_t kBlend = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE, kPlain = 0;";
  for (const char* options : {"-DSPACE=constant", "-DSPACE=const", "-DSPACE=constant -cl-std=CL3.0 -g"}) {
    for (const Program& program :
         {Program(user + definition, options), Program(definition + user, options),
          linkSources({user, definition}, options), linkSources({definition, definition, user}, options)}) {
      const Buffer<float> out(2);
      Kernel(program).run({1}, out, makeImage<float>({CL_R, CL_FLOAT}, plane(2, 1), {2, 4}));
      EXPECT_EQ(out.read(), (std::vector<float>{3, 2.5})) << options;
    }
    EXPECT_EQ(codeOf([&] { linkSources({user}, options); }), CL_LINK_PROGRAM_FAILURE);
  }
}

}  // namespace
}  // namespace weft::test
