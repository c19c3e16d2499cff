#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "platform/checking/report.h"

namespace weft::platform {

/// A kind of fault.
struct Fault {
  const char* word;  ///< As `weft check --ignore` takes it.
  const char* heading;
  bool isWarning = false;  ///< It is reported, but fails only a strict check.
};

/// What the checks of one launch have found. Repeats of one kind at one place are folded into a count.
class Findings {
 public:
  /// `describe` is called for the first of its kind only. `object` is a name, or null. Any thread may call this.
  void add(const Fault& fault, const CheckedSite& site, const char* object,
           const std::function<void(Report&)>& describe);

  /// Reports what no earlier launch has, and starts afresh. What only repeats is summed up when the process exits.
  void publish(const std::string& kernel);

 private:
  struct Finding {
    const Fault* fault;
    compiler::SourceLine line;
    uint32_t column;
    std::string identity;
    std::string details;
    uint64_t count = 0;
  };

  std::mutex mutex_;
  Report::Sources sources_;
  std::map<std::tuple<const Fault*, const CheckedSite*, const char*>, size_t> indices_;
  std::vector<Finding> findings_;
};

}  // namespace weft::platform
