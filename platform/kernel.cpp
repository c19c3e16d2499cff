#include "platform/kernel.h"

#include <cstring>

#include "platform/error.h"
#include "platform/limits.h"
#include "platform/memory/image.h"

namespace weft::platform {
namespace {

bool takeSameArguments(const compiler::KernelSignature& first, const compiler::KernelSignature& second) {
  return std::ranges::equal(first.arguments, second.arguments, [](const auto& left, const auto& right) {
    return left.kind == right.kind && left.offset == right.offset && left.size == right.size;
  });
}

/// The compiler says in the log why it has left a kernel out.
std::string warningAbout(std::string_view kernel, const std::string& log) {
  const size_t start = log.find("warning: the kernel '" + std::string(kernel) + "'");
  return start == std::string::npos ? "" : "\n" + log.substr(start, log.find("\nwarning:", start) - start);
}

}  // namespace

Kernel::Kernel(Program& program, std::string_view name)
    : ContextObject(kKind, program.context()), attachment_(program) {
  program.anyExecutable();
  for (const Ref<Device>& device : program.devices()) {
    if (const std::shared_ptr<Executable> executable = program.buildFor(*device).executable) {
      codes_.push_back({device.get(), executable->kernel(name)});
    }
  }
  if (std::ranges::none_of(codes_, [](const DeviceCode& each) { return each.code != nullptr; })) {
    throw Error(CL_INVALID_KERNEL_NAME, "the program has no kernel named " + std::string(name) +
                                            warningAbout(name, program.buildFor(*codes_.front().device).log));
  }
  for (const DeviceCode& each : codes_) {
    require(each.code && takeSameArguments(each.code->signature(), signature()), CL_INVALID_KERNEL_DEFINITION,
            "the kernel is not the same for all devices");
  }
  arguments_.block.resize(signature().argumentBytes);
  arguments_.bindings.resize(signature().arguments.size());
}

Kernel::Kernel(const Kernel* original)
    : ContextObject(kKind, original->context()),
      attachment_(original->attachment_),
      codes_(original->codes_),
      arguments_(original->arguments_) {}

const Kernel::DeviceCode* Kernel::find(const Device& device) const {
  const auto found = std::ranges::find(codes_, &device, &DeviceCode::device);
  return found != codes_.end() ? &*found : device.parent() != nullptr ? find(*device.parent()) : nullptr;
}

const compiler::KernelSignature& Kernel::signatureOn(const Device& device) const {
  const DeviceCode* found = find(device);
  return found != nullptr ? found->code->signature() : signature();
}

const std::shared_ptr<KernelCode>& Kernel::codeFor(const Device& device) const {
  const DeviceCode* found = find(device);
  require(found != nullptr, CL_INVALID_PROGRAM_EXECUTABLE, "the program was not built for this device");
  return found->code;
}

uint64_t Kernel::maxGroupSize(const Device& device) const {
  const uint64_t bytes = signatureOn(device).privateBytes;
  return bytes <= kPrivateBytesPerGroup / kMaxGroupSize
             ? kMaxGroupSize
             : std::bit_floor(std::max<uint64_t>(kPrivateBytesPerGroup / bytes, 1));
}

uint64_t Kernel::localBytes(const Device& device) const {
  uint64_t bytes = signatureOn(device).localBytes;
  for (const Binding& binding : arguments_.bindings) {
    bytes += std::min(binding.localBytes, UINT64_MAX - bytes);
  }
  return bytes;
}

void Kernel::setValue(size_t index, const void* value) {
  const compiler::Argument& argument = signature().arguments[index];
  std::memcpy(arguments_.block.data() + argument.offset, value, argument.size);
  arguments_.bindings[index] = {.isSet = true};
}

void Kernel::setMemory(size_t index, Memory& memory) {
  const void* address = memory.data();
  if (memory.isImage()) {
    address = &static_cast<Image&>(memory).descriptor();
  }
  setValue(index, static_cast<const void*>(&address));
  arguments_.bindings[index].memory = WeakRef(memory);
}

void Kernel::setSharedPointer(size_t index, const void* pointer) {
  setValue(index, static_cast<const void*>(&pointer));
  arguments_.bindings[index].sharedPointer = pointer;
}

}  // namespace weft::platform
