// A pointer for each field: what views, rows and iterators are made of.
#pragma once

#include <hc/detail/soa/soa_fields.hpp>

#include <cstddef>

namespace hc::detail::soa {

template <class Field, class Element, bool IsRestricted>
struct cell_pointer {
  Element* first = nullptr;
};
template <class Field, class Element>
struct cell_pointer<Field, Element, true> {
  Element* __restrict__ first = nullptr;
};

/// In elements, from one component of a matrix to the next. Other fields store nothing.
template <class Field, bool = Field::kind == field_kind::matrix>
struct cell_stride {
  HC_FN std::ptrdiff_t stride() const { return 0; }
  HC_FN void set_stride(std::ptrdiff_t /*elements*/) {}
};
template <class Field>
struct cell_stride<Field, true> {
  HC_FN std::ptrdiff_t stride() const { return stride_; }
  HC_FN void set_stride(std::ptrdiff_t elements) { stride_ = elements; }

 private:
  std::ptrdiff_t stride_ = 0;
};

template <class Field, bool IsConst>
using element_in = const_if<IsConst, typename Field::element>;

template <class Field, bool IsConst, bool IsRestricted = false>
struct cell : cell_pointer<Field, element_in<Field, IsConst>, IsRestricted>, cell_stride<Field> {
  cell() = default;
  HC_DETAIL_INLINE_FN cell(element_in<Field, IsConst>* start, std::ptrdiff_t elements) {
    this->first = start;
    this->set_stride(elements);
  }

  HC_DETAIL_INLINE_FN element_in<Field, IsConst>& component(int which) const {
    return this->first[which * this->stride()];
  }
};

template <class Fields, bool IsConst, bool IsRestricted = false>
struct cells;

/// Bases and not an array, so that the optimiser keeps only the pointers that a kernel uses.
template <class... Fields, bool IsConst, bool IsRestricted>
struct cells<list<Fields...>, IsConst, IsRestricted> : cell<Fields, IsConst, IsRestricted>... {
  cells() = default;

  /// The same fields of `source`, that many rows on.
  template <class Source>
  HC_DETAIL_INLINE_FN cells([[maybe_unused]] const Source& source, [[maybe_unused]] std::ptrdiff_t rows)
      : cell<Fields, IsConst, IsRestricted>(source.template first_of<Fields>() + rows,
                                            source.template stride_of<Fields>())... {}

  template <class Field>
  HC_DETAIL_INLINE_FN const cell<Field, IsConst, IsRestricted>& at() const {
    return *this;
  }
  template <class Field>
  HC_DETAIL_INLINE_FN cell<Field, IsConst, IsRestricted>& at() {
    return *this;
  }
  template <class Field>
  HC_DETAIL_INLINE_FN element_in<Field, IsConst>* first_of() const {
    return at<Field>().first;
  }
  template <class Field>
  HC_DETAIL_INLINE_FN std::ptrdiff_t stride_of() const {
    return at<Field>().stride();
  }
};

}  // namespace hc::detail::soa
