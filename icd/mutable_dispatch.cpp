// cl_khr_command_buffer_mutable_dispatch. An update prepares the launch afresh, and every enqueue runs a copy, so it
// disturbs no enqueue that is under way.

#include "icd/mutable_dispatch.h"

#include "icd/extensions.h"
#include "icd/launch.h"
#include "icd/reply.h"

namespace weft::icd {
namespace {

using State = MutableLaunch::State;

// These differ from the system's header, or are newer.
constexpr cl_properties kLaunchAssertions = 0x12B8;
constexpr cl_properties kNoMoreGroups = 1;
constexpr cl_uint kLaunchUpdate = 0;
constexpr cl_mutable_command_info_khr kPropertiesQuery = 0x12A2;

struct LaunchUpdate {
  cl_mutable_command_khr command;
  cl_uint argumentCount;
  cl_uint pointerCount;
  cl_uint settingCount;
  cl_uint dimensions;
  const cl_mutable_dispatch_arg_khr* arguments;
  const cl_mutable_dispatch_arg_khr* pointers;
  const cl_mutable_dispatch_exec_info_khr* settings;
  const size_t* offset;
  const size_t* globalSize;
  const size_t* localSize;
};

cl_properties valueIn(const std::vector<cl_properties>& properties, cl_properties name, cl_properties byDefault) {
  for (size_t index = 0; index + 1 < properties.size(); index += 2) {
    if (properties[index] == name) {
      return properties[index + 1];
    }
  }
  return byDefault;
}

bool isMutable(const CommandBuffer& buffer) {
  return (valueIn(buffer.properties(), CL_COMMAND_BUFFER_FLAGS_KHR, 0) & CL_COMMAND_BUFFER_MUTABLE_KHR) != 0;
}

/// Null sizes are left as they are.
void setSizes(Range& range, const size_t* offset, const size_t* globalSize, const size_t* localSize) {
  for (size_t axis = 0; axis < range.dimensions; ++axis) {
    range.globalOffset[axis] = offset != nullptr ? offset[axis] : range.globalOffset[axis];
    range.globalSize[axis] = globalSize != nullptr ? globalSize[axis] : range.globalSize[axis];
  }
  if (localSize != nullptr) {
    std::copy_n(localSize, range.dimensions, range.localSize.emplace(Size3{1, 1, 1}).begin());
  }
}

void setArguments(const LaunchUpdate& update, Kernel& kernel) {
  const cl_kernel handle = handleOf(&kernel);
  const auto succeed = [](cl_int code) { require(code == CL_SUCCESS, code, "an argument cannot be updated so"); };
  for (const auto& [index, size, value] : listOf(update.arguments, update.argumentCount)) {
    succeed(clSetKernelArg(handle, index, size, value));
  }
  for (const auto& [index, size, pointer] : listOf(update.pointers, update.pointerCount)) {
    succeed(clSetKernelArgSVMPointer(handle, index, pointer));
  }
  for (const auto& [name, size, value] : listOf(update.settings, update.settingCount)) {
    succeed(clSetKernelExecInfo(handle, name, size, value));
  }
}

std::vector<Ref<Memory>> memoriesOf(const Kernel& kernel) {
  std::vector<Ref<Memory>> memories;
  for (const Kernel::Binding& binding : kernel.arguments().bindings) {
    if (binding.memory.isSet()) {
      memories.push_back(binding.memory.lock());
    }
  }
  return memories;
}

void apply(const LaunchUpdate& update, cl_bitfield updatableFields, State& state) {
  const auto needs = [&](bool isChanged, cl_bitfield field) {
    require(!isChanged || (updatableFields & field) != 0, CL_INVALID_OPERATION,
            "the command was recorded without that among its updatable fields");
  };
  needs(update.offset != nullptr, CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR);
  needs(update.globalSize != nullptr, CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR);
  needs(update.localSize != nullptr, CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR);
  needs(update.argumentCount != 0 || update.pointerCount != 0, CL_MUTABLE_DISPATCH_ARGUMENTS_KHR);
  needs(update.settingCount != 0, CL_MUTABLE_DISPATCH_EXEC_INFO_KHR);
  require(update.dimensions == 0 || update.dimensions == state.range.dimensions, CL_INVALID_OPERATION,
          "the number of dimensions cannot change");
  setSizes(state.range, update.offset, update.globalSize, update.localSize);
  state.arguments = make<Kernel>(state.arguments.get());
  setArguments(update, *state.arguments);
  state.memories = memoriesOf(*state.arguments);
}

bool hasUniformGroups(const Range& range) {
  return !range.localSize ||
         std::ranges::equal(range.globalSize, *range.localSize,
                            [](uint64_t global, uint64_t local) { return local != 0 && global % local == 0; });
}

cl_int updateCommands(cl_command_buffer_khr handle, cl_uint count, const cl_uint* types, const void** updates) {
  return guarded([&] {
    auto& buffer = unwrap<CommandBuffer>(handle);
    // The older prototype has a pointer in the place of the count, and nothing after it.
    require(count < kLowestAddress, CL_INVALID_VALUE, kOlderPrototype);
    require(buffer.isFinal(), CL_INVALID_OPERATION, "the command buffer has not been finalized");
    require(isMutable(buffer), CL_INVALID_OPERATION,
            "the command buffer was made without CL_COMMAND_BUFFER_MUTABLE_KHR");
    require(std::ranges::count(listOf(types, count), kLaunchUpdate) == count, CL_INVALID_VALUE,
            "there is no such type of update");
    // Nothing changes unless all can.
    std::map<MutableLaunch*, State> states;
    for (const void* each : listOf(updates, count)) {
      require(each != nullptr, CL_INVALID_VALUE, "an update is null");
      const auto& update = *static_cast<const LaunchUpdate*>(each);
      auto& launch = unwrap<MutableLaunch>(update.command);
      require(&launch.buffer == &buffer, CL_INVALID_MUTABLE_COMMAND_KHR, "the command is in another command buffer");
      apply(update, launch.updatableFields, states.try_emplace(&launch, launch.state).first->second);
    }
    std::map<CommandBuffer::SyncPoint, CommandBuffer::Prepared> prepared;
    for (const auto& [launch, state] : states) {
      prepared[launch->point] = prepare(*launch, state);
      require(hasUniformGroups(state.range) == hasUniformGroups(launch->state.range), CL_INVALID_OPERATION,
              "an update cannot change whether the local size divides the global size");
    }
    buffer.replace(std::move(prepared));
    for (auto& [launch, state] : states) {
      launch->state = std::move(state);
    }
  });
}

void describeCommand(const MutableLaunch& launch, cl_mutable_command_info_khr query, const Reply& reply) {
  const Range& range = launch.state.range;
  const auto sizes = [&](const Size3& size) { reply.list(std::vector(size.begin(), size.begin() + range.dimensions)); };
  switch (query) {
    case CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR:
      return reply.object(&launch.buffer.queue());
    case CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR:
      return reply.object(&launch.buffer);
    case CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR:
      return reply.as<cl_command_type>(CL_COMMAND_NDRANGE_KERNEL);
    case kPropertiesQuery:
      return reply.list(launch.properties);
    case CL_MUTABLE_DISPATCH_KERNEL_KHR:
      return reply.object(launch.kernel.get());
    case CL_MUTABLE_DISPATCH_DIMENSIONS_KHR:
      return reply.as<cl_uint>(range.dimensions);
    case CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR:
      return sizes(range.globalOffset);
    case CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR:
      return sizes(range.globalSize);
    case CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR:
      return sizes(range.localSize.value_or(Size3{}));
    default:
      Reply::unknown();
  }
}

cl_int getCommandInfo(cl_mutable_command_khr handle, cl_mutable_command_info_khr query, size_t capacity, void* value,
                      size_t* size) {
  return guarded([&] { describeCommand(unwrap<MutableLaunch>(handle), query, {capacity, value, size}); });
}

}  // namespace

void checkAssertions(cl_properties assertions) {
  require(assertions <= kNoMoreGroups, CL_INVALID_VALUE, "there is no such assertion");
}

Ref<MutableLaunch> describeLaunch(CommandBuffer& buffer, const cl_properties* properties, cl_kernel handle,
                                  cl_uint dimensions, const size_t* offset, const size_t* globalSize,
                                  const size_t* localSize) {
  auto copied = readProperties(properties, CL_INVALID_VALUE, [](cl_properties name, cl_properties value) {
    if (name == kLaunchAssertions) {
      return checkAssertions(value);
    }
    require(name == CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR && (value & ~kUpdatableFields) == 0, CL_INVALID_VALUE,
            "there is no such command property or field");
  });
  const bool countsGroups =
      (valueIn(copied, kLaunchAssertions, 0) | valueIn(buffer.properties(), kBufferAssertions, 0)) != 0;
  require(!countsGroups || localSize != nullptr, CL_INVALID_VALUE, "an assertion about work-groups needs a local size");
  auto& kernel = unwrap<Kernel>(handle, buffer.context());
  require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION, "there must be one to three dimensions");
  State state{make<Kernel>(&kernel), {.dimensions = dimensions}, memoriesOf(kernel)};
  state.range.globalSize[0] = 0;
  setSizes(state.range, offset, globalSize, localSize);
  const cl_bitfield fields = valueIn(copied, CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, kUpdatableFields);
  return make<MutableLaunch>(buffer, kernel, std::move(copied), fields, std::move(state));
}

CommandBuffer::Prepared prepare(const MutableLaunch& launch, const State& state) {
  const auto& [kernel, range, memories] = state;
  const bool mayComeLater =
      isMutable(launch.buffer) && (launch.updatableFields & CL_MUTABLE_DISPATCH_ARGUMENTS_KHR) != 0;
  if (mayComeLater && !std::ranges::all_of(kernel->arguments().bindings, &Kernel::Binding::isSet)) {
    return {.isComplete = false};
  }
  return {prepareLaunch(launch.buffer.queue(), handleOf(kernel.get()), range.dimensions, range.globalOffset.data(),
                        range.globalSize.data(), range.localSize ? range.localSize->data() : nullptr)};
}

std::vector<NamedFunction> mutableDispatchFunctions() {
  return {{"clUpdateMutableCommandsKHR", updateCommands}, {"clGetMutableCommandInfoKHR", getCommandInfo}};
}

}  // namespace weft::icd
