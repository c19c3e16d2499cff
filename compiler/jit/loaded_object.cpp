#include "compiler/jit/loaded_object.h"

#include <dlfcn.h>
#include <llvm/ExecutionEngine/RuntimeDyld.h>
#include <llvm/ExecutionEngine/SectionMemoryManager.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/DataExtractor.h>

#include <map>

#include "compiler/error.h"
#include "compiler/jit/announce_code.h"

namespace weft::compiler {

using namespace llvm;

class LoadedObject::Memory : public SectionMemoryManager {
 public:
  // One reservation keeps the sections within reach of each other's 32-bit offsets.
  explicit Memory(Resolver resolver) : SectionMemoryManager(nullptr, true), resolver_(std::move(resolver)) {}

  uint64_t getSymbolAddress(const std::string& name) override {
    void* address = resolver_(name);
    return reinterpret_cast<uint64_t>(address ? address : dlsym(RTLD_DEFAULT, name.c_str()));
  }

  // LLVM would take a null pointer for a fatal error.
  uint8_t* allocateCodeSection(uintptr_t bytes, unsigned alignment, unsigned id, StringRef name) override {
    return granted(SectionMemoryManager::allocateCodeSection(bytes, alignment, id, name), bytes);
  }
  uint8_t* allocateDataSection(uintptr_t bytes, unsigned alignment, unsigned id, StringRef name,
                               bool isReadOnly) override {
    return granted(SectionMemoryManager::allocateDataSection(bytes, alignment, id, name, isReadOnly), bytes);
  }

  // Nothing unwinds through a kernel.
  void registerEHFrames(uint8_t* /*address*/, uint64_t /*loadAddress*/, size_t /*size*/) override {}

  std::map<std::string, void*, std::less<>> symbols;
  std::optional<Announcement> announcement;

 private:
  static uint8_t* granted(uint8_t* section, uintptr_t bytes) {
    if (section == nullptr) {
      throw Error(Error::Cause::Resources,
                  "the system refused " + std::to_string(bytes) + " bytes for the program's code or variables");
    }
    return section;
  }

  Resolver resolver_;
};

namespace {

uint64_t sumFrames(const object::ObjectFile& file) {
  constexpr uint64_t kAddressBytes = 8;
  constexpr uint64_t kLinkageAndRealignment = 512;
  uint64_t total = 0;
  for (const object::SectionRef& section : file.sections()) {
    if (cantFail(section.getName()) != ".stack_sizes") {
      continue;
    }
    const DataExtractor entries(cantFail(section.getContents()), true, kAddressBytes);
    for (uint64_t offset = kAddressBytes; offset < entries.size(); offset += kAddressBytes) {
      total += entries.getULEB128(&offset) + kLinkageAndRealignment;
    }
  }
  return total;
}

}  // namespace

LoadedObject::LoadedObject(std::string_view object, bool tellsPerf, Resolver resolver)
    : memory_(std::make_unique<Memory>(std::move(resolver))) {
  // The parser reads the file's tables in place, so they must be aligned.
  const std::unique_ptr<MemoryBuffer> aligned = MemoryBuffer::getMemBufferCopy(object);
  Expected<std::unique_ptr<object::ObjectFile>> file = object::ObjectFile::createObjectFile(*aligned);
  if (!file) {
    throw Error(Error::Cause::Internal, "generated code cannot be read: " + toString(file.takeError()));
  }
  RuntimeDyld linker(*memory_, *memory_);
  const auto loaded = linker.loadObject(**file);
  if (!linker.hasError()) {
    linker.resolveRelocations();
  }
  if (linker.hasError()) {
    throw Error(Error::Cause::Internal, "generated code cannot be linked: " + linker.getErrorString().str());
  }
  if (std::string complaint; memory_->finalizeMemory(&complaint)) {
    throw Error(Error::Cause::Resources, "the system refused executable memory: " + complaint);
  }
  for (const auto& [name, symbol] : linker.getSymbolTable()) {
    memory_->symbols[name.str()] = reinterpret_cast<void*>(symbol.getAddress());
  }
  frameBytes_ = sumFrames(**file);
  memory_->announcement.emplace(**file, *loaded, tellsPerf);
}

LoadedObject::~LoadedObject() = default;

void* LoadedObject::findByPrefix(std::string_view prefix) const {
  const auto found = memory_->symbols.lower_bound(prefix);
  return found != memory_->symbols.end() && found->first.starts_with(prefix) ? found->second : nullptr;
}

void* LoadedObject::find(std::string_view name) const {
  const auto found = memory_->symbols.find(name);
  return found == memory_->symbols.end() ? nullptr : found->second;
}

}  // namespace weft::compiler
