// The part of soa::view that differs between the host and kernels.
#pragma once

#include <hc/detail/abi/column_set.hpp>
#include <hc/detail/abi/soa_checks.hpp>
#include <hc/detail/soa/soa_cells.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace hc::detail::soa {

/// A field's place, and its stride if it is a matrix.
struct strided_place {
  place where;
  std::ptrdiff_t stride = 0;
};

template <class Fields, bool IsConst, class Settings>
class columns;

/// The fields of a view, other than blocks. While it is tracked its pointers are null, and its column set
/// knows the addresses.
template <class... Fields, bool IsConst, class Settings>
class columns<list<Fields...>, IsConst, Settings> {
  using fields = list<Fields...>;

 public:
  using stored_cells = cells<fields, IsConst, Settings::is_restricted>;

  columns() = default;
  HC_FN columns(int rows, const stored_cells& bare) : rows_(rows), cells_(bare) {}

  columns(int rows, const std::array<strided_place, fields::count>& given) : rows_(rows) {
    const std::array<place, fields::count> places = {given[position_of<Fields, fields>].where...};
    set_ = soa::make_column_set(places);
    (cells_.template at<Fields>().set_stride(given[position_of<Fields, fields>].stride), ...);
    if (is_tracked()) return;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    (point<Fields>(reinterpret_cast<void*>(places[position_of<Fields, fields>].offset)), ...);
  }

  HC_FN columns(const columns& other) noexcept : set_(other.set_), rows_(other.rows_), cells_(other.cells_) {
#if !HC_DETAIL_DEVICE_PASS
    if (this_thread_views.strips_copies) {
      set_ = view_link::bare;
      (forget_origin<Fields>(), ...);
    } else if (is_tracked()) {
      void* addresses[fields::count + 1];
      if (!soa::bind_column_set(set_, !IsConst, addresses)) return;
      set_ = view_link::bare_and_checked;
      (point<Fields>(addresses[position_of<Fields, fields>]), ...);
    }
#endif
  }

  /// Adds const, or changes options.
  template <bool OtherIsConst, class OtherSettings>
  HC_FN explicit columns(const columns<fields, OtherIsConst, OtherSettings>& other)
      : set_(other.set_), rows_(other.rows_), cells_(other.cells_, 0) {
    retain();
  }

  HC_FN columns& operator=(const columns& other) noexcept {
    if (this == &other) return *this;
    other.retain();
    drop();
    set_ = other.set_;
    rows_ = other.rows_;
    cells_ = other.cells_;
    return *this;
  }

  HC_FN ~columns() { drop(); }

  HC_FN int rows() const { return rows_; }

  /// The fields as the calling code reaches them. On the host this makes them all current. With a
  /// `structure`, it checks the row too.
  HC_DETAIL_INLINE_FN cells<fields, IsConst> acquire(const char* structure = nullptr,
                                                     std::int64_t row = 0) const {
    cells<fields, IsConst> reached(cells_, 0);
    const int rows = rows_;
    const bool is_outside =
        structure != nullptr && static_cast<std::uint64_t>(row) >= static_cast<std::uint64_t>(rows);
#if !HC_DETAIL_DEVICE_PASS
    // Read ahead of any test, and tested as one, which lets the optimiser take all of it out of a loop.
    bool has_failed = false;
    const bool is_bare = set_ == view_link::bare;
    view_epoch epoch = {};
    if (HC_DETAIL_IS_HOISTED || !is_bare) {
      epoch = read_record(view_link{set_}.head().epoch);
      const host_address* const on_host = soa::columns_on_host<!IsConst, fields::count>(set_, epoch);
      const host_address steps[] = {on_host[position_of<Fields, fields>]..., on_host[fields::count]};
      (advance(reached.template at<Fields>().first,
               is_bare ? host_address{} : steps[position_of<Fields, fields>]),
       ...);
      has_failed = !is_bare && steps[fields::count] != host_address{};
    }
    const int is_checked = static_cast<int>(may_be_checked() && this_thread_views.in_checked_kernel) |
                           static_cast<int>(checks_host_subscripts(epoch));
    if (static_cast<int>(has_failed) + is_checked != 0) {
      if (has_failed) throw_acquire_failure();
      if (is_outside) refuse_row(structure, row, rows);
    }
#endif
    if (Settings::checks_range && is_outside) refuse_row(structure, row, rows);
    if constexpr (Settings::promised_alignment != 1)
      (assume_aligned(reached.template at<Fields>().first), ...);
    return reached;
  }

  template <class Field>
  strided_place place_of() const {
    if (is_tracked())
      return {soa::place_in(set_, position_of<Field, fields>), cells_.template stride_of<Field>()};
    return {{.offset = reinterpret_cast<std::uintptr_t>(cells_.template first_of<Field>())},
            cells_.template stride_of<Field>()};
  }

  /// False in a kernel's loop on `cpu`, or on a GPU.
  HC_DETAIL_INLINE_FN bool may_be_checked() const {
#if HC_DETAIL_DEVICE_PASS
    return false;
#else
    return set_ != view_link::bare;
#endif
  }

 private:
  template <class, bool, class>
  friend class columns;

  HC_FN bool is_tracked() const { return set_ > view_link::bare_and_checked; }

  HC_DETAIL_INLINE_FN static void refuse_row([[maybe_unused]] const char* structure,
                                             [[maybe_unused]] std::int64_t row, [[maybe_unused]] int rows) {
#if !HC_DETAIL_DEVICE_PASS
    throw_row_outside(structure, row, rows);
#elif defined(__HIP__)
    __builtin_trap();
#else
    __trap();
#endif
  }

  template <class Element>
  HC_DETAIL_INLINE_FN static void advance(Element*& first, host_address bytes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is null while the view is tracked.
    first = reinterpret_cast<Element*>(reinterpret_cast<std::uintptr_t>(first) +
                                       static_cast<std::uintptr_t>(bytes));
  }

  template <class Element>
  HC_DETAIL_INLINE_FN static void assume_aligned(Element*& first) {
    first = static_cast<Element*>(__builtin_assume_aligned(first, Settings::promised_alignment));
  }

  /// Two captured views may be of one collection, so their pointers must not count as unrelated.
  template <class Field>
  void forget_origin() {
    // On the member itself, the statement would hide from GCC that the view is bare.
    auto* first = cells_.template first_of<Field>();
    asm("" : "+r"(first));
    cells_.template at<Field>().first = first;
  }

  template <class Field>
  HC_FN void point(void* address) {
    cells_.template at<Field>().first = static_cast<typename Field::element*>(address);
  }

  HC_FN void retain() const {
#if !HC_DETAIL_DEVICE_PASS
    if (is_tracked()) retain_column_set(set_);
#endif
  }
  HC_FN void drop() const {
#if !HC_DETAIL_DEVICE_PASS
    if (is_tracked()) drop_column_set(set_);
#endif
  }

  std::uintptr_t set_ = view_link::bare_and_checked;  ///< `bare` only in a kernel's loop on `cpu`.
  int rows_ = 0;
  stored_cells cells_;
};

}  // namespace hc::detail::soa
