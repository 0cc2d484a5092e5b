// Builds the function that the runtime calls with a box of items.
#pragma once

#include "item_loops.hpp"

namespace hc::compiler {

struct entry_plan {
  bool has_vectors() const {
    return any_of(loops, [](const auto& each) { return each->lanes() > 1; });
  }

  const split_kernel& kernel;
  Function& fill_closures;
  ArrayRef<std::unique_ptr<item_loops>> loops;  ///< One for each region.
  traversal order;
  bool owns_tile_static;     ///< Nothing that it calls can use those variables.
  bool forwards_short_rows;  ///< The fallback gets the boxes whose loops would not fill a vector.
};

/// The result is a `box_entry` that returns true, with all regions inlined and simplified.
Function& build_entry(toolkit& tools, const kernel_request& request, const entry_plan& plan,
                      DISubprogram* scope);

/// An entry that calls the fallback. For a null kernel it returns `has_no_fibers`.
Function& build_forwarding_entry(toolkit& tools, const kernel_request& request, bool has_no_fibers);

}  // namespace hc::compiler
