// Bad handles, reference counts and lifetimes.

#include <CL/cl_gl.h>

#include <array>

#include "conformance/api/helpers.h"

namespace weft::test {
namespace {

TEST(Handle, OfAnotherKindIsRefused) {
  void* other = queue();
  EXPECT_EQ(clRetainContext(static_cast<cl_context>(other)), CL_INVALID_CONTEXT);
  EXPECT_EQ(clRetainDevice(static_cast<cl_device_id>(other)), CL_INVALID_DEVICE);
  EXPECT_EQ(clRetainMemObject(static_cast<cl_mem>(other)), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clRetainSampler(static_cast<cl_sampler>(other)), CL_INVALID_SAMPLER);
  EXPECT_EQ(clRetainProgram(static_cast<cl_program>(other)), CL_INVALID_PROGRAM);
  EXPECT_EQ(clRetainKernel(static_cast<cl_kernel>(other)), CL_INVALID_KERNEL);
  EXPECT_EQ(clRetainEvent(static_cast<cl_event>(other)), CL_INVALID_EVENT);
  EXPECT_EQ(clFinish(reinterpret_cast<cl_command_queue>(context())), CL_INVALID_COMMAND_QUEUE);
}

TEST(Handle, ThatWasReleasedIsRefused) {
  cl_mem stale = Buffer<int>(4);
  const Buffer<int> later(4);
  EXPECT_EQ(clReleaseMemObject(stale), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(codeOf([&] { Kernel(kStep).set(0, stale); }), CL_INVALID_MEM_OBJECT);
}

TEST(Handle, ThatIsNoAddressIsRefused) {
  EXPECT_EQ(codeOf([] { Kernel(kStep).set(0, cl_ulong{12345}); }), CL_INVALID_MEM_OBJECT);
  auto* nonsense = reinterpret_cast<cl_event>(8);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue(), 1, &nonsense, nullptr), CL_INVALID_EVENT_WAIT_LIST);
}

TEST(Handle, OfAnotherContextIsRefused) {
  const Owned foreign = newContext();
  const Owned buffer = create(clCreateBuffer, foreign, 0, 4, nullptr);
  int value = 0;
  EXPECT_EQ(enqueueCode(clEnqueueReadBuffer, queue(), buffer, CL_TRUE, 0, 4, &value), CL_INVALID_CONTEXT);
  const Owned event = create(clCreateUserEvent, foreign);
  EXPECT_EQ(codeOf([&] { enqueueAfter({event}, clEnqueueMarkerWithWaitList, queue()); }), CL_INVALID_CONTEXT);
  const Kernel kernel("kernel void k(global int* buffer, sampler_t sampler) {}");
  EXPECT_EQ(codeOf([&] { kernel.set(0, buffer); }), CL_INVALID_CONTEXT);
  const Owned sampler = create(clCreateSampler, foreign, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
  EXPECT_EQ(codeOf([&] { kernel.set(1, sampler); }), CL_INVALID_CONTEXT);
  const Owned source = programFrom(kStep, foreign);
  const std::array programs{source.get()};
  const char* name = "header.h";
  EXPECT_EQ(clCompileProgram(programFrom(kStep), 0, nullptr, "", 1, programs.data(), &name, nullptr, nullptr),
            CL_INVALID_CONTEXT);
  EXPECT_EQ(creationCode(clLinkProgram, context(), 0, nullptr, "", 1, programs.data(), nullptr, nullptr),
            CL_INVALID_CONTEXT);
}

TEST(Lifetime, AQueueKeepsItsContext) {
  cl_context own = clCreateContext(nullptr, 1, std::array{device()}.data(), nullptr, nullptr, nullptr);
  bool isDead = false;
  check(clSetContextDestructorCallback(own, [](cl_context, void* flag) { *static_cast<bool*>(flag) = true; }, &isDead));
  {
    const Owned on = create(clCreateCommandQueue, own, device(), 0);
    check(clReleaseContext(own));
    EXPECT_EQ(clReleaseContext(own), CL_INVALID_CONTEXT) << "the queue's reference is not the application's to give up";
    EXPECT_EQ(info<cl_context>(clGetCommandQueueInfo, on, CL_QUEUE_CONTEXT), own);
    EXPECT_EQ(creationCode(clCreateBuffer, own, 0, 4, nullptr), CL_SUCCESS);
    EXPECT_FALSE(isDead);
  }
  EXPECT_TRUE(isDead);
}

TEST(Lifetime, ACommandKeepsABufferButAKernelDoesNot) {
  static std::atomic<int> deaths;
  const auto note = [](cl_mem, void* digit) { deaths = deaths * 10 + (*static_cast<const char*>(digit) - '0'); };
  const Kernel kernel(kStep);
  const Owned gate = newUserEvent();
  {
    const Buffer<cl_uint> values(4);
    check(clSetMemObjectDestructorCallback(values, note, const_cast<char*>("1")));
    check(clSetMemObjectDestructorCallback(values, note, const_cast<char*>("2")));
    kernel.bind(values, 1).enqueue({4}, queue(), {gate});
  }
  EXPECT_EQ(deaths, 0);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  check(clFinish(queue()));
  EXPECT_TRUE(eventually([] { return deaths == 21; }));
  EXPECT_EQ(codeOf([&] { kernel.enqueue({4}); }), CL_INVALID_KERNEL_ARGS);
}

TEST(Lifetime, MappingUnmappingAndMigratingKeepABuffer) {
  const auto map = [](cl_mem buffer, cl_uint waitCount, const cl_event* waitList) {
    return clEnqueueMapBuffer(queue(), buffer, CL_FALSE, CL_MAP_READ, 0, 4, waitCount, waitList, nullptr, nullptr);
  };
  const std::vector<std::function<void(cl_mem, cl_event)>> commands{
      [&](cl_mem buffer, cl_event gate) { map(buffer, 1, &gate); },
      [&](cl_mem buffer, cl_event gate) {
        enqueueAfter({gate}, clEnqueueUnmapMemObject, queue(), buffer, map(buffer, 0, nullptr));
      },
      [](cl_mem buffer, cl_event gate) { enqueueAfter({gate}, clEnqueueMigrateMemObjects, queue(), 1, &buffer, 0); }};
  for (const auto& enqueue : commands) {
    const Owned gate = newUserEvent();
    std::atomic<bool> isDead = false;
    {
      const Buffer<int> buffer(1);
      check(clSetMemObjectDestructorCallback(
          buffer, [](cl_mem, void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; }, &isDead));
      enqueue(buffer, gate);
    }
    EXPECT_FALSE(isDead);
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    check(clFinish(queue()));
    EXPECT_TRUE(eventually([&] { return isDead.load(); }));
  }
}

TEST(Lifetime, ALaunchDoesNotReviveADyingBuffer) {
  struct Attempt {
    Kernel kernel{kStep};
    cl_int code = CL_SUCCESS;
  } attempt;
  const auto launch = [](cl_mem, void* address) {
    auto& [kernel, code] = *static_cast<Attempt*>(address);
    code = codeOf([&] { kernel.enqueue({1}); });
  };
  {
    const Buffer<cl_uint> values(1);
    check(clSetMemObjectDestructorCallback(values, launch, &attempt));
    attempt.kernel.bind(values, 1);
  }
  EXPECT_EQ(attempt.code, CL_INVALID_KERNEL_ARGS);
}

TEST(Query, ChecksItsNameAndItsRoom) {
  cl_uint answer = 0;
  EXPECT_EQ(clGetDeviceInfo(device(), CL_DEVICE_ADDRESS_BITS, sizeof answer - 1, &answer, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetDeviceInfo(device(), CL_CONTEXT_DEVICES, sizeof answer, &answer, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(answer, 0);
}

TEST(Query, ThePlatformHasTheExtensionsThatAllItsDevicesHave) {
  EXPECT_EQ(info<std::string>(clGetPlatformInfo, platform(), CL_PLATFORM_EXTENSIONS),
            info<std::string>(clGetDeviceInfo, device(), CL_DEVICE_EXTENSIONS));
}

// Some clients read the list into an array. Intel's runtime has outgrown those of half this size too.
TEST(Query, TheExtensionsFitWhatOldClientsAllow) {
  EXPECT_LT(info<std::string>(clGetDeviceInfo, device(), CL_DEVICE_EXTENSIONS).size(), 2048);
}

// A handle begins with its driver's table. Loaders that know OpenCL 3.1 call this entry without asking for the version.
TEST(Dispatch, HasTheEntryThatSuggestsALocalSize) {
  using Suggest = cl_int (*)(cl_command_queue, cl_kernel, cl_uint, const size_t*, const size_t*, size_t*);
  const Kernel kernel("kernel void k(global ulong* out) { if (!get_global_id(0)) *out = get_local_size(0); }");
  const Suggest suggest = (*reinterpret_cast<const Suggest* const*>(kernel.get()))[149];
  const size_t size = 960;
  size_t suggestion = 0;
  EXPECT_EQ(suggest(queue(), kernel, 1, nullptr, &size, &suggestion), CL_INVALID_KERNEL_ARGS);
  const Buffer<cl_ulong> out(1);
  kernel.run({size}, out);
  EXPECT_EQ(suggest(queue(), kernel, 1, nullptr, &size, &suggestion), CL_SUCCESS);
  EXPECT_EQ(suggestion, out.read()[0]);
}

TEST(Context, ItsCallbackIsToldTheCauseOfAnError) {
  std::string told;
  const auto notify = [](const char* message, const void*, size_t, void* to) {
    *static_cast<std::string*>(to) = message;
  };
  const Owned own = create(clCreateContext, nullptr, 1, std::array{device()}.data(), notify, static_cast<void*>(&told));
  EXPECT_EQ(creationCode(clCreateBuffer, own, 0, SIZE_MAX, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_NE(told.find("CL_DEVICE_MAX_MEM_ALLOC_SIZE"), std::string::npos) << told;
}

TEST(Context, ChecksItsProperties) {
  const auto codeWith = [](const std::vector<cl_context_properties>& properties) {
    return creationCode(clCreateContext, properties.data(), 1, std::array{device()}.data(), nullptr, nullptr);
  };
  const auto own = reinterpret_cast<cl_context_properties>(platform());
  EXPECT_EQ(codeWith({CL_CONTEXT_PLATFORM, own, 0}), CL_SUCCESS);
  EXPECT_EQ(codeWith({CL_CONTEXT_PLATFORM, own, CL_CONTEXT_PLATFORM, own, 0}), CL_INVALID_PROPERTY);
  EXPECT_EQ(codeWith({0x7777, 1, 0}), CL_INVALID_PROPERTY);
}

TEST(AbsentFeature, GivesAnError) {
  EXPECT_EQ(clEnqueueAcquireGLObjects(queue(), 0, nullptr, 0, nullptr, nullptr), CL_INVALID_OPERATION);
}

}  // namespace
}  // namespace weft::test
