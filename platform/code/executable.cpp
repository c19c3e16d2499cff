#include "platform/code/executable.h"

#include "compiler/language.h"
#include "platform/code/compiling.h"
#include "platform/code/disk_cache.h"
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

std::shared_ptr<const compiler::NativeKernel> Executable::compile(const compiler::KernelSignature& kernel,
                                                                  const compiler::Variant& variant) {
  return loaded_.load(generateCode(*program_, digest(), kernel, variant), settings().tellsPerf);
}

compiler::Work Executable::estimateWork(const compiler::KernelSignature& kernel, const compiler::Variant& variant) {
  return platform::estimateWork(*program_, digest(), kernel, variant);
}

const std::string& Executable::digest() {
  std::call_once(hasDigest_, [&] { digest_ = digestOf(program_->bitcode); });
  return digest_;
}

}  // namespace weft::platform
