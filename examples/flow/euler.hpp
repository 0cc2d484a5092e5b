// The Euler equations of an ideal gas in a periodic unit cube, by finite volumes. Slopes are limited by
// minmod, and the flux through a face is Rusanov's.
#pragma once

#include <hc/index.hpp>

#include <cmath>

namespace flow {

inline constexpr int field_count = 5;

/// The cells beyond each side of the interior that an update reads.
inline constexpr int halo = 2;

/// Density, the three momenta along i, j and k, and total energy: as numbers, or as arrays of them.
template <class T>
struct conserved {
  T density;
  T momentum_i;
  T momentum_j;
  T momentum_k;
  T energy;
};

using cell = conserved<double>;

/// Applies `function` to each field of the arguments in turn.
template <class Function, class... States>
HC_FN cell fieldwise(const Function& function, const States&... states) {
  return {function(states.density...), function(states.momentum_i...), function(states.momentum_j...),
          function(states.momentum_k...), function(states.energy...)};
}

template <class Field>
HC_FN cell cell_at(const conserved<Field>& fields, int k, int j, int i) {
  return {fields.density(k, j, i), fields.momentum_i(k, j, i), fields.momentum_j(k, j, i),
          fields.momentum_k(k, j, i), fields.energy(k, j, i)};
}

template <class Field>
HC_FN void store(const conserved<Field>& fields, int k, int j, int i, const cell& value) {
  fields.density(k, j, i) = value.density;
  fields.momentum_i(k, j, i) = value.momentum_i;
  fields.momentum_j(k, j, i) = value.momentum_j;
  fields.momentum_k(k, j, i) = value.momentum_k;
  fields.energy(k, j, i) = value.energy;
}

HC_FN inline double smaller(double a, double b) { return a < b ? a : b; }
HC_FN inline double larger(double a, double b) { return a > b ? a : b; }

HC_FN inline double kinetic_energy(const cell& gas) {
  return (gas.momentum_i * gas.momentum_i + gas.momentum_j * gas.momentum_j +
          gas.momentum_k * gas.momentum_k) *
         (0.5 / gas.density);
}

HC_FN inline double pressure(const cell& gas) { return 0.4 * (gas.energy - kinetic_energy(gas)); }
HC_FN inline double sound_speed(const cell& gas) {
  return std::sqrt(1.4 * pressure(gas) * (1 / gas.density));
}

/// The longest step in which no wave crosses more than 0.6 of that cell, in units of the cell's width.
HC_FN inline double stable_step(const cell& gas) {
  const double momenta = std::abs(gas.momentum_i) + std::abs(gas.momentum_j) + std::abs(gas.momentum_k);
  return 0.6 / (momenta * (1 / gas.density) + 3 * sound_speed(gas));
}

/// Gas at rest in a cube of n³ cells, with a ball of ten times the pressure off its centre.
HC_FN inline cell initial_cell(int n, int k, int j, int i) {
  const double x = (i + 0.5) / n - 0.375;
  const double y = (j + 0.5) / n - 0.5;
  const double z = (k + 0.5) / n - 0.25;
  return {1, 0, 0, 0, x * x + y * y + z * z < 0.03 ? 25 : 2.5};
}

/// The value of a field on one face of the cell that has `own`, with `across` on the face's other side.
struct on_face {
  HC_FN double operator()(double behind, double own, double across) const {
    const double a = own - behind;
    const double b = across - own;
    return own + 0.5 * (larger(smaller(a, b), 0) + smaller(larger(a, b), 0));
  }
};

/// A unit step along one axis.
template <int K, int J, int I>
struct axis {
  HC_FN static double velocity(const cell& gas) {
    return (K == 1 ? gas.momentum_k : J == 1 ? gas.momentum_j : gas.momentum_i) * (1 / gas.density);
  }

  HC_FN static cell exact_flux(const cell& gas) {
    const double speed = velocity(gas);
    const double force = pressure(gas);
    cell flux = {gas.density * speed, gas.momentum_i * speed, gas.momentum_j * speed, gas.momentum_k * speed,
                 (gas.energy + force) * speed};
    (K == 1 ? flux.momentum_k : J == 1 ? flux.momentum_j : flux.momentum_i) += force;
    return flux;
  }

  /// Through the face before cell (k, j, i).
  template <class Field>
  HC_FN static cell flux(const conserved<Field>& fields, int k, int j, int i) {
    const cell before = cell_at(fields, k - K, j - J, i - I);
    const cell after = cell_at(fields, k, j, i);
    const cell left = fieldwise(on_face(), cell_at(fields, k - 2 * K, j - 2 * J, i - 2 * I), before, after);
    const cell right = fieldwise(on_face(), cell_at(fields, k + K, j + J, i + I), after, before);
    const double fastest =
        larger(std::abs(velocity(left)) + sound_speed(left), std::abs(velocity(right)) + sound_speed(right));
    const auto blend = [=](double left_flux, double right_flux, double left_value, double right_value) {
      return 0.5 * (left_flux + right_flux - fastest * (right_value - left_value));
    };
    return fieldwise(blend, exact_flux(left), exact_flux(right), left, right);
  }

  /// Adds what flows into cell (k, j, i) along this axis during `step`.
  template <class Field>
  [[gnu::flatten]] HC_FN static cell add_inflow(const cell& gas, const conserved<Field>& fields, int k, int j,
                                                int i, double step) {
    const auto balance = [=](double value, double in, double out) { return value + step * (in - out); };
    return fieldwise(balance, gas, flux(fields, k, j, i), flux(fields, k + K, j + J, i + I));
  }
};

/// Cell (k, j, i) after `step`, which is in units of the cell's width. It makes 125 subscripts. Clang
/// inlines large functions only where `flatten` asks for it, and a loop with a call in it is not vectorised.
template <class Field>
[[gnu::flatten]] HC_FN cell advanced(const conserved<Field>& fields, int k, int j, int i, double step) {
  cell gas = cell_at(fields, k, j, i);
  gas = axis<0, 0, 1>::add_inflow(gas, fields, k, j, i, step);
  gas = axis<0, 1, 0>::add_inflow(gas, fields, k, j, i, step);
  return axis<1, 0, 0>::add_inflow(gas, fields, k, j, i, step);
}

/// Sums over the cells, after a step.
struct diagnostic {
  double mass = 0;
  double momentum = 0;  ///< Along i.
  double energy = 0;
  double kinetic_energy = 0;
};

}  // namespace flow
