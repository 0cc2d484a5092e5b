// The standard's complex functions, from a file of their own. In a GPU source, clang makes the standard
// library use plain formulas, which are wrong at zeros and infinities.
#pragma once

#include <complex>
#include <vector>

// clang-format off
#define HC_TEST_COMPLEX_FUNCTIONS(each)                                                               \
  each(sqrt) each(exp) each(log) each(log10) each(sin) each(cos) each(tan) each(sinh) each(cosh)      \
  each(tanh) each(asin) each(acos) each(atan) each(asinh) each(acosh) each(atanh) each(proj) each(conj) \
  each(abs) each(arg)
// clang-format on

namespace test {

using precise_complex = std::complex<long double>;

struct standard_result {
  const char* function;
  precise_complex value;
};

/// In the order of the list above.
std::vector<standard_result> standard_results(precise_complex z);

}  // namespace test
