#include "solver.hpp"

#include <hc/algorithm.hpp>

#include <functional>
#include <tuple>
#include <utility>

namespace flow {
namespace {

using state = hc::array_view<double, 4>;

template <class T>
conserved<hc::array_view<T, 3>> fields_of(const state& all) {
  return {all[0], all[1], all[2], all[3], all[4]};
}

/// The `halo` layers from `first` on along one dimension, without their own halos. No update reads an edge.
state layers(const state& all, int dimension, int first) {
  hc::index<4> origin(0, halo, halo, halo);
  hc::extent<4> size = all.extent - 2 * origin;
  origin[dimension] = first;
  size[dimension] = halo;
  return all.section(origin, size);
}

}  // namespace

solver::solver(int n, const std::optional<hc::mpi::communicator>& group)
    : n_(n),
      group_(group && group->size() > 1 ? group : std::nullopt),
      own_(n, group ? group->rank() : 0, group ? group->size() : 1),
      interior_({halo, halo, halo}, {own_.planes + halo, n + halo, n + halo}),
      now_(field_count, own_.planes + 2 * halo, n + 2 * halo, n + 2 * halo),
      next_(now_.extent) {
  fill();
}

void solver::fill() {
  const auto gas = fields_of<double>(now_);
  const int n = n_;
  const int first = own_.first;
  hc::parallel_for_each(
      interior_,
      [=] HC_FN(int k, int j, int i) {
        store(gas, k, j, i, initial_cell(n, first + k - halo, j - halo, i - halo));
      },
      "fill");
}

/// There is no future in it: the views say what must wait for what.
void solver::fill_halos() {
  for (int dimension = 1; dimension < 4; ++dimension) {
    const int length = now_.extent[dimension] - 2 * halo;
    for (const int side : {0, 1}) {
      const state edge = layers(now_, dimension, side == 0 ? length : halo);
      const state beyond = layers(now_, dimension, side == 0 ? 0 : length + halo);
      if (dimension == 1 && group_) {
        const int ranks = group_->size();
        const int onward = side == 0 ? 1 : ranks - 1;
        group_->receive(beyond, (group_->rank() + ranks - onward) % ranks, side);
        group_->send(edge, (group_->rank() + onward) % ranks, side);
      } else {
        hc::copy_async(edge, beyond);
      }
    }
  }
}

double solver::longest_step() const {
  const auto gas = fields_of<const double>(now_);
  double step =
      hc::transform_reduce(hc::par, interior_, 1e30, hc::minimum<>(), [=] HC_FN(int k, int j, int i) {
        return stable_step(cell_at(gas, k, j, i));
      }).get();
  if (group_) group_->allreduce(&step, 1, hc::mpi::reduction::minimum).get();
  return step;
}

void solver::advance(double step) {
  const auto before = fields_of<const double>(now_);
  const auto after = fields_of<double>(next_);
  hc::parallel_for_each(
      interior_, [=] HC_FN(int k, int j, int i) { store(after, k, j, i, advanced(before, k, j, i, step)); },
      "advance");
  std::swap(now_, next_);
}

diagnostic solver::sums() const {
  const auto gas = fields_of<const double>(now_);
  const std::plus<> add;
  const auto [mass, momentum, energy, kinetic] =
      hc::transform_reduce(hc::par, interior_, std::tuple(0., 0., 0., 0.), std::tuple(add, add, add, add),
                           [=] HC_FN(int k, int j, int i) {
                             const cell own = cell_at(gas, k, j, i);
                             return std::tuple(own.density, own.momentum_i, own.energy, kinetic_energy(own));
                           })
          .get();
  double all[] = {mass, momentum, energy, kinetic};
  if (group_) group_->allreduce(&all[0], 4, hc::mpi::reduction::sum).get();
  return {all[0], all[1], all[2], all[3]};
}

diagnostic solver::step() {
  fill_halos();
  const double step = longest_step();
  advance(step);
  time_ += step / n_;
  return sums();
}

hc::array_view<const double, 4> solver::cells() const {
  return now_.section(hc::index<4>(0, halo, halo, halo), hc::extent<4>(field_count, own_.planes, n_, n_));
}

}  // namespace flow
