#pragma once

#include <CL/cl.h>

#include <exception>
#include <stdexcept>
#include <string>

namespace weft::platform {

/// A failure with the code that the application gets, and a message that names the cause.
class Error : public std::runtime_error {
 public:
  Error(cl_int code, const std::string& message) : std::runtime_error(message), code_(code) {}

  /// Any exception, as the application should see it.
  static Error from(const std::exception_ptr& exception);

  cl_int code() const { return code_; }

 private:
  cl_int code_;
};

[[noreturn]] void fail(cl_int code, const char* message);

inline void require(bool condition, cl_int code, const char* message) {
  if (!condition) {
    fail(code, message);
  }
}

}  // namespace weft::platform
