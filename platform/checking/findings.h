#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/checks.h"

namespace weft::platform {

/// What the checks of one launch have found. Repeats of one kind at one place are folded into a count.
class Findings {
 public:
  /// `describe` gives the report, and is called for the first of its kind only. Any thread may call this.
  void add(const char* kind, const CheckedSite& site, const CheckedObject* object,
           const std::function<std::string()>& describe);

  /// Writes to standard error and to `WEFT_CHECK_LOG` what no earlier launch has reported, and starts afresh. What only
  /// repeats is summed up when the process exits.
  void publish(const std::string& kernel);

 private:
  struct Finding {
    std::string identity;
    std::string heading;
    std::string details;
    uint64_t count = 0;
  };

  std::mutex mutex_;
  std::map<std::tuple<const char*, const CheckedSite*, const char*>, size_t> indices_;
  std::vector<Finding> findings_;
};

/// Two lines, such as "  at program.cl:3:7" and that line of the source.
std::string describeSite(const char* preposition, const CheckedSite& site);

}  // namespace weft::platform
