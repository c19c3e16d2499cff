// The optional part of OpenCL 3.0 that Weft lacks.

#include "icd/boundary.h"
#include "platform/program.h"

namespace weft::icd {

extern "C" cl_int clSetProgramReleaseCallback(cl_program program, void(CL_CALLBACK* /*notify*/)(cl_program, void*),
                                              void* /*userData*/) {
  return guarded([&] {
    unwrap<Program>(program);
    fail(CL_INVALID_OPERATION, "program-scope variables have no destructors");
  });
}

}  // namespace weft::icd
