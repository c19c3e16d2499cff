#pragma once

// What the tests are written with: Khronos' C API through the loader, on the first device of the first platform.
//
//   Buffer<int> values({1, 2, 3});
//   Kernel("kernel void k(global int* v, int n) { v[get_global_id(0)] *= n; }").run({3}, values, 2);
//   EXPECT_EQ(values.read(), (std::vector{2, 4, 6}));
//
// A call that fails throws `Failure`, which fails the test with the code and any build log.

#include <CL/cl.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace weft::test {

struct Failure : std::runtime_error {
  Failure(cl_int code, const std::string& what);
  cl_int code;
};

void check(cl_int code, const std::string& what = "an OpenCL call");

cl_platform_id platform();
cl_device_id device();
cl_context context();
cl_command_queue queue();

void release(cl_context handle);
void release(cl_device_id handle);
void release(cl_command_queue handle);
void release(cl_mem handle);
void release(cl_sampler handle);
void release(cl_program handle);
void release(cl_kernel handle);
void release(cl_event handle);

/// Releases a handle when its last copy goes.
template <typename Handle>
class Owned {
 public:
  Owned() = default;
  explicit Owned(Handle handle) : handle_(handle, [](Handle owned) { release(owned); }) {}

  Handle get() const { return handle_.get(); }
  operator Handle() const { return get(); }

 private:
  std::shared_ptr<std::remove_pointer_t<Handle>> handle_;
};

/// Calls a function whose last parameter receives an error code: `create(clCreateUserEvent, context())`.
template <typename Function, typename... Arguments>
auto create(Function function, const Arguments&... arguments) {
  cl_int code = CL_SUCCESS;
  auto handle = function(arguments..., &code);
  check(code, "creating an object");
  return Owned(handle);
}

/// The error code of the same kind of call.
template <typename Function, typename... Arguments>
cl_int creationCode(Function function, const Arguments&... arguments) {
  cl_int code = CL_SUCCESS;
  if (auto handle = function(arguments..., &code)) {
    release(handle);
  }
  return code;
}

/// The answer to a query: `info<cl_uint>(clGetDeviceInfo, device(), CL_DEVICE_ADDRESS_BITS)`.
template <typename T, typename Function, typename... Arguments>
std::vector<T> infoList(Function function, const Arguments&... arguments) {
  size_t bytes = 0;
  check(function(arguments..., 0, nullptr, &bytes), "a query");
  constexpr size_t kSize = sizeof(T);
  check(bytes % kSize == 0 ? CL_SUCCESS : CL_INVALID_VALUE, "a query for a type of another size");
  std::vector<T> values(bytes / kSize);
  check(function(arguments..., bytes, static_cast<void*>(values.data()), nullptr), "a query");
  return values;
}

template <typename T, typename Function, typename... Arguments>
T info(Function function, const Arguments&... arguments) {
  if constexpr (std::is_same_v<T, std::string>) {
    return infoList<char>(function, arguments...).data();
  } else {
    return infoList<T>(function, arguments...).at(0);
  }
}

template <typename T>
class Buffer : public Owned<cl_mem> {
 public:
  explicit Buffer(const std::vector<T>& values)
      : Owned(create(clCreateBuffer, context(), CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T),
                     const_cast<T*>(values.data()))),
        count_(values.size()) {}
  explicit Buffer(std::initializer_list<T> values) : Buffer(std::vector<T>(values)) {}
  explicit Buffer(size_t count, const T& value = T{}) : Buffer(std::vector<T>(count, value)) {}

  size_t size() const { return count_; }

  std::vector<T> read() const {
    std::vector<T> values(count_);
    check(clEnqueueReadBuffer(queue(), *this, CL_TRUE, 0, count_ * sizeof(T), values.data(), 0, nullptr, nullptr));
    return values;
  }

 private:
  size_t count_;
};

class Program : public Owned<cl_program> {
 public:
  /// Builds it.
  explicit Program(const std::string& source, const std::string& options = "");
  explicit Program(const Owned<cl_program>& built) : Owned(built) {}

  std::string log() const;
};

/// A program that is not built yet.
Owned<cl_program> programFrom(const std::string& source, cl_context in = context());
std::string buildLog(cl_program program);
/// Compiles each of `sources` by itself, and links them.
Program linkSources(const std::vector<std::string>& sources, const std::string& options = "");

/// An argument that points to this many bytes of local memory.
struct Local {
  size_t bytes;
};

/// One to three sizes.
struct Sizes : std::vector<size_t> {
  Sizes() = default;
  Sizes(size_t x) : vector{x} {}
  Sizes(std::initializer_list<size_t> sizes) : vector(sizes) {}
};

/// `{64}`, `{64, 16}` for groups of 16, `{{8, 8}, {4, 2}}`, or `{.global = {8, 8}, .offset = {1, 0}}`.
struct Range {
  Sizes global;
  Sizes local;
  Sizes offset;
};

class Kernel : public Owned<cl_kernel> {
 public:
  explicit Kernel(const Program& program, const std::string& name = "k");
  /// The kernel named `k` of a new program.
  explicit Kernel(const std::string& source, const std::string& options = "") : Kernel(Program(source, options)) {}

  /// Each argument is a `Buffer`, another `Owned` handle, a `Local` or a plain value.
  template <typename... Arguments>
  const Kernel& bind(const Arguments&... arguments) const {
    [[maybe_unused]] cl_uint index = 0;
    (set(index++, arguments), ...);
    return *this;
  }

  template <typename T>
  void set(cl_uint index, const T& argument) const {
    if constexpr (std::is_same_v<T, Local>) {
      setBytes(index, argument.bytes, nullptr);
    } else if constexpr (requires { argument.get(); }) {
      const void* handle = argument.get();
      setBytes(index, sizeof handle, static_cast<const void*>(&handle));
    } else {
      setBytes(index, sizeof(T), static_cast<const void*>(&argument));
    }
  }

  Owned<cl_event> enqueue(const Range& range, cl_command_queue on = queue(),
                          const std::vector<cl_event>& after = {}) const;

  /// Binds, launches and waits.
  template <typename... Arguments>
  void run(const Range& range, const Arguments&... arguments) const {
    wait(bind(arguments...).enqueue(range));
  }

  static void wait(cl_event event);

 private:
  void setBytes(cl_uint index, size_t size, const void* value) const;
};

/// `make(0)` to `make(count - 1)`.
template <typename Make>
auto tabulate(size_t count, Make make) {
  std::vector<decltype(make(count))> values;
  values.reserve(count);
  for (size_t index = 0; index < count; ++index) {
    values.push_back(make(index));
  }
  return values;
}

/// The code of the `Failure` that `action` throws, or `CL_SUCCESS`.
template <typename Action>
cl_int codeOf(const Action& action) {
  try {
    action();
  } catch (const Failure& failure) {
    return failure.code;
  }
  return CL_SUCCESS;
}

}  // namespace weft::test
