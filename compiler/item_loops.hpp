// The loops that run one region for the items of a group, or of a row.
#pragma once

#include "guards.hpp"
#include "regions.hpp"
#include "vector_target.hpp"

namespace hc::compiler {

enum class vector_policy {
  never,
  if_faster,
  /// Only if the lanes' accesses are mostly neighbours. LLVM's vectoriser gets the other loops.
  if_regular,
};

/// The items to run. All values have 32 bits, and no range is empty.
struct item_block {
  item_arguments item;  ///< The loops supply `x`, `y` and `z`.
  Value* first_x;
  Value* last_x;
  Value* size_y;
  Value* size_z;

  /// The rows are those of a static tile that the edge of the extent has cut. Such tiles are few, so they get
  /// only the version for part of a vector.
  bool is_cut = false;

  /// Each row has one item, as on the face of a cube. A vector would only be slower.
  bool is_one_column = false;

  /// Unless `states` is null, only the items that have `state` there.
  GlobalVariable* states = nullptr;
  std::uint16_t state = 0;
};

class item_loops {
 public:
  /// `most_columns` bounds `x`, unless it is zero.
  item_loops(toolkit& tools, const kernel_request& request, const region& code, vector_policy policy,
             unsigned most_columns);

  unsigned lanes() const { return lanes_; }
  bool is_narrowed() const { return !guards_.empty(); }
  bool runs_once() const { return runs_once_; }

  /// Emits calls of the region's versions, which the caller inlines.
  void emit(ir_builder& b, const item_block& items) const;

 private:
  void vectorise_if_worthwhile(toolkit& tools, vector_policy policy);
  void emit_row(ir_builder& b, const item_block& row) const;
  void emit_one_by_one(ir_builder& b, const item_block& row, Function& version, Value* first,
                       Value* last) const;
  void emit_vectors(ir_builder& b, const item_block& row, const item_range& range) const;
  void emit_vector(ir_builder& b, const item_block& row, const item_range& range, Value* x,
                   Value* is_within) const;
  Value* state_address(ir_builder& b, const item_block& row, Value* x) const;

  const kernel_request& request_;
  Function& guarded_;
  unsigned most_columns_;
  bool runs_once_;  ///< It has no work for single items, and only computes the group's next step.
  region_guards guards_;
  Function* unguarded_;
  unsigned lanes_ = 1;
  Function* whole_vector_ = nullptr;
  Function* masked_vector_ = nullptr;  ///< Null where the processor has no masks.
};

}  // namespace hc::compiler
