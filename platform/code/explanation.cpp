#include "platform/code/explanation.h"

#include "compiler/spirv.h"
#include "platform/error.h"
#include "platform/reporting/log.h"
#include "platform/settings.h"

namespace weft::platform {
namespace {

/// Makes messages and line tables call `source` by the name of its file.
std::string named(std::string_view fileName, std::string_view source) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string text = "#line 1 \"";
  for (const char letter : fileName) {
    text += letter == '"' || letter == '\\' ? std::string{'\\', letter} : letter == '\n' ? "\\n" : std::string{letter};
  }
  return text.append("\"\n").append(source.substr(source.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
}

}  // namespace

std::string explainSource(std::string_view fileName, std::string_view source, const std::string& options,
                          std::string_view kernel, std::optional<Size3> localSize, compiler::Listings listings) {
  if (localSize && volume(*localSize) > kMaxGroupSize) {
    throw Error(CL_INVALID_WORK_GROUP_SIZE,
                "a work-group has at most " + std::to_string(kMaxGroupSize) + " work-items");
  }
  const compiler::Program program =
      compiler::looksLikeSpirv(source)
          ? compiler::translateSpirv(compiler::Program::Kind::Executable, source, {}, options).program
          : compiler::build(named(fileName, source), options + " -gline-tables-only").program;
  std::string text;
  std::string names;
  for (const compiler::KernelSignature& signature : program.kernels) {
    names += " " + signature.name;
    if (!kernel.empty() && kernel != signature.name) {
      continue;
    }
    const compiler::LaunchFacts facts{
        .localSize = signature.requiredLocalSize ? signature.requiredLocalSize : localSize,
        .hasUniformGroups = true,
        .hasZeroOffset = true,
        .hasSmallIds = true,
        .hasSmallBuffers = true,
        .hasAlignedBuffers = true,
        .arguments = std::vector(signature.arguments.size(), compiler::ArgumentFacts{.isDistinct = true})};
    text += "kernel " + signature.name +
            (facts.localSize ? ", in groups of " + describe(*facts.localSize) : ", in groups of any size") + "\n";
    text += compiler::explain(program, signature,
                              {.effort = compiler::Variant::Effort::Full, .facts = facts, .options = settings().code},
                              listings);
  }
  if (text.empty()) {
    throw Error(CL_INVALID_KERNEL_NAME,
                names.empty() ? "the source has no kernel"
                              : "no kernel is named " + std::string(kernel) + "; the source has:" + names);
  }
  return text;
}

}  // namespace weft::platform
