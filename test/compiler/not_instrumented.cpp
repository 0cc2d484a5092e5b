// Stands for a library that kernels call, and that the plugin has not seen.
#include "compiler/not_instrumented.hpp"

void test::store_elsewhere(int* target, int value) { *target = value; }
