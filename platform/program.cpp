#include "platform/program.h"

#include "compiler/error.h"
#include "compiler/language.h"
#include "platform/code/compiling.h"
#include "platform/error.h"

namespace weft::platform {
namespace {

/// A failure on one device leaves the others with a status and a log too.
void tryEach(const auto& items, const auto& step) {
  std::exception_ptr firstFailure;
  for (const auto& item : items) {
    try {
      step(item);
    } catch (const Error&) {
      firstFailure = firstFailure ? firstFailure : std::current_exception();
    }
  }
  if (firstFailure) {
    std::rethrow_exception(firstFailure);
  }
}

}  // namespace

Program::Program(Context& context, std::string source)
    : ContextObject(kKind, context),
      source_(std::move(source)),
      devices_(context.devices()),
      builds_(devices_.size()) {}

Program::Program(Context& context, Spirv spirv)
    : ContextObject(kKind, context), spirv_(std::move(spirv)), devices_(context.devices()), builds_(devices_.size()) {}

Program::Program(Context& context, Devices devices, std::span<const Binary> binaries)
    : ContextObject(kKind, context), devices_(std::move(devices)), builds_(devices_.size()) {
  for (size_t index = 0; index < binaries.size(); ++index) {
    builds_[index].binary = binaries[index];
  }
}

/// A sub-device that is not listed uses the build of the device that it came from.
size_t Program::indexOf(const Device& device) const {
  const auto found = std::ranges::find(devices_, &device, &Ref<Device>::get);
  return found == devices_.end() && device.parent() != nullptr ? indexOf(*device.parent()) : found - devices_.begin();
}

bool Program::isFor(const Device& device) const { return indexOf(device) < devices_.size(); }

Program::Build Program::buildFor(const Device& device) const {
  const std::lock_guard lock(mutex_);
  for (const Device* each = &device; each != nullptr && isFor(*each); each = each->parent()) {
    if (const Build& build = builds_[indexOf(*each)]; build.status != CL_BUILD_NONE) {
      return build;
    }
  }
  return isFor(device) ? builds_[indexOf(device)] : Build();
}

Program::Binary Program::binaryGivenFor(const Device& device) const {
  const std::lock_guard lock(mutex_);
  return builds_[indexOf(device)].binary;
}

Program::Binary Program::anyExecutable() const {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(builds_, [](const Build& build) { return build.executable != nullptr; });
  require(found != builds_.end(), CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built successfully");
  return found->binary;
}

std::vector<std::string> Program::kernelNames() const {
  const Binary executable = anyExecutable();
  std::vector<std::string> names;
  for (const compiler::KernelSignature& kernel : executable->kernels) {
    if (!kernel.name.starts_with(compiler::kBlockKernelPrefix)) {
      names.push_back(kernel.name);
    }
  }
  return names;
}

void Program::specialize(uint32_t id, std::string_view bytes) {
  uint64_t bits = 0;
  bytes.copy(reinterpret_cast<char*>(&bits), sizeof bits);
  const std::lock_guard lock(mutex_);
  specializations_[id] = bits;
}

compiler::BuildResult Program::translate(compiler::Program::Kind kind, const std::string& options) const {
  std::unique_lock lock(mutex_);
  const compiler::Specializations specializations = specializations_;
  lock.unlock();
  return platform::translateSpirv(kind, spirv_->module, specializations, options);
}

void Program::build(const Devices& devices, const std::string& options) {
  constexpr Codes kCodes{CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE};
  if (source_ || spirv_) {
    runStep(devices, options, kCodes, [&] {
      return source_ ? buildSource(*source_, options) : translate(compiler::Program::Kind::Executable, options);
    });
    return;
  }
  tryEach(devices, [&](const Ref<Device>& device) {
    const Binary binary = binaryGivenFor(*device);
    require(binary != nullptr, CL_INVALID_BINARY, "the program has neither source nor a binary");
    runStep({device}, options, kCodes, [&] {
      compiler::checkBuildOptions(options);
      const bool isLinked = binary->kind == compiler::Program::Kind::Executable;
      return isLinked ? compiler::BuildResult{*binary} : linkPrograms(std::array{binary.get()}, "");
    });
  });
}

void Program::compile(const Devices& devices, const std::string& options, std::span<const compiler::Header> headers) {
  require(source_ || spirv_, CL_INVALID_OPERATION, "the program has neither source nor SPIR-V");
  runStep(devices, options, {CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE}, [&] {
    return source_ ? compileSource(*source_, options, headers) : translate(compiler::Program::Kind::Object, options);
  });
}

void Program::link(std::span<const Link> links, const std::string& options) {
  tryEach(links, [&](const Link& link) {
    std::vector<const compiler::Program*> programs;
    std::ranges::transform(link.inputs, std::back_inserter(programs), [](const Binary& input) { return input.get(); });
    runStep({link.device}, options, {CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE},
            [&] { return linkPrograms(programs, options); });
  });
}

void Program::runStep(const Devices& devices, const std::string& options, const Codes& codes,
                      const std::function<compiler::BuildResult()>& step) {
  const Compiling compiling;
  std::unique_lock lock(mutex_);
  require(attachments_ == 0, CL_INVALID_OPERATION, "the program has kernels");
  for (const Ref<Device>& device : devices) {
    require(builds_[indexOf(*device)].status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
            "the program is being built already");
  }
  for (const Ref<Device>& device : devices) {
    builds_[indexOf(*device)].status = CL_BUILD_IN_PROGRESS;
  }
  lock.unlock();

  Build outcome{.status = CL_BUILD_ERROR};
  std::optional<Error> failure;
  try {
    outcome.options = options;
    compiler::BuildResult result = step();
    outcome.log = std::move(result.log);
    outcome.binary = std::make_shared<const compiler::Program>(std::move(result.program));
    outcome.status = CL_BUILD_SUCCESS;
  } catch (const compiler::Error& error) {
    failure.emplace(error.cause() == compiler::Error::Cause::Options ? codes.badOptions : codes.failure, error.what());
  } catch (...) {
    failure = Error::from(std::current_exception());
  }

  lock.lock();
  for (const Ref<Device>& device : devices) {
    Build& build = builds_[indexOf(*device)];
    const Binary given = source_ || spirv_ ? nullptr : build.binary;
    build = outcome;
    if (failure) {
      build.log = failure->what();
      build.binary = given;
    } else if (build.binary->kind == compiler::Program::Kind::Executable) {
      build.executable = std::make_shared<Executable>(build.binary);
      build.executable->recall();
    }
  }
  if (failure) {
    throw Error(*failure);
  }
}

}  // namespace weft::platform
