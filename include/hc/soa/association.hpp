// One-to-many associations, such as the hits of each track, that kernels fill.
#pragma once

#include <hc/algorithm/scan.hpp>
#include <hc/array_view.hpp>
#include <hc/atomic_functions.hpp>
#include <hc/detail/abi/association_check.hpp>
#include <hc/parallel_for_each.hpp>
#include <hc/soa/assemble.hpp>
#include <hc/soa/view.hpp>

#include <concepts>
#include <cstdint>
#include <span>

namespace hc {
namespace detail::soa {

template <class T>
struct association_fields {
  HC_SOA(entry, HC_COLUMN(T, value))
  HC_SOA(association, HC_COLUMN(std::uint32_t, stop), HC_BLOCK(entry, contents))
};

}  // namespace detail::soa

namespace soa {

/// An `HC_SOA` that holds a list of values for each key. Its two sizes are the number of keys and the most
/// values that all lists hold together. The block `contents` has the column `value`, and a key's list ends at
/// its `stop`.
template <detail::soa::field_value T = int>
struct association : detail::soa::association_fields<T>::association {};

/// What the kernel of `associate` calls for each pair: `add(key, value)`.
template <detail::soa::field_value T = int>
class adder {
 public:
  /// Any items may call it at once. A key that is out of range fails the future of `associate`.
  HC_FN void operator()(std::int64_t key, const T& value) const {
    if (static_cast<std::uint64_t>(key) >= stops_.size()) {
      if (is_counting_ && hc::atomic_fetch_inc(&losses_->bad_keys) == 0) losses_->a_bad_key = key;
      return;
    }
    const std::uint32_t position = hc::atomic_fetch_inc(&stops_[static_cast<std::size_t>(key)]);
    if (is_counting_) return;
    if (position < values_.size()) {
      values_[position] = value;
    } else {
      hc::atomic_fetch_inc(&losses_->beyond_capacity);
    }
  }

 private:
  friend struct detail::soa::access;

  HC_FN adder(detail::soa::access /*tag*/, std::span<std::uint32_t> stops, std::span<T> values,
              detail::soa::association_losses* losses, bool is_counting)
      : stops_(stops), values_(values), losses_(losses), is_counting_(is_counting) {}

  std::span<std::uint32_t> stops_;
  std::span<T> values_;
  detail::soa::association_losses* losses_;
  bool is_counting_;
};

}  // namespace soa

namespace detail::soa {

template <class T, class View>
struct extra_members<hc::soa::association<T>, View> {
  /// On a view of an `association`: the values of that key, as a `std::span`.
  HC_FN auto of(std::int64_t key) const {
    const View& self = static_cast<const View&>(*this);
    const auto values = self.contents().value();
    // A fill that ran out of room has left stops beyond the end.
    const std::size_t stop = self[key].stop() < values.size() ? self[key].stop() : values.size();
    const std::size_t start = key == 0 ? 0 : self[key - 1].stop();
    return start < stop ? values.subspan(start, stop - start) : values.first(0);
  }
};

struct clear_association {
  array_view<std::uint32_t> stops;
  array_view<association_losses> losses;

  HC_FN void operator()(const index<1>& key) const {
    if (key[0] < stops.extent[0]) stops[key] = 0;
    if (key[0] == 0) losses[0] = {};
  }
};

template <class T, class View, class Kernel, bool IsCounting>
struct association_pass {
  View lists;
  array_view<association_losses> losses;
  Kernel kernel;

  HC_FN void operator()(const index<1>& item) const {
    kernel(item[0], access::make<hc::soa::adder<T>>(lists.stop(), lists.contents().value(), losses.data(),
                                                    IsCounting));
  }
};

}  // namespace detail::soa

namespace soa {
inline namespace HC_DETAIL_TARGET {

/// Replaces the lists. It runs `kernel(item, add)` twice for each item, to count and then to store, so both
/// runs must add the same keys. The order within a list is unspecified. The future fails if a key is out of
/// range or the values exceed the capacity; the lists then hold what fitted. Later users of `lists` need not
/// wait for it.
template <class T, option... Options, std::copy_constructible Kernel>
  requires std::invocable<const Kernel&, int, adder<T>>
completion_future associate(const accelerator_view& queue, const view<association<T>, Options...>& lists,
                            std::int64_t items, Kernel kernel, label name = HC_DETAIL_CALL_SITE) {
  using lists_view = view<association<T>, Options...>;
  using detail::soa::association_losses;
  using detail::soa::association_pass;
  const extent<1> domain(extent<1>(items).size());  // A negative number throws before the lists are cleared.
  const array_view<std::uint32_t> stops = soa::column<&association<T>::stop>(lists);
  const array_view<association_losses> losses(1);
  const int keys = lists.size();
  hc::parallel_for_each(queue, extent<1>(keys != 0 ? keys : 1), detail::soa::clear_association{stops, losses},
                        "clear association");
  hc::parallel_for_each(queue, domain, association_pass<T, lists_view, Kernel, true>{lists, losses, kernel},
                        name);
  // Each list's start, which storing its values then moves to its end.
  hc::exclusive_scan(par.on(queue), stops.begin(), stops.end(), stops.begin(), std::uint32_t{0});
  const completion_future stored = hc::parallel_for_each(
      queue, domain, association_pass<T, lists_view, Kernel, false>{lists, losses, kernel}, name);
  return detail::soa::queue_association_check(queue, stored, losses, keys, lists.contents().size());
}

}  // namespace HC_DETAIL_TARGET
}  // namespace soa
}  // namespace hc
