#pragma once

// Stands between the whole process and the system, and refuses it memory, mappings and threads on demand.

#include <cstdint>

namespace weft::test {

enum class Refusal { Once, FromThenOn };

/// Grants `requests` more, and then refuses.
void refuseAfter(int64_t requests, Refusal refusal);

/// Grants everything again. Returns how many requests there have been since `refuseAfter`.
int64_t stopRefusing();

}  // namespace weft::test
