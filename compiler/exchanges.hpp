// The pass `lower-exchanges`, which sends shuffles and votes through memory.
#pragma once

#include "item_function.hpp"

namespace hc::compiler {

/// The arrays of one shuffle or vote. Each lane stores its word, waits, and loads its result.
struct exchange {
  GlobalVariable* offers = nullptr;

  /// A shuffle's offers have two halves, because a lane can come back to it in a loop before the last lane
  /// has read. This is the index of the first element of the half that lanes write.
  GlobalVariable* written_half = nullptr;

  /// A vote has the result of each wavefront here.
  GlobalVariable* ballots = nullptr;

  /// Readies it for a group of that many items.
  void emit_reset(ir_builder& b, Value* items) const;

  /// Makes the results from the offers, when all lanes have arrived.
  void emit_release(ir_builder& b, Value* items, Value* wavefront_size) const;
};

/// The wavefront barrier that each exchange has become is its key.
using exchange_map = MapVector<const CallInst*, exchange>;

exchange_map lower_exchanges(toolkit& tools, const kernel_request& request, Function& item);

/// If the load is a shuffle's, the address of its wavefront's words and the lane that it takes. All of 64
/// words there can be read.
std::optional<std::array<Value*, 2>> shuffle_source(const LoadInst& load);

}  // namespace hc::compiler
