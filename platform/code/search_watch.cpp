#include "platform/code/search_watch.h"

#include <mutex>

#include "executors/system/per_process.h"

namespace weft::platform {

namespace {

/// Programs that search for nothing build a kernel for two types or two sizes often enough.
constexpr unsigned kCandidatesOfASearch = 3;

struct Search {
  std::mutex mutex;
  std::string programDigest;
  std::string kernelName;
  std::vector<uint64_t> buffers;
  unsigned candidates = 0;
};

executors::PerProcess<Search> latest;

}  // namespace

bool continuesSearch(const std::string& programDigest, const std::string& kernelName, std::vector<uint64_t> buffers) {
  Search& search = latest.get();
  const std::lock_guard lock(search.mutex);
  const bool isAlike = !buffers.empty() && kernelName == search.kernelName && buffers == search.buffers;
  search.candidates = isAlike ? search.candidates + (programDigest != search.programDigest ? 1 : 0) : 1;
  search.programDigest = programDigest;
  search.kernelName = kernelName;
  search.buffers = std::move(buffers);
  return search.candidates >= kCandidatesOfASearch;
}

}  // namespace weft::platform
