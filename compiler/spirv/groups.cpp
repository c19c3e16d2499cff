// What the work-items of a work-group or sub-group do together. Each instruction starts with that scope.

#include "compiler/spirv/builtin_calls.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/tables.h"

namespace weft::compiler::spirv {
namespace {

using llvm::StringRef;
using llvm::Twine;

// OpenCL C's `CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE` and `memory_scope_all_devices`.
constexpr uint32_t kAllFences = 3;
constexpr uint32_t kAllDevicesScope = 3;

struct Combination {
  spv::Op opcode;
  const char* name;
  unsigned scalars;
  bool isUnsigned = false;
};

constexpr Combination kUniformCombinations[] = {
    {spv::OpGroupIAdd, "add", kIntegers},
    {spv::OpGroupFAdd, "add", kFloats},
    {spv::OpGroupSMin, "min", kIntegers},
    {spv::OpGroupSMax, "max", kIntegers},
    {spv::OpGroupUMin, "min", kIntegers, true},
    {spv::OpGroupUMax, "max", kIntegers, true},
    {spv::OpGroupFMin, "min", kFloats},
    {spv::OpGroupFMax, "max", kFloats},
    {spv::OpGroupIMulKHR, "mul", kIntegers},
    {spv::OpGroupFMulKHR, "mul", kFloats},
    {spv::OpGroupBitwiseAndKHR, "and", kIntegers},
    {spv::OpGroupBitwiseOrKHR, "or", kIntegers},
    {spv::OpGroupBitwiseXorKHR, "xor", kIntegers},
    {spv::OpGroupLogicalAndKHR, "logical_and", kBools},
    {spv::OpGroupLogicalOrKHR, "logical_or", kBools},
    {spv::OpGroupLogicalXorKHR, "logical_xor", kBools},
};

constexpr Combination kNonUniformCombinations[] = {
    {spv::OpGroupNonUniformIAdd, "add", kIntegers},
    {spv::OpGroupNonUniformFAdd, "add", kFloats},
    {spv::OpGroupNonUniformIMul, "mul", kIntegers},
    {spv::OpGroupNonUniformFMul, "mul", kFloats},
    {spv::OpGroupNonUniformSMin, "min", kIntegers},
    {spv::OpGroupNonUniformSMax, "max", kIntegers},
    {spv::OpGroupNonUniformUMin, "min", kIntegers, true},
    {spv::OpGroupNonUniformUMax, "max", kIntegers, true},
    {spv::OpGroupNonUniformFMin, "min", kFloats},
    {spv::OpGroupNonUniformFMax, "max", kFloats},
    {spv::OpGroupNonUniformBitwiseAnd, "and", kIntegers},
    {spv::OpGroupNonUniformBitwiseOr, "or", kIntegers},
    {spv::OpGroupNonUniformBitwiseXor, "xor", kIntegers},
    {spv::OpGroupNonUniformLogicalAnd, "logical_and", kBools},
    {spv::OpGroupNonUniformLogicalOr, "logical_or", kBools},
    {spv::OpGroupNonUniformLogicalXor, "logical_xor", kBools},
};

/// A function of a sub-group, with a letter for its result and for each operand after the scope: `T` for the result's
/// type, `N` for any number, `b` for a Boolean, `m` for a ballot, and `i` or `u` for a 32-bit integer.
struct Exchange {
  spv::Op opcode;
  const char* name;
  llvm::StringLiteral letters;
};

constexpr Exchange kExchanges[] = {
    {spv::OpGroupNonUniformElect, "elect", "b"},
    {spv::OpGroupNonUniformAll, "non_uniform_all", "bb"},
    {spv::OpGroupNonUniformAny, "non_uniform_any", "bb"},
    {spv::OpGroupNonUniformAllEqual, "non_uniform_all_equal", "bN"},
    {spv::OpGroupNonUniformBroadcast, "non_uniform_broadcast", "TTu"},
    {spv::OpGroupNonUniformBroadcastFirst, "broadcast_first", "TT"},
    {spv::OpGroupNonUniformBallot, "ballot", "mb"},
    {spv::OpGroupNonUniformInverseBallot, "inverse_ballot", "bm"},
    {spv::OpGroupNonUniformBallotBitExtract, "ballot_bit_extract", "bmu"},
    {spv::OpGroupNonUniformBallotFindLSB, "ballot_find_lsb", "um"},
    {spv::OpGroupNonUniformBallotFindMSB, "ballot_find_msb", "um"},
    {spv::OpGroupNonUniformShuffle, "shuffle", "TTu"},
    {spv::OpGroupNonUniformShuffleXor, "shuffle_xor", "TTu"},
    {spv::OpGroupNonUniformShuffleUp, "shuffle_up", "TTu"},
    {spv::OpGroupNonUniformShuffleDown, "shuffle_down", "TTu"},
    {spv::OpGroupNonUniformRotateKHR, "rotate", "TTi"},
};

/// These have no scope.
constexpr Exchange kIntelShuffles[] = {
    {spv::OpSubgroupShuffleINTEL, "shuffle", "TTu"},
    {spv::OpSubgroupShuffleXorINTEL, "shuffle_xor", "TTu"},
    {spv::OpSubgroupShuffleUpINTEL, "shuffle_up", "TTTu"},
    {spv::OpSubgroupShuffleDownINTEL, "shuffle_down", "TTTu"},
};

bool isForWorkGroup(const Reader& reader) {
  const uint64_t scope = reader.constant(0);
  reader.require(scope == spv::ScopeWorkgroup || scope == spv::ScopeSubgroup,
                 "the scope must be Workgroup or Subgroup");
  return scope == spv::ScopeWorkgroup;
}

StringRef prefixOf(const Reader& reader) { return isForWorkGroup(reader) ? "work_group_" : "sub_group_"; }

void requireSubGroup(const Reader& reader) { reader.require(!isForWorkGroup(reader), "the scope must be Subgroup"); }

/// The built-ins have `int` for a Boolean.
llvm::Type* asNumbers(llvm::Type* type) { return isOf(type, kBools) ? type->getWithNewBitWidth(32) : type; }

Value* callOnNumbers(Reader& reader, const Twine& name, llvm::Type* result, SmallVector<Actual> arguments) {
  for (Actual& argument : arguments) {
    argument.value = reader.builder.CreateZExt(argument.value, asNumbers(argument.value->getType()));
  }
  Value* value = callBuiltin(reader, name, asNumbers(result), arguments);
  return isOf(result, kBools) ? reader.builder.CreateIsNotNull(value) : value;
}

Value* exchange(Reader& reader, const Twine& name, StringRef letters, size_t firstOperand = 1) {
  Builder& builder = reader.builder;
  const auto typeFor = [&](char letter) -> llvm::Type* {
    return letter == 'T'   ? reader.resultType(kNumbers | kBools)
           : letter == 'b' ? builder.getInt1Ty()
                           : withWidth(builder.getInt32Ty(), letter == 'm' ? 4 : 1);
  };
  SmallVector<Actual> arguments;
  for (const auto [index, letter] : llvm::enumerate(letters.drop_front())) {
    const size_t operand = firstOperand + index;
    Value* value = letter == 'i' || letter == 'u' ? reader.integer(operand, 32)
                   : letter == 'N'                ? reader.value(operand, kNumbers | kBools)
                                                  : reader.value(operand, typeFor(letter));
    arguments.emplace_back(value, letter == 'u' || letter == 'm');
  }
  Value* result = callOnNumbers(reader, name, typeFor(letters.front()), arguments);
  return letters.front() == 'u' ? builder.CreateZExtOrTrunc(result, reader.resultType(kIntegers)->getScalarType())
                                : result;
}

/// The one of `names` that stands for the group operation: a reduction, an inclusive or an exclusive scan.
StringRef byOperation(const Reader& reader, std::array<StringRef, 3> names) {
  reader.require(reader.instruction()[1] < names.size(), "this group operation is not supported here");
  return names[reader.instruction()[1]];
}

Value* combine(Reader& reader, const Combination& row, bool isUniform) {
  llvm::Type* type = reader.resultType(row.scalars);
  const Actual value(reader.value(2, type), row.isUnsigned);
  if (!isUniform) {
    requireSubGroup(reader);
  }
  if (!isUniform && reader.instruction()[1] == spv::GroupOperationClusteredReduce) {
    return callOnNumbers(reader, Twine("sub_group_clustered_reduce_") + row.name, type,
                         {value, asUnsigned(reader.integer(3, 32))});
  }
  const StringRef operation = byOperation(reader, {"reduce_", "scan_inclusive_", "scan_exclusive_"});
  // A sub-group has only sums, minima and maxima in the uniform form.
  const bool hasUniformForm = isUniform && (isForWorkGroup(reader) || row.opcode < spv::OpGroupIMulKHR);
  return callOnNumbers(reader, prefixOf(reader) + (hasUniformForm ? "" : "non_uniform_") + operation + row.name, type,
                       {value});
}

Value* broadcastInWorkGroup(Reader& reader) {
  Builder& builder = reader.builder;
  llvm::Type* type = reader.resultType(kNumbers | kBools);
  SmallVector<Actual> arguments = {reader.value(1, type)};
  Value* place = reader.value(2, kIntegers);
  for (unsigned axis = 0; axis < widthOf(place->getType()); ++axis) {
    Value* id = place->getType()->isVectorTy() ? builder.CreateExtractElement(place, axis) : place;
    arguments.push_back(asUnsigned(builder.CreateZExt(id, builder.getInt64Ty())));
  }
  return callOnNumbers(reader, "work_group_broadcast", type, arguments);
}

Value* copyAsynchronously(Reader& reader) {
  reader.require(isForWorkGroup(reader), "the scope must be Workgroup");
  const Object to = reader.pointer(1);
  const Object from = reader.pointer(2);
  const bool isToLocal = to.value->getType()->getPointerAddressSpace() == kLocal;
  reader.require(to.value->getType() == reader.builder.getPtrTy(isToLocal ? kLocal : kGlobal) &&
                     from.value->getType() == reader.builder.getPtrTy(isToLocal ? kGlobal : kLocal),
                 "a copy must be between local and global memory");
  // Clang may pass an array for its first element, and guesses bytes for a pointer whose type it has lost.
  const auto elementOf = [&](const Object& pointer) {
    const Type* element = &reader.sized(reader.pointee(*pointer.type));
    while (element->is(spv::OpTypeArray)) {
      element = element->parts[0];
    }
    return element;
  };
  llvm::Type* element = (reader.sizeOf(*elementOf(to)) > 1 ? elementOf(to) : elementOf(from))->stored;
  llvm::Type* event = reader.builder.getPtrTy(kConstant);
  return callBuiltin(
      reader, "async_work_group_strided_copy", event,
      {Actual::pointer(to.value, element), Actual::pointer(from.value, element), asUnsigned(reader.integer(3, 64)),
       asUnsigned(reader.integer(4, 64)), Actual::named(reader.value(5, event), "ocl_event")});
}

bool isBeyondWorkGroup(uint64_t scope) { return scope == spv::ScopeCrossDevice || scope == spv::ScopeDevice; }

/// Waiting for copies is a barrier too. A barrier orders all of the group's memory; only checks heed its semantics.
void wait(Reader& reader) {
  Builder& builder = reader.builder;
  SmallVector<Actual> arguments = {asUnsigned(builder.getInt32(kAllFences))};
  if (reader.instruction().opcode == spv::OpControlBarrier) {
    arguments = {asUnsigned(builder.CreateLShr(builder.CreateZExtOrTrunc(reader.scalarInteger(2), builder.getInt32Ty()),
                                               spv::MemorySemanticsWorkgroupMemoryShift))};
    const auto* scope = llvm::dyn_cast<llvm::ConstantInt>(reader.scalarInteger(1));
    if (!scope || isBeyondWorkGroup(scope->getZExtValue())) {
      arguments.push_back(Actual::named(builder.getInt32(kAllDevicesScope), "memory_scope"));
    }
  }
  // Clang gives the memory scope of a work-group's barrier as its execution scope too.
  const StringRef prefix = isBeyondWorkGroup(reader.constant(0)) ? "work_group_" : prefixOf(reader);
  callBuiltin(reader, prefix + "barrier", builder.getVoidTy(), arguments);
}

Value* translate(Reader& reader) {
  const Instruction& instruction = reader.instruction();
  if (const Combination* row = findRow(kUniformCombinations, instruction.opcode)) {
    return combine(reader, *row, true);
  }
  if (const Combination* row = findRow(kNonUniformCombinations, instruction.opcode)) {
    return combine(reader, *row, false);
  }
  if (const Exchange* row = findRow(kExchanges, instruction.opcode)) {
    requireSubGroup(reader);
    const bool isClustered = instruction.size() > row->letters.size();
    return isClustered ? exchange(reader, "sub_group_clustered_rotate", "TTiu")
                       : exchange(reader, Twine("sub_group_") + row->name, row->letters);
  }
  if (const Exchange* row = findRow(kIntelShuffles, instruction.opcode)) {
    return exchange(reader, Twine("intel_sub_group_") + row->name, row->letters, 0);
  }
  switch (instruction.opcode) {
    case spv::OpGroupAll:
      return exchange(reader, prefixOf(reader) + "all", "bb");
    case spv::OpGroupAny:
      return exchange(reader, prefixOf(reader) + "any", "bb");
    case spv::OpGroupBroadcast:
      return isForWorkGroup(reader) ? broadcastInWorkGroup(reader) : exchange(reader, "sub_group_broadcast", "TTu");
    case spv::OpGroupNonUniformBallotBitCount:
      requireSubGroup(reader);
      return exchange(reader,
                      "sub_group_ballot_" + byOperation(reader, {"bit_count", "inclusive_scan", "exclusive_scan"}),
                      "um", 2);
    case spv::OpReadClockKHR:  // One clock serves every scope.
      reader.require(reader.resultType(kIntegers)->getPrimitiveSizeInBits() == 64, "a clock has 64 bits");
      return reader.builder.CreateBitCast(callBuiltin(reader, "clock_read_device", reader.builder.getInt64Ty(), {}),
                                          reader.resultType(kIntegers));
    case spv::OpGroupAsyncCopy:
      return copyAsynchronously(reader);
    default:
      return nullptr;
  }
}

}  // namespace

bool readGroupOperation(Reader& reader) {
  if (reader.instruction().opcode == spv::OpControlBarrier || reader.instruction().opcode == spv::OpGroupWaitEvents) {
    wait(reader);
    return true;
  }
  return reader.defineIfAny(translate(reader));
}

}  // namespace weft::compiler::spirv
