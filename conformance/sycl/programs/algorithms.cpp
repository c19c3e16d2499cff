// oneDPL's algorithms.

// oneDPL asks to come before the standard headers.
#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/numeric>
//
#include "cases.h"

/// oneDPL has other kernels for one group than for many.
constexpr int kCounts[] = {1000, 300'007};

CASE(reduce) {
  for (const int count : kCounts) {
    const int* values = shared<int>(queue, count, scrambled);
    expectEqual(dpl::reduce(dpl::execution::make_device_policy(queue), values, values + count, 0L),
                std::accumulate(values, values + count, 0L));
  }
}

CASE(scan) {
  for (const int count : kCounts) {
    const int* values = shared<int>(queue, count, scrambled);
    int* sums = zeros<int>(queue, count);
    dpl::inclusive_scan(dpl::execution::make_device_policy(queue), values, values + count, sums);
    for (int at = 0, sum = 0; at < count; ++at) {
      expectEqual(sums[at], sum += values[at]);
    }
  }
}

/// With a comparison it is a merge sort, and without one a radix sort.
void expectSorted(sycl::queue& queue, auto... comparison) {
  for (const int count : kCounts) {
    int* values = shared<int>(queue, count, [](size_t index) { return index * 2654435761U; });
    std::vector<int> wanted(values, values + count);
    std::sort(wanted.begin(), wanted.end(), comparison...);
    dpl::sort(dpl::execution::make_device_policy(queue), values, values + count, comparison...);
    for (int at = 0; at < count; ++at) {
      expectEqual(values[at], wanted[at]);
    }
  }
}

CASE(radixSort) { expectSorted(queue); }

CASE(mergeSort) {
  expectSorted(queue, [](int a, int b) { return (a ^ 255) < (b ^ 255); });
}
