#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  const int width = job.sized(64, 1920);
  const int height = job.sized(16, 1080);
  const Bytes lights = job.random<uint8_t>(width * height, 16, 235);
  const Bytes us = job.random<uint8_t>(width * height / 4, 16, 240);
  const Bytes vs = job.random<uint8_t>(width * height / 4, 16, 240);
  const auto luma = job.input(lights);
  const auto blue = job.input(us);
  const auto red = job.input(vs);
  const auto rgb = job.output<uint8_t>(3 * lights.size());
  job.expect({rgb}, {}, [&] {
    Bytes expected;
    for (int pixel = 0; pixel < width * height; ++pixel) {
      const int light = 298 * (lights[pixel] - 16) + 128;
      const int shared = pixel / width / 2 * (width / 2) + pixel % width / 2;
      const int u = us[shared] - 128;
      const int v = vs[shared] - 128;
      for (const int colour : {light + 409 * v, light - 100 * u - 208 * v, light + 516 * u}) {
        expected.push_back(std::clamp(colour >> 8, 0, 255));
      }
    }
    return expected;
  });
  job.measure([&] { job.launch("convert", {width, height}, {32, 8}, {rgb, luma, blue, red, width}); });
}

const Registration kRegistration({"yuv-to-rgb",
                                  "Video: planar 4:2:0 frames to packed pixels, with each chroma sample shared by four",
                                  host, Section::Application});

}  // namespace
}  // namespace weft::bench
