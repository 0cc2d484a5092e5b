// Keeps LLVM from unrolling a row of the phase form that its loop vectoriser handles better.
//
// LLVM unrolls a short row early, and vectorises the unrolled code much later. It may then no longer know
// that an `int` index does not wrap, and gather elements that are neighbours. The loop vectoriser tests for
// that at run time. It also turns a guard into a mask.
#pragma once

#include "llvm.hpp"

namespace hc::compiler {

/// Runs just before LLVM unrolls loops completely. It keeps such a row, and the loops over the rows round it.
void keep_row_as_loop(Loop& loop, ScalarEvolution& evolution);

/// Runs just before the loop vectoriser, so that LLVM may unroll what comes out of it.
void release_row(Loop* loop);

}  // namespace hc::compiler
