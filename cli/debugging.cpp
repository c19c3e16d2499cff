// The two subcommands for a kernel's author.

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <future>
#include <sstream>

#include "cli/commands.h"
#include "cli/installation.h"

namespace weft::cli {
namespace {

/// As a shell reports a signal.
constexpr int kSignalledStatus = 128;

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

/// Reads to the end, and returns whether there was anything.
bool drain(int descriptor) {
  std::array<char, 4096> bytes{};
  bool hasRead = false;
  while (read(descriptor, bytes.data(), bytes.size()) > 0) {
    hasRead = true;
  }
  return hasRead;
}

}  // namespace

int runCheck(const CheckOptions& options) {
  // A pipe leaves nothing behind and knows no limit on size, and the program's own children can still open it.
  std::array<int, 2> findings{};
  if (pipe2(findings.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  const std::string path = fmt::format("/proc/{}/fd/{}", getpid(), findings[1]);
  bench::applyEnvironment({{"WEFT_CHECK", options.isStrict ? "strict" : "1"}, {"WEFT_CHECK_LOG", path}});
  const pid_t child = fork();
  if (child < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start the program");
  }
  if (child == 0) {
    _exit(runProgram({.program = options.program}));
  }
  // The terminal sends this to the program too.
  std::signal(SIGINT, SIG_IGN);
  std::future<bool> hasFindings = std::async(std::launch::async, drain, findings[0]);
  int status = 0;
  waitpid(child, &status, 0);
  close(findings[1]);
  const int programStatus = WIFEXITED(status) ? WEXITSTATUS(status) : kSignalledStatus + WTERMSIG(status);
  if (!hasFindings.get()) {
    return programStatus;
  }
  fmt::print(stderr, "weft: the check found the faults above\n");
  return programStatus != 0 ? programStatus : 1;
}

int runExplain(const ExplainOptions& options) {
  const control::Control& control = driverControl();
  if (control.settingsError != nullptr) {
    throw std::runtime_error(control.settingsError);
  }
  std::ostringstream source;
  source << std::ifstream(options.file).rdbuf();
  std::string buildOptions = "-I " + quotedForBuild(std::filesystem::absolute(options.file).parent_path());
  for (const std::string& word : options.buildOptions) {
    buildOptions += " " + quotedForBuild(word);
  }
  const std::string text = source.str();
  control::Question question{.source = text.data(),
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
