#include "platform/checking/findings.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "platform/reporting/log.h"
#include "platform/settings.h"
#include "platform/writing.h"

namespace weft::platform {
namespace {

/// How often each finding has come up again in later launches.
struct Repeats {
  std::mutex mutex;
  std::map<std::string, uint64_t> counts;
};

Repeats& repeats() {
  static Repeats all;
  return all;
}

// Not `atexit`, which does nothing in the driver. A checker that has found nothing prints nothing.
[[gnu::destructor]] void printRepeats() {
  const std::unique_lock lock(repeats().mutex, std::try_to_lock);  // A forked child may have inherited it locked.
  if (!lock) {
    return;
  }
  for (const auto& [identity, count] : repeats().counts) {
    if (count > 0) {
      log(identity + ": " + std::to_string(count) + (count == 1 ? " more time" : " more times") + " in later launches");
    }
  }
}

void appendTo(const std::string& path, std::string_view text) {
  if (const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666); file >= 0) {
    writeFully(file, text);
    close(file);
  }
}

}  // namespace

std::string describeSite(const char* preposition, const CheckedSite& site) {
  const std::string start = std::string("\n  ") + preposition + " ";
  return *site.place == '\0' ? start + "an unknown line, since the binary or SPIR-V module has no line tables"
                             : start + site.place + "\n      " + site.text;
}

void Findings::add(const char* kind, const CheckedSite& site, const CheckedObject* object,
                   const std::function<std::string()>& describe) {
  const char* objectName = object != nullptr ? object->name : nullptr;
  const std::lock_guard lock(mutex_);
  const auto [known, isNew] = indices_.try_emplace({kind, &site, objectName});
  if (isNew) {
    // Inlining makes several sites of one place.
    const std::string identity =
        std::string(" at ") + site.place + (objectName != nullptr ? std::string(" on ") + objectName : "");
    known->second =
        std::ranges::find_if(findings_,
                             [&](const Finding& each) { return each.heading == kind && each.identity == identity; }) -
        findings_.begin();
    if (known->second == findings_.size()) {
      findings_.push_back({identity, kind, describe()});
    }
  }
  ++findings_[known->second].count;
}

void Findings::publish(const std::string& kernel) {
  const std::scoped_lock lock(mutex_, repeats().mutex);
  for (const Finding& finding : findings_) {
    const std::string heading = finding.heading + " in kernel '" + kernel + "'";
    if (const auto [repeat, isNew] = repeats().counts.try_emplace(heading + finding.identity); !isNew) {
      repeat->second += finding.count;
      continue;
    }
    const std::string report =
        heading + finding.details +
        (finding.count > 1 ? "\n  " + std::to_string(finding.count) + " times in this launch" : "");
    log(report);
    if (!settings().checkLogFile.empty()) {
      appendTo(settings().checkLogFile, report + "\n");
    }
  }
  indices_.clear();
  findings_.clear();
}

}  // namespace weft::platform
