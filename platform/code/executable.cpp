#include "platform/code/executable.h"

#include "compiler/language.h"
#include "platform/code/compiling.h"
#include "platform/code/disk_cache.h"
#include "platform/platform.h"
#include "platform/reporting/log.h"
#include "platform/service_threads.h"
#include "platform/settings.h"

namespace weft::platform {

Executable::Executable(std::shared_ptr<const compiler::Program> program)
    : program_(std::move(program)), loaded_(program_) {
  for (const compiler::KernelSignature& signature : program_->kernels) {
    kernels_.emplace_back(*this, signature);
    if (signature.name == compiler::kConstructorKernel) {
      needsConstruction_ = true;
    }
  }
}

std::shared_ptr<KernelCode> Executable::kernel(std::string_view name) {
  for (KernelCode& code : kernels_) {
    if (code.signature().name == name) {
      return {shared_from_this(), &code};
    }
  }
  return nullptr;
}

std::string Executable::generateCode(const compiler::KernelSignature& kernel, const compiler::Variant& variant) {
  return platform::generateCode(*program_, digest(), kernel, variant);
}

std::shared_ptr<const compiler::NativeKernel> Executable::load(std::string_view code) {
  return loaded_.load(code, settings().tellsPerf);
}

std::optional<std::span<std::byte>> Executable::findVariable(std::string_view name) {
  const Compiling compiling;
  return loaded_.findVariable(name);
}

void Executable::improveInBackground(std::function<void()> work) {
  try {
    postCompile([work = std::move(work), owner = weak_from_this()] {
      const Compiling compiling;
      try {
        if (const auto alive = owner.lock()) {
          work();
        }
      } catch (...) {
        report(nullptr, "the compile of a full variant failed", Error::from(std::current_exception()));
      }
    });
  } catch (const std::exception&) {
    return;  // The code that there is goes on giving the right results.
  }
}

compiler::Work Executable::estimateWork(const compiler::KernelSignature& kernel, const compiler::Variant& variant) {
  return platform::estimateWork(*program_, digest(), kernel, variant);
}

const std::string& Executable::digest() {
  std::call_once(hasDigest_, [&] { digest_ = digestOf(program_->bitcode); });
  return digest_;
}

}  // namespace weft::platform
