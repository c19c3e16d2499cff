#pragma once

#include <span>
#include <string>

namespace weft::platform {

/// Such as "0.1.0".
const char* releaseVersion();

/// The release and the identity of this very library, so it changes whenever generated code may.
const std::string& driverVersion();

std::string hexadecimal(std::span<const unsigned char> bytes);

}  // namespace weft::platform
