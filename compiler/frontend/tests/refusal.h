#pragma once

#include <gtest/gtest.h>

#include "compiler/error.h"
#include "compiler/program.h"

namespace weft::compiler {

/// Whether `action` throws an `Error` with this cause, whose message holds `text`.
testing::AssertionResult isRefused(const auto& action, Error::Cause cause, std::string_view text) {
  try {
    action();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    return testing::AssertionResult(error.cause() == cause && message.find(text) != std::string_view::npos)
           << "cause " << int(error.cause()) << ": " << message.substr(0, 500);
  }
  return testing::AssertionFailure() << "it was accepted";
}

inline testing::AssertionResult failsToBuild(const std::string& source, std::string_view text,
                                             const char* options = "") {
  return isRefused([&] { build(source, options); }, Error::Cause::Program, text);
}

}  // namespace weft::compiler
