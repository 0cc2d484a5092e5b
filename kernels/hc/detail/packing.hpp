// An algorithm works on a packed copy of a view that has gaps, so that its loops are compiled only for
// pointers.
#pragma once

#include <hc/detail/steps.hpp>
#include <hc/detail/view/element_spacing.hpp>

#include <cstddef>
#include <cstring>

namespace hc::detail {

/// All element types of one size and alignment share the code that packs them.
template <std::size_t Bytes, std::size_t Alignment>
struct alignas(Alignment) raw_element {
  unsigned char bytes[Bytes];
};

/// A copy between the elements of a view, from the position `skipped` on, and consecutive ones.
template <class Element>
struct packing {
  Element* spaced;
  element_spacing spacing;
  int64_t skipped;
  Element* packed;
  bool unpacks;
  const int64_t* limit = nullptr;  ///< If it is not null, only so many elements are copied.

  /// Copies one element, on a GPU.
  HC_FN void operator[](int64_t i) const {
    if (limit != nullptr && i >= *limit) return;
    Element* const home = spaced + spacing.offset_of(skipped + i);
    *(unpacks ? home : packed + i) = *(unpacks ? packed + i : home);
  }

  /// Copies a chunk row by row, on a CPU.
  void operator()(int64_t first, int64_t last) const {
    if (limit != nullptr) last = smaller(last, *limit);
    const int64_t length = spacing.extents[element_spacing::rank - 1];
    const int64_t rows = spacing.extents[element_spacing::rank - 2];
    const int64_t stride = spacing.strides[element_spacing::rank - 1];
    while (first < last) {
      int64_t column = (skipped + first) % length;
      Element* const start = spaced + spacing.offset_of(skipped + first - column);
      const int64_t rows_left = rows - (skipped + first) / length % rows;
      for (int64_t row = 0; row < rows_left && first < last; ++row, column = 0) {
        Element* const home = start + row * spacing.strides[element_spacing::rank - 2] + column * stride;
        const int64_t count = smaller(length - column, last - first);
        unpacks ? copy_row(home, stride, packed + first, 1, count)
                : copy_row(packed + first, 1, home, stride, count);
        first += count;
      }
    }
  }

 private:
  static void copy_row(Element* to, int64_t to_stride, const Element* from, int64_t from_stride,
                       int64_t count) {
    if (to_stride == from_stride) {
      std::memcpy(to, from, static_cast<std::size_t>(count) * sizeof(Element));
    } else {
      for (int64_t i = 0; i < count; ++i)
        std::memcpy(to + i * to_stride, from + i * from_stride, sizeof(Element));
    }
  }
};

/// The packed copies of one run of an algorithm, by the part of the algorithm that each belongs to.
class packed_copies {
 public:
  void add(const void* part, void* copy) { entries_[count_++] = {part, copy}; }

  void* of(const void* part) const {
    int known = 0;
    while (entries_[known].part != part) ++known;
    return entries_[known].copy;
  }

 private:
  struct entry {
    const void* part;
    void* copy;
  };

  entry entries_[8] = {};
  int count_ = 0;
};

}  // namespace hc::detail
