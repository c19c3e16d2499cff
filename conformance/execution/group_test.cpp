// Local memory, private memory and waiting, as far as the executors provide them.

#include <pthread.h>

#include "conformance/support/kit.h"

namespace weft::test {
namespace {

TEST(Group, TheLargestMeetsAtABarrier) {
  const auto size = info<size_t>(clGetDeviceInfo, device(), CL_DEVICE_MAX_WORK_GROUP_SIZE);
  const Buffer<cl_uint> out(size);
  Kernel(R"(kernel void k(global uint* out, local uint* shared) {
    shared[get_local_id(0)] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = shared[get_local_size(0) - 1 - get_local_id(0)];
  })")
      .run({size, size}, out, Local{size * sizeof(cl_uint)});
  EXPECT_EQ(out.read(), tabulate(size, [&](size_t item) -> cl_uint { return size - 1 - item; }));
}

TEST(Group, LocalArgumentsAndVariablesAreApartAndAligned) {
  const Kernel kernel(R"(kernel void k(global uint* out, local char* first, local long16* second, uint count) {
    local uint own[3];
    const uint id = get_local_id(0);
    own[id] = 100;
    second[id] = 20;
    for (uint i = id; i < count; i += 3) first[i] = 3;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = own[2 - id] + second[2 - id].s0 + first[0] + first[count - 1] + (size_t)second % 128 * 1000;
  })");
  for (const cl_uint count : {1, 129, 5000}) {
    const Buffer<cl_uint> out(30);
    kernel.run({30, 3}, out, Local{count}, Local{3 * sizeof(cl_long16)}, count);
    EXPECT_EQ(out.read(), std::vector<cl_uint>(30, 126)) << count;
  }
}

TEST(Group, WorkItemsThatHaveReturnedCountAsAtTheBarrier) {
  const Buffer<cl_uint> out(60);
  Kernel(R"(kernel void k(global uint* out) {
    for (uint round = 0; round < get_local_id(0) % 5; ++round) {
      out[get_global_id(0)] += 1;
      barrier(CLK_GLOBAL_MEM_FENCE);
    }
  })")
      .run({60, 20}, out);
  EXPECT_EQ(out.read(), tabulate(60, [](size_t item) -> cl_uint { return item % 5; }));
}

TEST(Group, SubGroupsAndBarriersInterleave) {
  const Kernel kernel(R"(kernel void k(global uint* out, global uint* largest) {
    local uint total;
    if (get_local_id(0) == 0) total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint round = 0; round <= get_sub_group_id(); ++round) {
      const uint members = sub_group_reduce_add(1u);
      if (get_sub_group_local_id() == 0) atomic_add(&total, members);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = total;
    *largest = get_max_sub_group_size();
  })",
                      "-cl-std=CL3.0");
  const Buffer<cl_uint> out(3 * 29);
  const Buffer<cl_uint> largest(1);
  kernel.run({out.size(), 29}, out, largest);
  cl_uint total = 0;
  for (cl_uint item = 0; item < 29; ++item) {
    total += 1 + item / largest.read()[0];
  }
  EXPECT_EQ(out.read(), std::vector<cl_uint>(out.size(), total));
}

TEST(Group, AsManyAsThereAreComputeUnitsRunAtOnce) {
  const size_t groups = info<cl_uint>(clGetDeviceInfo, device(), CL_DEVICE_MAX_COMPUTE_UNITS);
  const Kernel kernel(R"(kernel void k(volatile global uint* arrived) {
    if (get_global_id(0) % 4 == 0) {
      atomic_inc(arrived);
      while (atomic_or(arrived, 0) < get_global_size(0) / 4) {}
    }
  })");
  const Owned otherQueue = create(clCreateCommandQueue, context(), device(), 0);
  for (int launch = 0; launch < 5; ++launch) {
    const Buffer<cl_uint> arrived(1);
    const Buffer<cl_uint> arrivedElsewhere(1);
    const Owned gate = create(clCreateUserEvent, context());
    kernel.bind(arrived).enqueue({4 * groups, 4}, queue(), {gate});
    const Owned rival = kernel.bind(arrivedElsewhere).enqueue({4 * groups, 4}, otherQueue, {gate});
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    Kernel::wait(rival);
    EXPECT_EQ(arrived.read()[0], groups);
    EXPECT_EQ(arrivedElsewhere.read()[0], groups);
  }
}

/// Fills a private table before a barrier, and reads it after.
cl_int runWithPrivateWords(cl_uint words, size_t groupSize) {
  const Buffer<cl_uint> values(tabulate(groupSize, [](size_t item) -> cl_uint { return item * 7919; }));
  const Kernel kernel(R"(kernel void k(global uint* values) {
    uint table[WORDS];
    const uint seed = values[get_global_id(0)];
    for (uint i = 0; i < WORDS; ++i) table[i] = seed ^ i;
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = table[seed % WORDS];
  })",
                      "-DWORDS=" + std::to_string(words));
  return codeOf([&] {
    kernel.run({groupSize, groupSize}, values);
    EXPECT_EQ(values.read(),
              tabulate(groupSize, [&](size_t item) -> cl_uint { return item * 7919 ^ item * 7919 % words; }));
  });
}

TEST(PrivateMemory, IsPlannedFromTheKernelsNeed) {
  EXPECT_EQ(runWithPrivateWords(4 << 10, 1024), CL_SUCCESS);
  EXPECT_EQ(runWithPrivateWords(1 << 20, 4), CL_SUCCESS);
  EXPECT_EQ(runWithPrivateWords(3 << 20, 2), CL_SUCCESS);
}

TEST(PrivateMemory, DoesNotComeOutOfASmallHostStack) {
  const Buffer<cl_uint> values{5};
  Kernel kernel(R"(kernel void k(global uint* values) {
    volatile uint table[16000];
    table[*values] = *values + 1;
    *values = table[*values];
  })");
  kernel.run({1}, values);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::max<size_t>(48 << 10, PTHREAD_STACK_MIN));
  pthread_t thread{};
  const auto enter = [](void* bound) -> void* {
    for (int launch = 0; launch < 100; ++launch) {
      static_cast<const Kernel*>(bound)->run({1});
    }
    return nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &attributes, enter, &kernel), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  EXPECT_EQ(values.read()[0], 106);
}

TEST(PrivateMemory, BeyondTheLimitIsRefused) {
  EXPECT_EQ(runWithPrivateWords(17 << 20, 1), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(runWithPrivateWords(1 << 20, 512), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(runWithPrivateWords(16, 4), CL_SUCCESS);
}

}  // namespace
}  // namespace weft::test
