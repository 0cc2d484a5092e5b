// How a value changes from one item to the next.
#pragma once

#include "llvm.hpp"

namespace hc::compiler {

/// What must be tested when the kernel runs, before a value may be taken as linear.
enum class linear_if {
  always,
  no_wrap,    ///< That an integer does not wrap between the items.
  same_side,  ///< That the items are on one side of a clamp, or of a multiple of a divisor.
};

/// A linear value grows by `stride` from each item to the next along `x`, modulo its width. A pointer's
/// stride is in bytes. A uniform value is the same for all items, and a varying one follows no rule that is
/// known.
struct value_shape {
  bool is_linear = false;
  std::int64_t stride = 0;
  linear_if condition = linear_if::always;
  unsigned aligned_bits = 0;  ///< So many low bits of the first item's value are zero.

  /// Its extension to more bits is linear too, with no further test.
  bool extends_signed = false;
  bool extends_unsigned = false;

  static value_shape uniform(unsigned aligned_bits = 0) {
    return {true, 0, linear_if::always, aligned_bits, true, true};
  }
  static value_shape varying() { return {}; }

  bool is_uniform() const { return is_linear && stride == 0 && condition == linear_if::always; }
  bool is_varying() const { return !is_linear; }

  /// How many low bits differ among that many items, if it is certain that no others do.
  std::optional<unsigned> changing_bits(unsigned items) const;

  bool operator==(const value_shape&) const = default;
};

using shape_lookup = function_ref<value_shape(const Value*)>;

/// The shape of a computation with an operand that is not uniform. `items` is how many consecutive items are
/// compared, or zero for a whole row.
value_shape derive_shape(const Instruction& instruction, shape_lookup shape_of, unsigned items);

/// How many of the low bits of a mask are known to be all ones or all zeros.
inline unsigned unmixed_low_bits(const KnownBits& mask) {
  return std::max(mask.countMinTrailingOnes(), mask.countMinTrailingZeros());
}

/// Whether it is an addition, a subtraction or a product that cannot wrap in that sense.
bool cannot_wrap(const Value& value, bool is_signed);

/// A `zext` of a value that is not negative counts, because it is so only for the items that execute it.
bool is_signed_extension(const CastInst& extension);

/// An `or` of values that have no bit in common is an addition.
unsigned arithmetic_opcode(const Instruction& instruction);

}  // namespace hc::compiler
