// A box of indices that need not start at zero.
#pragma once

#include <hc/detail/platform.hpp>
#include <hc/extent.hpp>
#include <hc/index.hpp>

#include <climits>
#include <cstddef>
#include <cstdint>

namespace hc {
namespace detail {

[[noreturn]] HC_API void throw_index_range(const int* lower, const int* upper, int rank);

}  // namespace detail

/// The indices from `lower` up to, and not including, `upper` in every dimension. Bounds may be negative.
template <int N>
class index_range {
 public:
  static constexpr int rank = N;  ///< The number of dimensions.

  /// Holds no index.
  constexpr index_range() = default;

  /// On the host it throws `invalid_compute_domain` if an upper bound is below its lower bound, or if their
  /// distance does not fit an `int`.
  HC_FN constexpr index_range(index<N> lower, index<N> upper) : lower_(lower), upper_(upper) {
#if !HC_DETAIL_DEVICE_PASS
    for (int d = 0; d < N; ++d) {
      const std::int64_t length = std::int64_t{upper[d]} - lower[d];
      if (length < 0 || length > INT_MAX) detail::throw_index_range(&lower[0], &upper[0], N);
    }
#endif
  }

  /// At rank 1 the bounds may be plain integers.
  template <detail::integer_like Lower, detail::integer_like Upper>
    requires(N == 1)
  HC_FN constexpr index_range(Lower lower, Upper upper)
      : index_range(index<1>(hc::extent<1>(lower)[0]), index<1>(hc::extent<1>(upper)[0])) {}

  /// All indices of the extent.
  HC_FN constexpr explicit index_range(hc::extent<N> size) : index_range(index<N>(), index<N>(&size[0])) {}

  /// @{ As they were given.
  HC_FN constexpr const index<N>& lower() const { return lower_; }
  HC_FN constexpr const index<N>& upper() const { return upper_; }
  /// @}

  /// The number of indices in each dimension.
  HC_FN constexpr hc::extent<N> extent() const {
    index<N> lengths = upper_ - lower_;
    return hc::extent<N>(&lengths[0]);
  }

  /// The number of indices. Throws as `extent::size` does.
  HC_FN constexpr std::size_t size() const { return extent().size(); }

  /// Whether each component is within its bounds.
  HC_FN constexpr bool contains(const index<N>& position) const {
    for (int d = 0; d < N; ++d) {
      if (position[d] < lower_[d] || position[d] >= upper_[d]) return false;
    }
    return true;
  }

  /// Whether the bounds are equal.
  HC_FN friend constexpr bool operator==(const index_range& a, const index_range& b) {
    return a.lower_ == b.lower_ && a.upper_ == b.upper_;
  }

 private:
  index<N> lower_;
  index<N> upper_;
};

}  // namespace hc
