#include "executors/system/per_process.h"

#include <pthread.h>

namespace weft::executors {
namespace {

unsigned generation = 0;

[[gnu::constructor]] void countForks() {
  pthread_atfork(nullptr, nullptr, [] { ++generation; });
}

}  // namespace

unsigned processGeneration() { return generation; }

}  // namespace weft::executors
