// LLVM can write a jitdump file too, but shifts each line by 64 bytes for the sake of a perf that is long gone.

#include "compiler/jit/perf_files.h"

#include <fcntl.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Object/SymbolSize.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <chrono>

namespace weft::compiler {

using namespace llvm;

namespace {

enum RecordKind : uint32_t { kCodeLoad = 0, kDebugInfo = 2 };

template <typename... Fields>
std::string bytesOf(const Fields&... fields) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&fields), sizeof fields), ...);
  return bytes;
}

/// By the clock of `perf record -k 1`.
uint64_t now() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

std::string record(RecordKind kind, const std::string& body) {
  constexpr uint32_t kHeaderBytes = 16;
  return bytesOf(kind, static_cast<uint32_t>(kHeaderBytes + body.size()), now()) + body;
}

std::string describeLines(const DILineInfoTable& lines, uint64_t address) {
  std::string body = bytesOf(address, static_cast<uint64_t>(lines.size()));
  for (const auto& [start, line] : lines) {
    body.append(bytesOf(start, line.Line, line.Discriminator)).append(line.FileName).push_back('\0');
  }
  return lines.empty() ? "" : record(kDebugInfo, body);
}

std::string describeCode(StringRef name, uint64_t address, uint64_t size) {
  static std::atomic<uint64_t> functions = 0;
  return record(kCodeLoad, bytesOf(getpid(), gettid(), address, address, size, functions++) + name.str() + '\0' +
                               std::string(reinterpret_cast<const char*>(address), size));
}

/// A file that cannot be written costs only the names in a profile. A new one starts with `header`.
void append(const std::string& path, const std::string& header, const std::string& text) {
  const int file = open(path.c_str(), O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) {
    return;
  }
  const bool needsHeader = !header.empty() && lseek(file, 0, SEEK_END) == 0;
  const std::string bytes = needsHeader ? header + text : text;
  if (write(file, bytes.data(), bytes.size()) > 0 && needsHeader) {
    // perf learns of the file from this mapping.
    std::ignore = mmap(nullptr, header.size(), PROT_READ | PROT_EXEC, MAP_PRIVATE, file, 0);
  }
  close(file);
}

}  // namespace

void tellPerf(const object::ObjectFile& placed) {
  const std::unique_ptr<DWARFContext> debugInformation = DWARFContext::create(placed);
  std::string map;
  std::string dump;
  for (const auto& [symbol, size] : object::computeSymbolSizes(placed)) {
    if (cantFail(symbol.getType()) != object::SymbolRef::ST_Function) {
      continue;
    }
    const StringRef name = cantFail(symbol.getName());
    const uint64_t address = cantFail(symbol.getAddress());
    raw_string_ostream(map) << utohexstr(address) << " " << utohexstr(size) << " " << name << "\n";
    const DILineInfoTable lines =
        debugInformation->getLineInfoForAddressRange({address, cantFail(symbol.getSection())->getIndex()}, size,
                                                     {DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath});
    dump += describeLines(lines, address) + describeCode(name, address, size);
  }
  const std::string process = std::to_string(getpid());
  append("/tmp/perf-" + process + ".map", "", map);
  if (debugInformation->getNumCompileUnits() != 0) {
    constexpr uint32_t kMagic = 0x4A695444;
    constexpr uint32_t kVersion = 1;
    constexpr uint32_t kHeaderBytes = 40;
    const uint32_t machine = cast<object::ELFObjectFileBase>(placed).getEMachine();
    append("/tmp/jit-" + process + ".dump",
           bytesOf(kMagic, kVersion, kHeaderBytes, machine, uint32_t{0}, getpid(), now(), uint64_t{0}), dump);
  }
}

}  // namespace weft::compiler
