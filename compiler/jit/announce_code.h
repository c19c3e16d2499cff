#pragma once

#include <llvm/ExecutionEngine/RuntimeDyld.h>

namespace weft::compiler {

/// Makes loaded code known to the tools that look at a running process, for as long as this lives: to gdb if it has
/// debug information, and to perf on request.
class Announcement {
 public:
  Announcement(const llvm::object::ObjectFile& file, const llvm::RuntimeDyld::LoadedObjectInfo& loaded, bool tellsPerf);
  Announcement(const Announcement&) = delete;
  ~Announcement();

 private:
  bool isKnownToDebugger_;
};

}  // namespace weft::compiler
