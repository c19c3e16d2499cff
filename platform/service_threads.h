#pragma once

// Threads for work that may block, and so must stay off the workers. Each starts when first needed. Posting throws
// `std::system_error` if there is no thread and none can be started.

#include <functional>

#include "executors/system/waiting.h"

namespace weft::platform {

/// An application's event callbacks, one at a time and in order.
void postCallback(std::function<void()> callback);

/// Objects that have destructor callbacks, likewise. One of those that blocks holds up no event's.
void postDestruction(std::function<void()> destruction);

/// An application's host functions, all at once.
void postHostFunction(std::function<void()> function);

/// How much is lost for as long as a compile is not done. It is asked again whenever one is to be chosen.
using Heat = std::function<executors::Clock::duration()>;
/// Compiles that nobody waits for, on up to half of the processors, the hottest first.
void postCompile(std::function<void()> compile, Heat heat);
/// One that somebody does wait for.
void postUrgentCompile(std::function<void()> compile);

}  // namespace weft::platform
