#include "platform/checking/findings.h"

#include <algorithm>

#include "platform/reporting/journal.h"
#include "platform/reporting/locked_file.h"
#include "platform/reporting/log.h"
#include "platform/reporting/notes.h"
#include "platform/settings.h"

namespace weft::platform {
namespace {

/// A finding of an earlier launch.
struct Repeat {
  std::vector<std::string> subject;  ///< What a suppression looks at.
  uint64_t count = 0;
};

struct Repeats {
  std::mutex mutex;
  std::map<std::string, Repeat> byIdentity;
};

executors::PerProcess<Repeats> repeats;

/// To `weft check`, which decides what is shown, or else to standard error.
void deliver(const char* topic, std::vector<std::string> subject, const std::string& text) {
  subject.push_back(text);
  if (!leaveNotes(noteOf(topic, subject))) {
    log(text);
  }
}

// Not `atexit`, which does nothing in the driver. A checker that has found nothing prints nothing.
[[gnu::destructor]] void printRepeats() {
  const std::lock_guard lock(repeats.get().mutex);
  for (const auto& [identity, repeat] : repeats.get().byIdentity) {
    if (repeat.count > 0) {
      deliver("repeats", repeat.subject,
              identity + ": " + std::to_string(repeat.count) + (repeat.count == 1 ? " more time" : " more times") +
                  " in later launches");
    }
  }
}

/// The launches of each kernel that have been checked.
struct CheckedLaunches {
  void add(const std::string& kernel) { ++counts[kernel]; }

  void write() {
    std::string notes;
    for (const auto& [kernel, count] : std::exchange(counts, {})) {
      notes += noteOf("checked", {kernel, std::to_string(count)});
    }
    leaveNotes(notes);
  }

  std::map<std::string, uint64_t> counts;
};

executors::PerProcess<Journal<CheckedLaunches>> checked;

[[gnu::destructor]] void flushCheckedLaunches() { checked.get().flush(); }

}  // namespace

void Findings::add(const Fault& fault, const CheckedSite& site, const char* object,
                   const std::function<void(Report&)>& describe) {
  const std::lock_guard lock(mutex_);
  auto known = indices_.find({&fault, &site, object});
  if (known == indices_.end()) {
    Report report(sources_);
    const compiler::SourceLine line = report.locate(site);
    // Inlining makes several sites of one place.
    const std::string identity = (site.file != nullptr ? " at " + describePlace(line, site.column) : "") +
                                 (object != nullptr ? std::string(" on ") + object : "");
    const auto isSame = [&](const Finding& each) { return each.fault == &fault && each.identity == identity; };
    const size_t index = std::ranges::find_if(findings_, isSame) - findings_.begin();
    if (index == findings_.size()) {
      report.addSite("at", site);
      describe(report);
      findings_.push_back({&fault, line, site.column, identity, report.text()});
    }
    known = indices_.try_emplace({&fault, &site, object}, index).first;
  }
  ++findings_[known->second].count;
}

void Findings::publish(const std::string& kernel) {
  if (!settings().notesFile.empty()) {
    checked.get().add(kernel);
  }
  const std::scoped_lock lock(mutex_, repeats.get().mutex);
  for (const auto& [fault, line, column, identity, details, count] : findings_) {
    const bool isWarning = fault->isWarning && settings().check != Settings::Check::Strict;
    const std::string heading = (isWarning ? "warning: " : "") + (fault->heading + (" in kernel '" + kernel + "'"));
    const auto [repeat, isNew] = repeats.get().byIdentity.try_emplace(heading + identity);
    if (!isNew) {
      repeat->second.count += count;
      continue;
    }
    repeat->second.subject = {fault->word,
                              kernel,
                              line.path,
                              std::to_string(line.number),
                              std::to_string(column),
                              isWarning ? "warning" : "error"};
    const std::string report =
        heading + details + (count > 1 ? "\n  " + std::to_string(count) + " times in this launch" : "");
    deliver("finding", repeat->second.subject, report);
    if (!settings().checkLogFile.empty()) {
      complainUnless(LockedFile(settings().checkLogFile).append(report + "\n"), settings().checkLogFile);
    }
  }
  sources_.clear();
  indices_.clear();
  findings_.clear();
}

}  // namespace weft::platform
