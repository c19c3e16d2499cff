#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "bench/harness/files.h"
#include "bench/report/units.h"
#include "cli/findings.h"
#include "cli/notes.h"

namespace weft::cli {
namespace {

using bench::countOf;

/// Shows each finding as it comes, and counts what was checked.
class Tally {
 public:
  explicit Tally(const CheckOptions& options) : options_(options) {
    for (const std::string& rule : options.ignored) {
      suppressions_.add(rule, "--ignore");
    }
    for (const std::string& path : options.suppressionFiles) {
      suppressions_.addFile(path);
    }
  }

  void hear(const Note& note) {
    if (note.topic == "checked") {
      kernels_.insert(note.text(0));
      launches_ += note.number(1);
    } else if (note.topic == "finding" || note.topic == "repeats") {
      Finding finding{note.text(0),   note.text(1),   note.text(2),
                      note.number(3), note.number(4), note.text(5) == "warning",
                      note.text(6)};
      finding.isSuppressed = suppressions_.covers(finding);
      if (!finding.isSuppressed) {
        std::fputs(("weft: " + finding.report + "\n").c_str(), stderr);
      }
      if (note.topic == "finding") {
        findings_.push_back(std::move(finding));
      }
    }
  }

  /// Returns whether the check has passed.
  bool conclude() const {
    const size_t suppressed = std::ranges::count_if(findings_, &Finding::isSuppressed);
    const size_t warnings =
        std::ranges::count_if(findings_, [](const Finding& each) { return each.isWarning && !each.isSuppressed; });
    const size_t faults = findings_.size() - suppressed - warnings;
    if (launches_ == 0) {
      fmt::print(stderr, "weft: nothing was checked. {}\n",
                 options_.kernels.empty()
                     ? explainNoLaunch(options_.program)
                     : fmt::format("No kernel that ran is named {}.", fmt::join(options_.kernels, " or ")));
    } else {
      fmt::print(stderr, "weft: checked {} of {}, and found {}{}{}\n", countOf(launches_, "launch", "launches"),
                 countOf(kernels_.size(), "kernel", "kernels"),
                 faults == 0 ? "no fault" : countOf(faults, "fault", "faults"),
                 warnings == 0 ? "" : "; " + countOf(warnings, "warning", "warnings"),
                 suppressed == 0 ? "" : fmt::format("; {} suppressed", suppressed));
    }
    if (!options_.sarifFile.empty()) {
      bench::writeFile(options_.sarifFile, toSarif(findings_, launches_ != 0));
    }
    return launches_ != 0 && faults == 0;
  }

 private:
  const CheckOptions& options_;
  Suppressions suppressions_;
  std::vector<Finding> findings_;
  std::set<std::string> kernels_;
  uint64_t launches_ = 0;
};

}  // namespace

int runCheck(const CheckOptions& options) {
  checkWritable(options.sarifFile);
  Tally tally(options);
  bench::Environment settings{{"WEFT_CHECK", options.isStrict ? "strict" : "1"}};
  if (!options.kernels.empty()) {
    settings["WEFT_KERNELS"] = fmt::to_string(fmt::join(options.kernels, ","));
  }
  const int status = runWithNotes(options.program, settings, [&](const Note& note) { tally.hear(note); });
  const bool hasPassed = tally.conclude();
  return status != 0 ? status : hasPassed ? 0 : 1;
}

}  // namespace weft::cli
