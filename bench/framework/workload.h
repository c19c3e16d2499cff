#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "bench/framework/job.h"

namespace weft::bench {

/// The part of a report that a measurement belongs to. A plain `Workload` is a textbook kernel, and an `Application`
/// one is as irregular as those that applications have.
enum class Section { Workload, Sweep, Overhead, Kernel, Program, Application };

constexpr bool isOfWorkloads(Section section) {
  return section == Section::Workload || section == Section::Application;
}

struct Workload {
  std::string_view name;
  /// One line: the suite whose algorithm it follows, and what it asks of a driver.
  std::string_view summary;
  void (*host)(Job&);
  Section section = Section::Workload;
  /// The kernel file, if it is not named after the workload.
  std::string_view file;
  /// The points of a sweep.
  std::vector<int> parameters = {0};

  /// "n-body" has its kernels in "n_body.cl".
  std::string kernelFile() const;
};

/// A host file adds its workload by defining one of these.
struct Registration {
  explicit Registration(Workload workload);
};

/// In order of name.
const std::vector<Workload>& allWorkloads();
const Workload& workloadNamed(std::string_view name);

}  // namespace weft::bench
