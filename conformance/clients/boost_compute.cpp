// Boost.Compute's algorithms, against the standard library's.

#include <algorithm>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>
#include <cstdio>
#include <numeric>
#include <random>

namespace {

namespace compute = boost::compute;

void expect(bool holds, const char* what) {
  if (!holds) {
    throw std::runtime_error(std::string(what) + " is wrong");
  }
}

std::vector<int> onHost(const compute::vector<int>& values) {
  std::vector<int> copy(values.size());
  compute::copy(values.begin(), values.end(), copy.begin());
  return copy;
}

}  // namespace

int main() try {
  std::vector<int> expected(100'003);
  std::minstd_rand random(expected.size());
  std::ranges::generate(expected, [&] { return random() % 2000; });
  compute::vector<int> values(expected.begin(), expected.end());

  compute::transform(values.begin(), values.end(), values.begin(), 3 * compute::lambda::_1 - 2500);
  std::ranges::transform(expected, expected.begin(), [](int value) { return 3 * value - 2500; });
  expect(onHost(values) == expected, "transform");

  int sum = 0;
  compute::reduce(values.begin(), values.end(), &sum);
  expect(sum == std::reduce(expected.begin(), expected.end()), "reduce");

  compute::sort(values.begin(), values.end());
  std::ranges::sort(expected);
  expect(onHost(values) == expected, "sort");

  compute::inclusive_scan(values.begin(), values.end(), values.begin());
  std::inclusive_scan(expected.begin(), expected.end(), expected.begin());
  expect(onHost(values) == expected, "scan");
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
