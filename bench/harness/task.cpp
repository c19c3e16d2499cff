#include "bench/harness/task.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "bench/framework/embedded.h"
#include "bench/framework/opencl.h"
#include "bench/framework/stopwatch.h"
#include "bench/harness/files.h"
#include "bench/harness/machine.h"
#include "bench/harness/process.h"
#include "bench/harness/timing.h"
#include "bench/yardsticks/yardstick.h"

namespace weft::bench {
namespace {

/// The first thing that this process asks of OpenCL, so that loading the driver counts.
Cell listPlatforms() {
  const Stopwatch stopwatch;
  const cl::Device device = firstDevice();
  const double seconds = stopwatch.seconds();
  return {.outcome = Outcome::Ok,
          .message = fmt::format("{}, driver {}",
                                 cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
                                 device.getInfo<CL_DRIVER_VERSION>()),
          .seconds = {seconds},
          .peakBytes = peakMemory(),
          .threads = threadCount()};
}

std::string kernelSource(const Task& task, const Workload& workload) {
  const std::filesystem::path replacement = std::filesystem::path(task.kernelFolder) / workload.kernelFile();
  if (!task.kernelFolder.empty() && std::filesystem::exists(replacement)) {
    return readFile(replacement);
  }
  return std::string(embeddedFile(workload.kernelFile()));
}

std::string compileToSpirv(const std::string& command, const std::string& source) {
  const TemporaryFolder folder;
  const std::filesystem::path from = folder.path() / "kernels.cl";
  const std::filesystem::path to = folder.path() / "kernels.spv";
  writeFile(from, source);
  const Descriptor input(open(from.c_str(), O_RDONLY | O_CLOEXEC), "open");
  const Descriptor output(creat(to.c_str(), S_IRUSR | S_IWUSR), "creat");
  const Exit exit =
      Process({"/bin/sh", "-c", command}, {}, {{STDIN_FILENO, input.get()}, {STDOUT_FILENO, output.get()}}).wait();
  if (!exit.succeeded) {
    throw std::runtime_error("the SPIR-V compiler " + exit.description);
  }
  const std::string module = readFile(to);
  if (!isSpirv(module)) {
    throw std::runtime_error("the SPIR-V compiler wrote no module to its standard output");
  }
  return module;
}

Cell runWorkload(const Task& task, ReferenceStore references, const std::function<void(Step)>& beforeStep) {
  const Workload& workload = workloadNamed(task.workload);
  std::string source = kernelSource(task, workload);
  if (!task.spirvCompiler.empty() && !task.byHand) {
    source = compileToSpirv(task.spirvCompiler, source);
  }
  const std::unique_ptr<Device> device = task.byHand ? openYardstickDevice() : openFirstDevice();
  Cell cell;
  Job job(*device, source, task.size, task.parameter, references,
          [&](Trial& trial) { cell = timeTrial(*device, trial, task.schedule, beforeStep); });
  workload.host(job);
  return cell;
}

}  // namespace

Cell runTask(const Task& task, ReferenceStore references, const std::function<void(Step)>& beforeStep) {
  try {
    if (task.cores > 0) {
      keepToCores(task.cores);
    }
    return task.workload.empty() ? listPlatforms() : runWorkload(task, references, beforeStep);
  } catch (const Unsupported& lack) {
    return {.outcome = Outcome::Skipped, .message = lack.what()};
  } catch (const cl::Error& error) {
    return {.outcome = Outcome::Failed, .message = fmt::format("{} returned {}", error.what(), error.err())};
  } catch (const std::exception& error) {
    return {.outcome = Outcome::Failed, .message = error.what()};
  }
}

}  // namespace weft::bench
