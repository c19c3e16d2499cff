// Frames stream through six stages: read, decode, copy in, kernel, copy out, checksum. They alternate between two
// sub-devices with a queue each. The two variants enqueue the same commands and differ only in the queues' order.

#include <thread>

#include "bench/framework/opencl.h"
#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr int kRounds = 64;
constexpr int kQueues = 2;
/// How many frames may be under way.
constexpr int kSlots = 4 * kQueues;
/// A read blocks for this long, as one from a disk or a network would.
constexpr std::chrono::milliseconds kReadLatency{1};

void decode(Words& frame) { std::inclusive_scan(frame.begin(), frame.end(), frame.begin()); }

uint32_t checksum(const Words& frame) {
  return std::accumulate(frame.begin(), frame.end(), 0U, [](uint32_t sum, uint32_t word) { return 31 * sum + word; });
}

uint32_t reference(Words frame) {
  decode(frame);
  for (int round = 0; round < kRounds; ++round) {
    for (uint32_t& value : frame) {
      value = (value ^ value >> 15) * 0x2c1b3c6dU + 1;
    }
  }
  return checksum(frame);
}

std::vector<cl::Device> twoSubDevices(cl_command_queue_properties order) {
  cl::Device device = firstDevice();
  if ((device.getInfo<CL_DEVICE_EXECUTION_CAPABILITIES>() & CL_EXEC_NATIVE_KERNEL) == 0) {
    throw Unsupported("the device runs no host functions");
  }
  if ((device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & order) != order) {
    throw Unsupported("the device has no out-of-order queues");
  }
  if (device.getInfo<CL_DEVICE_PARTITION_MAX_SUB_DEVICES>() < kQueues) {
    throw Unsupported("the device cannot be split in two");
  }
  const std::array<cl_device_partition_property, 3> halves{CL_DEVICE_PARTITION_EQUALLY,
                                                           device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() / kQueues, 0};
  std::vector<cl::Device> parts;
  device.createSubDevices(halves.data(), &parts);
  parts.resize(kQueues);
  return parts;
}

/// A driver copies the bytes of a host function's argument, so `function` may capture only pointers and numbers.
template <typename Function>
void enqueueOnHost(const cl::CommandQueue& queue, Function function, const std::vector<cl::Event>& after,
                   cl::Event* done) {
  static_assert(std::is_trivially_copyable_v<Function>);
  queue.enqueueNativeKernel([](void* copy) { (*static_cast<Function*>(copy))(); }, {&function, sizeof function},
                            nullptr, nullptr, &after, done);
}

class Pipeline {
 public:
  Pipeline(std::string_view source, size_t frameWords, cl_command_queue_properties order) {
    const std::vector<cl::Device> devices = twoSubDevices(order);
    const cl::Context context(devices);
    kernel_ = cl::Kernel(buildProgram(context, source), "scramble");
    kernel_.setArg(1, kRounds);
    for (const cl::Device& device : devices) {
      queues_.emplace_back(context, device, order);
    }
    for (Slot& slot : slots_) {
      slot.frame.resize(frameWords);
      slot.buffer = cl::Buffer(context, CL_MEM_READ_WRITE, frameWords * sizeof(uint32_t));
    }
  }

  /// Gives the checksum of each frame.
  Words process(const std::vector<Words>& recording) {
    Words checksums(recording.size());
    for (size_t index = 0; index < recording.size(); ++index) {
      enqueueFrame(queues_[index % kQueues], slots_[index % kSlots], &recording[index], &checksums[index]);
    }
    for (const cl::CommandQueue& queue : queues_) {
      queue.finish();
    }
    return checksums;
  }

 private:
  struct Slot {
    Words frame;
    cl::Buffer buffer;
    /// The last command that uses it, if any.
    std::vector<cl::Event> last;
  };

  void enqueueFrame(const cl::CommandQueue& queue, Slot& slot, const Words* recorded, uint32_t* result) {
    Words* const frame = &slot.frame;
    const size_t bytes = frame->size() * sizeof(uint32_t);
    const auto stage = [&](const auto& enqueue) {
      cl::Event done;
      enqueue(&done);
      slot.last = {done};
    };
    const auto read = [=] {
      std::this_thread::sleep_for(kReadLatency);
      std::ranges::copy(*recorded, frame->begin());
    };
    kernel_.setArg(0, slot.buffer);
    stage([&](cl::Event* done) { enqueueOnHost(queue, read, slot.last, done); });
    stage([&](cl::Event* done) { enqueueOnHost(queue, [=] { decode(*frame); }, slot.last, done); });
    stage([&](cl::Event* done) {
      queue.enqueueWriteBuffer(slot.buffer, CL_FALSE, 0, bytes, frame->data(), &slot.last, done);
    });
    stage([&](cl::Event* done) {
      queue.enqueueNDRangeKernel(kernel_, cl::NullRange, frame->size(), 256, &slot.last, done);
    });
    stage([&](cl::Event* done) {
      queue.enqueueReadBuffer(slot.buffer, CL_FALSE, 0, bytes, frame->data(), &slot.last, done);
    });
    stage([&](cl::Event* done) { enqueueOnHost(queue, [=] { *result = checksum(*frame); }, slot.last, done); });
    queue.flush();
  }

  cl::Kernel kernel_;
  std::vector<cl::CommandQueue> queues_;
  std::array<Slot, kSlots> slots_;
};

template <cl_command_queue_properties Order>
void stream(Job& job) {
  const int frameWords = job.sized(1024, 1 << 16);
  std::vector<Words> recording(job.sized(12, 64));
  Words expected;
  for (Words& frame : recording) {
    frame = job.random(frameWords, 0U, 255U);
    expected.push_back(reference(frame));
  }
  Pipeline pipeline(job.source(), frameWords, Order);
  Words checksums;
  job.expect([&] { return findMismatch<uint32_t>(checksums, expected, {}); });
  job.measure([&] { checksums = pipeline.process(recording); });
}

const Registration kInOrder({"pipeline-in-order", "frames through host stages, copies and a kernel on two sub-devices",
                             stream<0>, Section::Overhead, "pipeline.cl"});
const Registration kOutOfOrder({"pipeline-out-of-order", "the same commands on out-of-order queues",
                                stream<CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE>, Section::Overhead, "pipeline.cl"});

}  // namespace
}  // namespace weft::bench
