#include "bench/workloads/matrix.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  const int n = job.sized(48, 640);
  measureSgemm(job, n, "sgemmTiled", {n, n}, {16, 16});
}

const Registration kRegistration({"sgemm-tiled", "Parboil: a matrix product through 16 x 16 tiles in local memory",
                                  host});

}  // namespace
}  // namespace weft::bench
