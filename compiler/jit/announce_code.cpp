#include "compiler/jit/announce_code.h"

#include <fcntl.h>
#include <llvm/ExecutionEngine/JITEventListener.h>
#include <llvm/Object/SymbolSize.h>
#include <unistd.h>

namespace weft::compiler {

using namespace llvm;

namespace {

bool hasDebugInformation(const object::ObjectFile& file) {
  return any_of(file.sections(), [](const object::SectionRef& section) { return section.isDebugSection(); });
}

/// perf looks in this one place for the names of generated code.
void appendToPerfMap(const object::ObjectFile& placed) {
  const std::string path = "/tmp/perf-" + std::to_string(getpid()) + ".map";
  const int descriptor = open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) {
    return;
  }
  raw_fd_ostream map(descriptor, true);
  for (const auto& [symbol, size] : object::computeSymbolSizes(placed)) {
    if (cantFail(symbol.getType()) == object::SymbolRef::ST_Function) {
      map << utohexstr(cantFail(symbol.getAddress())) << " " << utohexstr(size) << " " << cantFail(symbol.getName())
          << "\n";
    }
  }
  map.close();
  map.clear_error();
}

}  // namespace

Announcement::Announcement(const object::ObjectFile& file, const RuntimeDyld::LoadedObjectInfo& loaded, bool tellsPerf)
    : isKnownToDebugger_(hasDebugInformation(file)) {
  const auto key = reinterpret_cast<JITEventListener::ObjectKey>(this);
  if (isKnownToDebugger_) {
    JITEventListener::createGDBRegistrationListener()->notifyObjectLoaded(key, file, loaded);
  }
  if (tellsPerf) {
    appendToPerfMap(*loaded.getObjectForDebug(file).getBinary());
  }
  // A map has no lines. Those go to a jitdump file, which `perf inject` reads.
  if (JITEventListener* perf =
          tellsPerf && isKnownToDebugger_ ? JITEventListener::createPerfJITEventListener() : nullptr) {
    perf->notifyObjectLoaded(key, file, loaded);
  }
}

Announcement::~Announcement() {
  if (isKnownToDebugger_) {
    JITEventListener::createGDBRegistrationListener()->notifyFreeingObject(
        reinterpret_cast<JITEventListener::ObjectKey>(this));
  }
}

}  // namespace weft::compiler
