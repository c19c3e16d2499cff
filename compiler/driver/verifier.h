#pragma once

#include "compiler/driver/pass.h"

namespace weft::compiler {

/// Checks one run of one pass, and throws an `Error` that names it. It makes its own analyses, and trusts no cache.
class Verifier {
 public:
  /// Checks that what `pass` needs is among what is `held`.
  Verifier(const Kernel& kernel, const Pass& pass, Properties held);

  /// Checks LLVM's invariants, that no more has changed than the pass says, and all that is now `held`.
  void checkAfter(Changed changed, Properties held) const;

 private:
  /// Enough of the module to tell that it has changed.
  struct Fingerprint {
    llvm::hash_code instructions{0};
    llvm::hash_code flow{0};

    explicit Fingerprint(const llvm::Module& module);
  };

  [[noreturn]] void fail(const std::string& complaint) const;

  const Kernel& kernel_;
  const Pass& pass_;
  const Fingerprint before_;
};

/// LLVM's complaints about `module`, or nothing. They are heard before code is generated, whatever the settings.
std::string findInvalidIr(const llvm::Module& module);

}  // namespace weft::compiler
