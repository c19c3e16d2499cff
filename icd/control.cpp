#include "icd/control.h"

#include "icd/boundary.h"
#include "platform/code/disk_cache.h"
#include "platform/code/executable.h"
#include "platform/code/explanation.h"
#include "platform/settings.h"
#include "platform/version.h"

namespace weft::icd {
namespace {

control::CacheStatus cacheStatus() {
  const CacheUsage usage = guarded(nullptr, cacheUsage);
  return {settings().cacheFolder.c_str(), isCacheEnabled(), usage.entries, usage.bytes, kCacheLimitBytes};
}

std::vector<control::Setting> describeSettings() {
  std::vector<control::Setting> rows;
  for (const SettingDescription& row : settingDescriptions()) {
    rows.push_back({row.name.c_str(), row.value ? row.value->c_str() : nullptr, row.choices.c_str(),
                    row.byDefault.c_str(), row.meaning.c_str()});
  }
  return rows;
}

control::Answer explain(const control::Question& question) {
  thread_local std::string text;
  const Size3 localSize = std::to_array(question.localSize);
  try {
    text = explainSource({question.source, question.sourceBytes}, question.options, question.kernel,
                         localSize[0] != 0 ? std::optional(localSize) : std::nullopt,
                         {question.showsIr, question.showsAssembly});
    return {text.c_str(), false};
  } catch (const std::exception& error) {
    text = error.what();
    text += text.ends_with('\n') ? "" : "\n";
    return {text.c_str(), true};
  }
}

}  // namespace

const control::Control* getControl() {
  return guarded(nullptr, [] {
    static const std::vector<control::Setting> rows = describeSettings();
    static const control::Control control{
        .version = releaseVersion(),
        .driverVersion = driverVersion().c_str(),
        .settings = rows.data(),
        .settingCount = rows.size(),
        .settingsError = settings().error.empty() ? nullptr : settings().error.c_str(),
        .vectorBytes = [] { return guarded(nullptr, [] { return compiler::vectorBytes(settings().code); }); },
        .cacheStatus = cacheStatus,
        .clearCache = [] { return guarded(nullptr, clearCache); },
        .finishTuning = [] { return guarded(nullptr, finishAllTuning); },
        .explain = explain};
    return &control;
  });
}

}  // namespace weft::icd
