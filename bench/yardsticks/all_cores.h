#pragma once

#include <cstddef>
#include <cstdlib>
#include <functional>
#include <memory>

namespace weft::bench {

/// Calls `body` with each index below `count`, on as many threads as this process has cores.
void onAllCores(int count, const std::function<void(int)>& body);

using Pages = std::unique_ptr<std::byte, decltype(&std::free)>;

/// In huge pages, where the system allows.
Pages allocatePages(size_t bytes);

}  // namespace weft::bench
