#include <fmt/core.h>

#include <set>
#include <span>

#include "bench/report/units.h"
#include "cli/profile.h"
#include "cli/shell.h"

namespace weft::cli {
namespace {

using bench::countOf;
using bench::formatSeconds;

/// The terminal gets what matters most. The page and the JSON have everything.
constexpr size_t kMostRows = 25;
constexpr size_t kMostKernelsWithLines = 5;
constexpr size_t kMostLines = 6;
constexpr double kLeastShare = 0.03;
constexpr size_t kLongestLine = 160;

double sumOfSeconds(const auto& activities) {
  double seconds = 0;
  for (const Profile::Activity& activity : activities) {
    seconds += activity.seconds;
  }
  return seconds;
}

/// A source may hold anything, and a terminal obeys some of that.
std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  return text;
}

std::string describeLines(const Profile::Kernel& kernel, std::set<std::string>& advised) {
  std::string text =
      fmt::format("\n{}, by {}\n", printable(kernel.title()), countOf(kernel.samples, "sample", "samples"));
  for (const Profile::Line& line : std::span(kernel.lines).first(std::min(kernel.lines.size(), kMostLines))) {
    const double share = static_cast<double>(line.samples) / kernel.samples;
    if (share < kLeastShare && &line != &kernel.lines.front()) {
      break;
    }
    if (line.file.empty()) {
      text += fmt::format("{:>7}  on no line: scheduling, library calls, or code without line tables\n",
                          formatShare(share));
      continue;
    }
    text += fmt::format("{:>7}  {}:{}\n           {}{}\n", formatShare(share), printable(fromWorkingFolder(line.file)),
                        line.number, printable(line.text.substr(0, kLongestLine)),
                        line.text.size() > kLongestLine ? "..." : "");
    for (const auto& [remark, advice] : line.remarks) {
      text += fmt::format("         {}\n", remark);
      text += !advice.empty() && advised.insert(advice).second ? fmt::format("           Try: {}\n", advice) : "";
    }
  }
  return text;
}

}  // namespace

std::string formatShare(double share) { return fmt::format("{:.1f}%", 100 * share); }

double Profile::shareOf(const Activity& activity) const {
  return activity.seconds == 0 ? 0 : activity.seconds / (sumOfSeconds(kernels) + sumOfSeconds(transfers));
}

bench::Table Profile::table() const {
  bench::Table table{.title = "Time in kernels and transfers",
                     .header = {"", "time", "share", "launches", "in quick variants", "compile"}};
  for (const Kernel& kernel : kernels) {
    table.body.push_back({printable(kernel.title()), formatSeconds(kernel.seconds), formatShare(shareOf(kernel)),
                          std::to_string(kernel.count),
                          formatShare(kernel.seconds == 0 ? 0 : kernel.quickSeconds / kernel.seconds),
                          formatSeconds(kernel.compileSeconds)});
  }
  for (const Activity& transfer : transfers) {
    table.footer.push_back({fmt::format("{} of {}", transfer.name, bench::formatBytes(transfer.bytes)),
                            formatSeconds(transfer.seconds), formatShare(shareOf(transfer)),
                            std::to_string(transfer.count), "", ""});
  }
  return table;
}

std::string Profile::summary() const {
  return fmt::format(
      "The program ran for {}. Kernels took {} and transfers {}; building programs took {} and compiling kernels {}.",
      formatSeconds(wallSeconds), formatSeconds(sumOfSeconds(kernels)), formatSeconds(sumOfSeconds(transfers)),
      formatSeconds(builds.seconds), formatSeconds(compiles.seconds));
}

std::string toText(const Profile& profile) {
  bench::Table table = profile.table();
  if (table.body.size() > kMostRows) {
    const std::span rest = std::span(profile.kernels).subspan(kMostRows - 1);
    const Profile::Activity others{.seconds = sumOfSeconds(rest)};
    table.body.resize(kMostRows);
    table.body.back() = {fmt::format("{} more kernels", rest.size()), formatSeconds(others.seconds),
                         formatShare(profile.shareOf(others))};
  }
  std::string text = bench::toText(table) + "\n" + profile.summary() + "\n";
  std::set<std::string> advised;
  for (const Profile::Kernel& kernel :
       std::span(profile.kernels).first(std::min(profile.kernels.size(), kMostKernelsWithLines))) {
    if (kernel.samples != 0 && (profile.shareOf(kernel) >= kLeastShare || &kernel == &profile.kernels.front())) {
      text += describeLines(kernel, advised);
    }
  }
  return profile.kernels.front().samples != 0 ? text : text + "The hottest kernel ran too briefly to show its lines.\n";
}

}  // namespace weft::cli
