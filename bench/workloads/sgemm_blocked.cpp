#include "bench/workloads/matrix.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  const int n = job.sized(128, 768);
  measureSgemm(job, n, "sgemmBlocked", {n, n / 16}, {128, 1});
}

const Registration kRegistration({"sgemm-blocked", "Parboil: a matrix product with 16 sums per work-item in registers",
                                  host});

}  // namespace
}  // namespace weft::bench
