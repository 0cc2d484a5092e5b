// What kernels take to reach a structure of arrays.
#pragma once

#include <hc/detail/kernel/coordinates.hpp>
#include <hc/detail/soa/soa_columns.hpp>
#include <hc/index.hpp>
#include <hc/soa/declare.hpp>
#include <hc/soa/options.hpp>
#include <hc/soa/row.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace hc::soa {

template <declared Record, option... Options>
class view;

/// A matrix column in bare memory. Component `c` of row `i` is `first[c * stride + i]`, and components are in
/// the matrix's storage order.
template <class T>
struct matrix_pointer {
  T* first;               ///< Component 0 of row 0.
  std::ptrdiff_t stride;  ///< In elements; at least the number of rows.
};

/// Deduces the element type.
template <class T>
matrix_pointer(T*, std::ptrdiff_t) -> matrix_pointer<T>;

}  // namespace hc::soa

namespace hc::detail::soa {

template <class Field, bool IsConst, class... Options>
struct block_view {
  using type = hc::soa::view<const_if<IsConst, typename Field::record>, Options...>;
  type value;
};

template <class Fields, bool IsConst, class... Options>
struct block_views;

template <class... Fields, bool IsConst, class... Options>
struct block_views<list<Fields...>, IsConst, Options...> : block_view<Fields, IsConst, Options...>... {
  block_views() = default;

  /// Adds const, or changes options.
  template <bool OtherIsConst, class... OtherOptions>
  HC_FN explicit block_views(
      [[maybe_unused]] const block_views<list<Fields...>, OtherIsConst, OtherOptions...>& other)
      : block_view<Fields, IsConst, Options...>{other.template at<Fields>()}... {}

  /// From anything that makes a view in `at<Field>()`. It is asked in the fields' order.
  template <class Source>
  block_views(access /*tag*/, [[maybe_unused]] const Source& source)
      : block_view<Fields, IsConst, Options...>{source.template at<Fields>()}... {}

  template <class Field>
  HC_FN const auto& at() const {
    return static_cast<const block_view<Field, IsConst, Options...>&>(*this).value;
  }
  template <class Field>
  HC_FN auto& at() {
    return static_cast<block_view<Field, IsConst, Options...>&>(*this).value;
  }
};

/// Whether `Argument` can stand for that field in a view over bare memory.
template <class Argument, class Field, bool IsConst, class... Options>
constexpr bool is_memory_for() {
  if constexpr (Field::kind == field_kind::block) {
    return std::convertible_to<Argument, typename block_view<Field, IsConst, Options...>::type>;
  } else if constexpr (Field::kind == field_kind::matrix) {
    return std::same_as<Argument, hc::soa::matrix_pointer<typename Field::element>> ||
           std::same_as<Argument, hc::soa::matrix_pointer<element_in<Field, IsConst>>>;
  } else {
    return std::same_as<Argument, typename Field::element*> ||
           std::same_as<Argument, element_in<Field, IsConst>*>;
  }
}

template <class Arguments, class Fields, bool IsConst, class... Options>
inline constexpr bool is_memory_for_all = false;
template <class... Arguments, class... Fields, bool IsConst, class... Options>
  requires(sizeof...(Arguments) == sizeof...(Fields))
inline constexpr bool is_memory_for_all<list<Arguments...>, list<Fields...>, IsConst, Options...> =
    (soa::is_memory_for<Arguments, Fields, IsConst, Options...>() && ...);

/// Histograms and associations give their views more members.
template <class Record, class View>
struct extra_members {};

}  // namespace hc::detail::soa

namespace hc::soa {

/// The rows, columns and scalars of an `HC_SOA`; `view<const Record>` only reads. Kernels take it by value,
/// and copies alias. A view of a `collection` is coherent like an `array_view`, and keeps the storage alive.
///
/// Each field gives it a member function: a column as a `std::span`, a scalar as a reference, a block as a
/// view, and a matrix column as a `matrix_pointer`. On the host, those and rows acquire the whole view but
/// for its blocks, and hold until the next launch or copy of that data.
template <declared Record, option... Options>
class view : public detail::soa::accessors<view<Record, Options...>, typename Record::hc_fields>,
             public detail::soa::extra_members<std::remove_const_t<Record>, view<Record, Options...>> {
  using hc_plain = std::remove_const_t<Record>;
  using hc_access = detail::soa::access;
  using hc_settings = detail::soa::settings<Options...>;
  using hc_kind = detail::soa::field_kind;
  static constexpr bool hc_is_const = std::is_const_v<Record>;
  static constexpr bool hc_has_rows = detail::soa::has_rows<hc_plain>;
  using hc_columns = detail::soa::columns<detail::soa::own_fields<hc_plain>, hc_is_const, hc_settings>;
  using hc_blocks = detail::soa::block_views<detail::soa::block_fields<hc_plain>, hc_is_const, Options...>;

 public:
  /// No rows. Its scalars throw.
  view() = default;

  /// Over bare memory, which is never moved or waited for. It takes, for each field in order, a pointer, a
  /// `matrix_pointer` or a block's view. On the host a bad size, or a null or misaligned pointer, throws.
  template <detail::integer_like Size, class... Memory>
    requires detail::soa::is_memory_for_all<detail::soa::list<Memory...>, typename Record::hc_fields,
                                            hc_is_const, Options...>
  HC_FN view(Size rows, Memory... memory) {
#if !HC_DETAIL_DEVICE_PASS
    detail::soa::checked_rows(Record::hc_name, static_cast<std::int64_t>(rows));
#endif
    hc_point_all(static_cast<int>(rows), typename Record::hc_fields(), memory...);
  }

  /// Adds const, or changes options in any way that promises no more alignment.
  template <class Other, class... OtherOptions>
    requires((std::same_as<Other, Record> || std::same_as<const Other, Record>) &&
             detail::soa::settings<OtherOptions...>::promised_alignment >= hc_settings::promised_alignment)
  HC_FN view(const view<Other, OtherOptions...>& other)
      : hc_parts_(hc_access::parts_of(other)), hc_blocks_(hc_access::blocks_of(other)) {}

  /// The number of rows. Blocks have their own.
  HC_FN int size() const
    requires hc_has_rows
  {
    return hc_parts_.rows();
  }

  /// @{ A row. Its position is checked on `checked`, and with `range_checked`.
  HC_DETAIL_INLINE_FN row_reference<Record> operator[](std::int64_t position) const
    requires hc_has_rows
  {
    return hc_access::make<row_reference<Record>>(hc_parts_.acquire(Record::hc_name, position), position);
  }
  HC_DETAIL_INLINE_FN row_reference<Record> operator[](const index<1>& position) const
    requires hc_has_rows
  {
    return (*this)[position[0]];
  }
  /// @}

  /// @{ Over all rows, which they acquire as a subscript does.
  HC_FN iterator<Record> begin() const
    requires hc_has_rows
  {
    return hc_access::make<iterator<Record>>(hc_parts_.acquire());
  }
  HC_FN iterator<Record> end() const
    requires hc_has_rows
  {
    return begin() + size();
  }
  /// @}

 private:
  friend struct detail::soa::access;

  /// `source` has `at<Field>()` for each block.
  template <class Places, class Source>
  view(hc_access tag, int rows, const Places& places, const Source& source)
      : hc_parts_(rows, places), hc_blocks_(tag, source) {}

  template <class Field>
  HC_DETAIL_INLINE_FN decltype(auto) hc_get() const {
    if constexpr (Field::kind == hc_kind::block) {
      return hc_blocks_.template at<Field>();
    } else {
      using element = detail::soa::element_in<Field, hc_is_const>;
      const auto fields = hc_parts_.acquire();
      element* const first = fields.template first_of<Field>();
      if constexpr (Field::kind == hc_kind::column) {
        return std::span<element>(first, static_cast<std::size_t>(hc_parts_.rows()));
      } else if constexpr (Field::kind == hc_kind::matrix) {
        return matrix_pointer<element>{first, fields.template stride_of<Field>()};
      } else {
#if !HC_DETAIL_DEVICE_PASS
        if (hc_parts_.may_be_checked() && first == nullptr)
          detail::soa::throw_misuse(Record::hc_name, "a view with no memory has no scalar ", Field::hc_name);
#endif
        return *first;
      }
    }
  }

  template <class... Fields, class... Memory>
  HC_FN void hc_point_all(int rows, detail::soa::list<Fields...> /*fields*/, const Memory&... memory) {
    typename hc_columns::stored_cells own;
    (hc_point<Fields>(own, rows, memory), ...);
    hc_parts_ = hc_columns(rows, own);
  }

  template <class Field, class Cells, class Memory>
  HC_FN void hc_point([[maybe_unused]] Cells& own, [[maybe_unused]] int rows, const Memory& memory) {
    if constexpr (Field::kind == hc_kind::block) {
      hc_blocks_.template at<Field>() = memory;
    } else {
      auto& target = own.template at<Field>();
      if constexpr (Field::kind == hc_kind::matrix) {
        target = {memory.first, memory.stride};
      } else {
        target = {memory, 0};
      }
#if !HC_DETAIL_DEVICE_PASS
      constexpr std::size_t natural = alignof(typename Field::element);
      constexpr std::size_t promised = hc_settings::promised_alignment;
      detail::soa::check_memory(Record::hc_name, Field::hc_name, target.first,
                                rows != 0 || Field::kind == hc_kind::scalar,
                                natural > promised ? natural : promised);
      if (Field::components > 1 && target.stride() < rows)
        detail::soa::throw_misuse(Record::hc_name, "the number of rows exceeds the stride of ",
                                  Field::hc_name);
#endif
    }
  }

  hc_columns hc_parts_;
  [[no_unique_address]] hc_blocks hc_blocks_;
};

}  // namespace hc::soa
