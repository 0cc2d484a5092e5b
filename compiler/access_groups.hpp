// How the lanes of a load or a store lie in memory.
#pragma once

#include "lockstep.hpp"

namespace hc::compiler {

/// The elements from one lane's address to the next, if a few vector accesses can serve all lanes.
std::optional<int> element_stride(const Instruction& access, const divergence& shapes);

/// Loads, or stores, of neighbouring elements with one stride, such as those of a structure's members. One
/// wide access serves them all.
struct access_group {
  struct member {
    Instruction* access;
    int offset;  ///< In elements, from the first member's address.
  };

  int lowest_offset() const {
    return min_element(members, [](member a, member b) { return a.offset < b.offset; })->offset;
  }

  /// The one at whose place the wide access is made.
  Instruction* place() const {
    return (isa<LoadInst>(members.front().access) ? members.front() : members.back()).access;
  }

  SmallVector<member, 4> members;  ///< In the order of the program.
};

/// Has an entry for each instruction whose treatment is `access`.
using access_groups = DenseMap<const Instruction*, std::shared_ptr<access_group>>;

access_groups find_access_groups(toolkit& tools, const lockstep_region& region);

}  // namespace hc::compiler
