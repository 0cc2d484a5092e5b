// Finds the line of the user's own code that an instruction belongs to.
#pragma once

#include "llvm.hpp"

namespace hc::compiler {

/// The innermost place in the user's own files at which the instruction was inlined, if there is one.
const DILocation* users_location(const Instruction& instruction);

const DILocation* first_users_location(const Function& function);

}  // namespace hc::compiler
