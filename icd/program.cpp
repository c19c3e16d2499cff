#include "platform/program.h"

#include <cstring>

#include "compiler/error.h"
#include "icd/device.h"
#include "icd/reply.h"
#include "platform/code/compiling.h"

namespace weft::icd {
namespace {

using Notify = void(CL_CALLBACK*)(cl_program, void*);
using BinaryKind = compiler::Program::Kind;

std::string textOf(const char* text) { return text != nullptr ? text : ""; }

/// Those listed, or else `all`.
template <typename IsAllowed>
Devices chooseDevices(cl_uint count, const cl_device_id* handles, const Devices& all, IsAllowed isAllowed) {
  const Devices devices = unwrapDevices(listOf(handles, count));
  for (const Ref<Device>& device : devices) {
    require(isAllowed(*device), CL_INVALID_DEVICE, "the device is not one of the program's or the context's");
  }
  return devices.empty() ? all : devices;
}

Devices chooseDevices(const Context& context, cl_uint count, const cl_device_id* handles) {
  return chooseDevices(count, handles, context.devices(), [&](const Device& device) { return context.has(device); });
}

Devices chooseDevices(const Program& program, cl_uint count, const cl_device_id* handles) {
  return chooseDevices(count, handles, program.devices(), [&](const Device& device) { return program.isFor(device); });
}

/// Runs a step, and calls the application back once it has ended, with success or with a log.
template <typename Step>
void runAndNotify(Program& program, Notify notify, void* userData, Step step) {
  require(notify != nullptr || userData == nullptr, CL_INVALID_VALUE, "there is user data but no callback");
  const Ref<Context> context = program.context();
  const auto tell = [&] {
    if (notify != nullptr) {
      contextOfCall = nullptr;  // The callback may release it.
      notify(handleOf(&program), userData);
    }
  };
  try {
    step();
  } catch (const Error& error) {
    if (error.code() == CL_BUILD_PROGRAM_FAILURE || error.code() == CL_COMPILE_PROGRAM_FAILURE ||
        error.code() == CL_LINK_PROGRAM_FAILURE) {
      tell();
    }
    throw;
  }
  tell();
}

Program::Binary readBinary(const unsigned char* bytes, size_t length) {
  require(bytes != nullptr && length > 0, CL_INVALID_VALUE, "a binary is null or empty");
  try {
    const Compiling compiling;
    return std::make_shared<const compiler::Program>(
        compiler::loadBinary({reinterpret_cast<const char*>(bytes), length}));
  } catch (const compiler::Error& error) {
    throw Error(CL_INVALID_BINARY, error.what());
  }
}

Program::Spirv readSpirv(std::string_view module) {
  try {
    const Compiling compiling;
    std::map<uint32_t, size_t> constantBytes = compiler::inspectSpirv(module);
    return {std::string(module), std::move(constantBytes)};
  } catch (const compiler::Error& error) {
    throw Error(CL_INVALID_VALUE, error.what());
  }
}

std::vector<std::string> binariesOf(const Program& program) {
  const Compiling compiling;
  std::vector<std::string> binaries;
  for (const Ref<Device>& device : program.devices()) {
    const Program::Binary binary = program.buildFor(*device).binary;
    binaries.push_back(binary ? compiler::saveBinary(*binary) : "");
  }
  return binaries;
}

/// Empty if no input has been compiled for the device.
std::vector<Program::Binary> linkInputsFor(const Context& context, const Device& device,
                                           std::span<const cl_program> handles) {
  std::vector<Program::Binary> inputs;
  for (cl_program handle : handles) {
    const Program::Binary binary = unwrap<Program>(handle, context).buildFor(device).binary;
    if (binary && binary->kind != BinaryKind::Executable) {
      inputs.push_back(binary);
    }
  }
  require(inputs.empty() || inputs.size() == handles.size(), CL_INVALID_OPERATION,
          "an input is neither a compiled object nor a library");
  return inputs;
}

void describeProgram(Program& program, cl_program_info query, const Reply& reply) {
  switch (query) {
    case CL_PROGRAM_REFERENCE_COUNT:
      return reply.as<cl_uint>(referenceCount(program));
    case CL_PROGRAM_CONTEXT:
      return reply.object(&program.context());
    case CL_PROGRAM_NUM_DEVICES:
      return reply.as<cl_uint>(program.devices().size());
    case CL_PROGRAM_DEVICES:
      return reply.devices(program.devices());
    case CL_PROGRAM_SOURCE:
      return reply.text(program.source().value_or(""));
    case CL_PROGRAM_IL: {
      const std::string_view module = program.spirv() ? std::string_view(program.spirv()->module) : "";
      if (void* place = reply.reserve(module.size())) {
        module.copy(static_cast<char*>(place), module.size());
      }
      return;
    }
    case CL_PROGRAM_BINARY_SIZES: {
      std::vector<size_t> sizes;
      for (const std::string& binary : binariesOf(program)) {
        sizes.push_back(binary.size());
      }
      return reply.list(sizes);
    }
    case CL_PROGRAM_BINARIES:
      if (auto** places = static_cast<char**>(reply.reserve(program.devices().size() * sizeof(char*)))) {
        for (const std::string& binary : binariesOf(program)) {
          if (char* place = *places++) {
            binary.copy(place, binary.size());
          }
        }
      }
      return;
    case CL_PROGRAM_NUM_KERNELS:
      return reply.as<size_t>(program.kernelNames().size());
    case CL_PROGRAM_KERNEL_NAMES: {
      std::string names;
      for (const std::string& name : program.kernelNames()) {
        names += (names.empty() ? "" : ";") + name;
      }
      return reply.text(names);
    }
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
      program.anyExecutable();  // Fails unless it is built.
      return reply.flag(false);
    default:
      Reply::unknown();
  }
}

void describeBuild(const Program::Build& build, cl_program_build_info query, const Reply& reply) {
  constexpr std::array kBinaryTypes{CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, CL_PROGRAM_BINARY_TYPE_LIBRARY,
                                    CL_PROGRAM_BINARY_TYPE_EXECUTABLE};
  switch (query) {
    case CL_PROGRAM_BUILD_STATUS:
      return reply.as<cl_build_status>(build.status);
    case CL_PROGRAM_BUILD_OPTIONS:
      return reply.text(build.options);
    case CL_PROGRAM_BUILD_LOG:
      return reply.text(build.log);
    case CL_PROGRAM_BINARY_TYPE:
      return reply.as<cl_program_binary_type>(build.binary ? kBinaryTypes.at(static_cast<size_t>(build.binary->kind))
                                                           : CL_PROGRAM_BINARY_TYPE_NONE);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
      return reply.as<size_t>(build.binary ? build.binary->globalVariableBytes : 0);
    default:
      Reply::unknown();
  }
}

}  // namespace

extern "C" {

cl_program clCreateProgramWithSource(cl_context handle, cl_uint count, const char** strings, const size_t* lengths,
                                     cl_int* code) {
  return guarded(code, [&] {
    Context& context = unwrap<Context>(handle);
    require(count > 0 && strings != nullptr, CL_INVALID_VALUE, "no source is given");
    std::string source;
    for (cl_uint index = 0; index < count; ++index) {
      require(strings[index] != nullptr, CL_INVALID_VALUE, "a string of the source is null");
      // Many programs give a length that counts the final NUL, or is that of the whole array.
      const bool hasLength = lengths != nullptr && lengths[index] > 0;
      const std::string_view text(strings[index], strnlen(strings[index], hasLength ? lengths[index] : PTRDIFF_MAX));
      // Each string may be a file of its own, and Clang expects a byte-order mark only before the first.
      constexpr std::string_view kMark = "\xEF\xBB\xBF";
      source += text.substr(index > 0 && text.starts_with(kMark) ? kMark.size() : 0);
    }
    return give(*make<Program>(context, std::move(source)));
  });
}

cl_program clCreateProgramWithIL(cl_context handle, const void* il, size_t length, cl_int* code) {
  return guarded(code, [&] {
    Context& context = unwrap<Context>(handle);
    require(il != nullptr && length > 0, CL_INVALID_VALUE, "no module is given");
    return give(*make<Program>(context, readSpirv({static_cast<const char*>(il), length})));
  });
}

cl_int clSetProgramSpecializationConstant(cl_program handle, cl_uint id, size_t size, const void* value) {
  return guarded([&] {
    Program& program = unwrap<Program>(handle);
    require(program.spirv().has_value(), CL_INVALID_PROGRAM, "the program was not made from SPIR-V");
    const std::map<uint32_t, size_t>& sizes = program.spirv()->constantBytes;
    require(sizes.contains(id), CL_INVALID_SPEC_ID, "the module has no constant with this SpecId");
    require(size == sizes.at(id), CL_INVALID_VALUE, "the size is not that of the constant");
    require(value != nullptr, CL_INVALID_VALUE, "no value is given");
    program.specialize(id, {static_cast<const char*>(value), size});
  });
}

cl_program clCreateProgramWithBinary(cl_context handle, cl_uint count, const cl_device_id* deviceHandles,
                                     const size_t* lengths, const unsigned char** bytes, cl_int* statuses,
                                     cl_int* code) {
  return guarded(code, [&] {
    Context& context = unwrap<Context>(handle);
    require(count > 0, CL_INVALID_VALUE, "no devices are given");
    const Devices devices = chooseDevices(context, count, deviceHandles);
    require(devices.size() == count, CL_INVALID_DEVICE, "a device is given twice");
    require(lengths != nullptr && bytes != nullptr, CL_INVALID_VALUE, "no binaries are given");
    std::vector<Program::Binary> binaries(count);
    std::optional<Error> failure;
    for (cl_uint index = 0; index < count; ++index) {
      cl_int* status = statuses != nullptr ? statuses + index : nullptr;
      try {
        binaries[index] = readBinary(bytes[index], lengths[index]);
        store(status, CL_SUCCESS);
      } catch (const Error& error) {
        failure = error;
        store(status, error.code());
      }
    }
    if (failure) {
      throw Error(*failure);
    }
    return give(*make<Program>(context, devices, binaries));
  });
}

cl_program clCreateProgramWithBuiltInKernels(cl_context handle, cl_uint count, const cl_device_id* devices,
                                             const char* /*names*/, cl_int* code) {
  return guarded(code, [&]() -> cl_program {
    chooseDevices(unwrap<Context>(handle), count, devices);
    fail(CL_INVALID_VALUE, "there are no built-in kernels");
  });
}

cl_int clRetainProgram(cl_program handle) { return retainHandle<Program>(handle); }

cl_int clReleaseProgram(cl_program handle) { return releaseHandle<Program>(handle); }

cl_int clBuildProgram(cl_program handle, cl_uint count, const cl_device_id* deviceHandles, const char* options,
                      Notify notify, void* userData) {
  return guarded([&] {
    Program& program = unwrap<Program>(handle);
    const Devices devices = chooseDevices(program, count, deviceHandles);
    runAndNotify(program, notify, userData, [&] { program.build(devices, textOf(options)); });
  });
}

cl_int clCompileProgram(cl_program handle, cl_uint count, const cl_device_id* deviceHandles, const char* options,
                        cl_uint headerCount, const cl_program* headerHandles, const char** headerNames, Notify notify,
                        void* userData) {
  return guarded([&] {
    Program& program = unwrap<Program>(handle);
    const Devices devices = chooseDevices(program, count, deviceHandles);
    if (program.spirv()) {
      runAndNotify(program, notify, userData, [&] { program.compile(devices, textOf(options), {}); });
      return;
    }
    listOf(headerHandles, headerCount);
    std::vector<compiler::Header> headers;
    for (const char* name : listOf(headerNames, headerCount)) {
      const Program& header = unwrap<Program>(headerHandles[headers.size()], program.context());
      require(name != nullptr, CL_INVALID_VALUE, "a header has no name");
      require(header.source().has_value(), CL_INVALID_OPERATION, "a header has no source");
      headers.push_back({name, *header.source()});
    }
    runAndNotify(program, notify, userData, [&] { program.compile(devices, textOf(options), headers); });
  });
}

cl_program clLinkProgram(cl_context handle, cl_uint count, const cl_device_id* deviceHandles, const char* options,
                         cl_uint inputCount, const cl_program* inputHandles, Notify notify, void* userData,
                         cl_int* code) {
  cl_program linked = nullptr;
  const cl_int outcome = guarded([&] {
    Context& context = unwrap<Context>(handle);
    const Devices devices = chooseDevices(context, count, deviceHandles);
    require(inputCount > 0 && inputHandles != nullptr, CL_INVALID_VALUE, "no programs are given");
    std::vector<Program::Link> links;
    for (const Ref<Device>& device : devices) {
      if (auto inputs = linkInputsFor(context, *device, {inputHandles, inputCount}); !inputs.empty()) {
        links.push_back({device, std::move(inputs)});
      }
    }
    require(!links.empty(), CL_INVALID_OPERATION, "no input is a compiled object or a library");
    const Ref<Program> program = make<Program>(context, devices, std::span<const Program::Binary>());
    linked = give(*program);
    runAndNotify(*program, notify, userData, [&] { program->link(links, textOf(options)); });
  });
  store(code, outcome);
  // A link that fails still gives a program, from which to read the log.
  if (linked != nullptr && outcome != CL_SUCCESS && outcome != CL_LINK_PROGRAM_FAILURE) {
    clReleaseProgram(std::exchange(linked, nullptr));
  }
  return linked;
}

cl_int clGetProgramInfo(cl_program handle, cl_program_info query, size_t capacity, void* value, size_t* size) {
  return guarded([&] { describeProgram(unwrap<Program>(handle), query, {capacity, value, size}); });
}

cl_int clGetProgramBuildInfo(cl_program handle, cl_device_id deviceHandle, cl_program_build_info query, size_t capacity,
                             void* value, size_t* size) {
  return guarded([&] {
    const Program& program = unwrap<Program>(handle);
    const Devices device = chooseDevices(program, 1, &deviceHandle);
    describeBuild(program.buildFor(*device.front()), query, {capacity, value, size});
  });
}

}  // extern "C"
}  // namespace weft::icd
