// Replaces a local in memory by one copy for each of several items.
#pragma once

#include "llvm.hpp"

namespace hc::compiler {

struct local_uses {
  explicit local_uses(AllocaInst& local);

  SetVector<Instruction*> pointers;  ///< The local, and then the addresses that are computed from it.
  SetVector<Instruction*> accesses;  ///< Loads, stores, copies and fills.
  SmallVector<IntrinsicInst*> lifetime_markers;
  bool escapes = false;  ///< An address is stored, passed to a function, or used in another way.
};

/// The type of that many copies.
Type* byte_array(const AllocaInst& local, unsigned copies);

/// The item uses copy number `index`, a 64-bit value, of those in `memory`. If the local is used as a small
/// array of one size of element, the copies are interleaved, so that consecutive items have consecutive
/// elements.
void replace_by_copies(AllocaInst& local, Value* memory, unsigned copies, Value* index);

}  // namespace hc::compiler
