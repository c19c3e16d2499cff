// What kernels say. test_sycl.py knows what each case must print.

#undef NDEBUG
#include <cassert>

#include "cases.h"

CASE(formatted) {
  queue.parallel_for(3, [](sycl::id<1> at) {
    if (at == 2) {
      sycl::ext::oneapi::experimental::printf("item %d has %.2f and %s\n", static_cast<int>(at), 0.25F * at[0], "text");
    }
  });
}

CASE(streamed) {
  queue.submit([](sycl::handler& handler) {
    sycl::stream out(1024, 128, handler);
    handler.single_task(
        [=] { out << "vector " << sycl::int2(4, -5) << ' ' << 1.5F << sycl::hex << ' ' << 255 << sycl::endl; });
  });
}

void assertBelow(sycl::queue& queue, int limit) {
  int* passed = zeros<int>(queue, 64);
  queue.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> item) {
    const int own = item.get_global_id(0);
    assert(own < limit && "too far");
    sycl::group_barrier(item.get_group());
    passed[own] = 1;
  });
  queue.wait_and_throw();
  std::printf("%d passed\n", std::accumulate(passed, passed + 64, 0));
}

CASE(assertionHolds) { assertBelow(queue, 64); }

CASE(assertionFails) { assertBelow(queue, 63); }
