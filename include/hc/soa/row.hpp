// One row of a structure of arrays, and iterators over rows.
#pragma once

#include <hc/detail/soa/soa_cells.hpp>
#include <hc/detail/view/indexed_iterator.hpp>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <type_traits>

namespace hc {
namespace detail::soa {

template <class Record>
using row_cells = cells<row_fields<std::remove_const_t<Record>>, std::is_const_v<Record>>;

template <class Struct, class Field>
concept has_member = requires(Struct& whole) { Field::hc_member_of(whole); };

template <class Struct, class Fields>
inline constexpr bool has_members = false;
template <class Struct, class... Fields>
inline constexpr bool has_members<Struct, list<Fields...>> = (has_member<Struct, Fields> && ...);

/// Moves values between a row and anything else.
template <class Fields>
struct row_copier;

template <class... Fields>
struct row_copier<list<Fields...>> {
  template <class From, class To>
  HC_DETAIL_INLINE_FN static void copy([[maybe_unused]] const From& from, [[maybe_unused]] const To& to) {
    (copy_cell<Fields>(from.template at<Fields>(), to.template at<Fields>()), ...);
  }

  template <class Cells>
  HC_DETAIL_INLINE_FN static void swap([[maybe_unused]] const Cells& a, [[maybe_unused]] const Cells& b) {
    (swap_cells<Fields>(a.template at<Fields>(), b.template at<Fields>()), ...);
  }

  template <class Row, class Struct>
  HC_DETAIL_INLINE_FN static void load([[maybe_unused]] const Row& row, [[maybe_unused]] Struct& whole) {
    (static_cast<void>(Fields::hc_member_of(whole) = access::get<Fields>(row)), ...);
  }

  template <class Struct, class Row>
  HC_DETAIL_INLINE_FN static void store([[maybe_unused]] const Struct& whole,
                                        [[maybe_unused]] const Row& row) {
    (static_cast<void>(access::get<Fields>(row) = Fields::hc_member_of(whole)), ...);
  }

 private:
  template <class Field, class From, class To>
  HC_DETAIL_INLINE_FN static void copy_cell(const From& from, const To& to) {
    for (int c = 0; c < Field::components; ++c) to.component(c) = from.component(c);
  }

  template <class Field, class Cell>
  HC_DETAIL_INLINE_FN static void swap_cells(const Cell& a, const Cell& b) {
    for (int c = 0; c < Field::components; ++c) {
      const typename Field::element kept = a.component(c);
      a.component(c) = b.component(c);
      b.component(c) = kept;
    }
  }
};

}  // namespace detail::soa

namespace soa {

/// A structure with a public member of the same name for each column of `Record`, as `Record` itself has.
template <class Struct, class Record>
concept structure_for =
    detail::soa::has_members<Struct, detail::soa::row_fields<std::remove_const_t<Record>>>;

/// What `view[i]` gives. `row.x()` is a reference, or an `Eigen::Map`. Like any reference it is never
/// rebound: assigning copies the values. On the host it holds until the next launch or copy of that data.
template <declared Record>
class row_reference : public detail::soa::accessors<row_reference<Record>,
                                                    detail::soa::row_fields<std::remove_const_t<Record>>> {
  using hc_value = std::remove_const_t<Record>;
  using hc_copier = detail::soa::row_copier<detail::soa::row_fields<hc_value>>;
  using hc_access = detail::soa::access;

 public:
  /// @{ A copy refers to the same row.
  row_reference(const row_reference&) = default;
  ~row_reference() = default;
  /// @}

  /// Adds const.
  template <class Other>
    requires std::same_as<const Other, Record>
  HC_DETAIL_INLINE_FN row_reference(const row_reference<Other>& other)
      : hc_parts_(hc_access::parts_of(other), 0) {}

  // NOLINTBEGIN(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment): as a reference.
  /// @{ Copies the other row's values into this one.
  HC_DETAIL_INLINE_FN const row_reference& operator=(const row_reference& other) const
    requires(!std::is_const_v<Record>)
  {
    hc_copier::copy(other.hc_parts_, hc_parts_);
    return *this;
  }

  template <std::same_as<const hc_value> Other>
    requires(!std::is_const_v<Record>)
  HC_DETAIL_INLINE_FN const row_reference& operator=(const row_reference<Other>& other) const {
    hc_copier::copy(hc_access::parts_of(other), hc_parts_);
    return *this;
  }
  /// @}

  /// Also `row = {x, y, id}`, with the columns in their order.
  template <structure_for<Record> Struct = hc_value>
    requires(!std::is_const_v<Record>)
  HC_DETAIL_INLINE_FN const row_reference& operator=(const Struct& whole) const {
    hc_copier::store(whole, *this);
    return *this;
  }
  // NOLINTEND(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment)

  /// A copy of the values.
  HC_DETAIL_INLINE_FN operator hc_value() const {
    hc_value whole{};
    hc_copier::load(*this, whole);
    return whole;
  }

 private:
  friend struct detail::soa::access;

  template <class Source>
  HC_DETAIL_INLINE_FN row_reference(hc_access /*tag*/, const Source& source, std::ptrdiff_t position)
      : hc_parts_(source, position) {}

  template <class Field>
  HC_DETAIL_INLINE_FN decltype(auto) hc_get() const {
    if constexpr (Field::kind == detail::soa::field_kind::matrix) {
      using map = std::conditional_t<std::is_const_v<Record>, typename Field::const_map, typename Field::map>;
      return map(hc_parts_.template first_of<Field>(),
                 typename Field::stride(hc_parts_.template stride_of<Field>()));
    } else {
      return *hc_parts_.template first_of<Field>();
    }
  }

  detail::soa::row_cells<Record> hc_parts_;
};

/// Exchanges the values of two rows.
template <declared Record>
  requires(!std::is_const_v<Record>)
HC_FN void swap(row_reference<Record> a, row_reference<Record> b) noexcept {
  using detail::soa::access;
  detail::soa::row_copier<detail::soa::row_fields<Record>>::swap(access::parts_of(a), access::parts_of(b));
}

/// Random access to rows, for loops and the standard's algorithms. It holds as long as a row does.
template <declared Record>
class iterator : public detail::indexed_iterator<iterator<Record>> {
 public:
  /// @{ As `std::iterator_traits` asks.
  using value_type = std::remove_const_t<Record>;
  using reference = row_reference<Record>;
  using pointer = void;
  /// @}

  /// Refers to no view.
  iterator() = default;

  /// @{ A row, as a `row_reference`.
  HC_DETAIL_INLINE_FN reference operator[](std::ptrdiff_t offset) const {
    return detail::soa::access::make<reference>(first_row_, this->position_ + offset);
  }
  HC_DETAIL_INLINE_FN reference operator*() const { return (*this)[0]; }
  /// @}

 private:
  friend struct detail::soa::access;

  template <class Source>
  HC_FN iterator(detail::soa::access /*tag*/, const Source& source) : first_row_(source, 0) {}

  detail::soa::row_cells<Record> first_row_;
};

}  // namespace soa
}  // namespace hc
