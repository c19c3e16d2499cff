#include "cli/profile.h"

#include <cxxabi.h>
#include <fmt/core.h>

#include "bench/harness/files.h"

namespace weft::cli {
namespace {

constexpr double kNanosecond = 1e-9;
/// Finer than a screen can show.
constexpr double kBarsInTimeline = 1000;

/// Joins stretches that would fall on the same spot of the timeline.
void coarsen(std::vector<Profile::Stretch>& stretches, double wallSeconds) {
  std::ranges::sort(stretches, {}, &Profile::Stretch::start);
  std::vector<Profile::Stretch> joined;
  for (const Profile::Stretch& next : stretches) {
    if (joined.empty() || next.end - joined.back().start > wallSeconds / kBarsInTimeline) {
      joined.push_back(next);
    } else {
      joined.back().end = std::max(joined.back().end, next.end);
      joined.back().busy += next.busy;
    }
  }
  stretches = std::move(joined);
}

template <typename Activity>
std::vector<Activity> costliestFirst(std::map<std::string, Activity>& byName, double wallSeconds) {
  std::vector<Activity> activities;
  for (auto& [name, activity] : byName) {
    if (activity.count != 0) {
      activity.name = name;
      coarsen(activity.stretches, wallSeconds);
      activities.push_back(std::move(activity));
    }
  }
  std::ranges::sort(activities, std::greater(), &Activity::seconds);
  return activities;
}

}  // namespace

std::string Profile::Activity::title() const {
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr) : nullptr, &std::free);
  std::string_view text = demangled ? demangled.get() : name.c_str();
  // SYCL names a kernel after a type, which is often declared deep in a function and its lambdas.
  if (constexpr std::string_view kOfType = "typeinfo name for "; text.starts_with(kOfType)) {
    text.remove_prefix(kOfType.size());
    const size_t last = text.find_last_of(":)}>");
    text.remove_prefix(last != std::string_view::npos && text[last] == ':' ? last + 1 : 0);
  }
  return std::string(text);
}

void ProfileBuilder::hear(const Note& note) {
  if (note.topic == "stretch") {
    addStretch(note);
  } else if (note.topic == "samples") {
    addSamples(note);
  }
}

void ProfileBuilder::addStretch(const Note& note) {
  const std::string kind = note.text(0);
  const std::string name = note.text(1);
  Profile::Activity& activity = kind == "launch"     ? kernels_[name]
                                : kind == "transfer" ? transfers_[name]
                                : kind == "compile"  ? profile_.compiles
                                                     : profile_.builds;
  const auto sinceStart = [&](uint64_t time) {
    return std::chrono::duration<double>(std::chrono::nanoseconds(time) - start_.time_since_epoch()).count();
  };
  const double busy = note.number(5) * kNanosecond;
  activity.stretches.push_back({sinceStart(note.number(2)), sinceStart(note.number(3)), busy});
  activity.count += note.number(4);
  activity.seconds += busy;
  activity.quickSeconds += note.number(6) * kNanosecond;
  activity.bytes += note.number(7);
  if (kind == "compile") {
    kernels_[name].compileSeconds += busy;
  }
}

void ProfileBuilder::addSamples(const Note& note) {
  constexpr size_t kFirstRemark = 5;
  std::vector<Profile::Remark> remarks;
  for (size_t index = kFirstRemark; index + 1 < note.fields.size(); index += 2) {
    remarks.push_back({note.text(index), note.text(index + 1)});
  }
  Samples& samples = lines_[{note.text(0), note.text(2), note.number(3)}];
  samples.text = note.text(4);
  samples.byRemarks[remarks] += note.number(1);
}

Profile ProfileBuilder::finish(const std::string& command) {
  profile_.command = command;
  profile_.wallSeconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  for (const auto& [place, samples] : lines_) {
    const auto& [kernel, file, number] = place;
    Profile::Line line{file, number, samples.text};
    uint64_t most = 0;
    for (const auto& [remarks, count] : samples.byRemarks) {
      line.samples += count;
      line.remarks = count > most ? remarks : line.remarks;
      most = std::max(most, count);
    }
    kernels_[kernel].samples += line.samples;
    kernels_[kernel].lines.push_back(std::move(line));
  }
  profile_.kernels = costliestFirst(kernels_, profile_.wallSeconds);
  profile_.transfers = costliestFirst(transfers_, profile_.wallSeconds);
  for (Profile::Kernel& kernel : profile_.kernels) {
    std::ranges::sort(kernel.lines, std::greater(), &Profile::Line::samples);
  }
  coarsen(profile_.builds.stretches, profile_.wallSeconds);
  coarsen(profile_.compiles.stretches, profile_.wallSeconds);
  return std::move(profile_);
}

int runProfile(const ProfileOptions& options, const std::string& commandLine) {
  checkWritable(options.jsonFile);
  checkWritable(options.htmlFile);
  ProfileBuilder builder;
  const int status =
      runWithNotes(options.program, {{"WEFT_PROFILE", "1"}}, [&](const Note& note) { builder.hear(note); });
  const Profile profile = builder.finish(commandLine);
  // Files come first, in case the output is a pipe that has closed.
  if (!options.jsonFile.empty()) {
    bench::writeFile(options.jsonFile, toJson(profile));
  }
  if (!options.htmlFile.empty()) {
    bench::writeFile(options.htmlFile, toHtml(profile));
  }
  if (profile.kernels.empty()) {
    fmt::print(stderr, "weft: nothing was profiled. {}\n", explainNoLaunch(options.program));
    return status != 0 ? status : 1;
  }
  fmt::print("{}", toText(profile));
  return status;
}

}  // namespace weft::cli
