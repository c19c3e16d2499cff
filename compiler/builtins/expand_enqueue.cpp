// Device-side enqueue. All but `ndrange_1D` and its kin are requests to the driver.

#include "compiler/abi.h"
#include "compiler/builtins/builtin_call.h"
#include "compiler/builtins/host_printf.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {
namespace {

using namespace llvm;

struct Row {
  StringLiteral name;
  Request request;
  bool lacksEvents = false;
};

constexpr Row kRows[] = {
    {"get_default_queue", Request::DefaultQueue},
    {"__enqueue_kernel_basic", Request::EnqueueKernel, true},
    {"__enqueue_kernel_varargs", Request::EnqueueKernel, true},
    {"__enqueue_kernel_basic_events", Request::EnqueueKernel},
    {"__enqueue_kernel_events_varargs", Request::EnqueueKernel},
    {"enqueue_marker", Request::EnqueueMarker},
    {"create_user_event", Request::CreateUserEvent},
    {"set_user_event_status", Request::SetUserEventStatus},
    {"retain_event", Request::RetainEvent},
    {"release_event", Request::ReleaseEvent},
    {"is_valid_event", Request::IsValidEvent},
    {"capture_event_profiling_info", Request::CaptureProfile},
    {"__get_kernel_work_group_size_impl", Request::LargestGroup},
    {"__get_kernel_preferred_work_group_size_multiple_impl", Request::GroupMultiple},
    {"__get_kernel_sub_group_count_for_ndrange_impl", Request::SubGroupCount},
    {"__get_kernel_max_sub_group_size_for_ndrange_impl", Request::SubGroupSize},
};

Value* request(const BuiltinCall& call, const Row& row) {
  constexpr unsigned kFirstEventWord = 3;
  constexpr unsigned kEventWords = 3;
  IRBuilder<>& builder = call.builder;
  Type* word = builder.getInt64Ty();
  Value* words = call.temporary(ArrayType::get(word, RequestWords().size()));
  unsigned next = 0;
  for (const unsigned index : seq<unsigned>(RequestWords().size())) {
    const bool isGiven =
        next < call.instruction.arg_size() && (!row.lacksEvents || index - kFirstEventWord >= kEventWords);
    builder.CreateStore(isGiven ? toWord(builder, call.argument(next++)) : builder.getInt64(0),
                        builder.CreateConstInBoundsGEP1_32(word, words, index));
  }
  Value* answer = callHost(call, kHostRequestName, word,
                           {insertLaunchHost(builder), builder.getInt32(static_cast<uint32_t>(row.request)), words});
  Type* type = call.resultType();
  return type->isVoidTy()      ? nullptr
         : type->isPointerTy() ? builder.CreateIntToPtr(answer, type)
                               : builder.CreateTrunc(answer, type);
}

/// After the place for the result come the global size; that and the local size; or the offset and both.
Value* buildRange(const BuiltinCall& call, unsigned dimensions) {
  IRBuilder<>& builder = call.builder;
  Type* size = builder.getInt64Ty();
  Value* range = call.argument(0);
  builder.CreateMemSet(range, builder.getInt8(0), sizeof(NdRange), Align(alignof(NdRange)));
  builder.CreateStore(builder.getInt32(dimensions), range);
  const unsigned count = call.prototype.parameters.size();
  size_t offset = count == 3 ? offsetof(NdRange, offset) : offsetof(NdRange, globalSize);
  for (Value* sizes : drop_begin(call.instruction.args())) {
    for (const unsigned axis : seq(dimensions)) {
      Value* value = dimensions == 1 ? sizes : builder.CreateLoad(size, builder.CreateConstGEP1_32(size, sizes, axis));
      builder.CreateStore(value, builder.CreatePtrAdd(range, builder.getInt64(offset + axis * sizeof(uint64_t))));
    }
    offset += sizeof(Size3);
  }
  return nullptr;
}

}  // namespace

Expansion findEnqueue(const Prototype& prototype) {
  if (prototype.name == "__null_event" || prototype.name == "__null_reservation") {
    return [](const BuiltinCall& call) {
      return call.builder.CreateIntToPtr(call.builder.getInt64(-1), call.resultType());
    };
  }
  for (const unsigned dimensions : {1, 2, 3}) {
    if (prototype.name == "ndrange_" + std::to_string(dimensions) + "D" && prototype.parameters.size() - 1 < 3) {
      return [dimensions](const BuiltinCall& call) { return buildRange(call, dimensions); };
    }
  }
  const Row* row = find_if(kRows, [&](const Row& each) { return each.name == prototype.name; });
  return row == std::end(kRows) ? Expansion() : [row](const BuiltinCall& call) { return request(call, *row); };
}

}  // namespace weft::compiler
