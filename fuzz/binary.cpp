// Any bytes are either refused, or are a program that is saved as the same bytes.

#include "compiler/frontend/binary.h"

#include "compiler/program.h"
#include "fuzz/fuzzer.h"

namespace weft::fuzz {

using namespace compiler;

std::vector<std::string> seeds() {
  constexpr const char* kSources[] = {
      "kernel void none() {}",
      "global int count; kernel void k(global int* a, constant float* b, local char* c, long3 d) { ++count; }",
      R"(__attribute__((reqd_work_group_size(4, 2, 1))) kernel void a(write_only image3d_t to, sampler_t how) {}
         kernel void b(read_only pipe int from, queue_t queue) { printf("b"); })"};
  std::vector<std::string> binaries;
  for (const char* source : kSources) {
    for (Program program : {build(source, "-cl-std=CL2.0").program, compile(source, "-cl-std=CL2.0", {}).program}) {
      // It is LLVM's to read, and would draw most of the mutations.
      program.bitcode.resize(4);
      binaries.push_back(saveBinary(program));
    }
  }
  return binaries;
}

void tryInput(std::string_view input) {
  accepts(Error::Cause::Binary, [&] { loadBinary(input); });
  // Without a right checksum nothing past the header would be reached.
  const std::string sealed = sealBinary(input.substr(std::min(input.size(), sealBinary("").size())));
  accepts(Error::Cause::Binary, [&] { expect(saveBinary(loadBinary(sealed)) == sealed, "nothing is lost"); });
}

}  // namespace weft::fuzz
