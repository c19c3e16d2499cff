#pragma once

// A program is a list of cases. It runs the one that its argument names.

#include <cstdio>
#include <map>
#include <numeric>
#include <sstream>
#include <sycl/sycl.hpp>
#include <vector>

using Case = void (*)(sycl::queue&);

inline std::map<std::string, Case> cases;

#define CASE(name)                                                    \
  static void name(sycl::queue& queue);                               \
  static const bool name##Listed = cases.emplace(#name, name).second; \
  static void name(sycl::queue& queue)

template <class T, class U>
void expectNear(const T& got, const U& wanted, double tolerance, int line = __builtin_LINE()) {
  const bool isEqual = got == static_cast<T>(wanted);
  if (!isEqual && !(std::abs(static_cast<double>(got) - static_cast<double>(wanted)) < tolerance)) {
    std::ostringstream message;
    message << "line " << line << ": got " << +got << ", wanted " << +wanted;
    throw std::runtime_error(message.str());
  }
}

void expectEqual(const auto& got, const auto& wanted, int line = __builtin_LINE()) { expectNear(got, wanted, 0, line); }

/// Shared memory that lasts as long as the process, with `make(index)` in each element.
template <class T>
T* shared(sycl::queue& queue, size_t count, auto make) {
  T* values = sycl::malloc_shared<T>(count, queue);
  for (size_t index = 0; index < count; ++index) {
    values[index] = static_cast<T>(make(index));
  }
  return values;
}

template <class T>
T* zeros(sycl::queue& queue, size_t count) {
  return shared<T>(queue, count, [](size_t) { return T{}; });
}

/// From 0 to 100, in no order.
inline int scrambled(size_t index) { return static_cast<int>((index * 7919 + 13) % 101); }

int main(int count, char** arguments) try {
  sycl::queue queue;
  cases.at(count > 1 ? arguments[1] : "")(queue);
  queue.wait_and_throw();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
