#include <fmt/core.h>

#include "bench/harness/files.h"
#include "cli/commands.h"
#include "cli/installation.h"

namespace weft::cli {
namespace {

/// An option in the form that `clBuildProgram` splits back into one word.
std::string quotedForBuild(const std::string& word) {
  // A backslash just before the closing quote would escape it.
  const size_t end = word.find_last_not_of('\\') + 1;
  std::string quoted = "\"";
  for (const char letter : word.substr(0, end)) {
    quoted += letter == '"' ? R"(\")" : std::string(1, letter);
  }
  return quoted + '"' + word.substr(end);
}

int explainProgram(const ExplainOptions& options) {
  if (options.program.command.empty()) {
    throw std::runtime_error("explain needs a file, or a program after --");
  }
  if (!options.localSize.empty() || options.showsIr || options.showsAssembly || !options.buildOptions.empty()) {
    throw std::runtime_error("--local, --ir, --asm and build options need a file; WEFT_DUMP saves a program's code");
  }
  if (!options.kernel.empty()) {
    bench::applyEnvironment({{"WEFT_KERNELS", options.kernel}});
  }
  return runProgram({.program = options.program, .logTopic = "explain,hints"});
}

}  // namespace

int runExplain(const ExplainOptions& options) {
  if (options.file.empty()) {
    return explainProgram(options);
  }
  const control::Control& control = driverControl();
  if (control.settingsError != nullptr) {
    throw std::runtime_error(control.settingsError);
  }
  std::string buildOptions = "-I " + quotedForBuild(std::filesystem::absolute(options.file).parent_path());
  for (const auto& words : {options.buildOptions, options.program.command}) {
    for (const std::string& word : words) {
      buildOptions += " " + quotedForBuild(word);
    }
  }
  const std::string text = bench::readFile(options.file);
  control::Question question{.fileName = options.file.c_str(),
                             .source = text.data(),
                             .sourceBytes = text.size(),
                             .options = buildOptions.c_str(),
                             .kernel = options.kernel.c_str(),
                             .showsIr = options.showsIr,
                             .showsAssembly = options.showsAssembly};
  for (size_t axis = 0; axis < 3 && !options.localSize.empty(); ++axis) {
    question.localSize[axis] = axis < options.localSize.size() ? options.localSize[axis] : 1;
  }
  const control::Answer answer = control.explain(question);
  fmt::print(answer.hasFailed ? stderr : stdout, "{}", answer.text);
  return answer.hasFailed ? 1 : 0;
}

}  // namespace weft::cli
