#pragma once

#include <cstring>
#include <memory>
#include <span>
#include <string_view>

#include "bench/framework/device.h"
#include "bench/report/results.h"

namespace weft::bench {

/// A launch as a yardstick sees it.
class Launch {
 public:
  Launch(Range global, Range local, std::span<const Argument> arguments, std::span<std::byte* const> buffers)
      : global(global), local(local), arguments_(arguments), buffers_(buffers) {}

  /// Aligned to a cache line.
  template <typename T>
  T* buffer(size_t index) const {
    return reinterpret_cast<T*>(buffers_[arguments_[index].memory.index]);
  }

  template <typename T>
  T scalar(size_t index) const {
    T value;
    std::memcpy(&value, arguments_[index].value.data(), sizeof value);
    return value;
  }

  Range global;
  Range local;

 private:
  std::span<const Argument> arguments_;
  std::span<std::byte* const> buffers_;
};

/// A kernel rewritten by hand for a CPU, which shows what a compiler might reach. It takes the kernel's place under
/// the workload's own host code, so it is checked and timed like any driver. Defining one registers it.
struct Yardstick {
  Yardstick(std::string_view workload, std::string_view kernel, void (*run)(const Launch&));
};

bool hasYardstick(std::string_view workload);

/// A device whose memory is the host's and whose kernels are the yardsticks.
std::unique_ptr<Device> openYardstickDevice();

/// Takes about a second.
Roofline measureRoofline();

}  // namespace weft::bench
