#include "platform/error.h"

#include <system_error>

#include "compiler/error.h"

namespace weft::platform {
namespace {

/// Copying an exception allocates nothing, so this one is made ahead of need.
const Error kNoMemory(CL_OUT_OF_HOST_MEMORY, "the system refused memory");

Error translate(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return kNoMemory;
  } catch (const std::length_error&) {
    return kNoMemory;
  } catch (const compiler::Error& error) {
    return {CL_OUT_OF_RESOURCES, error.what()};
  } catch (const std::system_error& error) {
    return {CL_OUT_OF_RESOURCES, error.what()};
  } catch (const std::exception& error) {
    return {CL_OUT_OF_RESOURCES, std::string("a fault in Weft, which should be reported: ") + error.what()};
  } catch (...) {
    return {CL_OUT_OF_RESOURCES, "a function of the application's threw an exception"};
  }
}

}  // namespace

Error Error::from(const std::exception_ptr& exception) {
  try {
    return translate(exception);
  } catch (const std::bad_alloc&) {
    return kNoMemory;
  }
}

void fail(cl_int code, const char* message) { throw Error(code, message); }

}  // namespace weft::platform
