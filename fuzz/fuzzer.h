#pragma once

// What each fuzzer defines, and what they share.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/error.h"

namespace weft::fuzz {

/// Valid inputs to start from.
std::vector<std::string> seeds();
void tryInput(std::string_view input);

/// Ends the run unless `condition` holds. libFuzzer then saves the input.
void expect(bool condition, const char* claim);

/// Returns whether `parse` has accepted its input. A refusal must have that cause, and say what is wrong.
bool accepts(compiler::Error::Cause cause, const std::function<void()>& parse);

}  // namespace weft::fuzz
