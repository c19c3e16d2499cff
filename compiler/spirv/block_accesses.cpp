// The block reads and writes of SPV_INTEL_subgroups. Each starts with a pointer, or with an image and a place in it.

#include "compiler/spirv/builtin_calls.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/images.h"
#include "compiler/spirv/tables.h"

namespace weft::compiler::spirv {
namespace {

struct BlockAccess {
  spv::Op opcode;
  bool isRead;
  bool isOfImage;
};

constexpr BlockAccess kBlockAccesses[] = {
    {spv::OpSubgroupBlockReadINTEL, true, false},
    {spv::OpSubgroupBlockWriteINTEL, false, false},
    {spv::OpSubgroupImageBlockReadINTEL, true, true},
    {spv::OpSubgroupImageBlockWriteINTEL, false, true},
};

SmallVector<Actual> placeInImage(Reader& reader) {
  const Object image = reader.object(0);
  reader.require(image.type->is(spv::OpTypeImage) && ImageShape(*image.type).name() == "image2d",
                 "the first operand must be a two-dimensional image");
  return {Actual::named(image.value, "ocl_image2d"), reader.value(1, withWidth(reader.builder.getInt32Ty(), 2))};
}

}  // namespace

bool readBlockAccess(Reader& reader) {
  const BlockAccess* row = findRow(kBlockAccesses, reader.instruction().opcode);
  if (!row) {
    return false;
  }
  Value* written = row->isRead ? nullptr : reader.value(row->isOfImage ? 2 : 1, kIntegers);
  llvm::Type* type = written ? written->getType() : reader.resultType(kIntegers);
  SmallVector<Actual> arguments =
      row->isOfImage ? placeInImage(reader)
                     : SmallVector<Actual>{Actual::pointer(reader.pointer(0).value, type->getScalarType())};
  // "uint4" gives "_ui4".
  const std::string suffix =
      "_" + openClName(type, true).substr(0, 2) + (type->isVectorTy() ? std::to_string(widthOf(type)) : "");
  if (written) {
    arguments.push_back(asUnsigned(written));
    callBuiltin(reader, "intel_sub_group_block_write" + suffix, reader.builder.getVoidTy(), arguments);
  } else {
    reader.define(callBuiltin(reader, "intel_sub_group_block_read" + suffix, type, arguments));
  }
  return true;
}

}  // namespace weft::compiler::spirv
