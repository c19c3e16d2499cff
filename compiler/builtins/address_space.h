#pragma once

namespace weft::compiler {

/// The address spaces of portable IR, which are those of spir64.
enum AddressSpace : unsigned {
  kPrivateSpace = 0,
  kGlobalSpace = 1,
  kConstantSpace = 2,
  kLocalSpace = 3,
  kGenericSpace = 4,
};

}  // namespace weft::compiler
