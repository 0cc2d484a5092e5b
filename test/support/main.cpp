#include "support/test.hpp"

#include <cstdlib>
#include <iostream>
#include <string_view>

namespace {

/// CTest's SKIP_RETURN_CODE.
constexpr int skipped = 77;

}  // namespace

int main(int argc, char** argv) {
  const bool needs_gpu = argc > 1 && std::string_view(argv[argc - 1]) == "--skip-without-gpu";
  if (needs_gpu && !hc::accelerator::get_all().front().info().is_gpu) {
    std::cout << "No GPU is present.\n";
    return skipped;
  }
  // New processes get this command line too, and must start with hc untouched.
  if (needs_gpu) argv[--argc] = nullptr;
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
