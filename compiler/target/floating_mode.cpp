#include "compiler/target/floating_mode.h"

#include <llvm/IR/IntrinsicsAArch64.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// MXCSR, which goes through memory. The bits are FTZ and DAZ.
constexpr FloatingMode kX86{.flushingBits = 1 << 15 | 1 << 6,
                            .read = [](IRBuilder<>& builder) -> Value* {
                              Value* place = builder.CreateAlloca(builder.getInt32Ty());
                              builder.CreateIntrinsic(Intrinsic::x86_sse_stmxcsr, {place});
                              return builder.CreateLoad(builder.getInt32Ty(), place);
                            },
                            .write =
                                [](IRBuilder<>& builder, Value* mode) {
                                  Value* place = builder.CreateAlloca(builder.getInt32Ty());
                                  builder.CreateStore(mode, place);
                                  builder.CreateIntrinsic(Intrinsic::x86_sse_ldmxcsr, {place});
                                }};

/// FPCR, and its FZ.
constexpr FloatingMode kArm{
    .flushingBits = 1 << 24,
    .read = [](IRBuilder<>& builder) -> Value* { return builder.CreateIntrinsic(Intrinsic::aarch64_get_fpcr, {}); },
    .write = [](IRBuilder<>& builder, Value* mode) { builder.CreateIntrinsic(Intrinsic::aarch64_set_fpcr, {mode}); }};

}  // namespace

const FloatingMode& floatingModeOf(const Triple& triple) { return triple.isX86() ? kX86 : kArm; }

}  // namespace weft::compiler
