// What work-items do together.

#include <algorithm>

#include "cases.h"

constexpr int kCount = 384;

CASE(reductionsCombineARange) {
  constexpr int kMany = 100'003;
  const int* values = shared<int>(queue, kMany, scrambled);
  long* sum = zeros<long>(queue, 1);
  float* greatest = zeros<float>(queue, 1);
  queue.parallel_for(sycl::range(kMany), sycl::reduction(sum, sycl::plus<>()),
                     sycl::reduction(greatest, sycl::maximum<>()), [=](sycl::id<1> at, auto& total, auto& most) {
                       total += values[at];
                       most.combine(values[at]);
                     });
  queue.wait();
  expectEqual(*sum, std::accumulate(values, values + kMany, 0L));
  expectEqual(*greatest, 100);

  double* half = zeros<double>(queue, 1);
  queue.parallel_for(sycl::nd_range<1>(kCount, 64), sycl::reduction(half, sycl::plus<>()),
                     [=](sycl::nd_item<1> item, auto& total) { total += 0.5 * values[item.get_global_id()]; });
  queue.wait();
  expectEqual(*half, 0.5 * std::accumulate(values, values + kCount, 0));
}

CASE(localMemoryTransposesATile) {
  const int* from = shared<int>(queue, 32 * 32, std::identity());
  int* to = zeros<int>(queue, 32 * 32);
  queue.submit([&](sycl::handler& handler) {
    const sycl::local_accessor<int, 2> tile({16, 17}, handler);
    handler.parallel_for(sycl::nd_range<2>({32, 32}, {16, 16}), [=](sycl::nd_item<2> item) {
      const size_t y = item.get_local_id(0);
      const size_t x = item.get_local_id(1);
      auto corner = sycl::ext::oneapi::group_local_memory_for_overwrite<size_t>(item.get_group());
      if (item.get_group().leader()) {
        *corner = item.get_group(1) * 16 * 32 + item.get_group(0) * 16;
      }
      tile[y][x] = from[item.get_global_linear_id()];
      sycl::group_barrier(item.get_group());
      to[*corner + y * 32 + x] = tile[x][y];
    });
  });
  queue.wait();
  for (int index = 0; index < 32 * 32; ++index) {
    expectEqual(to[index], index % 32 * 32 + index / 32);
  }
}

CASE(hierarchicalKernelsShareTheirVariables) {
  int* values = shared<int>(queue, kCount, std::identity());
  queue.submit([&](sycl::handler& handler) {
    handler.parallel_for_work_group(sycl::range(kCount / 32), sycl::range(32), [=](sycl::group<1> group) {
      int row[32];
      group.parallel_for_work_item(
          [&](sycl::h_item<1> item) { row[item.get_local_id(0)] = values[item.get_global_id()]; });
      group.parallel_for_work_item(
          [&](sycl::h_item<1> item) { values[item.get_global_id()] = row[31 - item.get_local_id(0)]; });
    });
  });
  queue.wait();
  for (int index = 0; index < kCount; ++index) {
    expectEqual(values[index], index ^ 31);
  }
}

/// Checks a reduction and both scans, over groups of `kSize` that `groupOf` gives.
template <class T, class Operation, int kSize>
void expectCombined(sycl::queue& queue, auto groupOf) {
  // Mostly ones, so that products stay exact.
  const T* values = shared<T>(queue, kCount, [](size_t index) { return index % 31 == 5 ? 2 + index % 2 : 1; });
  T* results = zeros<T>(queue, 3 * kCount);
  queue.parallel_for(sycl::nd_range<1>(kCount, 96), [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(16)]] {
    const size_t at = item.get_global_id(0);
    results[3 * at] = sycl::reduce_over_group(groupOf(item), values[at], Operation());
    results[3 * at + 1] = sycl::inclusive_scan_over_group(groupOf(item), values[at], Operation());
    results[3 * at + 2] = sycl::exclusive_scan_over_group(groupOf(item), values[at], Operation());
  });
  queue.wait();
  for (int at = 0; at < kCount; ++at) {
    const int first = at - at % kSize;
    const auto upTo = [&](int end) {
      return std::accumulate(values + first, values + end, sycl::known_identity_v<Operation, T>, Operation());
    };
    expectEqual(results[3 * at], upTo(first + kSize));
    expectEqual(results[3 * at + 1], upTo(at + 1));
    expectEqual(results[3 * at + 2], upTo(at));
  }
}

template <class T, template <class> class... Operations>
void expectEachCombined(sycl::queue& queue) {
  (expectCombined<T, Operations<T>, 96>(queue, [](sycl::nd_item<1> item) { return item.get_group(); }), ...);
  (expectCombined<T, Operations<T>, 16>(queue, [](sycl::nd_item<1> item) { return item.get_sub_group(); }), ...);
}

CASE(groupsCombineWithEachOperation) {
  expectEachCombined<int, sycl::plus, sycl::multiplies, sycl::minimum, sycl::bit_and, sycl::bit_or>(queue);
  expectEachCombined<unsigned long, sycl::maximum, sycl::bit_xor>(queue);
  expectEachCombined<short, sycl::plus, sycl::minimum>(queue);
  expectEachCombined<unsigned char, sycl::maximum>(queue);
  expectEachCombined<double, sycl::plus, sycl::multiplies>(queue);
  expectEachCombined<bool, sycl::logical_and, sycl::logical_or>(queue);
}

CASE(groupsVoteAndWorkThroughRanges) {
  const int* values = shared<int>(queue, kCount, scrambled);
  int* inclusive = zeros<int>(queue, kCount);
  int* exclusive = zeros<int>(queue, kCount);
  int* answers = zeros<int>(queue, 8);
  queue.parallel_for(sycl::nd_range<2>({5, 10}, {5, 10}), [=](sycl::nd_item<2> item) {
    const sycl::group<2> group = item.get_group();
    const int own = item.get_local_linear_id();
    const int* end = values + kCount;
    sycl::joint_inclusive_scan(group, values, end, inclusive, sycl::plus<>());
    sycl::joint_exclusive_scan(group, values, end, exclusive, 9, sycl::plus<>());
    const int found[] = {sycl::joint_reduce(group, values, end, sycl::plus<>()),
                         sycl::group_broadcast(group, own, sycl::id(3, 4)),
                         sycl::any_of_group(group, own == 49),
                         sycl::all_of_group(group, own < 49),
                         sycl::none_of_group(group, own > 49),
                         sycl::joint_any_of(group, values, end, [](int each) { return each == 100; }),
                         sycl::joint_all_of(group, values, end, [](int each) { return each > 0; }),
                         sycl::joint_none_of(group, values, end, [](int each) { return each < 0; })};
    if (own < 8) {
      answers[own] = found[own];
    }
  });
  queue.wait();
  int sum = 0;
  for (int at = 0; at < kCount; ++at) {
    expectEqual(exclusive[at], sum + 9);
    expectEqual(inclusive[at], sum += values[at]);
  }
  const int wanted[] = {sum, 34, 1, 0, 1, 1, 0, 1};
  for (int index = 0; index < 8; ++index) {
    expectEqual(answers[index], wanted[index]);
  }
}

template <int kSize>
void expectExchanges(sycl::queue& queue) {
  struct Pair {
    char small;
    double large;
  };
  long* results = zeros<long>(queue, 7 * kCount);
  queue.parallel_for(sycl::nd_range<1>(kCount, 128), [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(kSize)]] {
    const sycl::sub_group lanes = item.get_sub_group();
    const int at = item.get_global_id(0);
    long* own = results + 7 * at;
    own[0] = lanes.get_max_local_range()[0];
    own[1] = sycl::shift_group_left(lanes, at, 3);
    own[2] = sycl::shift_group_right(lanes, sycl::float4(at), 2).w();
    own[3] = sycl::permute_group_by_xor(lanes, long{at} << 32, 5);
    own[4] = sycl::select_from_group(lanes, Pair{1, 2.0 * at}, kSize - 1 - at % kSize).large;
    own[5] = sycl::group_broadcast(lanes, static_cast<short>(at), 6);
    own[6] = sycl::ext::oneapi::group_ballot(lanes, at % 4 == 0).count();
  });
  queue.wait();
  for (int at = 0; at < kCount; ++at) {
    const long* own = results + 7 * at;
    const int lane = at % kSize;
    expectEqual(own[0], kSize);
    expectEqual(lane + 3 >= kSize || own[1] == at + 3, true);
    expectEqual(lane < 2 || own[2] == at - 2, true);
    expectEqual(own[3], long{at ^ 5} << 32);
    expectEqual(own[4], 2 * (at ^ (kSize - 1)));
    expectEqual(own[5], at - lane + 6);
    expectEqual(own[6], kSize / 4);
  }
}

CASE(subGroupsOfEachSizeExchangeValues) {
  expectEqual(queue.get_device().get_info<sycl::info::device::sub_group_sizes>().size() >= 4, true);
  expectExchanges<8>(queue);
  expectExchanges<16>(queue);
  expectExchanges<32>(queue);
  expectExchanges<64>(queue);
}

CASE(subGroupsLoadAndStoreBlocks) {
  namespace experimental = sycl::ext::oneapi::experimental;
  int* values = shared<int>(queue, 2 * kCount, std::identity());
  queue.parallel_for(sycl::nd_range<1>(kCount, 64), [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(16)]] {
    const experimental::properties striped{experimental::data_placement_striped, experimental::contiguous_memory,
                                           experimental::full_group};
    int* block = values + item.get_global_id(0) / 16 * 32;
    sycl::int2 pair;
    experimental::group_load(item.get_sub_group(), block, pair, striped);
    experimental::group_store(item.get_sub_group(), sycl::int2(pair.y(), pair.x()), block, striped);
  });
  queue.wait();
  for (int at = 0; at < 2 * kCount; ++at) {
    expectEqual(values[at], at ^ 16);
  }
}

template <class T>
using Atomic = sycl::atomic_ref<T, sycl::memory_order::acq_rel, sycl::memory_scope::device>;

template <class T>
void expectAtomic(sycl::queue& queue) {
  T* results = shared<T>(queue, 5, [](size_t) { return 50; });
  queue.submit([&](sycl::handler& handler) {
    const sycl::local_accessor<T> subtotal(1, handler);
    handler.parallel_for(sycl::nd_range<1>(kCount, 64), [=](sycl::nd_item<1> item) {
      const T own = item.get_global_id(0);
      Atomic<T>(subtotal[0]).store(0);
      sycl::group_barrier(item.get_group());
      Atomic<T>(subtotal[0]) += own;
      sycl::group_barrier(item.get_group());
      if (item.get_group().leader()) {
        Atomic<T>(results[0]).fetch_add(Atomic<T>(subtotal[0]).exchange(0));
      }
      Atomic<T>(results[1]).fetch_min(own);
      Atomic<T>(results[2]).fetch_max(own);
      Atomic<T>(results[3]).fetch_sub(1);
      for (T seen = 0; !Atomic<T>(results[4]).compare_exchange_weak(seen, seen + 2);) {
      }
    });
  });
  queue.wait();
  const int wanted[] = {50 + kCount * (kCount - 1) / 2, 0, kCount - 1, 50 - kCount, 50 + 2 * kCount};
  for (int index = 0; index < 5; ++index) {
    expectEqual(results[index], wanted[index]);
  }
}

CASE(atomicReferencesLoseNoUpdate) {
  expectAtomic<int>(queue);
  expectAtomic<long>(queue);
  expectAtomic<float>(queue);
  expectAtomic<double>(queue);
}
