// The same flow in plain loops on one thread, with no halos and no views.
#pragma once

#include "euler.hpp"

#include <cstddef>
#include <vector>

namespace flow {

/// Wraps its indices around the cube.
struct periodic_field {
  double* values;
  int n;

  HC_FN double& operator()(int k, int j, int i) const {
    return values[(std::ptrdiff_t{(k + n) % n} * n + (j + n) % n) * n + (i + n) % n];
  }
};

/// The cells after that many steps, by field, k, j and i.
inline std::vector<double> solve_plainly(int n, int steps) {
  const std::size_t count = std::size_t{1} * n * n * n;
  const auto fields_of = [&](std::vector<double>& all) {
    const auto field = [&](int number) { return periodic_field{&all[number * count], n}; };
    return conserved<periodic_field>{field(0), field(1), field(2), field(3), field(4)};
  };
  const auto for_each_cell = [&](const auto& visit) {
    for (int at = 0; at < n * n * n; ++at) visit(at / (n * n), at / n % n, at % n);
  };
  std::vector<double> now(field_count * count);
  std::vector<double> next(now.size());
  for_each_cell([&](int k, int j, int i) { store(fields_of(now), k, j, i, initial_cell(n, k, j, i)); });
  for (int done = 0; done < steps; ++done, now.swap(next)) {
    const auto before = fields_of(now);
    double step = 1e30;
    for_each_cell([&](int k, int j, int i) { step = smaller(step, stable_step(cell_at(before, k, j, i))); });
    for_each_cell(
        [&](int k, int j, int i) { store(fields_of(next), k, j, i, advanced(before, k, j, i, step)); });
  }
  return now;
}

}  // namespace flow
