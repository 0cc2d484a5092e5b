// The flow on views. The cube is divided among the ranks in slabs along k.
#pragma once

#include "euler.hpp"

#include <hc/hc.hpp>
#include <hc/mpi.hpp>

#include <algorithm>
#include <optional>

namespace flow {

/// The planes of one rank. The first few ranks take one more if the planes do not divide evenly.
struct slab {
  slab(int n, int rank, int ranks)
      : first(rank * (n / ranks) + std::min(rank, n % ranks)),
        planes(n / ranks + (rank < n % ranks ? 1 : 0)) {}

  int first;
  int planes;
};

class solver {
 public:
  /// A cube of n³ cells. Each rank needs at least `halo` planes.
  explicit solver(int n, const std::optional<hc::mpi::communicator>& group = {});

  /// Every rank calls it, and gets the sums over the whole cube.
  diagnostic step();

  double time() const { return time_; }

  /// The rank's own cells, by field, k, j and i.
  hc::array_view<const double, 4> cells() const;

  /// These are public only because nvcc takes no kernel in a private member function.
  void fill();
  double longest_step() const;
  void advance(double step);
  diagnostic sums() const;

 private:
  void fill_halos();

  int n_;
  std::optional<hc::mpi::communicator> group_;  ///< Empty for one rank.
  slab own_;
  hc::index_range<3> interior_;
  hc::array_view<double, 4> now_;
  hc::array_view<double, 4> next_;
  double time_ = 0;
};

}  // namespace flow
