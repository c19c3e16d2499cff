#include "bench/harness/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "bench/framework/stopwatch.h"

namespace weft::bench {
namespace {

std::vector<std::string> changedEnvironment(const Environment& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!changes.contains(std::string(*entry, std::strcspn(*entry, "=")))) {
      entries.emplace_back(*entry);
    }
  }
  for (const auto& [name, value] : changes) {
    if (value) {
      entries.push_back(name + "=" + *value);
    }
  }
  return entries;
}

double toSeconds(timeval time) { return time.tv_sec + time.tv_usec * 1e-6; }

}  // namespace

std::vector<char*> nullTerminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& string : strings) {
    pointers.push_back(const_cast<char*>(string.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

void applyEnvironment(const Environment& changes) {
  for (const auto& [name, value] : changes) {
    if (value) {
      setenv(name.c_str(), value->c_str(), /*overwrite=*/1);
    } else {
      unsetenv(name.c_str());
    }
  }
}

Descriptor::Descriptor(int number, const char* call) : number_(number) {
  if (number < 0) {
    throw std::system_error(errno, std::generic_category(), call);
  }
}

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    close(number_);
  }
}

Process::Process(const std::vector<std::string>& command, const Environment& changes,
                 const std::map<int, int>& descriptors) {
  // Copies above every target, or one redirection could overwrite the source of the next.
  const int firstFree = descriptors.empty() ? 0 : descriptors.rbegin()->first + 1;
  std::map<int, Descriptor> copies;
  for (const auto& [target, source] : descriptors) {
    copies.try_emplace(target, fcntl(source, F_DUPFD_CLOEXEC, firstFree), "fcntl");
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  for (const auto& [target, copy] : copies) {
    posix_spawn_file_actions_adddup2(&actions, copy.get(), target);
  }
  const std::vector<std::string> environment = changedEnvironment(changes);
  const int error = posix_spawnp(&id_, command.front().c_str(), &actions, nullptr, nullTerminated(command).data(),
                                 nullTerminated(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot run " + command.front());
  }
}

Process::~Process() {
  if (id_ != 0) {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
}

std::optional<Exit> Process::waitFor(double seconds) {
  const Stopwatch stopwatch;
  std::optional<Exit> exit;
  while (!(exit = reap(WNOHANG)) && stopwatch.seconds() < seconds) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return exit;
}

Exit Process::wait() { return *reap(0); }

std::optional<Exit> Process::reap(int options) {
  int status = 0;
  rusage usage{};
  const pid_t reaped = TEMP_FAILURE_RETRY(wait4(id_, &status, options, &usage));
  if (reaped < 0) {
    throw std::system_error(errno, std::generic_category(), "wait4");
  }
  if (reaped == 0) {
    return std::nullopt;
  }
  id_ = 0;
  return Exit{
      .succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0,
      .description = WIFEXITED(status)
                         ? fmt::format("exited with status {}", WEXITSTATUS(status))
                         : fmt::format("was ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status))),
      .cpuSeconds = toSeconds(usage.ru_utime) + toSeconds(usage.ru_stime),
      .peakBytes = usage.ru_maxrss * 1024.0,
      .contextSwitches = static_cast<double>(usage.ru_nvcsw + usage.ru_nivcsw),
  };
}

}  // namespace weft::bench
