#include "math/standard_complex.hpp"

namespace test {

std::vector<standard_result> standard_results(precise_complex z) {
#define HC_TEST_RESULT(name) {#name, std::name(z)},
  return {HC_TEST_COMPLEX_FUNCTIONS(HC_TEST_RESULT)};
}

}  // namespace test
