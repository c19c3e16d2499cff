#pragma once

#include <vector>

#include "platform/memory/memory.h"
#include "platform/program.h"

namespace weft::platform {

/// A kernel with the arguments that have been set. It keeps none of them alive, as the specification demands.
class Kernel final : public ContextObject {
 public:
  static constexpr Kind kKind = Kind::Kernel;

  /// What the argument block does not say of an argument.
  struct Binding {
    bool isSet = false;
    WeakRef<Memory> memory;
    const void* sharedPointer = nullptr;
    uint64_t localBytes = 0;
  };

  struct Arguments {
    std::vector<std::byte> block;
    std::vector<Binding> bindings;
    bool leadElsewhere = false;  ///< The application has said that the kernel follows pointers that it finds in memory.
  };

  Kernel(Program& program, std::string_view name);
  /// A clone.
  explicit Kernel(const Kernel* original);

  Program& program() const { return attachment_.program(); }
  /// Its name and arguments are the same on every device.
  const compiler::KernelSignature& signature() const { return codes_.front().code->signature(); }
  /// The rest follows each device's build options.
  const compiler::KernelSignature& signatureOn(const Device& device) const;
  /// Throws unless the program was built for the device.
  const std::shared_ptr<KernelCode>& codeFor(const Device& device) const;

  /// The largest group whose private memory is within the limit.
  uint64_t maxGroupSize(const Device& device) const;
  /// Its own local variables and the local arguments set so far.
  uint64_t localBytes(const Device& device) const;

  const Arguments& arguments() const { return arguments_; }
  void setValue(size_t index, const void* value);
  void setMemory(size_t index, Memory& memory);
  void setSharedPointer(size_t index, const void* pointer);
  void allowIndirectAccess() { arguments_.leadElsewhere = true; }
  void setLocalBytes(size_t index, uint64_t bytes) {
    arguments_.bindings[index] = {.isSet = true, .localBytes = bytes};
  }

 private:
  struct DeviceCode {
    const Device* device;
    std::shared_ptr<KernelCode> code;
  };

  const DeviceCode* find(const Device& device) const;

  const Program::Attachment attachment_;
  std::vector<DeviceCode> codes_;
  Arguments arguments_;
};

}  // namespace weft::platform
