#include <nlohmann/json.hpp>

#include "bench/framework/embedded.h"
#include "bench/report/formats.h"
#include "bench/report/names.h"
#include "bench/report/speedup.h"
#include "bench/report/tables.h"
#include "bench/report/units.h"

namespace weft::bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Table, title, header, body, footer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SpeedBar, name, label, length, text)

namespace {

using Json = nlohmann::json;

Json describeRow(const Row& row) {
  Json json{
      {"section", toWord(row.section)}, {"name", row.name}, {"summary", row.summary}, {"parameter", row.parameter}};
  for (const Cell& cell : row.cells) {
    json["cells"].push_back({{"outcome", toWord(cell.outcome)},
                             {"seconds", cell.median()},
                             {"text", cell.ok() ? formatSeconds(cell.median()) : describeTime(cell)}});
  }
  return json;
}

/// All that page/report.js shows.
Json pageData(const Results& results) {
  Json data{{"verdict", verdict(results)},
            {"notes", notes(results)},
            {"tables", mainTables(results)},
            {"details", detailTables(results)},
            {"speeds", speedBars(results)}};
  data["facts"] = data["rows"] = Json::array();
  for (const auto& [name, value] : results.factsAndVersions()) {
    data["facts"].push_back({{"name", name}, {"value", value}});
  }
  for (const Column& column : results.columns) {
    data["columns"].push_back(
        {{"name", column.name}, {"label", labelOf(column.name, column.role)}, {"role", toWord(column.role)}});
  }
  std::ranges::transform(results.rows, std::back_inserter(data["rows"]), describeRow);
  return data;
}

/// Without a "<", nothing in a name can end the script element.
std::string asScriptText(const Json& data) {
  std::string text;
  for (const char letter : data.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace)) {
    text += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  return text;
}

}  // namespace

std::string toHtml(const Results& results) {
  std::string page(embeddedFile("report.html"));
  const auto insert = [&](const std::string& name, std::string_view text) {
    const std::string marker = "/*" + name + "*/";
    page.replace(page.find(marker), marker.size(), text);
  };
  for (const char* name : {"report.css", "report.js", "chart.min.js"}) {
    insert(name, embeddedFile(name));
  }
  // Last, so that no marker is looked for in the user's text.
  insert("data", asScriptText(pageData(results)));
  return page;
}

}  // namespace weft::bench
