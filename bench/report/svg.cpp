#include <fmt/core.h>

#include <map>

#include "bench/report/formats.h"
#include "bench/report/speedup.h"
#include "bench/report/units.h"

namespace weft::bench {
namespace {

constexpr double kWidth = 800;
constexpr double kMargin = 16;
constexpr double kNameWidth = 140;
constexpr double kValueWidth = 90;
constexpr double kLineHeight = 18;

struct Bar {
  std::string name;
  double ratio = 1;
  std::string text;
};

std::string escape(const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    escaped += letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : letter == '&' ? "&amp;" : std::string(1, letter);
  }
  return escaped;
}

std::string_view nameOfGroup(Section section) {
  const auto* group = std::ranges::find(kWorkloadGroups, section, &std::pair<Section, std::string_view>::first);
  return group == kWorkloadGroups.end() ? "each kernel" : group->second;
}

/// Grows downwards as parts are added.
class Drawing {
 public:
  void addHeading(const std::string& text) {
    bottom_ += 1.5 * kLineHeight;
    addText(kMargin, bottom_, text, R"(font-size="14" font-weight="bold")");
    bottom_ += kLineHeight / 2;
  }

  /// Bars that start at zero on a linear axis. Those of other drivers are grey.
  void addSpeeds(const std::vector<SpeedBar>& bars) {
    const double left = kMargin + kNameWidth;
    for (const SpeedBar& bar : bars) {
      const double length = bar.length * (kWidth - left - kMargin - kValueWidth);
      addText(left - 6, bottom_ + 13, bar.label, R"(text-anchor="end")");
      addRectangle(left, bottom_ + 3, length, 12, bar.label == bar.name ? "#8c959f" : "#0072b2");
      addText(left + length + 6, bottom_ + 13, bar.text, "");
      bottom_ += kLineHeight;
    }
  }

  /// Bars that start at 1x on a logarithmic axis, in `panels` columns side by side.
  void addBars(std::vector<Bar> bars, int panels) {
    std::ranges::sort(bars, std::greater(), &Bar::ratio);
    const double lowest = std::log(std::min(bars.back().ratio, 1.0));
    const double highest = std::log(std::max(bars.front().ratio, 2.0));
    const double panelWidth = (kWidth - 2 * kMargin) / panels;
    const double scale = (panelWidth - kNameWidth - kValueWidth) / (highest - lowest);
    const int lines = divideUp(bars.size(), panels);
    for (int index = 0; index < std::ssize(bars); ++index) {
      const auto [panel, line] = std::div(index, lines);
      addBar(bars[index], kMargin + panel * panelWidth + kNameWidth, bottom_ + line * kLineHeight, -lowest * scale,
             scale);
    }
    bottom_ += lines * kLineHeight;
  }

  void addFootnote(const std::string& text) {
    bottom_ += 1.25 * kLineHeight;
    addText(kMargin, bottom_, text, R"(fill="#59636e")");
  }

  std::string finish() const {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" )"
        R"(font-size="12" fill="#1f2328">{2}<rect width="100%" height="100%" fill="white"/>{2}{3}</svg>{2})",
        kWidth, bottom_ + kMargin, '\n', body_);
  }

 private:
  void addText(double x, double y, const std::string& text, std::string_view style) {
    body_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, style, escape(text));
  }

  void addRectangle(double x, double y, double width, double height, std::string_view colour) {
    body_ += fmt::format("<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" fill=\"{}\"/>\n", x, y,
                         width, height, colour);
  }

  void addBar(const Bar& bar, double left, double top, double originOffset, double scale) {
    const double origin = left + originOffset;
    const double length = std::log(bar.ratio) * scale;
    addText(left - 6, top + 13, bar.name, R"(text-anchor="end")");
    addRectangle(origin + std::min(length, 0.0), top + 3, std::abs(length), 12, length >= 0 ? "#0072b2" : "#d55e00");
    addRectangle(origin - 0.5, top, 1, kLineHeight, "#59636e");
    addText(origin + std::max(length, 0.0) + 6, top + 13, bar.text, "");
  }

  std::string body_;
  double bottom_ = 0;
};

}  // namespace

std::string toSvg(const Results& results) {
  const std::vector<Speedup> rivals = headlineSpeedups(results);
  if (rivals.empty()) {
    throw std::runtime_error("a chart needs two columns with a result in common");
  }
  const std::vector<const Row*> rows = results.headlineRows();
  const std::string_view noun = results.workloadRows().empty() ? "kernel" : "workload";
  Drawing drawing;
  drawing.addHeading(fmt::format("Speed by geometric mean over {} {}{}: longer is faster", rows.size(), noun,
                                 rows.size() == 1 ? "" : "s"));
  drawing.addSpeeds(speedBars(results));

  const Speedup& rival = rivals.front();
  std::map<Section, std::vector<Bar>> groups;
  for (size_t index = 0; index < rows.size(); ++index) {
    if (const double ratio = rival.ratios[index]; ratio > 0) {
      groups[rows[index]->section].push_back({rows[index]->label(), ratio, formatRatio(ratio)});
    }
  }
  for (const auto& [section, bars] : groups) {
    drawing.addHeading(fmt::format("Speed-up of {} over {}: {}", baselineLabel(results),
                                   labelOf(rival.rival, rival.role), nameOfGroup(section)));
    drawing.addBars(bars, 2);
  }
  if (rival.rival == kBestPeer) {
    drawing.addFootnote("The best peer is whichever other driver is fastest on each.");
  }
  drawing.addFootnote(fmt::format("Speed-ups start at 1x, on a logarithmic scale. Measured on {} cores of {}.",
                                  results.fact("cores"), results.fact("processor")));
  return drawing.finish();
}

}  // namespace weft::bench
