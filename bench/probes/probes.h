#pragma once

#include <string_view>

namespace weft::bench {

/// The two probes for which the harness does more than run their host code.
inline constexpr std::string_view kListingProbe = "list-platforms";
inline constexpr std::string_view kWorkerSweep = "sweep-workers";

}  // namespace weft::bench
