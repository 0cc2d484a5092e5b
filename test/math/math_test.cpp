#include "support/test.hpp"

#include <hc/half.hpp>
#include <hc/math.hpp>
#include <hc/printf.hpp>
#include <hc/short_vector.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <set>
#include <sstream>

/// In a kernel: keeps the line of the first check that fails in `wrong`.
#define CHECK(...) wrong = wrong != 0 || (__VA_ARGS__) ? wrong : __LINE__

namespace {

namespace fast = hc::fast_math;
namespace precise = hc::precise_math;
namespace sv = hc::short_vector;
using hc::half;

/// `one` comes from memory, so that the checks are not folded away.
using checks = void(int& wrong, float one);

template <checks Checks>
struct run_checks {
  int* wrong;
  float one = 1;
  HC_FN void operator()(hc::index<1> /*i*/) const { Checks(*wrong, one); }
};

template <checks Checks>
int first_wrong_line() {
  const test::buffer<int> wrong;
  hc::parallel_for_each(hc::extent<1>(1), run_checks<Checks>{wrong.get()}).get();
  return wrong[0];
}

// Each row: the function, the range of `x`, the call, and its value from the long double `x`.
#define PRECISE_FUNCTIONS(ROW)                            \
  ROW(acos, -1, 1, (x), std::acos(x))                     \
  ROW(acosh, 1, 90, (x), std::acosh(x))                   \
  ROW(asin, -1, 1, (x), std::asin(x))                     \
  ROW(asinh, -90, 90, (x), std::asinh(x))                 \
  ROW(atan, -90, 90, (x), std::atan(x))                   \
  ROW(atan2, -90, 90, (x, -3), std::atan2(x, -3.L))       \
  ROW(atanh, -1, 1, (x), std::atanh(x))                   \
  ROW(cbrt, -90, 90, (x), std::cbrt(x))                   \
  ROW(ceil, -9, 9, (x), std::ceil(x))                     \
  ROW(cos, -90, 90, (x), std::cos(x))                     \
  ROW(cosh, -9, 9, (x), std::cosh(x))                     \
  ROW(cospi, -5, 5, (x), std::cos(pi* x))                 \
  ROW(erf, -4, 4, (x), std::erf(x))                       \
  ROW(erfc, -4, 8, (x), std::erfc(x))                     \
  ROW(erfcinv, 0, 2, (x), inverse_erfc(x))                \
  ROW(erfinv, -1, 1, (x), inverse_erfc(1 - x))            \
  ROW(exp, -30, 30, (x), std::exp(x))                     \
  ROW(exp10, -9, 9, (x), std::pow(10.L, x))               \
  ROW(exp2, -30, 30, (x), std::exp2(x))                   \
  ROW(expm1, -1, 1, (x), std::expm1(x))                   \
  ROW(fdim, -9, 9, (x, 2), std::fdim(x, 2.L))             \
  ROW(fma, -9, 9, (x, x, -3), x* x - 3)                   \
  ROW(fmod, -90, 90, (x, 7), std::fmod(x, 7.L))           \
  ROW(hypot, -9, 9, (x, 2), std::hypot(x, 2.L))           \
  ROW(ldexp, -9, 9, (x, 5), x * 32)                       \
  ROW(lgamma, 3, 90, (x), std::lgamma(x))                 \
  ROW(log, 0, 90, (x), std::log(x))                       \
  ROW(log10, 0, 90, (x), std::log10(x))                   \
  ROW(log1p, -1, 1, (x), std::log1p(x))                   \
  ROW(log2, 0, 90, (x), std::log2(x))                     \
  ROW(phi, -12, 6, (x), std::erfc(-x / root_two) / 2)     \
  ROW(pow, 0, 9, (x, x), std::pow(x, x))                  \
  ROW(probit, 0, 1, (x), -root_two* inverse_erfc(2 * x))  \
  ROW(rcbrt, -90, 90, (x), 1 / std::cbrt(x))              \
  ROW(remainder, -90, 90, (x, 7), std::remainder(x, 7.L)) \
  ROW(round, -9, 9, (x), std::round(x))                   \
  ROW(rsqrt, 0, 90, (x), 1 / std::sqrt(x))                \
  ROW(scalb, -30, 30, (3, x), 3 * std::exp2(x))           \
  ROW(sin, -90, 90, (x), std::sin(x))                     \
  ROW(sinh, -9, 9, (x), std::sinh(x))                     \
  ROW(sinpi, -5, 5, (x), std::sin(pi* x))                 \
  ROW(sqrt, 0, 90, (x), std::sqrt(x))                     \
  ROW(tan, -90, 90, (x), std::tan(x))                     \
  ROW(tanh, -9, 9, (x), std::tanh(x))                     \
  ROW(tanpi, -5, 5, (x), std::tan(pi* x))                 \
  ROW(tgamma, 0, 20, (x), std::tgamma(x))

#define APPROXIMATED_FUNCTIONS(ROW)     \
  ROW(cos, -1, 1, (x), std::cos(x))     \
  ROW(exp, -9, 9, (x), std::exp(x))     \
  ROW(log, 2, 90, (x), std::log(x))     \
  ROW(log10, 2, 90, (x), std::log10(x)) \
  ROW(log2, 2, 90, (x), std::log2(x))   \
  ROW(sin, 1, 2, (x), std::sin(x))      \
  ROW(tan, 2, 3, (x), std::tan(x))

// libc++'s constants have only the precision of a double.
const long double pi = std::acos(-1.L);
const long double root_two = std::sqrt(2.L);  // NOLINT(modernize-use-std-numbers)

long double inverse_erfc(long double y) {
  const long double tail = std::fmin(y, 2 - y);
  long double x = 0;
  for (int bit = 4; bit > -72; --bit)
    if (std::erfc(x + std::ldexp(1.L, bit)) >= tail) x += std::ldexp(1.L, bit);
  return y > 1 ? -x : x;
}

struct function_row {
  const char* name;
  double low;
  double high;
  long double (*reference)(long double);
};

#define DESCRIBE(name, low, high, arguments, value) {#name, low, high, [](long double x) { return value; }},
#define EVALUATE(name, low, high, arguments, value) \
  if (row-- == 0) return library::name arguments;

template <class Real>
struct evaluate_precise {
  HC_FN static Real at(int row, Real x) {
    namespace library = precise;
    PRECISE_FUNCTIONS(EVALUATE)
    return 0;
  }
};

struct evaluate_fast {
  HC_FN static float at(int row, float x) {
    namespace library = fast;
    APPROXIMATED_FUNCTIONS(EVALUATE)
    return 0;
  }
};

template <class Real, class Evaluate>
struct evaluate_table {
  hc::array_view<Real, 2> values;
  HC_FN void operator()(hc::index<2> i) const { values[i] = Evaluate::at(i[0], values[i]); }
};

template <class Real, class Evaluate>
void expect_accuracy(const std::vector<function_row>& rows, long double epsilons) {
  constexpr int samples = 64;
  std::vector<Real> inputs;
  for (const function_row& row : rows)
    for (int each = 0; each < samples; ++each)
      inputs.push_back(static_cast<Real>(row.low + (row.high - row.low) * (each + 0.37) / samples));
  std::vector<Real> outputs = inputs;
  const hc::array_view<Real, 2> values(static_cast<int>(rows.size()), samples, outputs);
  hc::parallel_for_each(values.extent, evaluate_table<Real, Evaluate>{values});
  values.synchronize();
  for (std::size_t each = 0; each < inputs.size(); ++each) {
    const function_row& row = rows[each / samples];
    const long double exact = row.reference(inputs[each]);
    EXPECT_LE(std::fabs(outputs[each] - exact),
              epsilons * std::numeric_limits<Real>::epsilon() * std::fabs(exact))
        << row.name << " of " << inputs[each];
  }
}

TEST(maths, precise_functions_match_long_double) {
  const std::vector<function_row> rows = {PRECISE_FUNCTIONS(DESCRIBE)};
  // The vendors promise less than libm gives.
  const long double epsilons = hc::accelerator().info().is_gpu ? 16 : 3;
  expect_accuracy<float, evaluate_precise<float>>(rows, epsilons);
  expect_accuracy<double, evaluate_precise<double>>(rows, epsilons);
}

TEST(maths, fast_functions_are_close) {
  expect_accuracy<float, evaluate_fast>({APPROXIMATED_FUNCTIONS(DESCRIBE)}, 100);
}

TEST(maths, inverse_error_functions_hold_in_the_tails) {
  for (int exponent = -1074; exponent < -1; exponent += 13) {
    const double y = std::ldexp(1., exponent);
    const auto exact = static_cast<double>(inverse_erfc(y));
    EXPECT_NEAR(precise::erfcinv(y), exact, exact * 5e-16) << y;
  }
  EXPECT_DOUBLE_EQ(precise::erfinv(1e-300), 1e-300 / 2 / std::numbers::inv_sqrtpi);
  EXPECT_DOUBLE_EQ(precise::erfinv(0x1p-53 - 1), static_cast<double>(-inverse_erfc(0x1p-53)));
}

template <class Real>
HC_FN bool same(Real value, double expected) {
  return value == expected && precise::signbit(value) == precise::signbit(expected);
}

template <class Real>
HC_FN void check_edges(int& wrong, float unit) {
  using namespace precise;
  const Real one = unit;
  const Real zero = unit - 1;
  const Real infinity = std::numeric_limits<Real>::infinity();
  CHECK(same(precise::sinpi(one), 0) && same(precise::sinpi(-one), -0.) && same(precise::cospi(one), -1));
  CHECK(same(precise::cospi(Real(one * 1.5)), 0) && same(precise::sinpi(Real(one * 60000)), 0));
  CHECK(precise::tanpi(Real(one / 2)) == infinity && isnan(precise::sinpi(infinity)) &&
        isnan(precise::cospi(infinity)));
  CHECK(precise::rsqrt(-zero) == -infinity && same(precise::rcbrt(-infinity), -0.));
  CHECK(precise::erfinv(-one) == -infinity && same(precise::erfinv(-zero), -0.) &&
        isnan(precise::erfinv(one + one)));
  CHECK(precise::erfcinv(zero) == infinity && precise::erfcinv(one + one) == -infinity &&
        isnan(precise::erfcinv(-one)));
  CHECK(phi(-infinity) == 0 && phi(infinity) == 1 && probit(zero) == -infinity && probit(Real(one / 2)) == 0);
  CHECK(precise::scalb(one, 60000) == infinity && precise::scalb(zero, 60000) == 0 &&
        precise::scalb(one, -infinity) == 0);
  CHECK(isnan(precise::nan(0)) && isnan(precise::nanf("")) && precise::fmax(one, precise::nanf(0)) == 1);

  const Real least = precise::nextafter(zero, one);
  CHECK(least == std::numeric_limits<Real>::denorm_min() && precise::nextafter(-least, one) == 0);
  CHECK(precise::nextafter(-one, -infinity) == -one - std::numeric_limits<Real>::epsilon());
  CHECK(precise::fpclassify(least) == FP_SUBNORMAL && precise::fpclassify(zero) == FP_ZERO &&
        precise::isnormal(one));
  CHECK(precise::fpclassify(infinity) == FP_INFINITE && precise::fpclassify(infinity - infinity) == FP_NAN);

  const Real x = one * -2.5;
  int integer = 0;
  Real first = 0;
  Real second = 0;
  CHECK(precise::frexp(x, &integer) == -0.625 && integer == 2 && precise::ilogb(x) == 1);
  CHECK(precise::modf(x, &first) == -0.5 && first == -2 && same(precise::modf(-infinity, &first), -0.));
  CHECK(precise::remquo(x, one, &integer) == -0.5 && integer == -2);
  CHECK(precise::lround(x) == -3 && precise::llrint(x) == -2 && precise::scalbln(x, 2) == -10);
  CHECK(precise::lgamma(x, &integer) < 0 && integer == -1 && precise::lgamma(x + one, &integer) > 0 &&
        integer == 1);
  precise::sincos(zero, &first, &second);
  CHECK(first == 0 && second == 1);
  fast::sincos(one, &first, &second);
  CHECK(first > 0.84 && first < 0.85 && second > 0.54 && second < 0.55);
}

TEST(maths, edge_values_follow_c) {
  EXPECT_EQ(first_wrong_line<check_edges<half>>(), 0);
  EXPECT_EQ(first_wrong_line<check_edges<float>>(), 0);
  EXPECT_EQ(first_wrong_line<check_edges<double>>(), 0);
}

template <class Real>
HC_FN void check_zeros(int& wrong, float unit) {
  const Real one = unit;
  const Real infinity = one * std::numeric_limits<Real>::infinity();
  const int wholes[] = {0, 1, 2, 3, 1001, 8'388'607};
  for (const int whole : wholes) {
    const Real x = one * static_cast<Real>(whole);
    const bool is_even = whole % 2 == 0;
    CHECK(same(precise::sinpi(x), 0) && same(precise::sinpi(-x), -0.));
    CHECK(same(precise::tanpi(x), is_even ? 0. : -0.) && same(precise::tanpi(-x), is_even ? -0. : 0.));
    const Real between = x + one / 2;
    CHECK(same(precise::cospi(between), 0) && same(precise::cospi(-between), 0));
    CHECK(precise::tanpi(between) == (is_even ? infinity : -infinity));
    CHECK(precise::tanpi(-between) == (is_even ? -infinity : infinity));
  }
  CHECK(same(precise::sinpi(one * Real{0x1p100}), 0) && same(precise::sinpi(one * Real{-0x1p100}), -0.));
  CHECK(same(precise::erfinv(one - 1), 0) && same(precise::erfcinv(one), 0));
  CHECK(same(precise::probit(one / 2), 0) && same(precise::phi(-infinity), 0));
  CHECK(same(precise::lgamma(one), 0) && same(precise::lgamma(one + one), 0));
  CHECK(same(precise::rsqrt(infinity), 0) && same(precise::rcbrt(infinity), 0));
}

TEST(maths, zeros_have_the_same_sign_on_every_accelerator) {
  EXPECT_EQ(first_wrong_line<check_zeros<float>>(), 0);
  EXPECT_EQ(first_wrong_line<check_zeros<double>>(), 0);
}

static_assert(std::is_same_v<decltype(precise::pow(1.F, 2)), float> &&
              std::is_same_v<decltype(precise::sqrt(4)), double>);
static_assert(std::is_same_v<decltype(fast::sqrt(4.)), float> &&
              std::is_same_v<decltype(fast::sin(half{})), half>);
static_assert(std::is_same_v<decltype(half{} * half{}), half> && std::is_same_v<decltype(half{} * 2), float>);
static_assert(std::is_trivial_v<half> && sizeof(half) == 2 && half(1.5).bits() == 0x3E00);
static_assert(std::numeric_limits<half>::max() == 65504 && std::numeric_limits<half>::epsilon() == 0x1p-10);

/// By the format's definition, with infinity as the next power of two.
HC_FN double magnitude_of(int bits) {
  const int exponent = bits >> 10 & 31;
  return exponent == 0 ? precise::ldexp(bits & 1023, -24)
                       : precise::ldexp(1024 + (bits & 1023), exponent - 25);
}

template <class Real>
HC_FN void check_rounding_above(int& wrong, int bits, Real sign) {
  const Real tie = sign * static_cast<Real>(magnitude_of(bits) + magnitude_of(bits + 1)) / 2;
  CHECK(half(tie).bits() == bits + bits % 2);
  CHECK(half(precise::nextafter(tie, 0)).bits() == bits);
  CHECK(half(precise::nextafter(tie, 2 * tie)).bits() == bits + 1);
}

HC_TEST(half, converts_every_value_and_rounds_every_tie) {
  const test::buffer<int> wrong_lines(65536);
  int* const lines = wrong_lines.get();
  hc::parallel_for_each(hc::extent<1>(65536), [=] HC_FN(hc::index<1> i) {
    int& wrong = lines[i[0]];
    const int bits = i[0];
    const int magnitude = bits & 0x7FFF;
    const float sign = bits == magnitude ? 1 : -1;
    const float wide = half::from_bits(static_cast<std::uint16_t>(bits));
    if (magnitude > 0x7C00) {
      CHECK(precise::isnan(wide) && precise::isnan(half(wide)) && precise::isnan(half(double{wide})));
      return;
    }
    CHECK(half(wide).bits() == bits &&
          same(wide, sign * (magnitude == 0x7C00 ? HUGE_VAL : magnitude_of(bits))));
    if (magnitude == 0x7C00) return;
    check_rounding_above<float>(wrong, bits, sign);
    check_rounding_above<double>(wrong, bits, sign);
  }).get();
  for (std::size_t bits = 0; bits < 65536; ++bits) ASSERT_EQ(wrong_lines[bits], 0) << "for bits " << bits;
}

HC_FN void check_half_arithmetic(int& wrong, float one) {
  half h = 2048 * one;
  CHECK(h + half(one) == 2048 && h + half(3) == 2052 && h + one == 2049 && h / half(3) == 682.5);
  CHECK(precise::isinf(h * h) && same(-(h - h), -0.) && h > one && h != half(precise::nanf(0)));
  CHECK(precise::isinf(half(1e300 * one)) && same(half(-1e-300 * one), -0.) &&
        precise::isinf(half(1LL << 40)));
  h /= 1024;
  CHECK(h++ == 2);
  CHECK(--h == 2);
  h *= h;
  CHECK(h == 4 && precise::sqrt(h) == 2 && fast::exp2(h) == 16);
  // The product is a tie, which the addend breaks.
  CHECK(precise::fma(half(3 * one), half(683), std::numeric_limits<half>::denorm_min()) == 2050);
}

TEST(half, arithmetic_rounds_once) { EXPECT_EQ(first_wrong_line<check_half_arithmetic>(), 0); }

/// GCC would guard each array by itself with a flag, which ThreadSanitizer takes for a race.
struct group_values {
  half halves[64];
  sv::half_3 vectors[64];
};

HC_TEST(half, and_short_vectors_live_in_views_and_group_memory) {
  std::vector<half> numbers(128);
  for (std::size_t each = 0; each < numbers.size(); ++each) numbers[each] = each;
  const hc::array_view<const half> in(128, numbers);
  const hc::array_view<sv::float_3> out(128);
  hc::parallel_for_each(in.extent.tile(64), [=] HC_FN(hc::tiled_index<1> t) {
    tile_static group_values shared;
    auto& [halves, vectors] = shared;
    halves[t.local[0]] = in[t.global];
    vectors[t.local[0]] = sv::half_3(1, 0.5, in[t.global]);
    t.barrier.wait();
    out[t.global] = sv::float_3(vectors[0] * halves[63 - t.local[0]]);
  });
  EXPECT_EQ(out[1], sv::float_3(62, 31, 0));
  EXPECT_EQ(out[127], sv::float_3(64, 32, 4096));
}

template <class Vector>
concept has_z = requires(Vector v) { v.get_zx(); };
template <class Vector>
concept has_remainder = requires(Vector v) { v % v; };

static_assert(sizeof(sv::float_3) == 12 && alignof(sv::double_4) == 8 && sizeof(sv::uchar16) == 16);
static_assert(std::is_trivial_v<sv::norm_4> && std::is_standard_layout_v<sv::half_8>);
static_assert(has_z<sv::int_3> && !has_z<sv::int_2> && has_remainder<sv::int_2> &&
              !has_remainder<sv::float_2>);
static_assert(!std::is_convertible_v<sv::int_2, sv::float_2> && !std::is_convertible_v<float, sv::norm_2>);
static_assert((sv::int_2(1, 2) * 3).y == 6 && sv::float_4{}.w == 0);

HC_FN void check_vectors(int& wrong, float one) {
  sv::float_4 v(one, 2, 3.0, 4U);
  CHECK(v.x == 1 && v.g == 2 && v.get_z() == 3 && v[3] == 4 && v != sv::float_4(1, 2, 3, 5));
  CHECK(2 * v - 1 == sv::float_4(1, 3, 5, 7) && -v / v == -1 && v.get_wzx() == sv::float_3(4, 3, 1));
  v.set_wzyx(v);
  v.set_zx({7, 8});
  v.a = 9;
  v.ref_y() += 0.5F;
  CHECK(v++ == sv::float_4(8, 3.5, 7, 9));
  CHECK(--v == sv::float_4(8, 3.5, 7, 9));

  sv::int_4 n(v);
  CHECK(n % 4 == sv::int_4(0, 3, 3, 1) && (((n << 2 | 1) ^ 2) >> 1) == 2 * n + 1 &&
        (~n & 1) == sv::int_4(1, 0, 0, 0));
  CHECK((n *= n.x) == sv::int_4(64, 24, 56, 72));
  sv::uchar_8 bytes(1, 2, 3, 4, 5, 6, 7, 250 * one);
  bytes += 10;
  CHECK(bytes.w == 14 && bytes[4] == 15 && bytes[7] == 4 && sv::long_1(one).x == 1);

  sv::unorm u(0.75 * one);
  CHECK(u + u == 1 && u + 0.75F == 1.5 && sv::unorm(0.5) - u == 0 && sv::norm(0.5) - u == -0.25);
  CHECK(sv::norm(-3) == -1 && sv::norm(precise::nanf(0)) == 0 && sv::unorm(-sv::norm(u)) == 0);
  CHECK(u-- == 0.75);
  CHECK(precise::sqrt(u) == 0);
  CHECK(++u == 1);
  const sv::norm_2 clamped(-5, one / 2);
  CHECK(sv::float_2(clamped + clamped) == sv::float_2(-1, 1) && sv::unorm_2(clamped) == sv::unorm_2(0, 0.5));
}

TEST(short_vectors, work_on_each_component) { EXPECT_EQ(first_wrong_line<check_vectors>(), 0); }

HC_TEST(kernel_printf, keeps_lines_whole) {
  testing::internal::CaptureStdout();
  hc::parallel_for_each(hc::extent<1>(512).tile(64), [] HC_FN(hc::tiled_index<1> t) {
    t.barrier.wait();
    hc::printf("%s %d is %.1f\n", "item", t.global[0], t.global[0] + 0.5);
  }).get();
  // CUDA holds the text until the next launch.
  hc::parallel_for_each(hc::extent<1>(1), [] HC_FN(hc::index<1> /*i*/) {}).get();
  std::istringstream output(testing::internal::GetCapturedStdout());
  std::multiset<std::string> lines;
  for (std::string line; std::getline(output, line);) lines.insert(line);
  ASSERT_EQ(lines.size(), 512U);
  for (int item = 0; item < 512; ++item)
    ASSERT_EQ(lines.count("item " + std::to_string(item) + " is " + std::to_string(item) + ".5"), 1U);
}

}  // namespace
