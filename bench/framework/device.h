#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string_view>
#include <type_traits>

namespace weft::bench {

/// The size of a launch or of its work-groups.
struct Range {
  Range(int x) : dimensions(1), extent{x, 1, 1} {}
  Range(int x, int y) : dimensions(2), extent{x, y, 1} {}
  Range(int x, int y, int z) : dimensions(3), extent{x, y, z} {}

  int dimensions;
  std::array<int, 3> extent;
};

/// A buffer, image or pipe that a Device owns.
struct Memory {
  size_t index = 0;
  size_t bytes = 0;
};

/// A kernel argument that points to local memory of this size.
struct LocalMemory {
  size_t bytes = 0;
};

struct Argument {
  enum class Kind { Value, Memory, Local };

  Argument(Memory memory) : kind(Kind::Memory), memory(memory) {}
  Argument(LocalMemory local) : kind(Kind::Local), size(local.bytes) {}
  template <typename T>
    requires std::is_arithmetic_v<T>
  Argument(T scalar) : kind(Kind::Value), size(sizeof(T)) {
    std::memcpy(value.data(), &scalar, sizeof(T));
  }

  Kind kind;
  Memory memory;
  size_t size = 0;
  std::array<std::byte, 8> value{};
};

/// The device lacks something that a workload needs. That is no failure: the workload is skipped.
struct Unsupported : std::runtime_error {
  using runtime_error::runtime_error;
};

enum class Access { ReadOnly, ReadWrite };

/// What a workload runs on: an OpenCL device with one in-order queue, or the hand-written yardsticks.
class Device {
 public:
  virtual ~Device() = default;

  virtual void build(std::string_view source) = 0;
  virtual Memory allocate(size_t bytes, Access access) = 0;
  /// A read-only image of four normalised bytes per pixel.
  virtual Memory createImage(int width, int height, std::span<const std::byte> pixels) = 0;
  /// After either of these two, kernels are built as OpenCL C 2.0.
  virtual Memory createPipe(int /*packetBytes*/, int /*capacity*/) { throw Unsupported("the device has no pipes"); }
  virtual void createDeviceQueue() { throw Unsupported("the device's kernels cannot enqueue others"); }

  /// Reads and writes block. Fills and launches do not.
  virtual void write(Memory memory, std::span<const std::byte> from) = 0;
  virtual void read(Memory memory, std::span<std::byte> into) = 0;
  virtual void fill(Memory memory, std::byte value) = 0;
  virtual void launch(std::string_view kernel, Range global, Range local, std::span<const Argument> arguments) = 0;
  virtual void finish() = 0;
};

}  // namespace weft::bench
