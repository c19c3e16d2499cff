#include <array>
#include <cstring>
#include <span>
#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr int kLeaf = 8;
using Point = std::array<int, 2>;

void build(std::span<Point> points, size_t node, int axis, Ints& boxes) {
  for (const int side : {0, 1}) {
    const auto [low, high] = std::ranges::minmax(points, {}, [&](const Point& point) { return point[side]; });
    boxes[4 * node + side] = low[side];
    boxes[4 * node + 2 + side] = high[side];
  }
  if (points.size() > kLeaf) {
    std::ranges::stable_sort(points, {}, [&](const Point& point) { return point[axis]; });
    build(points.first(points.size() / 2), 2 * node + 1, 1 - axis, boxes);
    build(points.last(points.size() / 2), 2 * node + 2, 1 - axis, boxes);
  }
}

void host(Job& job) {
  const int count = job.sized(512, 16384);
  const int radius = job.sized(900, 300);
  const Ints coordinates = job.random(2 * count, 0, 9999);
  std::vector<Point> points(count);
  std::memcpy(points.data(), coordinates.data(), count * sizeof(Point));
  Ints tree(4 * (2 * count / kLeaf - 1));
  build(points, 0, 0, tree);
  // The first half of the queries are the points in order, so neighbours walk alike. The rest lie anywhere.
  Ints sorted(2 * count);
  std::memcpy(sorted.data(), points.data(), count * sizeof(Point));
  Ints places = coordinates;
  std::copy_n(sorted.begin(), count, places.begin());

  const auto queries = job.input(places);
  const auto boxes = job.input(tree);
  const auto leaves = job.input(sorted);
  const auto counts = job.output<int>(count);
  job.expect({counts}, {}, [&] {
    Ints expected;
    for (int query = 0; query < count; ++query) {
      expected.push_back(std::ranges::count_if(points, [&](const Point& point) {
        const int x = point[0] - places[2 * query];
        const int y = point[1] - places[2 * query + 1];
        return x * x + y * y <= radius * radius;
      }));
    }
    return expected;
  });
  job.measure([&] { job.launch("countNear", count, 64, {counts, queries, boxes, leaves, count / kLeaf - 1, radius}); });
}

const Registration kRegistration(
    {"range-count", "Databases: the points near each of many places, by a walk through a tree with a stack", host,
     Section::Application});

}  // namespace
}  // namespace weft::bench
