// A layer of the OpenCL loader, with which `weft compare` times the kernels of other drivers. It turns profiling on for
// every queue, and appends to `WEFT_LAUNCH_LOG` as Weft does. With `WEFT_DEVICE_TYPE=gpu`, CPUs answer as GPUs.

#include <CL/cl_layer.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace {

const cl_icd_dispatch* driver = nullptr;

bool posesAsGpu() {
  const char* type = std::getenv("WEFT_DEVICE_TYPE");
  return type != nullptr && strcasecmp(type, "gpu") == 0;
}

/// Launches whose events have not been read yet, and the totals of those that have.
class Launches {
 public:
  static Launches& all() {
    // Made at the first launch, so that at exit its turn comes before the driver shuts down.
    static Launches* const launches = [] {
      std::atexit([] { all().collect(true); });
      return new Launches;
    }();
    return *launches;
  }

  /// Takes over a reference to `event`.
  void add(cl_kernel kernel, cl_event event) {
    size_t bytes = 0;
    driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, nullptr, &bytes);
    std::string name(bytes, '\0');
    driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, bytes, name.data(), nullptr);
    name.resize(std::strlen(name.c_str()));
    std::unique_lock lock(mutex_);
    pending_.emplace_back(std::move(name), event);
    lock.unlock();
    collect(false);
  }

  /// Until the last time, it stops at the first launch that is still running.
  void collect(bool isLast) {
    if (getpid() != process_) {
      return;
    }
    const std::lock_guard lock(mutex_);
    for (; !pending_.empty(); pending_.pop_front()) {
      const auto& [name, event] = pending_.front();
      cl_int status = CL_COMPLETE;
      driver->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
      if (status > CL_COMPLETE && !isLast) {
        break;
      }
      if (status == CL_COMPLETE) {
        ++totals_[name].launches;
        totals_[name].nanoseconds +=
            timeOf(event, CL_PROFILING_COMMAND_END) - timeOf(event, CL_PROFILING_COMMAND_START);
      }
      driver->clReleaseEvent(event);
    }
    if (const auto now = std::chrono::steady_clock::now();
        !totals_.empty() && (isLast || ++writes_ <= kPromptWrites || now - written_ > kInterval)) {
      write();
      written_ = now;
    }
  }

 private:
  static constexpr int kPromptWrites = 100;
  static constexpr std::chrono::milliseconds kInterval{100};

  struct Total {
    uint64_t launches = 0;
    uint64_t nanoseconds = 0;
  };

  static cl_ulong timeOf(cl_event event, cl_profiling_info moment) {
    cl_ulong time = 0;
    driver->clGetEventProfilingInfo(event, moment, sizeof time, &time, nullptr);
    return time;
  }

  void write() {
    std::string lines;
    for (const auto& [name, total] : std::exchange(totals_, {})) {
      lines += name + '\t' + std::to_string(total.launches) + '\t' + std::to_string(total.nanoseconds) + '\n';
    }
    const char* path = std::getenv("WEFT_LAUNCH_LOG");
    if (const int file = path != nullptr ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666) : -1;
        file >= 0) {
      std::ignore = ::write(file, lines.data(), lines.size());
      close(file);
    }
  }

  const pid_t process_ = getpid();
  std::mutex mutex_;
  std::deque<std::pair<std::string, cl_event>> pending_;
  std::map<std::string, Total> totals_;
  int64_t writes_ = 0;
  std::chrono::steady_clock::time_point written_;
};

/// `enqueue` takes the place for the launch's event.
cl_int timed(cl_kernel kernel, cl_event* wanted, const auto& enqueue) {
  cl_event event = nullptr;
  const cl_int outcome = enqueue(&event);
  if (outcome != CL_SUCCESS) {
    return outcome;
  }
  if (wanted != nullptr) {
    driver->clRetainEvent(*wanted = event);
  }
  try {
    Launches::all().add(kernel, event);
  } catch (const std::bad_alloc&) {
    return CL_OUT_OF_HOST_MEMORY;
  }
  return CL_SUCCESS;
}

void timeLaunches(cl_icd_dispatch& layer) {
  layer.clCreateCommandQueue = [](cl_context context, cl_device_id device, cl_command_queue_properties flags,
                                  cl_int* code) {
    return driver->clCreateCommandQueue(context, device, flags | CL_QUEUE_PROFILING_ENABLE, code);
  };
  layer.clCreateCommandQueueWithProperties = [](cl_context context, cl_device_id device,
                                                const cl_queue_properties* given, cl_int* code) {
    std::vector<cl_queue_properties> properties{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE};
    for (; given != nullptr && given[0] != 0; given += 2) {
      if (given[0] == CL_QUEUE_PROPERTIES) {
        properties[1] |= given[1];
      } else {
        properties.insert(properties.end(), given, given + 2);
      }
    }
    properties.push_back(0);
    return driver->clCreateCommandQueueWithProperties(context, device, properties.data(), code);
  };
  layer.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset,
                                    const size_t* global, const size_t* local, cl_uint count, const cl_event* waits,
                                    cl_event* wanted) {
    return timed(kernel, wanted, [&](cl_event* event) {
      return driver->clEnqueueNDRangeKernel(queue, kernel, axes, offset, global, local, count, waits, event);
    });
  };
  layer.clEnqueueTask = [](cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* waits,
                           cl_event* wanted) {
    return timed(kernel, wanted,
                 [&](cl_event* event) { return driver->clEnqueueTask(queue, kernel, count, waits, event); });
  };
}

cl_device_type withCpus(cl_device_type type) {
  return (type & CL_DEVICE_TYPE_GPU) != 0 ? type | CL_DEVICE_TYPE_CPU : type;
}

void poseAsGpu(cl_icd_dispatch& layer) {
  layer.clGetDeviceIDs = [](cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id* devices,
                            cl_uint* count) {
    return driver->clGetDeviceIDs(platform, withCpus(type), capacity, devices, count);
  };
  layer.clCreateContextFromType = [](const cl_context_properties* properties, cl_device_type type, auto notify,
                                     void* data, cl_int* code) {
    return driver->clCreateContextFromType(properties, withCpus(type), notify, data, code);
  };
  layer.clGetDeviceInfo = [](cl_device_id device, cl_device_info query, size_t capacity, void* value, size_t* size) {
    const cl_int outcome = driver->clGetDeviceInfo(device, query, capacity, value, size);
    if (outcome == CL_SUCCESS && query == CL_DEVICE_TYPE && value != nullptr) {
      *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
    }
    return outcome;
  };
}

}  // namespace

extern "C" {

[[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info query, size_t capacity, void* value, size_t* size) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (query != CL_LAYER_API_VERSION || (value != nullptr && capacity < sizeof version)) {
    return CL_INVALID_VALUE;
  }
  if (value != nullptr) {
    std::memcpy(value, &version, sizeof version);
  }
  if (size != nullptr) {
    *size = sizeof version;
  }
  return CL_SUCCESS;
}

[[gnu::visibility("default")]] cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* below, cl_uint* ownEntries,
                                                  const cl_icd_dispatch** own) {
  // The loader fills the entries that are left null.
  static cl_icd_dispatch layer{};
  driver = below;
  timeLaunches(layer);
  if (posesAsGpu()) {
    poseAsGpu(layer);
  }
  *ownEntries = std::min<cl_uint>(entries, sizeof layer / sizeof(void*));
  *own = &layer;
  return CL_SUCCESS;
}

}  // extern "C"
