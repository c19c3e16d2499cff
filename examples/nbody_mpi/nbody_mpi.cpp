// An n-body simulation over MPI, with one OpenCL device for each rank.
//
//   mpirun -n 4 nbody_mpi [BODIES [STEPS]]
//
// Each rank moves its share of the bodies under the pull of all of them, and then the ranks exchange positions. Every
// body adds up its forces in the same order wherever it is, so any number of ranks prints the same positions.

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <mpi.h>

#include <CL/opencl.hpp>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

namespace {

constexpr int kGroupSize = 64;

constexpr const char* kSource = R"(
// A body's `w` is its mass. The global offset is the rank's first body.
kernel void advance(global const float4* bodies, int count, int end, global float4* velocities, global float4* moved) {
  const float timeStep = 0.01f;
  const float softening = 0.01f;
  local float4 tile[GROUP_SIZE];
  const int body = get_global_id(0);
  const float4 self = bodies[min(body, count - 1)];
  float3 pull = 0;
  for (int first = 0; first < count; first += GROUP_SIZE) {
    const int loaded = first + get_local_id(0);
    tile[get_local_id(0)] = loaded < count ? bodies[loaded] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int other = 0; other < GROUP_SIZE; ++other) {
      const float3 offset = tile[other].xyz - self.xyz;
      const float nearness = rsqrt(dot(offset, offset) + softening);
      pull += offset * (tile[other].w * nearness * nearness * nearness);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (body < end) {
    velocities[body].xyz += pull * timeStep;
    moved[body] = self + velocities[body] * timeStep;
  }
})";

std::vector<cl_float4> scatterBodies(int count) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): every rank has to make the same bodies.
  std::uniform_real_distribution<float> coordinate(-1, 1);
  std::vector<cl_float4> bodies(count);
  for (cl_float4& body : bodies) {
    body = {{coordinate(random), coordinate(random), coordinate(random), 1.0F / static_cast<float>(count)}};
  }
  return bodies;
}

/// The bodies of each rank.
struct Shares {
  Shares(int bodies, int ranks) {
    for (int64_t rank = 0; rank < ranks; ++rank) {
      firsts.push_back(static_cast<int>(rank * bodies / ranks));
      counts.push_back(static_cast<int>((rank + 1) * bodies / ranks) - firsts.back());
    }
  }

  std::vector<int> firsts;
  std::vector<int> counts;
};

std::vector<cl_float4> simulate(int count, int steps, int rank, int ranks) {
  const Shares shares(count, ranks);
  const int first = shares.firsts[rank];
  const int groups = (shares.counts[rank] + kGroupSize - 1) / kGroupSize;
  MPI_Datatype bodyType = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(4, MPI_FLOAT, &bodyType);
  MPI_Type_commit(&bodyType);

  const cl::Program program(kSource);
  program.build(("-DGROUP_SIZE=" + std::to_string(kGroupSize)).c_str());
  cl::KernelFunctor<cl::Buffer, int, int, cl::Buffer, cl::Buffer> advance(program, "advance");
  const cl::EnqueueArgs range(cl::NDRange(first), cl::NDRange(groups * kGroupSize), cl::NDRange(kGroupSize));

  std::vector<cl_float4> bodies = scatterBodies(count);
  std::vector<cl_float4> atRest(count);
  const size_t bytes = count * sizeof(cl_float4);
  cl::Buffer current(CL_MEM_COPY_HOST_PTR, bytes, bodies.data());
  cl::Buffer next(CL_MEM_READ_WRITE, bytes);
  const cl::Buffer velocities(CL_MEM_COPY_HOST_PTR, bytes, atRest.data());
  for (int step = 0; step < steps; ++step) {
    advance(range, current, count, first + shares.counts[rank], velocities, next);
    // Mapping copies nothing, so MPI works on the buffer itself.
    void* moved = cl::enqueueMapBuffer(next, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
    MPI_Allgatherv(MPI_IN_PLACE, 0, bodyType, moved, shares.counts.data(), shares.firsts.data(), bodyType,
                   MPI_COMM_WORLD);
    cl::enqueueUnmapMemObject(next, moved);
    std::swap(current, next);
  }
  cl::enqueueReadBuffer(current, CL_TRUE, 0, bytes, bodies.data());
  MPI_Type_free(&bodyType);
  return bodies;
}

int positiveNumber(const std::string& text) {
  if (text.empty() || text.size() > 9 || text.find_first_not_of("0123456789") != std::string::npos ||
      std::stoi(text) == 0) {
    throw std::invalid_argument("not a positive number: " + text);
  }
  return std::stoi(text);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    const int count = argc > 1 ? positiveNumber(argv[1]) : 4096;
    const int steps = argc > 2 ? positiveNumber(argv[2]) : 10;
    const std::vector<cl_float4> bodies = simulate(count, steps, rank, ranks);
    for (int body = 0; rank == 0 && body < count; ++body) {
      std::printf("%.9g %.9g %.9g\n", bodies[body].s[0], bodies[body].s[1], bodies[body].s[2]);
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "nbody_mpi: %s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
