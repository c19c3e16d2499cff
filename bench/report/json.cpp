#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bench/report/formats.h"
#include "bench/report/names.h"

namespace weft::bench {
namespace {

using Json = nlohmann::json;

constexpr int kFormatVersion = 1;
constexpr double kMillisecond = 1e-3;

/// What Google Benchmark itself says of the machine.
Json standardContext(const Results& results) {
  const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
  Json caches = Json::array();
  for (const auto& cache : cpu.caches) {
    caches.push_back(
        {{"type", cache.type}, {"level", cache.level}, {"size", cache.size}, {"num_sharing", cache.num_sharing}});
  }
  return {{"date", results.fact("date")},
          {"executable", "weft"},
          {"num_cpus", cpu.num_cpus},
          {"mhz_per_cpu", std::lround(cpu.cycles_per_second / 1e6)},
          {"cpu_scaling_enabled", cpu.scaling == benchmark::CPUInfo::ENABLED},
          {"caches", caches},
          {"load_avg", cpu.load_avg},
          {"library_build_type", "release"}};
}

Json ownContext(const Results& results) {
  Json context{{"format", kFormatVersion},
               {"facts", Json::array()},
               {"peak_flops_per_second", results.roofline.flopsPerSecond},
               {"peak_bytes_per_second", results.roofline.bytesPerSecond}};
  for (const auto& [name, value] : results.facts) {
    context["facts"].push_back({{"name", name}, {"value", value}});
  }
  for (const Column& column : results.columns) {
    context["columns"].push_back(
        {{"name", column.name}, {"role", toWord(column.role)}, {"description", column.description}});
  }
  return context;
}

Json entry(const Results& results, size_t rowIndex, size_t columnIndex) {
  const Row& row = results.rows[rowIndex];
  const Cell& cell = row.cells[columnIndex];
  const std::string name = row.label() + "/" + results.columns[columnIndex].name;
  Json json{{"name", name},
            {"run_name", name},
            {"run_type", "iteration"},
            {"family_index", rowIndex},
            {"per_family_instance_index", columnIndex},
            {"repetitions", 1},
            {"repetition_index", 0},
            {"threads", 1},
            {"iterations", cell.seconds.size()},
            {"real_time", cell.median() / kMillisecond},
            {"cpu_time", cell.cpuSeconds / kMillisecond},
            {"time_unit", "ms"},
            {"section", toWord(row.section)},
            {"row", row.name},
            {"summary", row.summary},
            {"parameter", row.parameter},
            {"column", results.columns[columnIndex].name},
            {"outcome", toWord(cell.outcome)}};
  if (!cell.ok()) {
    json.update({{"error_occurred", true}, {"error_message", cell.message}});
    return json;
  }
  json.update({{"sample_seconds", cell.seconds},
               {"spread", cell.spread()},
               {"flops", cell.work.flops},
               {"bytes", cell.work.bytes}});
  for (const Figure& figure : kFigures) {
    json[figure.name] = cell.*figure.member;
  }
  return json;
}

Cell readCell(const Json& json) {
  Cell cell{.outcome = fromWord<Outcome>(json.at("outcome")),
            .message = json.value("error_message", ""),
            .seconds = json.value("sample_seconds", std::vector<double>()),
            .cpuSeconds = json.value("cpu_time", 0.0) * kMillisecond,
            .work = {json.value("flops", 0.0), json.value("bytes", 0.0)}};
  for (const Figure& figure : kFigures) {
    cell.*figure.member = json.value(figure.name, 0.0);
  }
  return cell;
}

Results readContext(const Json& context) {
  if (const int format = context.at("format"); format > kFormatVersion) {
    throw std::runtime_error(fmt::format("its format {} is that of a later release", format));
  }
  Results results{.roofline = {context.at("peak_flops_per_second"), context.at("peak_bytes_per_second")}};
  for (const Json& fact : context.at("facts")) {
    results.facts.emplace_back(fact.at("name"), fact.at("value"));
  }
  for (const Json& column : context.at("columns")) {
    results.columns.push_back({column.at("name"), fromWord<Role>(column.at("role")), column.at("description")});
  }
  return results;
}

}  // namespace

std::string toJson(const Results& results) {
  Json json{{"context", standardContext(results)}, {"benchmarks", Json::array()}};
  json["context"].update(Json::parse(results.savedContext));
  json["context"]["weft"] = ownContext(results);
  for (size_t row = 0; row < results.rows.size(); ++row) {
    for (size_t column = 0; column < results.columns.size(); ++column) {
      if (results.rows[row].cells[column].outcome != Outcome::Absent) {
        json["benchmarks"].push_back(entry(results, row, column));
      }
    }
  }
  return json.dump(1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

Results fromJson(const std::string& text) {
  const Json json = Json::parse(text);
  Results results = readContext(json.at("context").at("weft"));
  results.savedContext = json.at("context").dump();
  std::map<size_t, Row> rows;
  for (const Json& saved : json.at("benchmarks")) {
    const Row row{fromWord<Section>(saved.at("section")), saved.at("row"), saved.at("summary"), saved.at("parameter"),
                  std::vector<Cell>(results.columns.size())};
    std::vector<Cell>& cells = rows.try_emplace(saved.at("family_index"), row).first->second.cells;
    cells.at(saved.at("per_family_instance_index")) = readCell(saved);
  }
  for (auto& [index, row] : rows) {
    results.rows.push_back(std::move(row));
  }
  return results;
}

}  // namespace weft::bench
