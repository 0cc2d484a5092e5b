// The parts of C++ that kernels may use, though C++ AMP forbade them.
#include "support/test.hpp"

#include <hc/bit.hpp>

#include <array>
#include <bit>
#include <cstdint>

namespace test {
namespace {

using numbers = std::vector<std::int64_t>;

/// What a kernel makes of each input. They come from memory, so the compiler cannot work the results out.
template <std::int64_t (*Function)(std::int64_t)>
struct in_kernel {
  std::int64_t* cells;

  HC_FN void operator()(hc::index<1> i) const { cells[i[0]] = Function(cells[i[0]]); }

  static numbers of(const numbers& inputs) {
    const buffer<std::int64_t> memory(inputs.size());
    std::ranges::copy(inputs, memory.get());
    hc::parallel_for_each(new_queue(), hc::extent<1>(inputs.size()), in_kernel{memory.get()}).get();
    return memory.values();
  }
};

// NOLINTBEGIN(misc-no-recursion)
HC_FN std::int64_t fibonacci(std::int64_t n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

HC_FN std::int64_t male(std::int64_t n);
HC_FN std::int64_t female(std::int64_t n) { return n == 0 ? 1 : n - male(female(n - 1)); }
HC_FN std::int64_t male(std::int64_t n) { return n == 0 ? 0 : n - female(male(n - 1)); }
// NOLINTEND(misc-no-recursion)

TEST(language, recursion) {
  EXPECT_EQ(in_kernel<fibonacci>::of({0, 1, 2, 7, 10}), (numbers{0, 1, 1, 13, 55}));
  EXPECT_EQ(in_kernel<female>::of({0, 1, 2, 3, 4, 5}), (numbers{1, 1, 2, 2, 3, 3}));
}

// The jump into the loop gives it two entries, which GPU compilers have to restructure.
HC_FN std::int64_t collatz_steps(std::int64_t n) {
  std::int64_t steps = 0;
  if (n % 2 == 0) goto even;
odd:
  if (n == 1) goto done;
  n = 3 * n + 1;
  ++steps;
even:
  n /= 2;
  ++steps;
  if (n % 2 == 0) goto even;
  goto odd;
done:
  return steps;
}

TEST(language, goto_statements) {
  EXPECT_EQ(in_kernel<collatz_steps>::of({1, 2, 6, 27}), (numbers{0, 1, 8, 111}));
}

HC_FN std::int64_t negate(std::int64_t n) { return -n; }
HC_FN std::int64_t square(std::int64_t n) { return n * n; }

HC_FN std::int64_t call_from_table(std::int64_t n) {
  std::int64_t (*const table[])(std::int64_t) = {negate, square, [](std::int64_t m) { return m + 100; }};
  return table[n % 3](n);
}

TEST(language, function_pointers_taken_in_the_kernel) {
  EXPECT_EQ(in_kernel<call_from_table>::of({3, 4, 5, 6}), (numbers{-3, 16, 105, -6}));
}

struct figure {
  HC_FN explicit figure(std::int64_t length) : side(length) {}
  // NOLINTNEXTLINE(modernize-use-equals-default): nvcc takes no marker on a defaulted one.
  HC_FN virtual ~figure() {}
  HC_FN virtual std::int64_t area() const { return side * side; }

  std::int64_t side;
};

struct cube : figure {
  HC_FN explicit cube(std::int64_t length) : figure(length) {}
  HC_FN std::int64_t area() const override { return 6 * figure::area(); }
};

HC_FN std::int64_t call_virtual(std::int64_t n) {
  const figure flat(n);
  const cube solid(n);
  const figure* const figures[] = {&flat, &solid};
  return figures[n % 2]->area();
}

TEST(language, virtual_calls_on_objects_made_in_the_kernel) {
  EXPECT_EQ(in_kernel<call_virtual>::of({2, 3, 4, 5}), (numbers{4, 54, 16, 150}));
}

HC_FN std::int64_t wide_arithmetic(std::int64_t n) { return n * 1'000'003 / (n % 7 + 8) + (n >> 33); }

// A float has too few bits for this.
HC_FN std::int64_t through_double(std::int64_t n) {
  return static_cast<std::int64_t>(static_cast<double>(n) * 1.5);
}

TEST(language, data_of_64_bits) {
  const numbers inputs = {5'000'000'002, -7'000'000'000'006};
  EXPECT_EQ(in_kernel<wide_arithmetic>::of(inputs),
            (numbers{wide_arithmetic(inputs[0]), wide_arithmetic(inputs[1])}));
  EXPECT_EQ(in_kernel<through_double>::of(inputs), (numbers{7'500'000'003, -10'500'000'000'009}));
}

struct __attribute__((packed)) record {
  std::int8_t tag;
  std::int64_t count;
  std::int16_t step;
  double weight;
};
static_assert(sizeof(record) == 19);

// With an odd size, eight records put each member at every misalignment.
HC_TEST(language, misaligned_members) {
  constexpr int n = 8;
  constexpr std::int64_t large = 0x0102'0304'0506'0708;
  const buffer<record> memory(n);
  record* const records = memory.get();
  for (int i = 0; i < n; ++i) records[i] = {.tag = 1, .count = large + i, .step = 300, .weight = i + 0.5};
  hc::parallel_for_each(hc::extent<1>(n), [=] HC_FN(hc::index<1> i) {
    record& mine = records[i[0]];
    mine.tag = -1;
    mine.count += mine.step;
    mine.weight *= 2;
  }).get();
  for (int i = 0; i < n; ++i) {
    const record& got = records[i];
    EXPECT_TRUE(got.tag == -1 && got.count == large + i + 300 && got.step == 300 && got.weight == 2 * i + 1)
        << i;
  }
}

HC_TEST(language, misaligned_bytes) {
  constexpr std::size_t n = 8;
  constexpr std::size_t stride = 9;
  const buffer<unsigned char> memory(n * stride);
  unsigned char* const bytes = memory.get();
  hc::parallel_for_each(hc::extent<1>(n), [=] HC_FN(hc::index<1> i) {
    std::uint64_t word = 0;
    __builtin_memcpy(&word, bytes + i[0] * stride, sizeof word);
    word -= 1;
    __builtin_memcpy(bytes + i[0] * stride, &word, sizeof word);
  }).get();
  for (std::size_t i = 0; i < n * stride; ++i) EXPECT_EQ(bytes[i], i % stride == 8 ? 0 : 255) << i;
}

struct stencil_point {
  int offset;
  double weight;
};

HC_CONSTANT int primes[] = {2, 3, 5, 7, 11};
HC_CONSTANT stencil_point stencil[2][2] = {{{-1, 0.5}, {1, 1.5}}, {{-2, 2.5}, {2, 3.5}}};

HC_CONSTANT auto squares = [] {
  std::array<std::int64_t, 200> table = {};
  std::int64_t n = 0;
  for (std::int64_t& square : table) {
    square = n * n;
    ++n;
  }
  return table;
}();
static_assert(primes[2] == 5 && squares[9] == 81);

constexpr int prime_through_a_pointer(std::int64_t n) { return *(&primes[0] + n % 5); }

HC_FN std::int64_t look_up(std::int64_t n) {
  const stencil_point& point = stencil[n % 2][n / 2 % 2];
  return squares[static_cast<std::size_t>(n)] + prime_through_a_pointer(n) +
         static_cast<std::int64_t>(1000 * point.offset * point.weight);
}

TEST(language, constant_tables_serve_kernels_and_the_host) {
  EXPECT_EQ(in_kernel<look_up>::of({0, 3, 198}), (numbers{2 - 500, 9 + 7 + 7000, 198 * 198 + 7 + 1500}));
  EXPECT_EQ(look_up(3), 9 + 7 + 7000);
}

template <class Word>
HC_FN std::int64_t counts_of_bits(std::int64_t bits) {
  const auto word = static_cast<Word>(bits);
  return hc::popcount(word) * 10000 + hc::countl_zero(word) * 100 + hc::countr_zero(word);
}

template <class Word>
HC_FN std::int64_t reversed_bits(std::int64_t bits) {
  return static_cast<std::int64_t>(hc::bit_reverse(static_cast<Word>(bits)));
}

template <class Word>
void check_bit_functions() {
  const numbers inputs = {0, 1, -1, 0x58, 0x8000, 0x12345600, INT64_MIN, 0x0123'4567'0000'0000};
  numbers counts;
  numbers reversed;
  for (const std::int64_t bits : inputs) {
    const auto word = static_cast<Word>(bits);
    counts.push_back(std::popcount(word) * 10000 + std::countl_zero(word) * 100 + std::countr_zero(word));
    std::uint64_t mirrored = 0;
    for (std::size_t bit = 0; bit < 8 * sizeof(Word); ++bit)
      mirrored = mirrored << 1 | (std::uint64_t{word} >> bit & 1);
    reversed.push_back(static_cast<std::int64_t>(mirrored));
  }
  EXPECT_EQ(in_kernel<counts_of_bits<Word>>::of(inputs), counts);
  EXPECT_EQ(in_kernel<reversed_bits<Word>>::of(inputs), reversed);
}

TEST(language, bit_counting_matches_the_standard) {
  check_bit_functions<std::uint8_t>();
  check_bit_functions<std::uint32_t>();
  check_bit_functions<unsigned long long>();
}

}  // namespace
}  // namespace test
