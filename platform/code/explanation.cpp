#include "platform/code/explanation.h"

#include "compiler/spirv.h"
#include "platform/error.h"
#include "platform/reporting/log.h"
#include "platform/settings.h"

namespace weft::platform {

std::string explainSource(std::string_view source, const std::string& options, std::string_view kernel,
                          std::optional<Size3> localSize, compiler::Listings listings) {
  if (localSize && volume(*localSize) > kMaxGroupSize) {
    throw Error(CL_INVALID_WORK_GROUP_SIZE,
                "a work-group has at most " + std::to_string(kMaxGroupSize) + " work-items");
  }
  const compiler::Program program =
      compiler::looksLikeSpirv(source)
          ? compiler::translateSpirv(compiler::Program::Kind::Executable, source, {}, options).program
          : compiler::build(source, options + " -gline-tables-only").program;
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
