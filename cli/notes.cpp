#include "cli/notes.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <future>

#include "cli/installation.h"

namespace weft::cli {
namespace {

/// As a shell reports a signal.
constexpr int kSignalledStatus = 128;

/// These may come to this process alone, as when a CI job runs out of time.
constexpr std::array kPassedSignals{SIGTERM, SIGHUP};
pid_t runningProgram = 0;

void handlePassedSignals(sighandler_t handler) {
  for (const int signal : kPassedSignals) {
    std::signal(signal, handler);
  }
}

Note parseNote(std::string_view line) {
  Note note;
  std::string* field = &note.topic;
  for (size_t index = 0; index < line.size(); ++index) {
    if (line[index] == '\t') {
      field = &note.fields.emplace_back();
    } else if (line[index] == '\\' && index + 1 < line.size()) {
      const char escaped = line[++index];
      *field += escaped == 't' ? '\t' : escaped == 'n' ? '\n' : escaped;
    } else {
      *field += line[index];
    }
  }
  return note;
}

void readNotes(int descriptor, const std::function<void(const Note&)>& hear) {
  std::array<char, 1 << 16> bytes{};
  std::string pending;
  for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(descriptor, bytes.data(), bytes.size()))) > 0;) {
    pending.append(bytes.data(), count);
    size_t start = 0;
    for (size_t end = 0; (end = pending.find('\n', start)) != std::string::npos; start = end + 1) {
      hear(parseNote(std::string_view(pending).substr(start, end - start)));
    }
    pending.erase(0, start);
  }
}

}  // namespace

int runWithNotes(const Program& program, const bench::Environment& settings,
                 const std::function<void(const Note&)>& hear) {
  driverLibrary();  // Only this process may complain if it is missing.
  // A pipe leaves nothing behind and knows no limit on size, and the program's own children can still open it.
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  const std::string path = fmt::format("/proc/{}/fd/{}", getpid(), ends[1]);
  const pid_t child = fork();
  if (child < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start the program");
  }
  if (child == 0) {
    bench::applyEnvironment(settings);
    bench::applyEnvironment({{"WEFT_NOTES", path}});
    _exit(runProgram({.program = program, .logTopic = ""}));
  }
  // The terminal sends this to the program too, and what was found until then is still worth telling.
  std::signal(SIGINT, SIG_IGN);
  runningProgram = child;
  handlePassedSignals([](int signal) { kill(runningProgram, signal); });
  std::future<void> reading = std::async(std::launch::async, readNotes, ends[0], hear);
  int status = 0;
  waitpid(child, &status, 0);
  handlePassedSignals(SIG_DFL);
  close(ends[1]);
  reading.get();
  close(ends[0]);
  return WIFEXITED(status) ? WEXITSTATUS(status) : kSignalledStatus + WTERMSIG(status);
}

std::string explainNoLaunch(const Program& program) {
  return fmt::format("The program launched no kernel on Weft.{}",
                     program.asGpu ? "" : " If it asks only for a GPU, add --as-gpu.");
}

}  // namespace weft::cli
