#include "compiler/jit/announce_code.h"

#include <llvm/ExecutionEngine/JITEventListener.h>

#include "compiler/jit/perf_files.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool hasDebugInformation(const object::ObjectFile& file) {
  return any_of(file.sections(), [](const object::SectionRef& section) { return section.isDebugSection(); });
}

}  // namespace

Announcement::Announcement(const object::ObjectFile& file, const RuntimeDyld::LoadedObjectInfo& loaded, bool tellsPerf)
    : isKnownToDebugger_(hasDebugInformation(file)) {
  const auto key = reinterpret_cast<JITEventListener::ObjectKey>(this);
  if (isKnownToDebugger_) {
    JITEventListener::createGDBRegistrationListener()->notifyObjectLoaded(key, file, loaded);
  }
  if (tellsPerf) {
    tellPerf(*loaded.getObjectForDebug(file).getBinary());
  }
}

Announcement::~Announcement() {
  if (isKnownToDebugger_) {
    JITEventListener::createGDBRegistrationListener()->notifyFreeingObject(
        reinterpret_cast<JITEventListener::ObjectKey>(this));
  }
}

}  // namespace weft::compiler
