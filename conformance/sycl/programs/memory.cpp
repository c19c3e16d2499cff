// Ways to get data to a kernel, and ways to order commands.

#include "cases.h"

namespace experimental = sycl::ext::oneapi::experimental;

CASE(buffersOrderTheirKernels) {
  std::vector<int> values(1000);
  std::iota(values.begin(), values.end(), 0);
  {
    sycl::buffer buffer(values);
    for (const int factor : {2, 3}) {
      queue.submit([&](sycl::handler& handler) {
        const sycl::accessor each(buffer, handler);
        handler.parallel_for(buffer.get_range(), [=](sycl::id<1> at) { each[at] = each[at] * factor + 1; });
      });
    }
  }
  for (int index = 0; index < 1000; ++index) {
    expectEqual(values[index], (index * 2 + 1) * 3 + 1);
  }
}

CASE(accessorsReachABoxOfABuffer) {
  sycl::buffer<int, 3> buffer({5, 6, 37});
  queue.submit([&](sycl::handler& handler) { handler.fill(sycl::accessor(buffer, handler, sycl::write_only), -1); });
  queue.submit([&](sycl::handler& handler) {
    const sycl::accessor box(buffer, handler, sycl::range(2, 3, 30), sycl::id(1, 2, 4));
    handler.parallel_for(box.get_range(), [=](sycl::item<3> item) { box[item] = item.get_linear_id(); });
  });
  const sycl::host_accessor result(buffer);
  expectEqual(result[2][4][33], 179);
  expectEqual(result[1][2][4], 0);
  expectEqual(std::count(result.begin(), result.end(), -1), 5 * 6 * 37 - 180);
}

CASE(unifiedMemoryIsCopiedAndFilled) {
  constexpr int kCount = 4099;
  int* device = sycl::malloc_device<int>(kCount, queue);
  int* host = sycl::malloc_host<int>(kCount, queue);
  const sycl::event filled = queue.fill(device, 5, kCount);
  const sycl::event added = queue.parallel_for(kCount, filled, [=](sycl::id<1> at) { device[at] += at; });
  queue.copy(device, host, kCount, queue.memset(device, 0, sizeof(int), added)).wait();
  for (int index = 0; index < kCount; ++index) {
    expectEqual(host[index], index == 0 ? 0 : index + 5);
  }
  sycl::free(device, queue);
  sycl::free(host, queue);
}

CASE(kernelsFollowPointersInMemory) {
  struct Link {
    Link* next;
    int value;
  };
  Link* list = nullptr;
  for (int value = 1; value <= 10; ++value) {
    list = new (sycl::malloc_shared<Link>(1, queue)) Link{list, value};
  }
  int* sum = zeros<int>(queue, 1);
  queue.single_task([=] {
    for (const Link* link = list; link != nullptr; link = link->next) {
      *sum += link->value;
    }
  });
  queue.wait();
  expectEqual(*sum, 55);
}

// DPC++ 2025.3 copies to the wrong program if a module has specialization constants too, so those are elsewhere.
experimental::device_global<int[8]> table;
experimental::device_global<long, decltype(experimental::properties(experimental::device_image_scope))> total;

CASE(deviceGlobalsAreSeenByTheHost) {
  const int given[] = {1, 2, 3, 4, 5, 6, 7, 8};
  const long start = 1000;
  const auto addUp = [] {
    for (int index = 0; index < 8; ++index) {
      total.get() += table[index]++;
    }
  };
  queue.copy(given, table).wait();
  queue.copy(&start, total).wait();
  queue.single_task(addUp).wait();
  queue.single_task(addUp).wait();
  int last[2] = {};
  long sum = 0;
  queue.copy(table, last, 2, 6).wait();
  queue.copy(total, &sum).wait();
  expectEqual(last[1], 10);
  expectEqual(sum, 1000 + 36 + 44);
}

CASE(hostTasksRunBetweenKernels) {
  int* value = zeros<int>(queue, 1);
  const sycl::event first = queue.single_task([=] { *value = 3; });
  const sycl::event second = queue.submit([&](sycl::handler& handler) {
    handler.depends_on(first);
    handler.host_task([=] { *value *= 5; });
  });
  queue.single_task(second, [=] { *value += 1; }).wait();
  expectEqual(*value, 16);
}

CASE(graphsAreReplayed) {
  constexpr int kCount = 256;
  int* values = zeros<int>(queue, kCount);
  int* copies = zeros<int>(queue, kCount);
  expectEqual(queue.get_device().has(sycl::aspect::ext_oneapi_limited_graph), true);
  experimental::command_graph graph(queue);
  graph.begin_recording(queue);
  const sycl::event added = queue.parallel_for(kCount, [=](sycl::id<1> at) { values[at] += at; });
  const sycl::event doubled = queue.parallel_for(kCount, added, [=](sycl::id<1> at) { values[at] *= 2; });
  queue.copy(values, copies, kCount, doubled);
  graph.end_recording();
  const auto executable = graph.finalize();
  for (int round = 0; round < 3; ++round) {
    queue.ext_oneapi_graph(executable);
  }
  queue.wait();
  for (int index = 0; index < kCount; ++index) {
    expectEqual(copies[index], 14 * index);
  }
}

CASE(eventsAreProfiled) {
  sycl::queue profiled(queue.get_device(),
                       {sycl::property::queue::enable_profiling(), sycl::property::queue::in_order()});
  int* values = zeros<int>(profiled, 64);
  sycl::event event = profiled.parallel_for(64, [=](sycl::id<1> at) { values[at] = 1; });
  event.wait();
  expectEqual(event.get_profiling_info<sycl::info::event_profiling::command_start>() <=
                  event.get_profiling_info<sycl::info::event_profiling::command_end>(),
              true);
  expectEqual(std::accumulate(values, values + 64, 0), 64);
}
