#pragma once

namespace weft::platform {

/// With `WEFT_LOG=hints`, a process that was refused a GPU and never made a context is told of `--as-gpu` as it exits
/// or aborts.
void noteRefusedGpu();
void noteContext();

}  // namespace weft::platform
