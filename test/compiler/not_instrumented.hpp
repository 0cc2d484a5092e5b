#pragma once

namespace test {

void store_elsewhere(int* target, int value);

}  // namespace test
