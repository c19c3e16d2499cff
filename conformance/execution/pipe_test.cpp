#include "conformance/support/kit.h"

namespace weft::test {
namespace {

Owned<cl_mem> newPipe(cl_uint packetBytes, cl_uint capacity) {
  return create(clCreatePipe, context(), 0, packetBytes, capacity, nullptr);
}

std::vector<int> sorted(std::vector<int> values) {
  std::ranges::sort(values);
  return values;
}

TEST(Pipes, HoldEachPacketOnceAndRefuseWhenFullOrEmpty) {
  const Program program(R"(typedef struct { int id; float twice; char rest[5]; } Packet;
    kernel void put(write_only pipe Packet to, global int* taken) {
      const Packet own = {get_global_id(0), 2 * get_global_id(0)};
      taken[own.id] = write_pipe(to, &own) == 0 ? own.id : -1;
    }
    kernel void get(read_only pipe Packet from, global int* got) {
      Packet own;
      got[get_global_id(0)] = read_pipe(from, &own) == 0 && own.twice == 2 * own.id ? own.id : -1;
    }
    kernel void count(read_only pipe Packet from, global int* counts) {
      counts[0] = get_pipe_num_packets(from);
      counts[1] = get_pipe_max_packets(from);
    })",
                        "-cl-std=CL2.0");
  const auto pipe = newPipe(16, 100);
  for (const size_t offered : {70, 128, 90}) {
    const int held = std::min<int>(offered, 100);
    const Buffer<int> taken(128, -1);
    const Buffer<int> got(128);
    const Buffer<int> counts(2);
    Kernel(program, "put").run({offered}, pipe, taken);
    Kernel(program, "count").run({1}, pipe, counts);
    Kernel(program, "get").run({128, 16}, pipe, got);
    EXPECT_EQ(counts.read(), (std::vector{held, 100}));
    EXPECT_EQ(std::ranges::count(got.read(), -1), 128 - held);
    EXPECT_EQ(sorted(got.read()), sorted(taken.read()));
  }
}

struct Scope {
  const char* prefix;
  int size;
};

TEST(Pipes, KeepThePacketsOfAReservationTogetherAndInOrder) {
  for (const auto [prefix, size] : {Scope{"", 1}, Scope{"sub_group_", 8}, Scope{"work_group_", 16}}) {
    const Program program(R"(#define JOIN(a, b) a##b
      #define EXPAND(a, b) JOIN(a, b)
      #define SCOPED(name) EXPAND(PREFIX, name)
      kernel void put(write_only pipe int to) {
        const reserve_id_t room = SCOPED(reserve_write_pipe)(to, 2 * SIZE);
        for (int part = 0; is_valid_reserve_id(room) && part < 2; ++part) {
          const int value = 2 * get_global_id(0) + part;
          write_pipe(to, room, value % (2 * SIZE), &value);
        }
        if (is_valid_reserve_id(room)) SCOPED(commit_write_pipe)(to, room);
      }
      kernel void get(read_only pipe int from, global int* got) {
        got += 2 * get_global_id(0);
        const reserve_id_t room = SCOPED(reserve_read_pipe)(from, 2 * SIZE);
        for (int part = 0; part < 2; ++part) read_pipe(from, room, get_global_id(0) % SIZE * 2 + part, got + part);
        if (read_pipe(from, room, 2 * SIZE, got) == 0 || is_valid_reserve_id(CLK_NULL_RESERVE_ID)) *got = -2;
        if (is_valid_reserve_id(room)) SCOPED(commit_read_pipe)(from, room);
      })",
                          std::string("-cl-std=CL3.0 -DPREFIX=") + prefix + " -DSIZE=" + std::to_string(size));
    const auto pipe = newPipe(sizeof(int), 97);
    const Buffer<int> got(128, -1);
    Kernel(program, "put").run({64, 16}, pipe);
    Kernel(program, "get").run({64, 16}, pipe, got);
    const std::vector<int> values = got.read();
    EXPECT_EQ(std::ranges::count(values, -1), 32) << prefix;
    for (int at = 0; at < 128; ++at) {
      const int within = at % (2 * size);
      EXPECT_TRUE(values[at] == -1 || (values[at] % (2 * size) == within && values[at] == values[at - within] + within))
          << prefix << at;
    }
  }
}

TEST(Pipes, AreNeitherBuffersNorImages) {
  const auto pipe = newPipe(4, 9);
  EXPECT_EQ(info<cl_uint>(clGetPipeInfo, pipe.get(), CL_PIPE_MAX_PACKETS), 9U);
  EXPECT_EQ(creationCode(clCreatePipe, context(), 0, 0, 9, nullptr), CL_INVALID_PIPE_SIZE);
  EXPECT_EQ(creationCode(clCreatePipe, context(), CL_MEM_READ_ONLY, 4, 9, nullptr), CL_INVALID_VALUE);
  const Kernel kernel("kernel void k(read_only pipe int p, global int* b, image2d_t i) {}", "-cl-std=CL2.0");
  EXPECT_EQ(codeOf([&] { kernel.set(0, Buffer<int>(1)); }), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(codeOf([&] { kernel.set(1, pipe); }), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(codeOf([&] { kernel.set(2, pipe); }), CL_INVALID_MEM_OBJECT);
}

}  // namespace
}  // namespace weft::test
