#pragma once

#include <functional>
#include <memory>
#include <string_view>

namespace weft::compiler {

/// An object file, linked into this process's memory for as long as this lives.
class LoadedObject {
 public:
  /// Gives the address of a symbol that the object leaves undefined, or null.
  using Resolver = std::function<void*(std::string_view name)>;

  /// The functions that LLVM itself calls, such as `memcpy`, need no resolver.
  LoadedObject(std::string_view object, bool tellsPerf, Resolver resolver);
  ~LoadedObject();

  void* find(std::string_view name) const;
  void* findByPrefix(std::string_view prefix) const;

  /// The frames of all its functions together, which bounds any chain of calls since none recurses.
  uint64_t frameBytes() const { return frameBytes_; }

 private:
  class Memory;
  std::unique_ptr<Memory> memory_;
  uint64_t frameBytes_ = 0;
};

}  // namespace weft::compiler
