// For a machine of two nodes with two processors each: see boot.sh.

#include <sys/syscall.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <set>

#include "conformance/support/kit.h"

namespace weft::test {
namespace {

constexpr size_t kBytes = size_t{128} << 20;
constexpr size_t kSamples = 64;

/// The node of each of some evenly spaced pages.
std::vector<int> nodesOf(cl_mem buffer) {
  cl_int code = CL_SUCCESS;
  auto* start = static_cast<char*>(
      clEnqueueMapBuffer(queue(), buffer, CL_TRUE, CL_MAP_READ, 0, kBytes, 0, nullptr, nullptr, &code));
  check(code);
  std::vector<void*> pages(kSamples);
  for (size_t sample = 0; sample < kSamples; ++sample) {
    pages[sample] = start + (2 * sample + 1) * (kBytes / kSamples / 2);
  }
  std::vector<int> nodes(kSamples);
  EXPECT_EQ(syscall(SYS_move_pages, 0, kSamples, pages.data(), nullptr, nodes.data(), 0), 0);
  check(clEnqueueUnmapMemObject(queue(), buffer, start, 0, nullptr, nullptr));
  return nodes;
}

/// The node that has most of the first half. The other must have most of the second.
int nodeOfFirstHalf(cl_mem buffer) {
  const std::vector<int> nodes = nodesOf(buffer);
  const auto middle = nodes.begin() + kSamples / 2;
  const int first = std::count(nodes.begin(), middle, 0) > std::count(nodes.begin(), middle, 1) ? 0 : 1;
  // An emulator's processors take turns, so a good deal is stolen.
  EXPECT_GE(std::count(nodes.begin(), middle, first), kSamples / 3) << testing::PrintToString(nodes);
  EXPECT_GE(std::count(middle, nodes.end(), 1 - first), kSamples / 3) << testing::PrintToString(nodes);
  return first;
}

Owned<cl_mem> untouched() { return create(clCreateBuffer, context(), CL_MEM_READ_WRITE, kBytes, nullptr); }

TEST(Numa, KernelsFillsAndCopiesDivideABufferAlike) {
  const auto written = untouched();
  Kernel("kernel void k(global int* v) { v[get_global_id(0)] = 1; }").run({kBytes / sizeof(int)}, written);
  const int first = nodeOfFirstHalf(written);

  const auto filled = untouched();
  const int zero = 0;
  check(clEnqueueFillBuffer(queue(), filled, &zero, sizeof zero, 0, kBytes, 0, nullptr, nullptr));
  EXPECT_EQ(nodeOfFirstHalf(filled), first);

  EXPECT_EQ(nodeOfFirstHalf(Buffer<char>(kBytes)), first);
}

TEST(Numa, EachWorkerKeepsToOneNode) {
  const Buffer<char> wakesAll(kBytes);
  std::multiset<std::string> masks;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::ifstream status(task.path() / "status");
    std::string line;
    for (const bool isWorker = std::getline(status, line) && line.ends_with("weft-worker");
         isWorker && std::getline(status, line);) {
      if (line.starts_with("Cpus_allowed_list:")) {
        masks.insert(line.substr(line.find('\t') + 1));
      }
    }
  }
  EXPECT_EQ(masks, (std::multiset<std::string>{"0-1", "0-1", "2-3", "2-3"}));
}

}  // namespace
}  // namespace weft::test
