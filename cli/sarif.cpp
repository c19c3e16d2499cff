#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/findings.h"
#include "cli/shell.h"

namespace weft::cli {
namespace {

using Json = nlohmann::json;

std::string percentEncoded(const std::string& path) {
  std::string text;
  for (const unsigned char letter : path) {
    const bool isPlain = std::isalnum(letter) != 0 || std::string_view("/-._~").find(letter) != std::string_view::npos;
    text += isPlain ? std::string(1, letter) : fmt::format("%{:02X}", letter);
  }
  return text;
}

Json locationOf(const Finding& finding) {
  Json location{{"logicalLocations", {{{"name", finding.kernel}, {"kind", "function"}}}}};
  if (finding.line != 0) {
    const std::string path = fromWorkingFolder(finding.file);
    location["physicalLocation"] = {
        {"artifactLocation", {{"uri", (path.starts_with('/') ? "file://" : "") + percentEncoded(path)}}},
        {"region", {{"startLine", finding.line}, {"startColumn", std::max<uint64_t>(finding.column, 1)}}}};
  }
  return location;
}

}  // namespace

std::string toSarif(const std::vector<Finding>& findings, bool hasChecked) {
  Json rules = Json::array();
  for (const auto& [word, meaning] : kFaultKinds) {
    rules.push_back({{"id", word}, {"shortDescription", {{"text", meaning}}}});
  }
  Json results = Json::array();
  // Some services show a result although it is marked as suppressed.
  for (const Finding& finding : findings) {
    if (!finding.isSuppressed) {
      results.push_back({{"ruleId", finding.kind},
                         {"level", finding.isWarning ? "warning" : "error"},
                         {"message", {{"text", finding.report}}},
                         {"locations", Json::array({locationOf(finding)})}});
    }
  }
  const Json run{{"tool", {{"driver", {{"name", "weft check"}, {"version", WEFT_VERSION}, {"rules", rules}}}}},
                 {"invocations", Json::array({{{"executionSuccessful", hasChecked}}})},
                 {"results", results}};
  const Json log{{"version", "2.1.0"}, {"runs", Json::array({run})}};
  return log.dump(1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

}  // namespace weft::cli
