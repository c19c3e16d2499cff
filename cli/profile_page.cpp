// The page has no script, and all that comes from the program passes through `escaped`.

#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <set>
#include <span>
#include <sstream>

#include "bench/framework/embedded.h"
#include "bench/report/units.h"
#include "cli/profile.h"
#include "cli/shell.h"
#include "cli/text.h"

namespace weft::cli {
namespace {

using bench::formatSeconds;

/// Lines that are shown before and after each one that has samples.
constexpr uint64_t kContext = 4;
constexpr size_t kOpenKernels = 3;
constexpr size_t kMostTimelineKernels = 30;
constexpr int kTimelineTicks = 4;

std::string escaped(std::string_view text) {
  std::string html;
  for (const char letter : text) {
    html += std::string_view("<>&\"'").find(letter) != std::string_view::npos ? fmt::format("&#{};", int{letter})
                                                                              : std::string(1, letter);
  }
  return html;
}

std::string tableRows(const std::vector<bench::Table::Line>& lines, const char* cell) {
  std::string html;
  for (const bench::Table::Line& line : lines) {
    html += "<tr>";
    for (const std::string& text : line) {
      html += fmt::format("<{0}>{1}</{0}>", cell, escaped(text));
    }
    html += "</tr>\n";
  }
  return html;
}

std::string overview(const Profile& profile) {
  const bench::Table table = profile.table();
  return fmt::format(
      "<section id=overview><h2>{}</h2><div class=scroll><table><thead>{}<tbody>{}<tfoot>{}</table></div></section>\n",
      table.title, tableRows({table.header}, "th"), tableRows(table.body, "td"), tableRows(table.footer, "td"));
}

std::string timelineRow(const Profile::Activity& activity, const char* kind, double wallSeconds) {
  std::string bars;
  for (const auto& [start, end, busy] : activity.stretches) {
    bars += fmt::format("<i style='left:{:.3f}%;width:{:.3f}%;opacity:{:.2f}' title='{} at {}'></i>",
                        100 * start / wallSeconds, 100 * (end - start) / wallSeconds,
                        std::clamp(busy / std::max(end - start, 1e-9), 0.3, 1.0), formatSeconds(busy),
                        formatSeconds(start));
  }
  return bars.empty() ? ""
                      : fmt::format("<div title='{0}'>{0}</div><div class='track {1}'>{2}</div>\n",
                                    escaped(activity.title()), kind, bars);
}

std::string timeline(const Profile& profile) {
  std::string rows = timelineRow(profile.builds, "compile", profile.wallSeconds) +
                     timelineRow(profile.compiles, "compile", profile.wallSeconds);
  for (const Profile::Kernel& kernel :
       std::span(profile.kernels).first(std::min(profile.kernels.size(), kMostTimelineKernels))) {
    rows += timelineRow(kernel, "kernel", profile.wallSeconds);
  }
  for (const Profile::Activity& transfer : profile.transfers) {
    rows += timelineRow(transfer, "transfer", profile.wallSeconds);
  }
  std::string ticks;
  for (int tick = 1; tick <= kTimelineTicks; ++tick) {
    ticks += fmt::format("<span>{}</span>", formatSeconds(profile.wallSeconds * tick / kTimelineTicks));
  }
  return fmt::format(
      "<section id=timeline><h2>Timeline</h2><p>A pale bar stands for short spans with gaps between them.</p>"
      "<div class=timeline>{}<div></div><div class=ticks>{}</div></div></section>\n",
      rows, ticks);
}

std::string sourceRow(uint64_t number, const std::string& text, const Profile::Line* line, uint64_t samples) {
  const double share = line != nullptr ? static_cast<double>(line->samples) / samples : 0;
  std::string html =
      fmt::format("<tr style='--heat:{:.0f}%'><td class=share>{}</td><td class=number>{}</td><td><code>{}</code>",
                  60 * std::sqrt(share), line != nullptr ? formatShare(share) : "", number, escaped(text));
  for (const auto& [remark, advice] : line != nullptr ? line->remarks : std::vector<Profile::Remark>()) {
    html += advice.empty() ? fmt::format("<p class=remark>{}</p>", escaped(remark))
                           : fmt::format("<p class=remark><b>{}</b><br>Try: {}</p>", escaped(remark), escaped(advice));
  }
  return html + "</td></tr>\n";
}

/// The parts of one file that have samples. The file may be gone, or be the template that the source was made from.
std::string annotate(const std::string& path, const std::map<uint64_t, const Profile::Line*>& hot, uint64_t samples) {
  std::ostringstream contents;
  if (std::error_code absent; std::filesystem::is_regular_file(path, absent)) {
    contents << std::ifstream(path).rdbuf();
  }
  const std::vector<std::string> texts = linesOf("\n" + contents.str());  // They count from 1.
  std::set<uint64_t> shown;
  for (const auto& [number, line] : hot) {
    shown.insert(number);
    for (uint64_t near = number > kContext ? number - kContext : 1; near <= number + kContext && near < texts.size();
         ++near) {
      shown.insert(near);
    }
  }
  std::string rows;
  for (const uint64_t number : shown) {
    const Profile::Line* line = hot.contains(number) ? hot.at(number) : nullptr;
    const bool isAsCompiled =
        number < texts.size() && (line == nullptr || texts[number].find(line->text) != std::string::npos);
    rows += !rows.empty() && !shown.contains(number - 1) ? "<tr><td></td><td class=number>⋮</td><td></td></tr>\n" : "";
    rows += sourceRow(number, isAsCompiled ? texts[number] : line->text, line, samples);
  }
  return fmt::format("<h3>{}</h3><table class=source>{}</table>\n", escaped(fromWorkingFolder(path)), rows);
}

std::string sourcesOf(const Profile::Kernel& kernel) {
  std::map<std::string, std::map<uint64_t, const Profile::Line*>> files;
  std::string html;
  std::string elsewhere;
  for (const Profile::Line& line : kernel.lines) {
    if (line.file.empty()) {
      elsewhere = fmt::format("<p>{} is on no line: scheduling, library calls, or code without line tables.</p>",
                              formatShare(static_cast<double>(line.samples) / kernel.samples));
    } else {
      files[line.file][line.number] = &line;
    }
  }
  for (const auto& [path, hot] : files) {
    html += annotate(path, hot, kernel.samples);
  }
  return html + elsewhere;
}

std::string sources(const Profile& profile) {
  std::string html;
  size_t count = 0;
  for (const Profile::Kernel& kernel : profile.kernels) {
    if (kernel.samples != 0) {
      html +=
          fmt::format("<details{}><summary>{}: {}, by {}</summary>{}</details>\n",
                      ++count <= kOpenKernels ? " open" : "", escaped(kernel.title()), formatSeconds(kernel.seconds),
                      bench::countOf(kernel.samples, "sample", "samples"), sourcesOf(kernel));
    }
  }
  return "<section id=lines><h2>Lines</h2>" +
         (html.empty() ? "<p>No kernel ran for long enough to be sampled.</p>" : html) + "</section>\n";
}

}  // namespace

std::string toHtml(const Profile& profile) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>Weft profile</title>
<style>{}{}</style>
</head>
<body>
<main>
<h1>Weft profile</h1>
<section><p class=lead>{}</p><p><code>{}</code></p></section>
{}{}{}</main>
</body>
</html>
)",
                     bench::embeddedFile("report.css"), bench::embeddedFile("profile.css"), profile.summary(),
                     escaped(profile.command), overview(profile), timeline(profile), sources(profile));
}

}  // namespace weft::cli
