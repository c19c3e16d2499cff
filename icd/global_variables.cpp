// cl_intel_global_variable_access, on which SYCL's `device_global` rests.

#include "icd/enqueue.h"
#include "icd/extensions.h"
#include "icd/transfers.h"
#include "platform/program.h"

namespace weft::icd {
namespace {

struct Variable {
  std::shared_ptr<Executable> owner;
  std::span<std::byte> bytes;
};

Variable findVariable(const Program& program, const Device& device, const char* name) {
  require(name != nullptr, CL_INVALID_VALUE, "the name is null");
  const std::shared_ptr<Executable> executable = program.buildFor(device).executable;
  require(executable != nullptr, CL_INVALID_PROGRAM_EXECUTABLE, "the program was not built for this device");
  const std::optional<std::span<std::byte>> bytes = executable->findVariable(name);
  if (!bytes) {
    throw Error(CL_INVALID_ARG_VALUE, std::string("the program has no global variable named ") + name);
  }
  return {executable, *bytes};
}

template <bool kIsRead>
cl_int enqueueTransfer(cl_command_queue queue, cl_program program, const char* name, cl_bool isBlocking, size_t size,
                       size_t offset, std::conditional_t<kIsRead, void*, const void*> pointer, cl_uint waitCount,
                       const cl_event* waitList, cl_event* event) {
  const auto body = [&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    const Variable variable = findVariable(unwrap<Program>(program, enqueue.context()), enqueue.queue().device(), name);
    require(pointer != nullptr, CL_INVALID_VALUE, "the pointer is null");
    require(plus(offset, size) <= variable.bytes.size(), CL_INVALID_VALUE, "the range is outside the variable");
    const Region device{.start = variable.bytes.data() + offset, .owner = variable.owner};
    const Region host = Region::at(pointer);
    enqueue.submit(kIsRead ? CL_COMMAND_READ_BUFFER : CL_COMMAND_WRITE_BUFFER,
                   std::make_unique<Copy>(kIsRead ? device : host, kIsRead ? host : device, Size3{size, 1, 1}),
                   isBlocking);
  };
  return guarded(body, kIsRead ? "clEnqueueReadGlobalVariableINTEL" : "clEnqueueWriteGlobalVariableINTEL");
}

cl_int clGetDeviceGlobalVariablePointerINTEL(cl_device_id device, cl_program program, const char* name, size_t* size,
                                             void** pointer) {
  return guarded([&] {
    const Variable variable = findVariable(unwrap<Program>(program), unwrap<Device>(device), name);
    store(size, variable.bytes.size());
    store(pointer, variable.bytes.data());
  });
}

}  // namespace

std::vector<NamedFunction> globalVariableFunctions() {
  return {
      {"clEnqueueReadGlobalVariableINTEL", enqueueTransfer<true>},
      {"clEnqueueWriteGlobalVariableINTEL", enqueueTransfer<false>},
      {"clGetDeviceGlobalVariablePointerINTEL", clGetDeviceGlobalVariablePointerINTEL},
  };
}

}  // namespace weft::icd
