#pragma once

// Source to portable IR. Every function here may be called from any thread, and throws `Error`.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/abi.h"

namespace weft::compiler {

struct Argument {
  /// What the argument block holds for it.
  enum class Kind {
    Value,            ///< Its bytes.
    GlobalPointer,    ///< An address.
    ConstantPointer,  ///< An address.
    LocalPointer,     ///< A 64-bit offset into the local arena.
    Image,            ///< The address of an `ImageDescriptor`.
    Sampler,          ///< 64 bits of `SamplerBits`.
    Pipe,             ///< The address of a `PipeDescriptor`.
    Queue,            ///< 64 bits that the `LaunchHost` knows.
  };
  enum class Access { None, ReadOnly, WriteOnly, ReadWrite };

  Kind kind = Kind::Value;
  uint32_t offset = 0;  ///< In the argument block, aligned for its type.
  uint32_t size = 0;
  std::string name;
  std::string typeName;
  std::string imageType;  ///< Such as "image2d_t", even behind a typedef. Empty if it is no image, or is not known.
  Access access = Access::None;
  bool isConst = false;
  bool isRestrict = false;
  bool isVolatile = false;
};

struct KernelSignature {
  std::string name;
  std::vector<Argument> arguments;
  uint32_t argumentBytes = 0;
  std::optional<Size3> requiredLocalSize;
  std::string attributes;  ///< As `CL_KERNEL_ATTRIBUTES` reports them.
  uint32_t subGroupSize = kDefaultSubGroupSize;
  uint64_t localBytes = 0;    ///< Of the `local` variables that it declares or reaches.
  uint64_t privateBytes = 0;  ///< An upper bound for one work-item, before optimisation.
  bool needsUniformGroups = true;
  bool hasDebugInformation = false;  ///< It was built with `-g`.
  bool prints = false;  ///< It writes to the process's `stdout`, which the caller flushes after the launch.
};

/// A program that is tied to no CPU and no executor.
struct Program {
  enum class Kind { Object, Library, Executable };

  Kind kind = Kind::Object;
  std::string bitcode;
  std::vector<KernelSignature> kernels;  ///< Only an executable lists them.
  uint64_t globalVariableBytes = 0;
};

struct Header {
  std::string name;
  std::string text;
};

/// A path that `#include` or `__has_include` tried.
struct ConsultedFile {
  std::string path;    ///< It may be relative to the working folder.
  std::string digest;  ///< What `digestOfFile` gave at the time.
};

struct BuildResult {
  Program program;
  std::string log;  ///< Warnings. The log of a failed build is the message of its `Error`.
  /// The same source and options give the same result for as long as each of these keeps its digest...
  std::vector<ConsultedFile> consultedFiles;
  bool readsClock = false;  ///< ...unless the source uses `__DATE__`, `__TIME__` or `__TIMESTAMP__`.
};

/// A short word that changes when the file at `path` changes, appears or goes away.
std::string digestOfFile(const std::string& path);

/// `clBuildProgram`, `clCompileProgram` and `clLinkProgram`.
BuildResult build(std::string_view source, std::string_view options);
BuildResult compile(std::string_view source, std::string_view options, std::span<const Header> headers);
BuildResult link(std::span<const Program* const> inputs, std::string_view options);

/// Throws unless `build` would accept `options`.
void checkBuildOptions(std::string_view options);

/// A program binary: a format version, a checksum and the portable IR.
std::string saveBinary(const Program& program);
Program loadBinary(std::string_view binary);

/// The extensions and OpenCL C features that the language and its built-ins have. The device reports these.
std::span<const std::string_view> languageExtensions();
std::span<const std::string_view> languageFeatures();

}  // namespace weft::compiler
