#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "bench/framework/device.h"
#include "bench/framework/reference_store.h"
#include "bench/framework/tolerance.h"
#include "bench/framework/trial.h"

namespace weft::bench {

using Floats = std::vector<float>;
using Ints = std::vector<int>;
using Words = std::vector<uint32_t>;
using Bytes = std::vector<uint8_t>;

enum class Size { Small, Full };

template <typename T>
struct Buffer : Memory {};

/// What a workload's host code works with. It makes its data, states the result it expects, and ends with `measure`.
/// The element type T is float, int, uint32_t or uint8_t.
class Job {
 public:
  Job(Device& device, std::string_view source, Size size, int parameter, ReferenceStore references,
      std::function<void(Trial&)> onMeasure);

  int sized(int small, int full) const { return size_ == Size::Small ? small : full; }
  /// The text of the kernel file.
  std::string_view source() const { return source_; }
  /// Where a sweep stands.
  int parameter() const { return parameter_; }

  /// Evenly spread from `low` to `high`, both included, and the same in every process.
  template <typename T>
  std::vector<T> random(size_t count, T low, T high);

  template <typename T>
  Buffer<T> input(const std::vector<T>& data);
  /// A buffer that kernels change in place. It holds `data` at the start of every run.
  template <typename T>
  Buffer<T> inout(const std::vector<T>& data);
  /// A buffer for results, final or not, which holds nothing of use at the start of a run.
  template <typename T>
  Buffer<T> output(size_t count) {
    return {allocateOutput(count * sizeof(T))};
  }
  Memory image(int width, int height, const Bytes& rgba);
  /// A run must leave it empty.
  Memory pipe(int packetBytes, int capacity) { return device_.createPipe(packetBytes, capacity); }
  /// Gives kernels a default queue.
  void useDeviceQueue() { device_.createDeviceQueue(); }

  /// After a run, `buffers` laid end to end must hold what `reference` returns.
  template <typename T>
  void expect(std::initializer_list<Buffer<T>> buffers, Tolerance tolerance,
              const std::type_identity_t<std::function<std::vector<T>()>>& reference);
  /// For a result that is in no buffer of this job. `check` says what is wrong with it, if anything.
  void expect(std::function<std::optional<std::string>()> check) { trial_.checks.push_back(std::move(check)); }

  void setWork(Work work) { trial_.work = work; }
  void setOperationsPerRun(int count) { trial_.operationsPerRun = count; }

  /// Builds the kernels, then calls `run` as often as checking and timing need.
  void measure(std::function<void()> run);

  // What `run` may do.
  void launch(std::string_view kernel, Range global, Range local, std::initializer_list<Argument> arguments) {
    device_.launch(kernel, global, local, arguments);
  }
  void clear(Memory memory) { device_.fill(memory, std::byte{0}); }
  void finish() { device_.finish(); }
  /// Waits for the first element of `buffer`.
  int readFirst(Buffer<int> buffer);

 private:
  Memory allocateOutput(size_t bytes);

  Device& device_;
  std::string_view source_;
  Size size_;
  int parameter_;
  ReferenceStore references_;
  std::function<void(Trial&)> onMeasure_;
  uint64_t randomState_ = 1;
  Trial trial_;
};

constexpr int divideUp(int value, int divisor) { return (value + divisor - 1) / divisor; }
constexpr int roundUp(int value, int multiple) { return divideUp(value, multiple) * multiple; }

}  // namespace weft::bench
