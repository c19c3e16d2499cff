#pragma once

// What the cache keeps of a build: its log, its program and the files that it has read.

#include "compiler/program.h"

namespace weft::platform {

std::string formatBuild(const compiler::BuildResult& build);
/// Nothing unless `entry` is whole.
std::optional<compiler::BuildResult> parseBuild(std::string_view entry);

}  // namespace weft::platform
