#include "conformance/resources/refusals.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include <atomic>
#include <cerrno>

namespace weft::test {
namespace {

constexpr uintptr_t kLoaderBytes = 256 << 10;

std::atomic<int64_t> requests;
std::atomic<int64_t> firstRefused = INT64_MAX;
std::atomic<int64_t> lastRefused;

bool isRefused(const void* caller) {
  // The dynamic loader ends the process if it cannot allocate a thread's variables, whoever asked for them.
  if (reinterpret_cast<uintptr_t>(caller) - getauxval(AT_BASE) < kLoaderBytes) {
    return false;
  }
  const int64_t request = requests++;
  if (request < firstRefused || request > lastRefused) {
    return false;
  }
  errno = ENOMEM;
  return true;
}

template <typename Function>
Function* original(Function* /*replacement*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

void refuseAfter(int64_t granted, Refusal refusal) {
  requests = 0;
  lastRefused = refusal == Refusal::Once ? granted : INT64_MAX;
  firstRefused = granted;
}

int64_t stopRefusing() {
  firstRefused = INT64_MAX;
  return requests;
}

}  // namespace weft::test

#define IS_REFUSED weft::test::isRefused(__builtin_return_address(0))

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {
void* __libc_malloc(size_t bytes);
void* __libc_calloc(size_t count, size_t bytes);
void* __libc_realloc(void* old, size_t bytes);
void* __libc_memalign(size_t alignment, size_t bytes);

void* malloc(size_t bytes) noexcept { return IS_REFUSED ? nullptr : __libc_malloc(bytes); }
void* calloc(size_t count, size_t bytes) noexcept { return IS_REFUSED ? nullptr : __libc_calloc(count, bytes); }
void* realloc(void* old, size_t bytes) noexcept { return IS_REFUSED ? nullptr : __libc_realloc(old, bytes); }
void* aligned_alloc(size_t alignment, size_t bytes) noexcept {
  return IS_REFUSED ? nullptr : __libc_memalign(alignment, bytes);
}

void* mmap(void* address, size_t bytes, int protection, int flags, int file, off_t offset) noexcept {
  static const auto kMap = weft::test::original(mmap, "mmap");
  return IS_REFUSED ? MAP_FAILED : kMap(address, bytes, protection, flags, file, offset);
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*), void* data) noexcept {
  static const auto kCreate = weft::test::original(pthread_create, "pthread_create");
  return IS_REFUSED ? EAGAIN : kCreate(thread, attributes, body, data);
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
