#include "conformance/support/kit.h"

namespace weft::test {
namespace {

Owned<cl_command_queue> newDeviceQueue(cl_queue_properties flags, cl_queue_properties bytes) {
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES,
                                            CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | flags,
                                            CL_QUEUE_SIZE, bytes, 0};
  return create(clCreateCommandQueueWithProperties, context(), device(), properties);
}

class DeviceEnqueue : public testing::Test {
 protected:
  /// `k` gets a buffer of `count` zeros.
  static std::vector<int> run(const std::string& source, size_t items, size_t count, const std::string& options = "") {
    const Buffer<int> values(count);
    Kernel("#define QUEUE get_default_queue()\n" + source, "-cl-std=CL2.0 " + options).run({items}, values);
    return values.read();
  }

  const Owned<cl_command_queue> queue_ =
      newDeviceQueue(CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_PROFILING_ENABLE, 1 << 16);
};

TEST_F(DeviceEnqueue, EachWorkItemLaunchesItsOwnRangeWithWhatItCaptured) {
  EXPECT_EQ(run(R"(kernel void k(global int* v) {
      const int row = get_global_id(0);
      const long4 step = (long4)(0, 0, 0, 100);
      enqueue_kernel(QUEUE, row % 3, ndrange_1D(row * 20, row, 4), ^{ v[get_global_id(0)] = row * step.w + get_local_id(0); });
    })",
                20, 400),
            tabulate(400, [](int at) { return at % 20 < at / 20 ? at / 20 * 100 + at % 20 % 4 : 0; }));
}

TEST_F(DeviceEnqueue, BlocksHaveLocalMemoryAndSeveralDimensions) {
  EXPECT_EQ(run(R"(kernel void k(global int* v) {
      const size_t all[] = {4, 4}, group[] = {4, 2};
      enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_2D(all, group), ^(local void* a, local void* b) {
        const int i = get_local_linear_id();
        ((local int*)a)[i] = get_global_linear_id();
        ((local int*)b)[i] = 100;
        barrier(CLK_LOCAL_MEM_FENCE);
        v[get_global_linear_id()] = ((local int*)a)[7 - i] + ((local int*)b)[7 - i];
      }, 32u, 32u);
    })",
                1, 16),
            tabulate(16, [](int at) { return (at ^ 7) + 100; }));
}

TEST_F(DeviceEnqueue, EventsOrderChildrenAndCoverTheirDescendants) {
  const std::vector<int> values = run(R"(kernel void k(global int* v) {
      const clk_event_t gate = create_user_event();
      clk_event_t first, marked, second;
      enqueue_kernel(QUEUE, 0, ndrange_1D(1), 1, &gate, &first, ^{
        *v = *v * 10 + 2;
        enqueue_kernel(QUEUE, 1, ndrange_1D(1), ^{ *v = *v * 10 + 3; });
      });
      enqueue_marker(QUEUE, 1, &first, &marked);
      enqueue_kernel(QUEUE, 0, ndrange_1D(1), 1, &marked, &second, ^{ *v = *v * 10 + 4; });
      enqueue_kernel(QUEUE, 0, ndrange_1D(1), ^{ *v = 1; set_user_event_status(gate, CL_COMPLETE); release_event(gate); });
      capture_event_profiling_info(first, CLK_PROFILING_COMMAND_EXEC_TIME, v + 2);
      retain_event(second);
      release_event(second);
      v[1] = is_valid_event(second) + 2 * is_valid_event(CLK_NULL_EVENT);
      release_event(first), release_event(marked), release_event(second);
    })",
                                      1, 6);
  EXPECT_EQ(values[0], 1234);
  EXPECT_EQ(values[1], 1);
  EXPECT_NE(values[2], 0);
  EXPECT_NE(values[4], values[2]);
}

TEST_F(DeviceEnqueue, SiblingsThatStartTogetherHaveChildrenOfTheirOwn) {
  EXPECT_EQ(run(R"(void branch(global int* v, int depth) {
      atomic_inc(v + depth);
      for (int child = 0; child < 3 && depth < 4; ++child) {
        enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ branch(v, depth + 1); });
      }
    }
    kernel void k(global int* v) { branch(v, 0); })",
                1, 5),
            (std::vector{1, 3, 9, 27, 81}));
}

TEST_F(DeviceEnqueue, WhatFollowsACommandSeesItsTimes) {
  EXPECT_EQ(run(R"(global ulong early[2], late[2];
    kernel void k(global int* v) {
      clk_event_t timed;
      enqueue_kernel(QUEUE, 0, ndrange_1D(1), 0, NULL, &timed, ^{ v[0] = 1; });
      capture_event_profiling_info(timed, CLK_PROFILING_COMMAND_EXEC_TIME, early);
      enqueue_kernel(QUEUE, 0, ndrange_1D(1), 1, &timed, NULL, ^{
        v[1] = early[0] > 0;
        capture_event_profiling_info(timed, CLK_PROFILING_COMMAND_EXEC_TIME, late);
        v[2] = late[0] > 0 && late[0] == early[0] && late[1] == early[1];
        release_event(timed);
      });
    })",
                1, 3),
            std::vector(3, 1));
}

TEST_F(DeviceEnqueue, AChainWithoutEndMeetsTheQueuesSize) {
  const std::vector<int> values = run(R"(void next(global int* v) {
      ++v[0];
      const int code = enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ next(v); });
      if (code != CLK_SUCCESS) v[1] = code == CLK_ENQUEUE_FAILURE;
    }
    kernel void k(global int* v) { next(v); })",
                                      1, 2);
  EXPECT_GT(values[0], 100);
  EXPECT_EQ(values[1], 1);
}

TEST_F(DeviceEnqueue, WithDebugInformationARefusalSaysWhy) {
  EXPECT_EQ(run(R"(kernel void k(global int* v) {
      void (^nothing)(void) = ^{};
      const clk_event_t none = CLK_NULL_EVENT;
      v[0] = enqueue_kernel(QUEUE, 0, ndrange_1D(9999, 9999), nothing) == CLK_INVALID_NDRANGE;
      v[1] = enqueue_kernel(QUEUE, 0, ndrange_1D(1), 1, &none, NULL, nothing) == CLK_INVALID_EVENT_WAIT_LIST;
      v[2] = enqueue_kernel(QUEUE, 0, ndrange_1D(1), ^(local void* p) {}, 0u) == CLK_INVALID_ARG_SIZE;
      const queue_t nowhere = CLK_NULL_QUEUE;
      v[4] = enqueue_kernel(nowhere, 0, ndrange_1D(1), nothing) == CLK_INVALID_QUEUE;
      int code;
      while ((code = enqueue_kernel(QUEUE, 0, ndrange_1D(1), nothing)) == CLK_SUCCESS);
      v[3] = code == CLK_DEVICE_QUEUE_FULL;
    })",
                1, 5, "-g"),
            std::vector(5, 1));
}

TEST_F(DeviceEnqueue, TheOptionForUniformGroupsHoldsForBlocks) {
  EXPECT_EQ(run(R"(kernel void k(global int* v) {
      void (^block)(void) = ^{ atomic_add(v + 1, get_local_size(0) == get_enqueued_local_size(0)); };
      v[0] = enqueue_kernel(QUEUE, 0, ndrange_1D(11, 8), block) == CLK_INVALID_NDRANGE;
      enqueue_kernel(QUEUE, 0, ndrange_1D(5003), block);
    })",
                1, 2, "-g -cl-uniform-work-group-size"),
            (std::vector{1, 5003}));
}

TEST_F(DeviceEnqueue, LinkedUnitsKeepTheirBlocksApart) {
  const std::string own = "static void own(global int* v) { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ ";
  const Buffer<int> values(2);
  Kernel(
      linkSources({own + "v[0] = 1; }); } void other(global int* v) { own(v); }",
                   own + "v[1] = 2; }); } void other(global int*); kernel void k(global int* v) { own(v), other(v); }"},
                  "-cl-std=CL2.0"))
      .run({1}, values);
  EXPECT_EQ(values.read(), (std::vector{1, 2}));
}

TEST_F(DeviceEnqueue, QueuesCanBeComparedWithNull) {
#ifndef NDEBUG
  GTEST_SKIP() << "Clang compares the opaque type itself, which an assertion in LLVM's headers forbids";
#endif
  EXPECT_EQ(run(R"(kernel void k(global int* v) {
      const queue_t nowhere = CLK_NULL_QUEUE;
      v[0] = nowhere == CLK_NULL_QUEUE;
      v[1] = QUEUE != CLK_NULL_QUEUE;
    })",
                1, 2),
            std::vector(2, 1));
}

TEST_F(DeviceEnqueue, KernelsCanAskAboutBlocks) {
  const std::vector<int> values = run(R"(kernel void k(global int* v) {
      void (^block)(void) = ^{ v[3] = get_num_sub_groups(); v[4] = get_max_sub_group_size(); };
      v[0] = get_kernel_work_group_size(block) >= get_kernel_preferred_work_group_size_multiple(block);
      v[1] = get_kernel_sub_group_count_for_ndrange(ndrange_1D(20, 20), block);
      v[2] = get_kernel_max_sub_group_size_for_ndrange(ndrange_1D(20, 20), block);
      enqueue_kernel(QUEUE, 0, ndrange_1D(20, 20), block);
    })",
                                      1, 5);
  EXPECT_EQ(values, (std::vector{1, values[3], values[4], 3, 8}));
}

TEST_F(DeviceEnqueue, AFailedUserEventFailsTheParent) {
  const Kernel kernel(R"(kernel void k(queue_t queue, global int* v) {
      const clk_event_t gate = create_user_event();
      enqueue_kernel(queue, 0, ndrange_1D(1), 1, &gate, NULL, ^{ *v = 1; });
      set_user_event_status(gate, -1);
    })",
                      "-cl-std=CL3.0");
  const auto other = newDeviceQueue(0, 4096);
  const auto host = create(clCreateCommandQueueWithProperties, context(), device(), nullptr);
  const Buffer<int> value(1);
  EXPECT_EQ(codeOf([&] { Kernel::wait(kernel.bind(other, value).enqueue({1}, host)); }),
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(value.read().front(), 0);
  EXPECT_EQ(codeOf([&] { kernel.set(0, host); }), CL_INVALID_DEVICE_QUEUE);
}

TEST_F(DeviceEnqueue, TheHostSeesNoBlocksAndCannotUseTheQueue) {
  const Program program("kernel void k() { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{}); }",
                        "-cl-std=CL2.0");
  EXPECT_EQ(info<std::string>(clGetProgramInfo, program.get(), CL_PROGRAM_KERNEL_NAMES), "k");
  EXPECT_EQ(codeOf([&] { Kernel(program).enqueue({1}, queue_); }), CL_INVALID_COMMAND_QUEUE);
  EXPECT_EQ(newDeviceQueue(CL_QUEUE_ON_DEVICE_DEFAULT, 4096).get(), queue_.get());
  const auto other = newDeviceQueue(0, 4096);
  check(clSetDefaultDeviceCommandQueue(context(), device(), other));
  EXPECT_EQ(info<cl_command_queue>(clGetCommandQueueInfo, queue(), CL_QUEUE_DEVICE_DEFAULT), other.get());
}

}  // namespace
}  // namespace weft::test
