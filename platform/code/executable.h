#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string_view>

#include "compiler/native.h"
#include "platform/code/kernel_code.h"

namespace weft::platform {

/// A linked program, with its variables and the native code of the kernels that have run.
class Executable : public std::enable_shared_from_this<Executable> {
 public:
  explicit Executable(std::shared_ptr<const compiler::Program> program);

  /// Null if there is no such kernel. The result keeps the executable alive.
  std::shared_ptr<KernelCode> kernel(std::string_view name);

  std::string generateCode(const compiler::KernelSignature& kernel, const compiler::Variant& variant);
  std::shared_ptr<const compiler::NativeKernel> load(std::string_view code);
  compiler::Work estimateWork(const compiler::KernelSignature& kernel, const compiler::Variant& variant);
  std::optional<std::span<std::byte>> findVariable(std::string_view name);

  /// Calls `construct` if the program has constructors, unless an earlier call has succeeded.
  template <typename Construct>
  void constructOnce(Construct construct) {
    if (needsConstruction_) {
      const std::lock_guard lock(constructing_);
      if (needsConstruction_) {
        construct();
        needsConstruction_ = false;
      }
    }
  }

  const std::string& digest();

  /// Runs `work` on the thread for compiles, unless this has gone by then or the system refuses.
  void improveInBackground(std::function<void()> work);

 private:
  const std::shared_ptr<const compiler::Program> program_;
  compiler::LoadedProgram loaded_;
  std::deque<KernelCode> kernels_;
  std::once_flag hasDigest_;
  std::string digest_;
  std::mutex constructing_;
  std::atomic<bool> needsConstruction_ = false;
};

}  // namespace weft::platform
