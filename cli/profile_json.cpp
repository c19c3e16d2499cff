#include <nlohmann/json.hpp>

#include "cli/profile.h"

namespace weft::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;

Json timelineOf(const Profile::Activity& activity) {
  Json stretches = Json::array();
  for (const auto& [start, end, busy] : activity.stretches) {
    stretches.push_back({{"start", start}, {"end", end}, {"busy", busy}});
  }
  return stretches;
}

Json describe(const Profile::Line& line, const Profile::Kernel& kernel) {
  Json json{{"file", line.file.empty() ? Json() : Json(line.file)},
            {"line", line.file.empty() ? Json() : Json(line.number)},
            {"text", line.text},
            {"samples", line.samples},
            {"share", static_cast<double>(line.samples) / kernel.samples},
            {"remarks", Json::array()}};
  for (const auto& [text, advice] : line.remarks) {
    json["remarks"].push_back({{"text", text}, {"advice", advice}});
  }
  return json;
}

Json describe(const Profile::Kernel& kernel, const Profile& profile) {
  Json json{{"name", kernel.name},
            {"seconds", kernel.seconds},
            {"share", profile.shareOf(kernel)},
            {"launches", kernel.count},
            {"quick_seconds", kernel.quickSeconds},
            {"compile_seconds", kernel.compileSeconds},
            {"samples", kernel.samples},
            {"lines", Json::array()},
            {"timeline", timelineOf(kernel)}};
  for (const Profile::Line& line : kernel.lines) {
    json["lines"].push_back(describe(line, kernel));
  }
  return json;
}

}  // namespace

std::string toJson(const Profile& profile) {
  Json json{{"format", kFormatVersion},
            {"command", profile.command},
            {"wall_seconds", profile.wallSeconds},
            {"build_seconds", profile.builds.seconds},
            {"compile_seconds", profile.compiles.seconds},
            {"kernels", Json::array()},
            {"transfers", Json::array()}};
  for (const Profile::Kernel& kernel : profile.kernels) {
    json["kernels"].push_back(describe(kernel, profile));
  }
  for (const Profile::Activity& transfer : profile.transfers) {
    json["transfers"].push_back({{"name", transfer.name},
                                 {"seconds", transfer.seconds},
                                 {"share", profile.shareOf(transfer)},
                                 {"count", transfer.count},
                                 {"bytes", transfer.bytes},
                                 {"timeline", timelineOf(transfer)}});
  }
  return json.dump(1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

}  // namespace weft::cli
