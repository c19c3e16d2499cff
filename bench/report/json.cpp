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

/// A part of a file that is being read. Its errors say which part, and which key.
class Saved {
 public:
  Saved(const Json& json, std::string name) : json_(json), name_(std::move(name)) {
    if (!json.is_object()) {
      throw std::runtime_error(fmt::format("{} must be an object, but is {}", name_, json.type_name()));
    }
  }

  template <typename T>
  T get(const char* key) const {
    try {
      const Json& value = json_.at(key);
      if constexpr (std::is_enum_v<T>) {
        return fromWord<T>(value);
      } else {
        return value.get<T>();
      }
    } catch (const std::exception& error) {
      // Without the library's "[json.exception.type_error.302] ".
      const std::string_view reason = error.what();
      refuse(key, reason.substr(reason.starts_with("[json") ? reason.find(' ') + 1 : 0));
    }
  }

  template <typename T>
  T get(const char* key, const T& byDefault) const {
    return json_.contains(key) ? get<T>(key) : byDefault;
  }

  Saved part(const char* key) const {
    get<Json>(key);
    return {json_[key], fmt::format("\"{}\"", key)};
  }

  /// Each is called by its number, from 1, and by its name.
  std::vector<Saved> list(const char* key, const char* noun) const {
    get<Json::array_t>(key);
    std::vector<Saved> parts;
    for (const Json& each : json_[key]) {
      const bool isNamed = each.contains("name") && each["name"].is_string();
      parts.emplace_back(each, fmt::format("{} {}{}", noun, parts.size() + 1,
                                           isNamed ? " (" + each["name"].get<std::string>() + ")" : ""));
    }
    return parts;
  }

  [[noreturn]] void refuse(const char* key, std::string_view reason) const {
    throw std::runtime_error(fmt::format("in {}, key \"{}\": {}", name_, key, reason));
  }

 private:
  const Json& json_;
  std::string name_;
};

Cell readCell(const Saved& saved) {
  Cell cell{.outcome = saved.get<Outcome>("outcome"),
            .message = saved.get("error_message", std::string()),
            .seconds = saved.get("sample_seconds", std::vector<double>()),
            .cpuSeconds = saved.get("cpu_time", 0.0) * kMillisecond,
            .work = {saved.get("flops", 0.0), saved.get("bytes", 0.0)}};
  for (const Figure& figure : kFigures) {
    cell.*figure.member = saved.get(figure.name, 0.0);
  }
  return cell;
}

Results readContext(const Saved& context) {
  if (const int format = context.get<int>("format"); format > kFormatVersion) {
    throw std::runtime_error(fmt::format("its format {} is that of a later release", format));
  }
  Results results{
      .roofline = {context.get<double>("peak_flops_per_second"), context.get<double>("peak_bytes_per_second")}};
  for (const Saved& fact : context.list("facts", "fact")) {
    results.facts.emplace_back(fact.get<std::string>("name"), fact.get<std::string>("value"));
  }
  for (const Saved& column : context.list("columns", "column")) {
    results.columns.push_back(
        {column.get<std::string>("name"), column.get<Role>("role"), column.get<std::string>("description")});
  }
  if (results.columns.empty()) {
    context.refuse("columns", "there are none");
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
  const Saved file(json, "the file");
  Results results = readContext(file.part("context").part("weft"));
  results.savedContext = json.at("context").dump();
  std::map<size_t, Row> rows;
  for (const Saved& saved : file.list("benchmarks", "row")) {
    const Row row{saved.get<Section>("section"), saved.get<std::string>("row"), saved.get<std::string>("summary"),
                  saved.get<int>("parameter"), std::vector<Cell>(results.columns.size())};
    const auto column = saved.get<size_t>("per_family_instance_index");
    if (column >= results.columns.size()) {
      saved.refuse("per_family_instance_index", fmt::format("there are only {} columns", results.columns.size()));
    }
    rows.try_emplace(saved.get<size_t>("family_index"), row).first->second.cells[column] = readCell(saved);
  }
  for (auto& [index, row] : rows) {
    results.rows.push_back(std::move(row));
  }
  return results;
}

}  // namespace weft::bench
