// Order, overlap and failure in the command graph.

#include <atomic>
#include <future>

#include "conformance/api/helpers.h"

namespace weft::test {
namespace {

Owned<cl_command_queue> unorderedQueue() { return newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); }

Owned<cl_event> marker(cl_command_queue on, const std::vector<cl_event>& after = {}) {
  return enqueueAfter(after, clEnqueueMarkerWithWaitList, on);
}

TEST(OutOfOrderQueue, AMarkerWaitsAndABarrierAlsoHoldsBack) {
  const Owned on = unorderedQueue();
  const Owned gate = newUserEvent();
  const Owned done = newUserEvent();
  check(clSetUserEventStatus(done, CL_COMPLETE));
  marker(on, {gate});
  const Owned afterAll = marker(on);
  Kernel::wait(marker(on, {done}));
  check(clEnqueueBarrier(on));
  const Owned afterBarrier = marker(on, {done});
  EXPECT_GT(statusOf(afterAll), CL_RUNNING);
  EXPECT_GT(statusOf(afterBarrier), CL_RUNNING);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  check(clFinish(on));
  EXPECT_EQ(statusOf(afterAll), CL_COMPLETE);
  EXPECT_EQ(statusOf(afterBarrier), CL_COMPLETE);
}

TEST(OutOfOrderQueue, TwoKernelsRunAtOnce) {
  const Owned on = unorderedQueue();
  const Kernel kernel("kernel void k(volatile global uint* arrived) { atomic_inc(arrived); while (*arrived < 2) {} }");
  const Buffer<cl_uint> arrived(1);
  kernel.bind(arrived).enqueue({1}, on);
  kernel.enqueue({1}, on);
  check(clFinish(on));
  EXPECT_EQ(arrived.read()[0], 2);
}

TEST(OutOfOrderQueue, BlockedHostFunctionsStarveNothing) {
  const Owned on = unorderedQueue();
  std::promise<void> release;
  std::atomic<int> blocked = 0;
  const std::function<void()> block = [&, released = release.get_future().share()] {
    ++blocked;
    std::shared_future(released).wait();
  };
  for (int count = 0; count < 20; ++count) {
    enqueueOnHost(on, block);
  }
  EXPECT_TRUE(eventually([&] { return blocked == 20; }));
  const Buffer<cl_uint> values(1 << 16);
  const Owned launch = Kernel(kStep).bind(values, 1).enqueue({values.size()}, on);
  EXPECT_TRUE(eventually([&] { return statusOf(launch) == CL_COMPLETE; }));
  release.set_value();
  check(clFinish(on));
}

TEST(NativeKernel, GetsACopyOfItsArgumentsWithBuffersAsPointers) {
  struct Arguments {
    int addend;
    int* values;
  } arguments{5, nullptr};
  const Buffer<int> values{10};
  const Owned gate = newUserEvent();
  const auto add = [](void* block) {
    *static_cast<Arguments*>(block)->values += static_cast<Arguments*>(block)->addend;
  };
  cl_mem handle = values;
  const void* place = static_cast<const void*>(&arguments.values);
  enqueueAfter({gate}, clEnqueueNativeKernel, queue(), add, &arguments, sizeof arguments, 1, &handle, &place);
  arguments.addend = 0;
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(values.read()[0], 15);
}

TEST(NativeKernel, GetsANullPointerForANullBuffer) {
  static const void* received = "nothing yet";
  cl_mem argument = nullptr;
  const void* place = static_cast<const void*>(&argument);
  const auto receive = [](void* block) { received = *static_cast<void**>(block); };
  Kernel::wait(enqueueAfter({}, clEnqueueNativeKernel, queue(), receive, static_cast<void*>(&argument), sizeof(cl_mem),
                            1, &argument, &place));
  EXPECT_EQ(received, nullptr);
}

TEST(Event, AFailureReachesEveryDependantAndTheQueueGoesOn) {
  const Owned gate = newUserEvent();
  const Buffer<cl_uint> values{1};
  const Kernel kernel(kStep);
  Owned last = kernel.bind(values, 1).enqueue({1}, queue(), {gate});
  const Owned on = unorderedQueue();
  for (int count = 0; count < 100'000; ++count) {
    last = marker(on, {last});
  }
  check(clSetUserEventStatus(gate, -1000));
  EXPECT_EQ(codeOf([&] { Kernel::wait(last); }), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_LT(statusOf(marker(on, {last})), 0);
  EXPECT_EQ(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
  kernel.run({1}, values, 2);
  EXPECT_EQ(values.read()[0], 5);
}

TEST(Event, EachCallbackIsGivenTheStatusThatItAskedFor) {
  static std::atomic<int> seen;
  const Owned gate = newUserEvent();
  const Buffer<cl_uint> values(1);
  const Owned launch = Kernel(kStep).bind(values, 1).enqueue({1}, queue(), {gate});
  for (const cl_int status : {CL_SUBMITTED, CL_RUNNING, CL_COMPLETE}) {
    check(clSetEventCallback(launch, status, [](cl_event, cl_int given, void*) { seen += 1 << 4 * given; }, nullptr));
  }
  EXPECT_EQ(seen & 0xFF, 0);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_TRUE(eventually([] { return seen == 0x111; }));
}

TEST(Event, ALongChainOfCallbacksTakesNoStack) {
  const auto chain = tabulate(100'000, [](size_t) { return newUserEvent(); });
  const auto complete = [](cl_event, cl_int, void* next) {
    clSetUserEventStatus(static_cast<cl_event>(next), CL_COMPLETE);
  };
  for (size_t link = 1; link < chain.size(); ++link) {
    check(clSetEventCallback(chain[link - 1], CL_COMPLETE, complete, chain[link].get()));
  }
  check(clSetUserEventStatus(chain.front(), CL_COMPLETE));
  EXPECT_EQ(statusOf(chain[64]), CL_COMPLETE);
  EXPECT_TRUE(eventually([&] { return statusOf(chain.back()) == CL_COMPLETE; }));
}

TEST(Event, ItsTimesAreInOrderOnTheDevicesClock) {
  const auto now = [] {
    cl_ulong onDevice = 0;
    cl_ulong onHost = 0;
    check(clGetDeviceAndHostTimer(device(), &onDevice, &onHost));
    return onDevice;
  };
  const Buffer<cl_uint> values(1 << 16);
  const Kernel kernel(kStep);
  std::vector times{now()};
  const Owned launch = kernel.bind(values, 1).enqueue({values.size()}, newQueue(CL_QUEUE_PROFILING_ENABLE));
  Kernel::wait(launch);
  for (cl_profiling_info query = CL_PROFILING_COMMAND_QUEUED; query <= CL_PROFILING_COMMAND_COMPLETE; ++query) {
    times.push_back(info<cl_ulong>(clGetEventProfilingInfo, launch, query));
  }
  times.push_back(now());
  EXPECT_TRUE(std::ranges::is_sorted(times));
  EXPECT_LT(times[3], times[4]);
  EXPECT_EQ(codeOf([&] { info<cl_ulong>(clGetEventProfilingInfo, marker(queue()), CL_PROFILING_COMMAND_END); }),
            CL_PROFILING_INFO_NOT_AVAILABLE);
}

TEST(Stress, HostThreadsShareQueuesEventsAndCallbacks) {
  constexpr int kThreads = 8;
  constexpr cl_uint kRounds = 300;
  static std::atomic<cl_uint> callbacks;
  const std::vector queues{newQueue(), unorderedQueue(), newQueue(CL_QUEUE_PROFILING_ENABLE)};
  const Program program("kernel void k(global uint* v, uint n) { while (n--) v[get_global_id(0)] += 1; }");
  const std::function<void()> nothing = [] {};
  const auto work = [&](size_t index) {
    const Kernel kernel(program);
    const Buffer<cl_uint> values(1 + index * 500);
    Owned last = marker(queues[0]);
    for (cl_uint round = 0; round < kRounds; ++round) {
      cl_command_queue on = queues[(index + round) % queues.size()];
      const Owned gate = newUserEvent();
      last = kernel.bind(values, round % 2 + 1).enqueue({values.size()}, on, {last, gate});
      check(clSetEventCallback(last, CL_COMPLETE, [](cl_event, cl_int, void*) { ++callbacks; }, nullptr));
      check(clSetUserEventStatus(gate, CL_COMPLETE));
      if (round % 7 == 0) {
        last = enqueueOnHost(on, nothing, {last});
      } else if (round % 5 == 0) {
        check(clFinish(on));
      }
    }
    Kernel::wait(last);
    return values.read() == std::vector(values.size(), kRounds * 3 / 2);
  };
  for (std::future<bool>& isRight :
       tabulate(kThreads, [&](size_t index) { return std::async(std::launch::async, work, index); })) {
    EXPECT_TRUE(isRight.get());
  }
  EXPECT_TRUE(eventually([] { return callbacks == kThreads * kRounds; }));
}

}  // namespace
}  // namespace weft::test
