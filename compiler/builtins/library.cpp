#include "compiler/builtins/library.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>

#include <span>

#include "compiler/builtins/archive.h"
#include "compiler/error.h"

namespace weft::compiler {

std::string_view libraryArchive();

namespace {

std::string_view bytesOf(ArchiveSpan span) { return libraryArchive().substr(span.offset, span.size); }

const ArchiveEntry* findEntry(std::string_view key) {
  const auto* header = reinterpret_cast<const ArchiveHeader*>(libraryArchive().data());
  const std::span entries(reinterpret_cast<const ArchiveEntry*>(header + 1), header->entryCount);
  const auto found =
      llvm::partition_point(entries, [&](const ArchiveEntry& entry) { return bytesOf(entry.key) < key; });
  return found != entries.end() && bytesOf(found->key) == key ? &*found : nullptr;
}

[[noreturn]] void fail(const std::string& reason) {
  throw Error(Error::Cause::Internal, "internal error, please report it: the built-in library " + reason);
}

}  // namespace

bool Library::has(std::string_view key) { return findEntry(key) != nullptr; }

llvm::Function& Library::declare(std::string_view key) {
  if (llvm::Function* declared = module_.getFunction(key)) {
    return *declared;
  }
  const ArchiveEntry* entry = findEntry(key);
  if (!entry) {
    fail("has no " + std::string(key));
  }
  std::unique_ptr<llvm::Module>& shard = shards_[entry->shard.offset];
  if (!shard) {
    shard = llvm::cantFail(llvm::getLazyBitcodeModule({bytesOf(entry->shard), "built-ins"}, module_.getContext()));
  }
  const llvm::Function& definition = *shard->getFunction(key);
  auto* function = llvm::Function::Create(definition.getFunctionType(), llvm::Function::ExternalLinkage, key, module_);
  function->setCallingConv(definition.getCallingConv());
  return *function;
}

void Library::link() {
  llvm::Linker linker(module_);
  for (auto& [offset, shard] : shards_.takeVector()) {
    shard->setTargetTriple(module_.getTargetTriple());
    shard->setDataLayout(module_.getDataLayout());
    if (linker.linkInModule(std::move(shard), llvm::Linker::LinkOnlyNeeded)) {
      fail("does not link");
    }
  }
}

}  // namespace weft::compiler
