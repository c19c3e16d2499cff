#pragma once

#include <cstring>
#include <string>
#include <string_view>

#include "compiler/native.h"

namespace weft::compiler {

// An entry point's symbol is one of these and the kernel's name, which profilers then show.
inline constexpr const char* kItemPrefix = "weft.item.";
inline constexpr const char* kTilePrefix = "weft.block.";

/// What `generateCode` returns: the kernel's needs, then its object file.
struct CodeImage {
  KernelNeeds needs;
  std::string_view object;

  std::string pack() const { return std::string(reinterpret_cast<const char*>(&needs), sizeof needs).append(object); }

  static CodeImage unpack(std::string_view bytes) {
    CodeImage image{.object = bytes.substr(sizeof needs)};
    std::memcpy(&image.needs, bytes.data(), sizeof needs);
    return image;
  }
};

}  // namespace weft::compiler
