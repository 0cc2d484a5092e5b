#include "math/standard_complex.hpp"

#include <bit>
#include <cmath>

namespace test {
namespace {

// These come from the C library, because libc++ has plain formulas for them.
namespace exact {

__extension__ using c_complex = _Complex long double;

#define HC_TEST_FROM_C(name)                                               \
  precise_complex name(precise_complex z) {                                \
    const auto result = __builtin_c##name##l(std::bit_cast<c_complex>(z)); \
    return {__real__ result, __imag__ result};                             \
  }
HC_TEST_FROM_C(sqrt)
HC_TEST_FROM_C(exp)
HC_TEST_FROM_C(log)
HC_TEST_FROM_C(sin)
HC_TEST_FROM_C(cos)
HC_TEST_FROM_C(tan)
HC_TEST_FROM_C(sinh)
HC_TEST_FROM_C(cosh)
HC_TEST_FROM_C(tanh)
HC_TEST_FROM_C(asin)
HC_TEST_FROM_C(acos)
HC_TEST_FROM_C(atan)
HC_TEST_FROM_C(asinh)
HC_TEST_FROM_C(acosh)
HC_TEST_FROM_C(atanh)
HC_TEST_FROM_C(proj)

precise_complex log10(precise_complex z) {
  const precise_complex natural = exact::log(z);
  const long double of_ten = std::log(10.L);  // NOLINT(modernize-use-std-numbers): libc++'s is a double.
  return {natural.real() / of_ten, natural.imag() / of_ten};
}

using std::abs;
using std::arg;
using std::conj;

}  // namespace exact
}  // namespace

std::vector<standard_result> standard_results(precise_complex z) {
#define HC_TEST_RESULT(name) {#name, exact::name(z)},
  return {HC_TEST_COMPLEX_FUNCTIONS(HC_TEST_RESULT)};
}

}  // namespace test
