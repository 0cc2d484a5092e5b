// The counter-based generator Philox4x32-10, of Salmon, Moraes, Dror and Shaw.
#pragma once

#include <hc/detail/platform.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <ios>

namespace hc {
namespace detail {

template <class Sequence>
concept seed_sequence =
    requires(Sequence& sequence, std::uint32_t* words) { sequence.generate(words, words); };

}  // namespace detail

/// C++26's `std::philox4x32`, with the same sequence, for kernels and the host. It encrypts a counter with a
/// key, so it costs nothing to start: an item makes its own engine from a seed and its index.
class philox4x32 {
 public:
  /// @{ As in the standard. Values have 32 bits, though their type may be wider.
  using result_type = std::uint_fast32_t;
  static constexpr std::size_t word_size = 32;
  static constexpr std::size_t word_count = 4;
  static constexpr std::size_t round_count = 10;
  static constexpr std::array<result_type, 2> multipliers = {0xCD9E8D57, 0xD2511F53};
  static constexpr std::array<result_type, 2> round_consts = {0x9E3779B9, 0xBB67AE85};
  static constexpr result_type default_seed = 20111115;
  HC_FN static constexpr result_type min() { return 0; }
  HC_FN static constexpr result_type max() { return 0xFFFFFFFF; }
  /// @}

  /// @{ As in the standard: the counter starts at zero, and only the low 32 bits of `value` count. A seed
  /// sequence is for the host.
  HC_FN constexpr philox4x32() : philox4x32(default_seed) {}
  HC_FN constexpr explicit philox4x32(result_type value) : key_{low(value), 0} {}
  template <detail::seed_sequence Sequence>
  explicit philox4x32(Sequence& sequence) {
    sequence.generate(key_, key_ + 2);
  }
  HC_FN constexpr void seed(result_type value = default_seed) { *this = philox4x32(value); }
  template <detail::seed_sequence Sequence>
  void seed(Sequence& sequence) {
    *this = philox4x32(sequence);
  }
  /// @}

  /// The stream of one item, such as a particle, in one step of a simulation. All 64 bits of the seed count.
  /// Streams that differ in any argument are independent, and each has 2^34 values before it runs into that
  /// of the next step.
  HC_FN constexpr philox4x32(std::uint64_t seed_value, std::uint64_t item, std::uint32_t step = 0)
      : key_{low(seed_value), high(seed_value)}, counter_{0, step, low(item), high(item)} {}

  /// The next value is the first of that counter's four. The most significant word comes first.
  HC_FN constexpr void set_counter(const std::array<result_type, word_count>& counter) {
    for (int word = 0; word < 4; ++word) counter_[word] = low(counter[static_cast<std::size_t>(3 - word)]);
    left_ = 0;
  }

  /// The next value.
  HC_FN constexpr result_type operator()() {
    if (left_ == 0) refill();
    // Shifting keeps the block in registers. A variable subscript would put it in a GPU's slow private
    // memory.
    const std::uint32_t value = block_[0];
    block_[0] = block_[1];
    block_[1] = block_[2];
    block_[2] = block_[3];
    --left_;
    return value;
  }

  /// Skips `count` values, in constant time.
  HC_FN constexpr void discard(unsigned long long count) {
    if (count > left_) {
      count -= left_;
      left_ = 0;
      advance(count / 4);
      count %= 4;
    }
    for (; count != 0; --count) (*this)();
  }

  /// Whether they will give the same values.
  HC_FN friend constexpr bool operator==(const philox4x32& a, const philox4x32& b) {
    for (int word = 0; word < 4; ++word) {
      if (a.counter_[word] != b.counter_[word]) return false;
    }
    return a.key_[0] == b.key_[0] && a.key_[1] == b.key_[1] && a.left_ == b.left_;
  }

  /// @{ On the host: the key, the counter from its least significant word, and the position in the block, in
  /// decimal. Bad input sets `failbit`, and leaves the engine as it was.
  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                      const philox4x32& engine) {
    const std::ios_base::fmtflags flags = out.flags(std::ios_base::dec | std::ios_base::left);
    const Char fill = out.fill(out.widen(' '));
    for (const std::uint32_t word : engine.key_) out << word << out.widen(' ');
    for (const std::uint32_t word : engine.counter_) out << word << out.widen(' ');
    out << 3 - engine.left_;
    out.fill(fill);
    out.flags(flags);
    return out;
  }
  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in,
                                                      philox4x32& engine) {
    const std::ios_base::fmtflags flags = in.flags(std::ios_base::dec | std::ios_base::skipws);
    philox4x32 read;
    std::uint32_t position = 0;
    for (std::uint32_t& word : read.key_) in >> word;
    for (std::uint32_t& word : read.counter_) in >> word;
    in >> position;
    in.flags(flags);
    if (position > 3) in.setstate(std::ios_base::failbit);
    if (in.fail()) return in;
    read.step_back();
    read.discard(position + 1);
    engine = read;
    return in;
  }
  /// @}

 private:
  HC_FN static constexpr std::uint32_t low(std::uint64_t words) { return static_cast<std::uint32_t>(words); }
  HC_FN static constexpr std::uint32_t high(std::uint64_t words) { return low(words >> 32); }

  HC_FN constexpr void advance(std::uint64_t blocks) {
    for (std::uint32_t& word : counter_) {
      blocks += word;
      word = low(blocks);
      blocks = high(blocks);
    }
  }

  constexpr void step_back() {
    for (std::uint32_t& word : counter_) {
      if (word-- != 0) return;
    }
  }

  HC_FN constexpr void refill() {
    // Kernels cannot read the arrays themselves under nvcc.
    constexpr std::uint64_t first_multiplier = multipliers[1];
    constexpr std::uint64_t second_multiplier = multipliers[0];
    constexpr std::uint32_t first_increment = round_consts[0];
    constexpr std::uint32_t second_increment = round_consts[1];
    for (int word = 0; word < 4; ++word) block_[word] = counter_[word];
    for (std::uint32_t round = 0; round < round_count; ++round) {
      const std::uint64_t first = first_multiplier * block_[0];
      const std::uint64_t second = second_multiplier * block_[2];
      block_[0] = high(second) ^ block_[1] ^ (key_[0] + round * first_increment);
      block_[1] = low(second);
      block_[2] = high(first) ^ block_[3] ^ (key_[1] + round * second_increment);
      block_[3] = low(first);
    }
    left_ = 4;
    advance(1);
  }

  std::uint32_t key_[2] = {};
  std::uint32_t counter_[4] = {};  ///< Of the next block, from the least significant word.
  std::uint32_t block_[4] = {};    ///< The values that are left come first.
  std::uint32_t left_ = 0;
};

}  // namespace hc
