#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

std::vector<Workload>& registry() {
  static std::vector<Workload> workloads;
  return workloads;
}

}  // namespace

std::string Workload::kernelFile() const {
  if (!file.empty()) {
    return std::string(file);
  }
  std::string stem(name);
  std::ranges::replace(stem, '-', '_');
  return stem + ".cl";
}

Registration::Registration(Workload workload) {
  const auto place = std::ranges::upper_bound(registry(), workload.name, {}, &Workload::name);
  registry().insert(place, std::move(workload));
}

const std::vector<Workload>& allWorkloads() { return registry(); }

const Workload& workloadNamed(std::string_view name) {
  const auto found = std::ranges::find(registry(), name, &Workload::name);
  if (found == registry().end()) {
    throw std::runtime_error("there is no workload named " + std::string(name));
  }
  return *found;
}

}  // namespace weft::bench
