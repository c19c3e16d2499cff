#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/spirv.h"
#include "platform/code/executable.h"
#include "platform/context.h"

namespace weft::platform {

using Devices = std::vector<Ref<Device>>;

class Program final : public ContextObject {
 public:
  static constexpr Kind kKind = Kind::Program;
  using Binary = std::shared_ptr<const compiler::Program>;

  /// The program's state for one device.
  struct Build {
    cl_build_status status = CL_BUILD_NONE;
    std::string options;
    std::string log;
    Binary binary;
    std::shared_ptr<Executable> executable;
  };

  struct Link {
    Ref<Device> device;
    std::vector<Binary> inputs;
  };

  /// A SPIR-V module, and the size of each of its specialization constants.
  struct Spirv {
    std::string module;
    std::map<uint32_t, size_t> constantBytes;
  };

  /// While it lives, the program cannot be built again.
  class Attachment {
   public:
    explicit Attachment(Program& program) : program_(program) { ++program_->attachments_; }
    Attachment(const Attachment& other) : Attachment(*other.program_) {}
    Attachment& operator=(const Attachment&) = delete;
    ~Attachment() { --program_->attachments_; }

    Program& program() const { return *program_; }

   private:
    const Ref<Program> program_;
  };

  /// From source, for all the context's devices.
  Program(Context& context, std::string source);
  Program(Context& context, Spirv spirv);
  /// With a binary for each device, or with none if it is yet to be linked.
  Program(Context& context, Devices devices, std::span<const Binary> binaries);

  const std::optional<std::string>& source() const { return source_; }
  const std::optional<Spirv>& spirv() const { return spirv_; }
  const Devices& devices() const { return devices_; }
  bool isFor(const Device& device) const;
  /// A sub-device that has none of its own uses its parent's.
  Build buildFor(const Device& device) const;
  /// The executable of some device. Throws if none has one.
  Binary anyExecutable() const;
  /// Of those of its kernels that the host may launch.
  std::vector<std::string> kernelNames() const;

  /// For the builds to come. `bytes` must be as many as the constant has.
  void specialize(uint32_t id, std::string_view bytes);

  // These throw the specification's error if the step fails, after storing the log.
  void build(const Devices& devices, const std::string& options);
  void compile(const Devices& devices, const std::string& options, std::span<const compiler::Header> headers);
  void link(std::span<const Link> links, const std::string& options);

 private:
  struct Codes {
    cl_int badOptions;
    cl_int failure;
  };

  size_t indexOf(const Device& device) const;
  Binary binaryGivenFor(const Device& device) const;
  compiler::BuildResult translate(compiler::Program::Kind kind, const std::string& options) const;
  void runStep(const Devices& devices, const std::string& options, const Codes& codes,
               const std::function<compiler::BuildResult()>& step);

  const std::optional<std::string> source_;
  const std::optional<Spirv> spirv_;
  const Devices devices_;
  mutable std::mutex mutex_;
  std::vector<Build> builds_;
  compiler::Specializations specializations_;
  std::atomic<unsigned> attachments_ = 0;
};

}  // namespace weft::platform
