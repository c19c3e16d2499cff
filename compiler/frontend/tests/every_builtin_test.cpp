// Calls each overload that Clang's full header declares for Weft's features, and links the result.

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/builtins/link_builtins.h"
#include "compiler/ir/primitives.h"
#include "compiler/program.h"

namespace weft::compiler {
namespace {

using llvm::StringRef;

std::string preprocessedHeader(const std::string& standard) {
  std::string command = WEFT_CLANG " -x cl --target=spir64 -E -P -cl-no-stdinc -include opencl-c.h /dev/null " +
                        standard + " -Xclang -cl-ext=-all";
  for (const auto& names : {languageExtensions(), languageFeatures()}) {
    command += ",+" + llvm::join(names, ",+");
  }
  FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  std::string text;
  for (int letter = std::getc(pipe); letter != EOF; letter = std::getc(pipe)) {
    text += char(letter);
  }
  EXPECT_EQ(pclose(pipe), 0);
  return text;
}

/// Some declarations name their parameters.
StringRef typeOf(StringRef parameter) {
  const size_t last = parameter.find_last_of(" *");
  const StringRef before = parameter.take_front(last + 1).trim();
  const bool endsInName = last != StringRef::npos && !before.ends_with("const") && !before.ends_with("unsigned") &&
                          !before.ends_with("_only") && !before.ends_with("read_write");
  return endsInName ? before : parameter;
}

/// "float __attribute__((overloadable)) ldexp(float, int)" => "void call7(float p0, int p1) { ldexp(p0, p1); }"
std::string callerOf(StringRef declaration, size_t number) {
  const auto [head, list] = declaration.trim().drop_back().rsplit('(');
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (const StringRef parameter : llvm::split(list, ',')) {
    if (!parameter.empty() && parameter != "void") {
      arguments.push_back("p" + std::to_string(arguments.size()));
      const auto [type, length] = typeOf(parameter.trim()).split('[');
      parameters.push_back(type.str() + (length.empty() ? " " : " private* ") + arguments.back());
    }
  }
  return "void call" + std::to_string(number) + "(" + llvm::join(parameters, ", ") + ") { " +
         head.substr(head.find_last_of(" \n)") + 1).str() + "(" + llvm::join(arguments, ", ") + "); }\n";
}

class EveryBuiltin : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, EveryBuiltin, testing::Values("-cl-std=CL1.2", "-cl-std=CL3.0"));

TEST_P(EveryBuiltin, HasADefinition) {
  const std::string header = preprocessedHeader(GetParam());
  std::string source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
  size_t count = 0;
  for (const StringRef declaration : llvm::split(header, ';')) {
    // The header is wrong to let a block be written to such an image.
    const bool isMistake = declaration.contains("block_write") && declaration.contains("read_only");
    if (declaration.contains("overloadable") && !isMistake) {
      source += callerOf(declaration, count++);
    }
  }
  ASSERT_GT(count, 10000U);

  const Program program = compile(source, GetParam() + std::string(" -w"), {}).program;
  llvm::LLVMContext context;
  const auto module = llvm::cantFail(llvm::parseBitcodeFile({program.bitcode, "program"}, context));
  linkBuiltins(*module);
  // As for a CPU that has no instruction for `ldexp`.
  for (llvm::Function& function : module->getFunctionDefs()) {
    for (llvm::CallInst* question : callsTo(function, Primitive::HasScaling)) {
      llvm::replaceAndRecursivelySimplify(question, llvm::ConstantInt::getFalse(context));
      llvm::removeUnreachableBlocks(function);
    }
  }
  EXPECT_FALSE(llvm::verifyModule(*module, &llvm::errs()));
  std::vector<StringRef> undefined;
  for (const llvm::Function& function : *module) {
    const StringRef name = function.getName();
    const bool needsLibm =
        llvm::is_contained({"sin", "cos", "exp", "exp2", "log", "log2", "log10", "pow", "ldexp", "frexp"},
                           name.split('.').second.split('.').first);
    if (function.isIntrinsic() ? needsLibm && !function.use_empty()
                               : function.isDeclaration() && !name.starts_with("__weft_")) {
      undefined.push_back(name);
    }
  }
  EXPECT_EQ(llvm::join(undefined, " "), "");
}

}  // namespace
}  // namespace weft::compiler
