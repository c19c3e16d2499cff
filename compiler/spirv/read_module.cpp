#include "compiler/spirv/read_module.h"

#include <llvm/IR/Verifier.h>

#include "compiler/spirv/families.h"
#include "compiler/spirv/finish_module.h"
#include "compiler/spirv/functions.h"
#include "compiler/spirv/kernels.h"
#include "compiler/spirv/support.h"

namespace weft::compiler::spirv {
namespace {

constexpr const char* kTriple = "spir64-unknown-unknown";
constexpr size_t kMaxComplaintLetters = 1000;

/// These say something about the module or other instructions, and are read with those, or have no bearing on a CPU.
constexpr spv::Op kRemarks[] = {
    spv::OpAliasDomainDeclINTEL,
    spv::OpAliasScopeDeclINTEL,
    spv::OpAliasScopeListDeclINTEL,
    spv::OpCapability,
    spv::OpExtension,
    spv::OpExtInstImport,
    spv::OpMemoryModel,
    spv::OpDecorate,
    spv::OpDecorateId,
    spv::OpDecorateString,
    spv::OpDecorationGroup,
    spv::OpEntryPoint,
    spv::OpExecutionMode,
    spv::OpExecutionModeId,
    spv::OpGroupDecorate,
    spv::OpLine,
    spv::OpMemberDecorate,
    spv::OpMemberDecorateString,
    spv::OpGroupMemberDecorate,
    spv::OpMemberName,
    spv::OpModuleProcessed,
    spv::OpName,
    spv::OpNoLine,
    spv::OpSource,
    spv::OpSourceContinued,
    spv::OpSourceExtension,
    spv::OpString,
};

void readDeclaration(Reader& reader) try {
  reader.checkDecorations();
  if (!readType(reader) && !readConstant(reader) && !readVariable(reader) && !readFunctionAddress(reader) &&
      !llvm::is_contained(kRemarks, reader.instruction().opcode)) {
    reader.lack("this instruction is not supported outside a function");
  }
} catch (const Unsupported& cause) {
  const Instruction& instruction = reader.instruction();
  reader.markUnsupported(instruction.result, cause);
  // Of an instruction that the parser does not know, the result is one of the first two words.
  if (instruction.isNewer) {
    reader.markUnsupported(instruction[0], cause);
    reader.markUnsupported(instruction[1], cause);
  }
}

/// Reads all but the functions, and returns the instructions of each of those.
std::vector<ArrayRef<Instruction>> readDeclarations(Reader& reader) {
  // Constants are worked out by the code for ordinary instructions, which needs somewhere to put what does not fold.
  Function* scratch = Function::Create(llvm::FunctionType::get(reader.builder.getVoidTy(), false),
                                       Function::PrivateLinkage, "", reader.module);
  reader.builder.SetInsertPoint(BasicBlock::Create(reader.module.getContext(), "", scratch));
  std::vector<ArrayRef<Instruction>> functions;
  for (ArrayRef<Instruction> rest = reader.binary.instructions(); !rest.empty(); rest = rest.drop_front()) {
    reader.moveTo(rest.front());
    if (rest.front().opcode == spv::OpFunction) {
      functions.push_back(rest.take_until([](const Instruction& each) { return each.opcode == spv::OpFunctionEnd; }));
      rest = rest.drop_front(functions.back().size());
      reader.require(!rest.empty(), "the module ends within this function");
    } else {
      readDeclaration(reader);
    }
  }
  reader.builder.ClearInsertionPoint();
  scratch->eraseFromParent();
  return functions;
}

/// Only LLVM's verifier sees that a value is used where it may not be defined, but it cannot say where in the module.
void verify(const Reader& reader) {
  std::string faults;
  llvm::raw_string_ostream stream(faults);
  if (llvm::verifyModule(reader.module, &stream)) {
    const std::string complaint = reader.binary.validatorComplaint().substr(0, kMaxComplaintLetters);
    throw Error(Error::Cause::Program, "error: the SPIR-V module is not valid: " + faults.substr(0, faults.find('\n')) +
                                           (complaint.empty() ? "" : "\nnote: the validator says: " + complaint) +
                                           "\n");
  }
}

}  // namespace

void readOperation(Reader& reader) {
  reader.checkDecorations();
  const llvm::FastMathFlags flags = reader.settings.fastMath;
  const uint64_t mode =
      reader.annotations.number(reader.instruction().result, spv::DecorationFPFastMathMode).value_or(0);
  // DPC++ grants the other liberties by default. Only `readArithmetic` takes any, so that all variants take the same.
  reader.builder.setFastMathFlags((mode & spv::FPFastMathModeFastMask) != 0 ? llvm::FastMathFlags::getFast() : flags);

  for (const auto read :
       {readAccess, readArithmetic, readAddress, readConversion, readComposite, readComparison, readOpenClStd, readCall,
        readAtomic, readGroupOperation, readBlockAccess, readImageOperation, readPipeOperation, readEnqueue}) {
    if (read(reader)) {
      return;
    }
  }
  reader.lack("this instruction is not supported here");
}

std::unique_ptr<llvm::Module> readModule(std::string_view bytes, const Settings& settings, llvm::LLVMContext& context) {
  const Binary binary(bytes);
  requireSupported(binary);
  auto module = std::make_unique<llvm::Module>("program", context);
  module->setTargetTriple(llvm::Triple(kTriple));
  module->setDataLayout(module->getTargetTriple().computeDataLayout());

  Reader reader(binary, settings, *module);
  SourceLines lines(reader);
  const std::vector<ArrayRef<Instruction>> functions = readDeclarations(reader);
  for (const ArrayRef<Instruction> function : functions) {
    declareFunction(reader, function);
  }
  for (const ArrayRef<Instruction> function : functions) {
    defineFunction(reader, function, lines);
  }
  defineKernels(reader, lines);
  settleFunctionAddresses(reader);
  lines.finish();
  verify(reader);
  finishModule(*module);
  dropUnusedQueries(*module);
  return module;
}

}  // namespace weft::compiler::spirv

namespace weft::compiler {

std::map<uint32_t, size_t> inspectSpirv(std::string_view module) {
  const spirv::Binary binary(module);
  const spirv::Annotations annotations(binary);
  DenseMap<spirv::Id, size_t> scalarBytes;
  std::map<uint32_t, size_t> sizes;
  for (const spirv::Instruction& each : binary.instructions()) {
    if (llvm::is_contained({spv::OpTypeBool, spv::OpTypeInt, spv::OpTypeFloat}, each.opcode)) {
      scalarBytes[each.result] = std::clamp<size_t>(each[0] / 8, 1, sizeof(uint64_t));
    } else if (llvm::is_contained({spv::OpSpecConstant, spv::OpSpecConstantTrue, spv::OpSpecConstantFalse},
                                  each.opcode)) {
      if (const std::optional<uint64_t> id = annotations.number(each.result, spv::DecorationSpecId)) {
        sizes[*id] = scalarBytes.lookup(each.resultType);
      }
    }
  }
  return sizes;
}

}  // namespace weft::compiler
