#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace weft::bench {

/// Changes to the environment. No value removes the variable.
using Environment = std::map<std::string, std::optional<std::string>>;

/// Changes this process's own environment.
void applyEnvironment(const Environment& changes);

/// For `exec`. The pointers are into `strings`.
std::vector<char*> nullTerminated(const std::vector<std::string>& strings);

/// Owns a file descriptor.
class Descriptor {
 public:
  /// Takes the result of the system call `call`, and throws if that failed.
  Descriptor(int number, const char* call);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

struct Exit {
  bool succeeded = false;
  /// As in "the program ...": "exited with status 3", "was ended by signal 11 (Segmentation fault)".
  std::string description;
  double cpuSeconds = 0;
  double peakBytes = 0;
  double contextSwitches = 0;
};

/// A child process. It is killed if it outlives this object.
class Process {
 public:
  /// `descriptors` maps the child's numbers to this process's. Its standard output always goes to standard error, so
  /// that only the report is on standard output.
  Process(const std::vector<std::string>& command, const Environment& changes, const std::map<int, int>& descriptors);
  Process(const Process&) = delete;
  ~Process();

  /// Gives nothing if the child is still running after `seconds`.
  std::optional<Exit> waitFor(double seconds);
  Exit wait();

 private:
  std::optional<Exit> reap(int options);

  pid_t id_ = 0;
};

}  // namespace weft::bench
