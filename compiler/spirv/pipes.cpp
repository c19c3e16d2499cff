#include "compiler/spirv/builtin_calls.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/tables.h"

namespace weft::compiler::spirv {
namespace {

/// With a letter for the result and for each operand: `p` for the pipe, `r` for a reservation, `a` for the address of a
/// packet, `u` for an integer, `b` for a Boolean, `v` for nothing, and `s` for a scope, which goes into the name.
struct PipeOperation {
  spv::Op opcode;
  const char* name;
  llvm::StringLiteral letters;
};

constexpr PipeOperation kOperations[] = {
    {spv::OpReadPipe, "read_pipe_2", "upauu"},
    {spv::OpWritePipe, "write_pipe_2", "upauu"},
    {spv::OpReservedReadPipe, "read_pipe_4", "upruauu"},
    {spv::OpReservedWritePipe, "write_pipe_4", "upruauu"},
    {spv::OpReserveReadPipePackets, "reserve_read_pipe", "rpuuu"},
    {spv::OpReserveWritePipePackets, "reserve_write_pipe", "rpuuu"},
    {spv::OpCommitReadPipe, "commit_read_pipe", "vpruu"},
    {spv::OpCommitWritePipe, "commit_write_pipe", "vpruu"},
    {spv::OpGroupReserveReadPipePackets, "reserve_read_pipe", "rspuuu"},
    {spv::OpGroupReserveWritePipePackets, "reserve_write_pipe", "rspuuu"},
    {spv::OpGroupCommitReadPipe, "commit_read_pipe", "vspruu"},
    {spv::OpGroupCommitWritePipe, "commit_write_pipe", "vspruu"},
    {spv::OpGetNumPipePackets, "get_pipe_num_packets_ro", "upuu"},
    {spv::OpGetMaxPipePackets, "get_pipe_max_packets_ro", "upuu"},
    {spv::OpIsValidReserveId, "is_valid_reserve_id", "br"},
};

Actual operandFor(Reader& reader, size_t index, char letter) {
  Builder& builder = reader.builder;
  if (letter == 'a') {
    return Actual::pointer(builder.CreateAddrSpaceCast(reader.pointer(index).value, builder.getPtrTy(kGeneric)),
                           builder.getVoidTy());
  }
  return letter == 'u' ? asUnsigned(reader.integer(index, 32))
                       : Actual::named(reader.value(index, builder.getPtrTy(kConstant)),
                                       letter == 'p' ? "ocl_pipe" : "ocl_reserveid");
}

}  // namespace

bool readPipeOperation(Reader& reader) {
  const PipeOperation* row = findRow(kOperations, reader.instruction().opcode);
  if (!row) {
    return false;
  }
  Builder& builder = reader.builder;
  const char kind = row->letters.front();
  std::string prefix = kind == 'b' ? "" : "__";
  SmallVector<Actual> arguments;
  for (const auto [index, letter] : llvm::enumerate(row->letters.drop_front())) {
    if (letter == 's') {
      prefix += reader.constant(index) == spv::ScopeSubgroup ? "sub_group_" : "work_group_";
    } else {
      arguments.push_back(operandFor(reader, index, letter));
    }
  }
  llvm::Type* type = kind == 'v'   ? builder.getVoidTy()
                     : kind == 'r' ? builder.getPtrTy(kConstant)
                                   : static_cast<llvm::Type*>(builder.getIntNTy(kind == 'b' ? 1 : 32));
  Value* result = callBuiltin(reader, prefix + row->name, type, arguments);
  if (kind != 'v') {
    reader.define(result);
  }
  return true;
}

}  // namespace weft::compiler::spirv
