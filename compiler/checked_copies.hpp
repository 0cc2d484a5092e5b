// Gives the accelerator `checked` instrumented copies of each kernel and of the functions that it calls.
#pragma once

#include "llvm.hpp"

namespace hc::compiler {

/// Answers every call of `check_request_function`. The original functions stay as they are, for other
/// callers.
void make_checked_copies(Module& module, FunctionAnalysisManager& analyses);

}  // namespace hc::compiler
