// Intel's block reads and writes. In memory a work-item's components lie a sub-group apart, and in an image a row
// apart.

#include "compiler/builtins/block_access.h"
#include "compiler/builtins/builtin_call.h"
#include "compiler/ir/basics.h"

namespace weft::compiler {
namespace {

using namespace llvm;

class BlockExpander {
 public:
  BlockExpander(const BuiltinCall& call, const BlockAccess& access)
      : call_(call),
        builder_(call.builder),
        access_(access),
        element_(builder_.getIntNTy(access.bits)),
        position_(call.callLibrary("get_sub_group_local_id()", {})) {}

  Value* read() {
    Value* result = PoisonValue::get(access_.width == 1 ? element_ : FixedVectorType::get(element_, access_.width));
    for (const unsigned component : seq(access_.width)) {
      Value* part = isOfImage() ? accessImage("read", component, Constant::getNullValue(element_))
                                : builder_.CreateLoad(element_, addressOf(component));
      result = access_.width == 1 ? part : builder_.CreateInsertElement(result, part, component);
    }
    return result;
  }

  Value* write() {
    Value* data = call_.instruction.getArgOperand(call_.instruction.arg_size() - 1);
    for (const unsigned component : seq(access_.width)) {
      Value* part = data->getType()->isVectorTy() ? builder_.CreateExtractElement(data, component) : data;
      if (isOfImage()) {
        accessImage("write", component, part);
      } else {
        builder_.CreateStore(part, addressOf(component));
      }
    }
    return nullptr;
  }

 private:
  bool isOfImage() const { return !call_.prototype.parameters.front().isPointer; }

  Value* addressOf(unsigned component) {
    Value* skipped =
        builder_.CreateMul(call_.callLibrary("get_max_sub_group_size()", {}), builder_.getInt32(component));
    return builder_.CreateInBoundsGEP(element_, builder_.CreateInBoundsGEP(element_, call_.pointer(0), position_),
                                      skipped);
  }

  Value* accessImage(const std::string& verb, unsigned component, Value* value) {
    constexpr const char* kTypes[] = {"char", "short", "int", "long"};
    Value* x = builder_.CreateAdd(builder_.CreateExtractElement(call_.argument(1), uint64_t{0}),
                                  builder_.CreateMul(position_, builder_.getInt32(access_.bits / 8)));
    Value* y = builder_.CreateAdd(builder_.CreateExtractElement(call_.argument(1), 1), builder_.getInt32(component));
    return call_.callLibrary(
        verb + "_block_part(ocl_image2d, int, int, unsigned " + kTypes[Log2_32(access_.bits / 8)] + ")",
        {builder_.CreateAddrSpaceCast(call_.argument(0), builder_.getPtrTy(kConstant)), x, y, value});
  }

  const BuiltinCall& call_;
  IRBuilder<>& builder_;
  BlockAccess access_;
  Type* element_;
  Value* position_;
};

/// A pointer, or an image and a place; then the data, for a write.
bool takesRightParameters(const Prototype& prototype, const BlockAccess& access) {
  ArrayRef<Prototype::Parameter> place = prototype.parameters;
  if (access.kind == BlockAccess::Kind::Write && (place.empty() || place.consume_back().width != access.width)) {
    return false;
  }
  return (place.size() == 1 && place[0].isPointer) ||
         (place.size() == 2 && place[0].element == "ocl_image2d" && place[1].element == "int" && place[1].width == 2);
}

}  // namespace

std::optional<BlockAccess> BlockAccess::of(StringRef name) {
  if (!name.consume_front("intel_sub_group_block_")) {
    return std::nullopt;
  }
  BlockAccess access;
  if (name.consume_front("write")) {
    access.kind = Kind::Write;
  } else if (name.consume_front("prefetch")) {
    access.kind = Kind::Prefetch;
  } else if (!name.consume_front("read")) {
    return std::nullopt;
  }
  for (const auto& [suffix, bits] : {std::pair{"_uc", 8U}, {"_us", 16U}, {"_ui", 32U}, {"_ul", 64U}}) {
    if (name.consume_front(suffix)) {
      access.bits = bits;
      break;
    }
  }
  const bool hasWidth = is_contained({"2", "4", "8", "16"}, name) && !name.getAsInteger(10, access.width);
  return hasWidth || name.empty() ? std::optional(access) : std::nullopt;
}

Expansion findBlockAccess(const Prototype& prototype) {
  const std::optional<BlockAccess> access = BlockAccess::of(prototype.name);
  if (!access || !takesRightParameters(prototype, *access)) {
    return {};
  }
  return [access = *access](const BuiltinCall& call) -> Value* {
    if (access.kind == BlockAccess::Kind::Prefetch) {
      return nullptr;
    }
    BlockExpander expander(call, access);
    return access.kind == BlockAccess::Kind::Read ? expander.read() : expander.write();
  };
}

}  // namespace weft::compiler
