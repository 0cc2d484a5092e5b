// What HC_SOA knows of its fields at compile time.
#pragma once

#include <hc/detail/platform.hpp>
#include <hc/soa/record.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace hc::detail::soa {

template <class... Fields>
struct list {
  static constexpr std::size_t count = sizeof...(Fields);
};

template <class Ignored, class... Fields>
struct list_of_rest {
  using type = list<Fields...>;
};

/// Lets a macro put a comma before every field.
template <class... Types>
using list_after = typename list_of_rest<Types...>::type;

enum class field_kind { column, matrix, scalar, block };

template <class T>
concept field_value = std::is_trivially_copyable_v<T> && std::is_copy_assignable_v<T> &&
                      !std::is_volatile_v<T> && !std::is_reference_v<T>;

template <class T, field_kind Kind>
struct plain_field {
  static_assert(
      field_value<T>,
      "HC_SOA: a field's type must be trivially copyable and assignable: for an array use std::array");
  static constexpr field_kind kind = Kind;
  static constexpr int components = 1;
  using value = T;
  using element = T;
};

template <class T>
using column_field = plain_field<T, field_kind::column>;
template <class T>
using scalar_field = plain_field<T, field_kind::scalar>;

template <class Matrix>
concept fixed_matrix = requires { requires Matrix::SizeAtCompileTime > 0; };

/// The macro names the stride's type, so that no header of hc includes Eigen.
template <class Matrix, class Stride>
struct matrix_field : column_field<char> {
  static_assert(fixed_matrix<Matrix>, "HC_EIGEN_COLUMN: the type must be an Eigen matrix of fixed size");
};

/// Components are in the matrix's own storage order.
template <fixed_matrix Matrix, class Stride>
struct matrix_field<Matrix, Stride> {
  static constexpr field_kind kind = field_kind::matrix;
  static constexpr int components = Matrix::SizeAtCompileTime;
  using value = Matrix;
  using element = typename Matrix::Scalar;
  using stride = Stride;
  using map = typename Matrix::template StridedMapType<Stride>::type;
  using const_map = typename Matrix::template StridedConstMapType<Stride>::type;
};

template <class Record>
struct block_field {
  static_assert(hc::soa::declared<Record> && !std::is_const_v<Record>,
                "HC_BLOCK: the type must be one that HC_SOA declared");
  static constexpr field_kind kind = field_kind::block;
  using record = Record;
};

template <class... Left, class... Right>
list<Left..., Right...> operator+(list<Left...> left, list<Right...> right);

template <class Fields, field_kind... Kinds>
struct filter;

template <class... Fields, field_kind... Kinds>
struct filter<list<Fields...>, Kinds...> {
  template <class Field>
  using kept = std::conditional_t<((Field::kind == Kinds) || ...), list<Field>, list<>>;
  using type = decltype((list<>() + ... + kept<Fields>()));
};

template <class Record, field_kind... Kinds>
using fields_of_kind = typename filter<typename Record::hc_fields, Kinds...>::type;

template <class Record>
using row_fields = fields_of_kind<Record, field_kind::column, field_kind::matrix>;
template <class Record>
using block_fields = fields_of_kind<Record, field_kind::block>;

/// All but the blocks, in the order of the buffer. The blocks follow them.
template <class Record>
using own_fields = fields_of_kind<Record, field_kind::column, field_kind::matrix, field_kind::scalar>;

/// False if it only groups blocks, and scalars.
template <class Record>
inline constexpr bool has_rows = row_fields<Record>::count != 0 || block_fields<Record>::count == 0;

template <class Record, class Blocks = block_fields<Record>>
struct size_count;

/// How many numbers of rows it takes: its own, and then those of its blocks, depth first.
template <class Record, class... Blocks>
struct size_count<Record, list<Blocks...>> {
  static constexpr std::size_t value =
      ((has_rows<Record> ? 1 : 0) + ... + size_count<typename Blocks::record>::value);
};

/// The position of the first true value, else their number.
template <bool... Values>
inline constexpr std::size_t first_true = [] {
  constexpr bool values[] = {Values..., true};
  std::size_t position = 0;
  while (!values[position]) ++position;
  return position;
}();

template <class Field, class Fields>
inline constexpr std::size_t position_of = 0;
template <class Field, class... Fields>
inline constexpr std::size_t position_of<Field, list<Fields...>> = first_true<std::same_as<Field, Fields>...>;

/// The first of a list.
template <class Fields>
struct front;
template <class First, class... Rest>
struct front<list<First, Rest...>> {
  using type = First;
};

template <bool IsConst, class T>
using const_if = std::conditional_t<IsConst, const T, T>;

/// Reaches the private parts of views and rows. Their names start with `hc_`, so that they hide no field.
struct access {
  template <class Field, class Owner>
  HC_DETAIL_INLINE_FN static decltype(auto) get(const Owner& owner) {
    return owner.template hc_get<Field>();
  }

  template <class Owner>
  HC_DETAIL_INLINE_FN static const auto& parts_of(const Owner& owner) {
    return owner.hc_parts_;
  }

  template <class View>
  HC_FN static const auto& blocks_of(const View& view) {
    return view.hc_blocks_;
  }

  template <class Made, class... Parts>
  HC_DETAIL_INLINE_FN static Made make(const Parts&... parts) {
    return Made(access(), parts...);
  }

  template <class Made, class... Parts>
  static Made make_on_host(const Parts&... parts) {
    return Made(access(), parts...);
  }
};

template <class Self, class Fields>
struct accessors;

/// A member function with the name of each field.
template <class Self, class... Fields>
struct accessors<Self, list<Fields...>> : Fields::template hc_accessor<Self>... {};

}  // namespace hc::detail::soa
