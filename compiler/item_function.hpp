// The function that runs one item, in the two forms that the passes work on.
#pragma once

#include "kernel_request.hpp"
#include "toolkit.hpp"

namespace hc::compiler {

/// The kernel with everything inlined. Its parameters are the stored kernel, the launch's shape, and the
/// members of a `work_item`.
struct flat_kernel {
  Function* function;
  DISubprogram* scope;  ///< Of its source locations, if it has any. The finished entry takes it.

  /// Every barrier and wavefront of the item holds this pointer.
  Argument* loop_link() const { return function->getArg(2); }

  /// Whether it asks which group it is in along dimension 0, or where in that group.
  bool uses_group_columns() const;
};

flat_kernel flatten_kernel(toolkit& tools, const kernel_request& request);

/// The parameters of an item function, and of the regions that are cut from one.
namespace parameter {
enum : unsigned {
  stored,
  shape,
  x,  ///< With `y` and `z`, the item's position in its group.
  y,
  z,
  group_x,
  group_y,
  group_z,
  has_wide_wavefronts,  ///< They have 64 lanes, and not 32.
  group_memory,
  count,
};
}  // namespace parameter

using item_arguments = std::array<Value*, parameter::count>;

/// How the loops visit the items.
enum class traversal {
  by_groups,
  /// Rows run straight across groups. A long run of items of one row stands in for a group.
  by_rows,
  /// The same with runs that are short enough to have an array element for each item.
  by_short_runs,
};

/// How many items of a row stand in for a group, in a traversal that is not by groups.
inline std::uint64_t run_length(const kernel_request& request, traversal order) {
  return order == traversal::by_short_runs ? most_items
                                           : std::uint64_t{1} << (request.has_wide_rows ? 30 : 31);
}

Function& make_item_function(toolkit& tools, const kernel_request& request, const flat_kernel& kernel,
                             traversal order);

item_arguments arguments_of(Function& item_function);

/// The item's place in the arrays that have an element for each, as a 64-bit integer.
Value* emit_position(ir_builder& b, const kernel_request& request, const item_arguments& item);

Value* emit_wavefront_size(ir_builder& b, const item_arguments& item);

/// Computes a value of an item function where `b` is, from `item` in place of that function's parameters. The
/// instructions on the way have no effects, and may run though no item runs them.
Value* emit_ahead(ir_builder& b, const item_arguments& item, Value* value);

/// Whether it reads memory that stays the same while a region runs, and that can be read at any time.
bool is_constant_load(const Value* value);

}  // namespace hc::compiler
