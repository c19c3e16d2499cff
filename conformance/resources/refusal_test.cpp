// Whichever request for memory or a thread is refused, the calls give the right result or an error, and work again
// afterwards. REFUSAL_TRIALS says how many of a compile's requests are tried.

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <functional>
#include <span>
#include <thread>

#include "conformance/resources/refusals.h"
#include "conformance/support/kit.h"

namespace weft::test {
namespace {

constexpr size_t kItems = 64;
constexpr size_t kGroup = 4;
constexpr unsigned kPatienceSeconds = 120;
constexpr const char* kSource = R"(kernel void k(global int* out, int first, int rounds) {
  local int ids[4];
  ids[get_local_id(0)] = get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  int value = ids[3 - get_local_id(0)];
  for (int round = 0; round < rounds; ++round) value = (value * value + 1) % 1000;
  out[first + get_global_id(0)] = value;
})";

enum class Outcome { Right, Refused, Wrong };

/// Makes calls until one fails. It allocates nothing, so that every refusal falls on the driver.
class Attempt {
 public:
  Attempt() = default;
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  ~Attempt() {
    while (madeCount_ > 0) {
      const Made& made = made_.at(--madeCount_);
      made.release(made.handle);
    }
  }

  void call(auto function, const auto&... arguments) { code_ = code_ != CL_SUCCESS ? code_ : function(arguments...); }

  template <typename Function, typename... Arguments>
  auto create(Function function, const Arguments&... arguments) {
    return keep(code_ == CL_SUCCESS ? function(arguments..., &code_) : nullptr);
  }

  cl_event enqueue(auto function, const auto&... arguments) {
    cl_event event = nullptr;
    call(function, arguments..., &event);
    return keep(event);
  }

  Outcome outcome(bool isRight) const {
    constexpr std::array kNoRoom{CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                                 CL_BUILD_PROGRAM_FAILURE, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST};
    if (code_ == CL_SUCCESS) {
      return isRight ? Outcome::Right : Outcome::Wrong;
    }
    return std::ranges::count(kNoRoom, code_) != 0 ? Outcome::Refused : Outcome::Wrong;
  }

  bool isGoingWell() const { return code_ == CL_SUCCESS; }

 private:
  struct Made {
    void* handle;
    void (*release)(void*);
  };

  template <typename Handle>
  Handle keep(Handle handle) {
    if (handle != nullptr) {
      made_.at(madeCount_++) = {handle, [](void* own) { release(static_cast<Handle>(own)); }};
    }
    return handle;
  }

  cl_int code_ = CL_SUCCESS;
  std::array<Made, 32> made_{};
  size_t madeCount_ = 0;
};

bool holdsResults(std::span<const cl_int> values, int rounds) {
  std::array<cl_int, kItems> expected{};
  for (size_t item = 0; item < kItems; ++item) {
    expected[item] = item ^ (kGroup - 1);
    for (int round = 0; round < rounds; ++round) {
      expected[item] = (expected[item] * expected[item] + 1) % 1000;
    }
  }
  return std::ranges::all_of(values,
                             [&, index = 0](cl_int value) mutable { return value == expected[index++ % kItems]; });
}

/// Launches that wait for one user event and have callbacks, and a read that waits for them all.
Outcome runCommands(Attempt& attempt, cl_program program, int rounds) {
  constexpr cl_uint kLaunches = 4;
  static cl_device_id const kDevice = device();
  const cl_queue_properties outOfOrder[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  std::array<cl_int, kLaunches * kItems> values{};
  std::atomic<int> callbacksDue = 0;
  const auto countDown = +[](cl_event, cl_int, void* due) { --*static_cast<std::atomic<int>*>(due); };

  cl_command_queue own = attempt.create(clCreateCommandQueueWithProperties, context(), kDevice, +outOfOrder);
  cl_mem buffer = attempt.create(clCreateBuffer, context(), CL_MEM_READ_WRITE, sizeof values, nullptr);
  cl_kernel kernel = attempt.create(clCreateKernel, program, +"k");
  cl_event gate = attempt.create(clCreateUserEvent, context());
  attempt.call(clSetKernelArg, kernel, 0, sizeof(cl_mem), static_cast<const void*>(&buffer));
  attempt.call(clSetKernelArg, kernel, 2, sizeof rounds, &rounds);
  std::array<cl_event, kLaunches> launches{};
  for (cl_int first = 0; cl_event& launch : launches) {
    attempt.call(clSetKernelArg, kernel, 1, sizeof first, &first);
    launch = attempt.enqueue(clEnqueueNDRangeKernel, own, kernel, 1, nullptr, &kItems, &kGroup, 1, &gate);
    attempt.call(clSetEventCallback, launch, CL_COMPLETE, countDown, &callbacksDue);
    callbacksDue += attempt.isGoingWell();
    first += kItems;
  }
  if (gate != nullptr && clSetUserEventStatus(gate, CL_COMPLETE) != CL_SUCCESS) {
    return Outcome::Wrong;
  }
  attempt.enqueue(clEnqueueReadBuffer, own, buffer, CL_TRUE, 0, sizeof values, values.data(), kLaunches,
                  launches.data());
  while (callbacksDue != 0) {
    std::this_thread::yield();
  }
  return attempt.outcome(holdsResults(values, rounds));
}

using Scenario = std::function<Outcome()>;

/// In a child process, which has yet to start its threads. Returns how it ended.
int statusOfTrial(const Scenario& scenario, int64_t granted, Refusal refusal) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(kPatienceSeconds);
    refuseAfter(granted, refusal);
    const Outcome starved = scenario();
    stopRefusing();
    _exit(static_cast<int>(starved == Outcome::Wrong || scenario() != Outcome::Right ? Outcome::Wrong : starved));
  }
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

void refuseEachRequest(const Scenario& scenario, int64_t mostTrials) {
  ASSERT_EQ(scenario(), Outcome::Right);
  refuseAfter(INT64_MAX, Refusal::Once);
  ASSERT_EQ(scenario(), Outcome::Right);
  constexpr int64_t kForStartingThreads = 60;
  const int64_t requests = stopRefusing() + kForStartingThreads;
  int refused = 0;
  for (int64_t granted = 0; granted < requests; granted += requests / mostTrials + 1) {
    for (const Refusal refusal : {Refusal::Once, Refusal::FromThenOn}) {
      const int status = statusOfTrial(scenario, granted, refusal);
      refused += WEXITSTATUS(status) == static_cast<int>(Outcome::Refused);
      EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) != static_cast<int>(Outcome::Wrong))
          << "status " << status << " after refusing request " << granted << " of " << requests
          << (refusal == Refusal::Once ? "" : " and all later ones");
    }
  }
  EXPECT_GT(refused, 0);
}

int64_t trialsOfCompiles() {
  const char* trials = std::getenv("REFUSAL_TRIALS");
  return trials != nullptr ? std::stoll(trials) : 20;
}

TEST(Refusal, WhileCommandsRun) {
  // Enough for every request of the commands, but not for those of a compile that starts meanwhile.
  constexpr int64_t kMostTrials = 1000;
  const Program program(kSource);
  refuseEachRequest(
      [&] {
        Attempt attempt;
        return runCommands(attempt, program, 3);
      },
      kMostTrials);
}

TEST(Refusal, WhileAProgramIsBuiltAndItsKernelCompiled) {
  refuseEachRequest(
      [] {
        Attempt attempt;
        const char* source = kSource;
        cl_program program = attempt.create(clCreateProgramWithSource, context(), 1, &source, nullptr);
        attempt.call(clBuildProgram, program, 0, nullptr, +"", nullptr, nullptr);
        return runCommands(attempt, program, 3);
      },
      trialsOfCompiles());
}

}  // namespace
}  // namespace weft::test
