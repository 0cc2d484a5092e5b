// What include/hc/detail/kernel/plugin_entry.hpp asks of the plugin, and the layouts of what it passes.
#pragma once

#include "llvm.hpp"

namespace hc::compiler {

inline constexpr const char* request_function = "hc_needs_compiler_plugin_1";
inline constexpr const char* refuse_position_function = "hc_refuse_group_position_1";
inline constexpr const char* item_storage_function = "hc_item_storage_1";
inline constexpr const char* array_marker_function = "hc_needs_compiler_plugin_for_arrays_1";

/// That of a stored kernel which the plugin may copy.
inline constexpr unsigned most_stored_alignment = 64;

/// `largest_group_size`.
inline constexpr unsigned most_items = 1024;

/// An array with an element for each item has room for a vector that starts at the last. That also keeps such
/// arrays from competing for the same sets of the cache.
inline constexpr unsigned item_array_length = most_items + 16;

/// The offsets of members in `launch_shape`, `item_box` and `work_item`, which module ABI 1 fixes.
namespace offset {
inline constexpr unsigned grid = 0;
inline constexpr unsigned group_size = 24;
inline constexpr unsigned end_of_shape = 48;

inline constexpr unsigned box_first = 0;
inline constexpr unsigned box_last = 24;

inline constexpr unsigned global = 0;
inline constexpr unsigned group = 24;
inline constexpr unsigned local = 48;
inline constexpr unsigned loop_link = 64;
inline constexpr unsigned end_of_item = 72;
}  // namespace offset

/// The address of `member[dimension]`, for an array of that type which starts `offset` bytes into `object`.
inline Value* member_address(ir_builder& b, Value* object, unsigned offset, Type* type, unsigned dimension) {
  return b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), object,
                                      offset + dimension * type->getScalarSizeInBits() / 8);
}

inline Value* load_member(ir_builder& b, Value* object, unsigned offset, Type* type, unsigned dimension) {
  return b.CreateLoad(type, member_address(b, object, offset, type, dimension));
}

struct kernel_request {
  explicit kernel_request(const CallBase& call)
      : item(dyn_cast<Function>(call.getArgOperand(3))),
        fallback(cast<Function>(call.getArgOperand(4))),
        rank(number(call, 5)),
        tile_width(number(call, 6)),
        has_groups((number(call, 7) & 1U) != 0),
        has_wide_rows((number(call, 7) & 2U) != 0),
        is_copied((number(call, 7) & 4U) != 0),
        stored_bytes(number(call, 7) >> 8) {}

  /// The size of a whole group along a dimension, as a constant where it is one.
  Value* group_size(ir_builder& b, Value* shape, unsigned dimension) const {
    if (dimension >= rank || !has_groups) return b.getInt32(1);
    if (dimension == 0 && tile_width != 0) return b.getInt32(tile_width);
    return load_member(b, shape, offset::group_size, b.getInt32Ty(), dimension);
  }

  Function* item;      ///< Runs one item. Null for the phase form.
  Function* fallback;  ///< The entry that a build without the plugin has.
  unsigned rank;
  unsigned tile_width;  ///< Zero if it is not known until the launch.
  bool has_groups;
  bool has_wide_rows;  ///< A position along dimension 0 may need 64 bits.
  bool is_copied;      ///< Items run on a copy, so not even a `mutable` member of the stored kernel changes.
  unsigned stored_bytes;  ///< The size of the stored kernel if the plugin may copy it, and else zero.

 private:
  static unsigned number(const CallBase& call, unsigned position) {
    return static_cast<unsigned>(cast<ConstantInt>(call.getArgOperand(position))->getZExtValue());
  }
};

}  // namespace hc::compiler
