#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  constexpr int kBlock = 16;
  constexpr int kShifts = 8;
  const int across = job.sized(8, 80);
  const int down = job.sized(2, 44);
  const int width = across * kBlock;
  const Bytes now = job.random<uint8_t>(width * down * kBlock, 0, 255);
  const Bytes before = job.random<uint8_t>((width + kShifts) * (down * kBlock + kShifts), 0, 255);
  const auto frame = job.input(now);
  const auto earlier = job.input(before);
  const auto best = job.output<int>(across * down);
  job.expect({best}, {}, [&] {
    Ints expected(across * down, INT32_MAX);
    for (int block = 0; block < across * down; ++block) {
      for (int shift = 0; shift < kShifts * kShifts; ++shift) {
        int sum = 0;
        for (int pixel = 0; pixel < kBlock * kBlock; ++pixel) {
          const int x = block % across * kBlock + pixel % kBlock;
          const int y = block / across * kBlock + pixel / kBlock;
          sum += std::abs(now[y * width + x] - before[(y + shift / kShifts) * (width + kShifts) + x + shift % kShifts]);
        }
        expected[block] = std::min(expected[block], sum * 256 + shift);
      }
    }
    return expected;
  });
  job.measure([&] { job.launch("match", {across, down}, {8, 2}, {best, frame, earlier, width}); });
}

const Registration kRegistration({"block-matching",
                                  "Video: the best shift of each 16 by 16 block, by sums of absolute differences", host,
                                  Section::Application});

}  // namespace
}  // namespace weft::bench
