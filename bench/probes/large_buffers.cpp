// One kernel on the same data, in a small buffer, beside a large one, and at the start of a large one.

#include "bench/framework/opencl.h"
#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr size_t kLargeBytes = size_t{4} << 30;

template <bool AreRowsLarge, bool IsOtherLarge>
void multiplyRows(Job& job) {
  constexpr int kLength = 100;
  const int rows = job.sized(256, 8192);
  const Floats values = job.random(2 * rows * kLength, 0.0F, 1.0F);
  const cl::Device device = firstDevice();
  if ((AreRowsLarge || IsOtherLarge) && device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() < kLargeBytes) {
    throw Unsupported("the device has no room for 4 GiB");
  }
  const cl::Context context(device);
  cl::CommandQueue queue(context);
  const auto holdingValues = [&](bool isLarge) {
    cl::Buffer buffer(context, CL_MEM_READ_ONLY, isLarge ? kLargeBytes : values.size() * sizeof(float));
    queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(float), values.data());
    return buffer;
  };
  const std::array buffers{cl::Buffer(context, CL_MEM_WRITE_ONLY, rows * sizeof(float)), holdingValues(AreRowsLarge),
                           holdingValues(IsOtherLarge)};
  cl::KernelFunctor<cl::Buffer, cl::Buffer, cl::Buffer, int> kernel(buildProgram(context, job.source()), "rowProducts");
  job.expect([&] {
    Floats expected;
    for (auto row = values.begin(); row != values.end(); row += 2 * kLength) {
      expected.push_back(std::inner_product(row, row + kLength, row + kLength, values.front()));
    }
    Floats products(rows);
    cl::copy(queue, buffers[0], products.begin(), products.end());
    return findMismatch<float>(products, expected, {.relative = 1e-5});
  });
  job.measure([&] { kernel(cl::EnqueueArgs(queue, rows, 64), buffers[0], buffers[1], buffers[2], kLength).wait(); });
}

Workload probe(std::string_view name, std::string_view summary, void (*host)(Job&)) {
  return {name, summary, host, Section::Overhead, "large_buffers.cl"};
}

const Registration kSmall(probe("buffer-small", "products of rows", multiplyRows<false, false>));
const Registration kBeside(probe("buffer-beside-large", "the same, beside a buffer of 4 GiB",
                                 multiplyRows<false, true>));
const Registration kLarge(probe("buffer-large", "the same, in a buffer of 4 GiB", multiplyRows<true, false>));

}  // namespace
}  // namespace weft::bench
