#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// For each loop of differing length in which work-items walk along strings of their own: whether they read by the
/// word.
Changed chooseWordReads(Kernel& kernel, Analyses& analyses);

/// Has such a loop keep the word that it last read, so that three of four gathers become shifts.
///
///   for (...) c = s[i];    =>    for (...) { if (&s[i] - at >= 4) { at = &s[i]; word = *at; } c = word >> 8 * (&s[i] -
///   at); }
Changed readWords(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
