// The copy of a kernel that captures an array stays in memory, because LLVM splits no object that has a
// subscript which is not a constant. These find such a copy: a local that is filled at the start with the
// same bytes in every item, and then only read.
#pragma once

#include "toolkit.hpp"

namespace hc::compiler {

/// Replaces each load of one of its other members by the value that it was given. That is how the checks of
/// its views fold away. Returns whether there was one.
bool forward_closure_members(Function& function);

/// The pass `share-closure-copies`, which makes it one variable for all items. Gives a function that fills
/// those variables. It has the parameters of an item function, and reads only the first two.
Function& share_closure_copies(toolkit& tools, Function& item);

}  // namespace hc::compiler
