// The part of an algorithm that is a range of a view.
#pragma once

#include <hc/detail/abi/view_link.hpp>
#include <hc/detail/packing.hpp>
#include <hc/detail/sequence.hpp>
#include <hc/detail/view/element_spacing.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace hc::detail {

/// Some consecutive positions of a view. It counts as a view, which the launch finds by copying it, but it
/// may be longer than an extent.
template <class T>
class view_run {
 public:
  view_run(const view_link& whole, const element_spacing& spacing, int64_t position, int64_t count) noexcept
      : link_(whole), spacing_(count > 1 ? spacing : element_spacing()), count_(count) {
    int64_t offset = position;
    if (!is_contiguous()) {
      offset = keep_slices_from(position);
    } else if (!spacing.is_contiguous) {
      offset = count == 0 ? 0 : spacing.offset_of(position);
    }
    const std::size_t skipped = static_cast<std::size_t>(offset) * sizeof(T);
    link_.offset += skipped;
    if (link_.is_tracked()) {
      retain_view(link_.record);
    } else {
      link_.data = static_cast<std::byte*>(link_.data) + skipped;
    }
  }
  view_run(const view_run& other) noexcept
      : link_(other.link_), spacing_(other.spacing_), skipped_(other.skipped_), count_(other.count_) {
    if (!link_.is_tracked()) return;
    constexpr bool writes = !std::is_const_v<T>;
    if (is_contiguous()) {
      link_ = detail::copy_view(other.link_, detail::shape_of_run(count_, sizeof(T), writes));
    } else {
      const view_shape shape = {
          sizeof(T), element_spacing::rank, other.spacing_.extents, other.spacing_.strides, 0, writes};
      link_ = detail::copy_strided_view(other.link_, shape, spacing_.strides);
    }
  }
  view_run& operator=(const view_run&) = delete;
  ~view_run() {
    if (link_.is_tracked()) drop_view(link_.record);
  }

  /// Null until the launch has bound it.
  T* data() const { return static_cast<T*>(link_.data); }
  int64_t size() const { return count_; }
  bool is_contiguous() const { return spacing_.is_contiguous; }

  auto packing_with(void* packed, bool unpacks) const {
    using element = raw_element<sizeof(T), alignof(T)>;
    return packing<element>{static_cast<element*>(link_.data), spacing_, skipped_,
                            static_cast<element*>(packed), unpacks};
  }

  footprint memory() const {
    const std::size_t bytes = static_cast<std::size_t>(count_) * sizeof(T);
    if (!is_contiguous()) return {0, 0, bytes, sizeof(T), true};
    // The user's memory may also be reached by a pointer, or through a view that was built separately.
    const std::uintptr_t memory =
        link_.is_tracked() ? source_of_view(link_.record) : reinterpret_cast<std::uintptr_t>(link_.data);
    const std::uintptr_t begin = memory + (link_.is_tracked() ? link_.offset : 0);
    return {memory == 0 ? link_.record : 0, begin, begin + bytes, sizeof(T)};
  }

 private:
  /// Narrows the slowest dimension to the slices that hold the run. Returns the offset of the first of them.
  int64_t keep_slices_from(int64_t position) {
    int slowest = 0;
    while (spacing_.extents[slowest] == 1) ++slowest;
    int64_t slice = 1;
    for (int d = slowest + 1; d < element_spacing::rank; ++d) slice *= spacing_.extents[d];
    skipped_ = position % slice;
    spacing_.extents[slowest] = static_cast<int>(pieces_of(skipped_ + count_, slice));
    return position / slice * spacing_.strides[slowest];
  }

  view_link link_;
  element_spacing spacing_;
  int64_t skipped_ = 0;
  int64_t count_;
};

template <class T, use How>
struct view_sequence : sequence {
  view_run<T> view;
  const char* algorithm;
  int64_t position;
  overlap overlaps = overlap::none;

  /// A view with gaps is packed before the algorithm and unpacked after it, which keeps it apart from the
  /// rest.
  void report(overlap_finder& finder, bool keeps_positions) {
    detail::report_range<How>(finder, view.memory(), keeps_positions,
                              view.is_contiguous() ? &overlaps : nullptr);
  }

  void plan(const staging_plan& staging) { keep_in_place_if_possible(overlaps, staging); }

  auto access(auto& primitives, std::byte* /*staged*/) const {
    T* const data = view.is_contiguous() ? view.data() : pack(primitives);
    if constexpr (is_append(How)) {
      return detail::with<step::bounded>(data, view.size());
    } else if constexpr (How == use::read) {
      return detail::input_or_copy(primitives, data, view.size(), overlaps);
    } else {
      return data;
    }
  }

  void write_back([[maybe_unused]] auto& primitives, [[maybe_unused]] const auto* result) const {
    if constexpr (How != use::read) {
      if (view.is_contiguous()) return;
      auto copy = view.packing_with(primitives.copies_to_unpack.of(this), true);
      if constexpr (is_append(How))
        copy.limit = primitives.nearby(How == use::append_first ? &result->first : &result->second);
      primitives.pack(view.size(), copy);
    }
  }

  void verify(const auto& result) const {
    const int64_t written = detail::elements_written<How>(view.size(), result);
    if (written > view.size())
      detail::throw_too_short(algorithm, true, written, position, position + view.size());
  }

 private:
  T* pack(auto& primitives) const {
    auto* const packed = primitives.template temporary<std::remove_const_t<T>>(view.size());
    if constexpr (How != use::read) primitives.copies_to_unpack.add(this, packed);
    if constexpr (needs_contents(How)) primitives.pack(view.size(), view.packing_with(packed, false));
    return packed;
  }
};

}  // namespace hc::detail
