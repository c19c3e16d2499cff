#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

/// `nodes` holds the first edge and the number of edges of each node. The search starts at the first.
Ints reference(const Ints& nodes, const Ints& edges, Ints depth) {
  Ints queue{0};
  for (size_t next = 0; next < queue.size(); ++next) {
    const int node = queue[next];
    for (const int neighbour : std::span(edges).subspan(nodes[2 * node], nodes[2 * node + 1])) {
      if (depth[neighbour] < 0) {
        depth[neighbour] = depth[node] + 1;
        queue.push_back(neighbour);
      }
    }
  }
  return depth;
}

void host(Job& job) {
  const int count = job.sized(1000, 1'000'000);
  Ints spans;
  int edgeCount = 0;
  for (const int degree : job.random(count, 2, 10)) {
    spans.insert(spans.end(), {edgeCount, degree});
    edgeCount += degree;
  }
  const Ints targets = job.random(edgeCount, 0, count - 1);
  Bytes onlyFirst(count);
  Ints unknown(count, -1);
  onlyFirst[0] = 1;
  unknown[0] = 0;
  const auto nodes = job.input(spans);
  const auto edges = job.input(targets);
  const auto frontier = job.inout(onlyFirst);
  const auto visited = job.inout(onlyFirst);
  const auto reached = job.inout(Bytes(count));
  const auto depth = job.inout(unknown);
  const auto goOn = job.output<int>(1);
  job.expect({depth}, {}, [&] { return reference(spans, targets, unknown); });
  job.measure([&] {
    do {
      job.clear(goOn);
      job.launch("expandFrontier", roundUp(count, 256), 256, {nodes, edges, frontier, reached, visited, depth, count});
      job.launch("advanceFrontier", roundUp(count, 256), 256, {frontier, reached, visited, goOn, count});
    } while (job.readFirst(goOn) != 0);
  });
}

const Registration kRegistration({"bfs",
                                  "Rodinia: breadth-first search, with few work-items active and scattered accesses",
                                  host});

}  // namespace
}  // namespace weft::bench
