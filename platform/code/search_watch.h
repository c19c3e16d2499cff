#pragma once

#include <string>
#include <vector>

namespace weft::platform {

/// Whether the first launch of a kernel looks like one more candidate of an autotuner: the first launches before it
/// were of other programs too, under the same name and on the same `buffers`, which are serial numbers. Such a program
/// times what it launches and keeps the fastest, so it must be shown full variants.
bool continuesSearch(const std::string& programDigest, const std::string& kernelName, std::vector<uint64_t> buffers);

}  // namespace weft::platform
