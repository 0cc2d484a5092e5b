// Estimates whether a region is faster in vectors.
#pragma once

#include "access_groups.hpp"
#include "vector_target.hpp"

namespace hc::compiler {

/// In simple instructions, for a vector's worth of items.
struct vector_cost {
  double one_by_one = 0;
  double in_vectors = 0;
  double of_single_lanes = 0;  ///< The part of `in_vectors` that handles one lane at a time.
};

vector_cost estimate_cost(const lockstep_region& region, const access_groups& groups,
                          const vector_target& target);

/// The width in bits, from 8 to 64, of most of the data that the region loads and stores.
unsigned usual_element_bits(Function& region);

}  // namespace hc::compiler
