#pragma once

#include <stdexcept>
#include <string>

namespace weft::compiler {

/// Every failure that leaves the compiler. The message is fit for a build log.
class Error : public std::runtime_error {
 public:
  enum class Cause {
    Options,    ///< An unknown or malformed build option.
    Program,    ///< The source does not compile or link.
    Binary,     ///< A stored binary is damaged, or is not Weft's.
    Resources,  ///< A stated limit was passed, or the system refused memory.
    Internal,   ///< A fault in Weft.
  };

  Error(Cause cause, const std::string& message) : std::runtime_error(message), cause_(cause) {}

  Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

}  // namespace weft::compiler
