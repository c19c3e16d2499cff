#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "bench/report/table.h"
#include "cli/notes.h"

namespace weft::cli {

/// Where the time of one run of a program went. Times are in seconds, and every list has its costliest first.
struct Profile {
  struct Remark {
    std::string text;
    std::string advice;

    auto operator<=>(const Remark&) const = default;
  };

  struct Line {
    std::string file;  ///< Empty for the samples that are on no line.
    uint64_t number = 0;
    std::string text;
    uint64_t samples = 0;
    std::vector<Remark> remarks;  ///< Of the variant that most samples were in.
  };

  /// A bar of the timeline. It may stand for many spans, and is busy for only a part of its length.
  struct Stretch {
    double start;
    double end;
    double busy;
  };

  struct Activity {
    std::string name;
    double seconds = 0;
    uint64_t count = 0;
    double quickSeconds = 0;
    uint64_t bytes = 0;
    std::vector<Stretch> stretches;

    /// The name as the source has it, where a C++ compiler has mangled it.
    std::string title() const;
  };

  struct Kernel : Activity {
    double compileSeconds = 0;
    uint64_t samples = 0;
    std::vector<Line> lines;
  };

  std::string command;
  double wallSeconds = 0;
  std::vector<Kernel> kernels;
  std::vector<Activity> transfers;
  Activity builds{"building programs"};
  Activity compiles{"compiling kernels"};

  /// Of the time of all kernels and transfers.
  double shareOf(const Activity& activity) const;
  bench::Table table() const;
  std::string summary() const;
};

/// Gathers the driver's notes.
class ProfileBuilder {
 public:
  void hear(const Note& note);
  Profile finish(const std::string& command);

 private:
  struct Samples {
    std::string text;
    std::map<std::vector<Profile::Remark>, uint64_t> byRemarks;
  };

  void addStretch(const Note& note);
  void addSamples(const Note& note);

  /// The driver's times are by the same clock.
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Profile profile_;
  std::map<std::string, Profile::Kernel> kernels_;
  std::map<std::string, Profile::Activity> transfers_;
  std::map<std::tuple<std::string, std::string, uint64_t>, Samples> lines_;
};

std::string formatShare(double share);

std::string toText(const Profile& profile);
std::string toJson(const Profile& profile);
std::string toHtml(const Profile& profile);

}  // namespace weft::cli
