#include "executors/system/arena.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

namespace weft::executors {
namespace {

constexpr size_t kGranule = size_t{256} << 10;

size_t pageBytes() { return sysconf(_SC_PAGESIZE); }

}  // namespace

void Arena::grow(size_t bytes) {
  release();
  const size_t size = roundUp(bytes, kGranule);
  void* mapping =
      mmap(nullptr, pageBytes() + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot map " + std::to_string(size) + " bytes of local or private memory");
  }
  mprotect(mapping, pageBytes(), PROT_NONE);
  start_ = static_cast<std::byte*>(mapping) + pageBytes();
  size_ = size;
}

void Arena::trim(size_t keptBytes) {
  if (size_ > keptBytes) {
    release();
  }
}

void Arena::release() {
  if (start_ != nullptr) {
    munmap(start_ - pageBytes(), pageBytes() + size_);
  }
  start_ = nullptr;
  size_ = 0;
}

}  // namespace weft::executors
