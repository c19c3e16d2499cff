#pragma once

// The command graph. Its nodes are events, and an edge says that a command waits for an event. A command becomes ready
// when its last edge goes. An in-order queue is no more than an edge from each command to the next.

#include <mutex>

#include "executors/system/waiting.h"

namespace weft::platform {

/// Each queue has a mutex for its list of unfinished commands and for the edges from them, and user events share one.
/// No work or callback runs under such a lock, and no thread but one that forks holds two.
using GraphLock = std::unique_lock<executors::BriefMutex>;

executors::BriefMutex& userEventMutex();

/// Makes `fork` wait a moment for running commands, so that the child inherits their results.
void guardGraphAgainstFork();

/// In the child of a `fork`, fails the commands that were running on threads that it does not have.
void recoverFromFork();

}  // namespace weft::platform
