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
  ~Executable();

  /// Tells the kernels what earlier processes learnt, and starts the compiles that those left undone.
  void recall();
  /// Leaves what has been learnt for later processes. That also happens on destruction and at exit.
  void remember() noexcept;
  /// Compiles, for the disk cache, all that the kernels have been seen to need. Returns how many variants that was.
  unsigned finishTuning();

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
  size_t programBytes() const { return program_->bitcode.size(); }

  /// Runs `work` on a thread for compiles, unless this has gone by then. Returns false if the system refuses. `heat` is
  /// of a kernel of this. Null says that someone is waiting.
  bool improveInBackground(std::function<void()> work, const std::shared_ptr<const std::atomic<Clock::rep>>& heat);

 private:
  const std::shared_ptr<const compiler::Program> program_;
  compiler::LoadedProgram loaded_;
  std::deque<KernelCode> kernels_;
  std::once_flag hasDigest_;
  std::string digest_;
  std::mutex constructing_;
  std::atomic<bool> needsConstruction_ = false;
  std::atomic<bool> keepsLedger_ = false;
};

/// A full variant that cannot be compiled is only reported, since the quick one goes on. Returns whether it could.
bool reportFailureOf(const std::function<void()>& compile);

/// `finishTuning` for every program in the disk cache.
uint64_t finishAllTuning();

}  // namespace weft::platform
