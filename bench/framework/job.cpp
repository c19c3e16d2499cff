#include "bench/framework/job.h"

#include <utility>

namespace weft::bench {
namespace {

/// Knuth's MMIX generator. The standard library's distributions differ from one implementation to the next.
uint32_t nextRandom(uint64_t& state) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state >> 32;
}

template <typename T>
std::vector<T> readAll(Device& device, const std::vector<Buffer<T>>& buffers, size_t count) {
  std::vector<T> elements(count);
  std::span<std::byte> rest = std::as_writable_bytes(std::span(elements));
  for (const Buffer<T>& buffer : buffers) {
    device.read(buffer, rest.first(buffer.bytes));
    rest = rest.subspan(buffer.bytes);
  }
  return elements;
}

}  // namespace

Job::Job(Device& device, std::string_view source, Size size, int parameter, ReferenceStore references,
         std::function<void(Trial&)> onMeasure)
    : device_(device),
      source_(source),
      size_(size),
      parameter_(parameter),
      references_(references),
      onMeasure_(std::move(onMeasure)) {}

template <typename T>
std::vector<T> Job::random(size_t count, T low, T high) {
  std::vector<T> values(count);
  for (T& value : values) {
    const uint64_t bits = nextRandom(randomState_);
    if constexpr (std::is_floating_point_v<T>) {
      value = low + (high - low) * (bits * 0x1p-32);
    } else {
      value = low + (bits * (int64_t{high} - low + 1) >> 32);
    }
  }
  return values;
}

template <typename T>
Buffer<T> Job::input(const std::vector<T>& data) {
  const Memory memory = device_.allocate(data.size() * sizeof(T), Access::ReadOnly);
  device_.write(memory, std::as_bytes(std::span(data)));
  return {memory};
}

template <typename T>
Buffer<T> Job::inout(const std::vector<T>& data) {
  const Memory memory = device_.allocate(data.size() * sizeof(T), Access::ReadWrite);
  trial_.restorers.push_back([this, memory, data] { device_.write(memory, std::as_bytes(std::span(data))); });
  return {memory};
}

Memory Job::allocateOutput(size_t bytes) {
  return trial_.outputs.emplace_back(device_.allocate(bytes, Access::ReadWrite));
}

Memory Job::image(int width, int height, const Bytes& rgba) {
  return device_.createImage(width, height, std::as_bytes(std::span(rgba)));
}

template <typename T>
void Job::expect(std::initializer_list<Buffer<T>> buffers, Tolerance tolerance,
                 const std::type_identity_t<std::function<std::vector<T>()>>& reference) {
  size_t count = 0;
  for (const Buffer<T>& buffer : buffers) {
    count += buffer.bytes / sizeof(T);
  }
  std::vector<T> expected(count);
  if (!references_.load(std::as_writable_bytes(std::span(expected)))) {
    expected = reference();
    if (expected.size() != count) {
      throw std::logic_error("the reference and the buffers differ in size");
    }
    references_.save(std::as_bytes(std::span(expected)));
  }
  expect([this, buffers = std::vector(buffers), expected = std::move(expected), tolerance] {
    return findMismatch<T>(readAll(device_, buffers, expected.size()), expected, tolerance);
  });
}

void Job::measure(std::function<void()> run) {
  if (trial_.checks.empty()) {
    throw std::logic_error("the workload expects no result");
  }
  trial_.build = [this] { device_.build(source_); };
  trial_.run = std::move(run);
  onMeasure_(trial_);
}

int Job::readFirst(Buffer<int> buffer) {
  int value = 0;
  device_.read(buffer, std::as_writable_bytes(std::span(&value, 1)));
  return value;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define WEFT_INSTANTIATE_FOR(T)                         \
  template std::vector<T> Job::random(size_t, T, T);    \
  template Buffer<T> Job::input(const std::vector<T>&); \
  template Buffer<T> Job::inout(const std::vector<T>&); \
  template void Job::expect(std::initializer_list<Buffer<T>>, Tolerance, const std::function<std::vector<T>()>&);
// NOLINTEND(bugprone-macro-parentheses)

WEFT_INSTANTIATE_FOR(float)
WEFT_INSTANTIATE_FOR(int)
WEFT_INSTANTIATE_FOR(uint32_t)
WEFT_INSTANTIATE_FOR(uint8_t)

}  // namespace weft::bench
