#include "compiler/frontend/source_files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "compiler/frontend/limits.h"

namespace weft::compiler {

std::string_view baseHeaderText();
std::string_view extensionFunctionsText();

namespace {

namespace vfs = llvm::vfs;

constexpr const char* kBaseHeader = "opencl-c-base.h";

/// The header makes these by casts of numbers, with which Clang crashes or gives invalid IR.
constexpr const char* kNullHandles = R"(
#if defined(CLK_NULL_EVENT) && defined(__opencl_c_pipes)
clk_event_t __null_event(void);
reserve_id_t __null_reservation(void);
#undef CLK_NULL_EVENT
#undef CLK_NULL_RESERVE_ID
#define CLK_NULL_EVENT __null_event()
#define CLK_NULL_RESERVE_ID __null_reservation()
#endif
)";

/// Reading a pipe or a device might never end.
std::error_code checkReadable(const llvm::ErrorOr<vfs::Status>& status) {
  if (!status) {
    return status.getError();
  }
  if (!status->isRegularFile()) {
    return std::make_error_code(status->isDirectory() ? std::errc::is_a_directory : std::errc::not_supported);
  }
  return status->getSize() > kMaxSourceBytes ? std::make_error_code(std::errc::file_too_large) : std::error_code();
}

std::string digestOfText(llvm::StringRef text) {
  return llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(text)));
}

/// The disk, with a note of each path that is tried.
class RecordingFiles : public vfs::ProxyFileSystem {
 public:
  explicit RecordingFiles(std::vector<ConsultedFile>& consulted)
      : ProxyFileSystem(vfs::createPhysicalFileSystem()), consulted_(consulted) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    // Clang seeks its own header as it does any other, and a copy on disk would be another version's.
    if (llvm::sys::path::filename(path.str()) == kBaseHeader) {
      return std::make_error_code(std::errc::no_such_file_or_directory);
    }
    record(path.str());
    return ProxyFileSystem::status(path);
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    if (const std::error_code refusal = checkReadable(status(path))) {
      return refusal;
    }
    return ProxyFileSystem::openFileForRead(path);
  }

  /// The folder may have been removed, and LLVM does not check.
  llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override {
    const llvm::ErrorOr<std::string> folder = ProxyFileSystem::getCurrentWorkingDirectory();
    return folder ? *folder : "/<removed>";
  }

 private:
  /// The digest is taken before Clang reads, so that a file that changes in between looks stale afterwards.
  void record(const std::string& path) {
    if (!path.starts_with("/<") && seen_.insert({path, true}).second) {
      consulted_.push_back({path, digestOfFile(path)});
    }
  }

  std::vector<ConsultedFile>& consulted_;
  llvm::StringMap<bool> seen_;
};

}  // namespace

std::string digestOfFile(const std::string& path) {
  const auto disk = vfs::createPhysicalFileSystem();
  const llvm::ErrorOr<vfs::Status> status = disk->status(path);
  if (status && status->isDirectory()) {
    // Clang searches a folder only once, under the first of its names.
    return llvm::sys::fs::equivalent(path, ".") ? "working folder" : "folder";
  }
  if (checkReadable(status)) {
    return "none";
  }
  const auto text = disk->getBufferForFile(path, -1, /*RequiresNullTerminator=*/false, /*IsVolatile=*/true);
  return text ? digestOfText((*text)->getBuffer()) : "none";
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem> makeSourceFiles(std::span<const Header> headers,
                                                          std::vector<ConsultedFile>& consulted) {
  auto memory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  auto files = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(llvm::makeIntrusiveRefCnt<RecordingFiles>(consulted));
  files->pushOverlay(memory);
  static const std::string baseHeader =
      std::string(baseHeaderText()).append(extensionFunctionsText()).append(kNullHandles);
  memory->addFile(llvm::Twine(kSystemFolder) + "/" + kBaseHeader, 0, llvm::MemoryBuffer::getMemBuffer(baseHeader));
  // Of two headers with one name the first is kept, as the specification asks.
  for (const Header& header : headers) {
    const std::string path = header.name.starts_with('/') ? header.name : kHeaderFolder + ("/" + header.name);
    // A file in the place of a folder would hide the others.
    if (llvm::sys::path::filename(path) != ".") {
      memory->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(header.text));
    }
  }
  return files;
}

}  // namespace weft::compiler
