// Makes the archive of archive.h during the build.
//
// usage: weft-pack-library ARCHIVE LIBCLC MODULE...
//
// The library is every function in namespace `builtin` of the modules. What they declare in namespace `libclc` is
// taken from that library.

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

#include "compiler/builtins/archive.h"
#include "compiler/builtins/prototype.h"

namespace weft::compiler {
namespace {

using namespace llvm;

const ExitOnError kCheck("weft-pack-library: ");

void require(bool condition, const Twine& complaint) {
  if (!condition) {
    kCheck(createStringError(complaint));
  }
}

std::unique_ptr<MemoryBuffer> readFile(const char* path) {
  auto buffer = MemoryBuffer::getFile(path);
  require(bool(buffer), Twine("cannot read ") + path);
  return std::move(*buffer);
}

std::unique_ptr<Module> readModule(const char* path, LLVMContext& context) {
  return kCheck(getOwningLazyBitcodeModule(readFile(path), context));
}

bool isExported(const GlobalValue& value) { return value.getName().ends_with(")"); }

void exportAs(Function& function, const std::string& key) {
  require(!function.getParent()->getFunction(key), key + " is defined twice");
  function.setName(key);
}

bool takesOnlyPrivatePointers(const Function& function) {
  return none_of(function.getFunctionType()->params(),
                 [](Type* type) { return type->isPointerTy() && type->getPointerAddressSpace() != 0; });
}

/// libclc has no build for spir64. The one for NVPTX differs only in the number of the constant address space.
std::unique_ptr<Module> importLibclc(const char* path, const Module& own) {
  StringMap<StringRef> wanted;
  for (const Function& function : own) {
    if (const Prototype prototype = Prototype::of(function.getName()); prototype.scope.starts_with("libclc")) {
      wanted[prototype.key()] = function.getName();
    }
  }
  std::unique_ptr<Module> libclc = readModule(path, own.getContext());
  Module imported("libclc", own.getContext());
  for (Function& function : *libclc) {
    const StringRef name = wanted.lookup(Prototype::of(function.getName()).key());
    if (!name.empty() && takesOnlyPrivatePointers(function)) {
      function.setName(name);
      imported.getOrInsertFunction(name, function.getFunctionType());
    }
  }
  require(!Linker::linkModules(imported, std::move(libclc), Linker::LinkOnlyNeeded), "libclc does not link");
  imported.setTargetTriple(own.getTargetTriple());
  imported.setDataLayout(own.getDataLayout());

  std::string text;
  raw_string_ostream(text) << imported;
  text = join(split(text, "addrspace(4)"), "addrspace(2)");
  SMDiagnostic diagnostic;
  std::unique_ptr<Module> module = parseAssemblyString(text, diagnostic, own.getContext());
  require(module != nullptr, diagnostic.getMessage());
  return module;
}

/// Leaves nothing that would clash with a user's module, or stop a function from being inlined into it.
void makeNeutral(Module& module) {
  for (NamedMDNode& node : make_early_inc_range(module.named_metadata())) {
    node.eraseFromParent();
  }
  for (Function& function : module) {
    for (const Attribute attribute : function.getAttributes().getFnAttrs()) {
      if (attribute.isStringAttribute()) {
        function.removeFnAttr(attribute.getKindAsString());
      }
    }
    if (!function.isIntrinsic()) {
      function.setCallingConv(CallingConv::SPIR_FUNC);
    }
    for (Instruction& instruction : instructions(function)) {
      instruction.setMetadata(LLVMContext::MD_tbaa, nullptr);
      instruction.setMetadata(LLVMContext::MD_fpmath, nullptr);
      if (auto* call = dyn_cast<CallInst>(&instruction); call && !call->getCalledFunction()->isIntrinsic()) {
        call->setCallingConv(CallingConv::SPIR_FUNC);
      }
    }
  }
  // Whatever two shards share is merged by name when they meet, so the name must be one that no program can use.
  for (GlobalObject& object : module.global_objects()) {
    object.setComdat(nullptr);
    if (!object.isDeclaration()) {
      object.setLinkage(GlobalValue::LinkOnceODRLinkage);
      object.setName(isExported(object) ? object.getName().str() : "builtin." + object.getName().str());
    }
  }
}

void addReached(const Value& value, SetVector<const GlobalValue*>& reached) {
  if (const auto* global = dyn_cast<GlobalValue>(&value)) {
    reached.insert(global);
  } else if (const auto* constant = dyn_cast<Constant>(&value)) {
    for (const Value* part : constant->operands()) {
      addReached(*part, reached);
    }
  }
}

std::string makeShard(const Module& library, ArrayRef<const Function*> overloads) {
  SetVector<const GlobalValue*> reached(overloads.begin(), overloads.end());
  for (size_t next = 0; next < reached.size(); ++next) {
    if (const auto* function = dyn_cast<Function>(reached[next])) {
      for (const Instruction& instruction : instructions(function)) {
        for (const Value* operand : instruction.operands()) {
          addReached(*operand, reached);
        }
      }
    }
  }
  ValueToValueMapTy clones;
  const auto shard = CloneModule(library, clones, [&](const GlobalValue* value) { return reached.contains(value); });
  for (const GlobalObject& object : library.global_objects()) {
    if (!reached.contains(&object)) {
      cast<GlobalValue>(clones[&object])->eraseFromParent();
    }
  }
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(*shard, stream);
  return bitcode;
}

void writeArchive(const Module& library, raw_ostream& output) {
  std::map<std::string, std::vector<const Function*>> overloadsByName;
  std::map<std::string, ArchiveEntry> entries;
  for (const Function& function : library) {
    if (isExported(function)) {
      overloadsByName[function.getName().split('(').first.str()].push_back(&function);
      entries[function.getName().str()] = {};
    }
  }
  const ArchiveHeader header{uint32_t(entries.size())};
  const size_t indexBytes = sizeof header + entries.size() * sizeof(ArchiveEntry);
  std::string contents;
  const auto append = [&](StringRef bytes) {
    contents.resize(alignTo(contents.size(), sizeof(uint32_t)));
    const ArchiveSpan span{uint32_t(indexBytes + contents.size()), uint32_t(bytes.size())};
    contents += bytes;
    return span;
  };
  for (auto& [key, entry] : entries) {
    entry.key = append(key);
  }
  for (const auto& [name, overloads] : overloadsByName) {
    const ArchiveSpan shard = append(makeShard(library, overloads));
    for (const Function* overload : overloads) {
      entries[overload->getName().str()].shard = shard;
    }
  }
  output.write(reinterpret_cast<const char*>(&header), sizeof header);
  for (const auto& [key, entry] : entries) {
    output.write(reinterpret_cast<const char*>(&entry), sizeof entry);
  }
  output << contents;
}

void pack(const char* archivePath, const char* libclcPath, ArrayRef<char*> modulePaths) {
  LLVMContext context;
  Module library("built-ins", context);
  for (const char* path : modulePaths) {
    require(!Linker::linkModules(library, readModule(path, context)), Twine(path) + " does not link");
  }
  for (Function& function : library) {
    const Prototype prototype = Prototype::of(function.getName());
    if (prototype.scope.starts_with("builtin") && !function.hasLocalLinkage()) {
      require(!function.isDeclaration(), prototype.key() + " is never defined");
      exportAs(function, prototype.key());
    }
  }
  require(!Linker::linkModules(library, importLibclc(libclcPath, library)), "libclc's part does not link");
  makeNeutral(library);
  kCheck(writeToOutput(archivePath, [&](raw_ostream& output) {
    writeArchive(library, output);
    return llvm::Error::success();
  }));
}

}  // namespace
}  // namespace weft::compiler

int main(int count, char** words) {
  weft::compiler::require(count > 3, "usage: weft-pack-library ARCHIVE LIBCLC MODULE...");
  weft::compiler::pack(words[1], words[2], {words + 3, words + count});
}
