// Tells a deep copy where the pointers of a type lead.
#pragma once

#include <hc/detail/abi/present.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

namespace hc {

/// Specialise it for each type that holds pointers or vectors, with `static void describe(T& object, auto&
/// map)`, which calls the members of `shape_map`. A named policy is an empty type, and an overload of
/// `describe` that takes it third. Types with no overload for a policy use their plain `describe`.
template <class T>
struct shape {
  /// @private Marks the types that have no shape.
  using hc_unspecialised = void;
};

/// The policy that every type has.
struct default_policy {};

/// An empty type that chooses among the overloads of `describe`.
template <class Policy>
concept copy_policy = std::is_empty_v<Policy> && std::default_initializable<Policy>;

namespace detail::present {

template <class T>
concept shaped = !requires { typename shape<std::remove_const_t<T>>::hc_unspecialised; };

template <class T, class Policy>
const element_type& element_type_of();

}  // namespace detail::present

/// What `describe` reports to. Pointers are passed as the members themselves, and may be null, alias or form
/// cycles. A member goes only the ways that its own direction and its parent's share, and const data only in.
/// A pointer that is not reported is copied as a number.
template <copy_policy Policy>
class shape_map {
 public:
  /// `pointer` leads to `count` elements. With none, kernels see a null pointer.
  template <detail::present::mappable T>
  void array(T* const __restrict__& pointer, std::integral auto count, direction way = direction::inout) {
    detail::present::add_array(found_, detail::present::slot_of(pointer), static_cast<std::int64_t>(count),
                               detail::present::element_type_of<T, Policy>(), narrowed<T>(way));
  }

  /// `pointer` leads to one object.
  template <detail::present::mappable T>
  void object(T* const __restrict__& pointer, direction way = direction::inout) {
    array(pointer, 1, way);
  }

  /// `pointer` keeps its distance from `base`, which is reported too, wherever it points: past the end, say.
  template <class T, class U>
  void relative(T* const __restrict__& pointer, U* const __restrict__& base) {
    detail::present::add_relative(found_, detail::present::slot_of(pointer), detail::present::slot_of(base));
  }

  /// What `pointer` leads to stays behind. Kernels see a null pointer, and the host keeps its own.
  template <class T>
  void omit(T* const __restrict__& pointer) {
    detail::present::add_omitted(found_, detail::present::slot_of(pointer));
  }

  /// Kernels see an empty vector.
  template <class T>
  void omit(const std::vector<T>& elements) {
    for (T* const& word : words_of(elements)) omit(word);
  }

  /// A member that is held by value and has a shape: a structure, a `std::vector`, or an array of those.
  template <detail::present::shaped T>
  void member(T& value, direction way = direction::inout) {
    describe(found_, const_cast<std::remove_const_t<T>*>(std::addressof(value)), 1, narrowed<T>(way));
  }

 private:
  template <class T, class Named>
  friend const detail::present::element_type& detail::present::element_type_of();
  template <class T>
  friend struct shape;

  shape_map(detail::present::walk& found, direction way) : found_(found), way_(way) {}

  template <class T>
  direction narrowed(direction way) const {
    return detail::present::both(detail::present::both(way, way_), std::is_const_v<T> ? direction::in : way);
  }

  template <class T>
  static void describe(detail::present::walk& found, T* first, std::size_t count, direction way) {
    shape_map map(found, way);
    for (T* each = first; each != first + count; ++each) {
      if constexpr (requires { shape<T>::describe(*each, map, Policy()); }) {
        shape<T>::describe(*each, map, Policy());
      } else {
        shape<T>::describe(*each, map);
      }
    }
  }

  /// Only their addresses are taken. In libstdc++ and libc++ they are the start, the end, and the end of the
  /// capacity.
  template <class T>
  static auto& words_of(const std::vector<T>& elements) {
    static_assert(
        sizeof(elements) == 3 * sizeof(void*),
        "a deep copy needs a std::vector of three pointers: not one of bool, nor one in a debug mode");
    return reinterpret_cast<T* const(&)[3]>(elements);
  }

  detail::present::walk& found_;
  direction way_;
};

/// Kernels may index it, iterate over it and ask for its size, but not resize it.
template <class T>
struct shape<std::vector<T>> {
  /// Reports the elements, and the vector's own pointers to them.
  static void describe(std::vector<T>& elements, auto& map) {
    auto& words = map.words_of(elements);
    map.array(words[0], elements.size());
    map.relative(words[1], words[0]);
    map.relative(words[2], words[0]);
  }
};

/// An array of elements that have a shape.
template <detail::present::shaped T, std::size_t N>
struct shape<T[N]> {
  /// Reports each as a member.
  static void describe(T (&elements)[N], auto& map) {
    for (T& each : elements) map.member(each);
  }
};

/// As for a built-in array.
template <detail::present::shaped T, std::size_t N>
struct shape<std::array<T, N>> {
  /// Reports each as a member.
  static void describe(std::array<T, N>& elements, auto& map) {
    for (T& each : elements) map.member(each);
  }
};

template <class T, class Policy>
const detail::present::element_type& detail::present::element_type_of() {
  using plain = std::remove_const_t<T>;
  static_assert(!std::is_polymorphic_v<T>, "a deep copy cannot move an object with virtual functions");
  if constexpr (shaped<T>) {
    static constexpr element_type type = {
        sizeof(T), alignof(T), [](walk& found, void* first, std::size_t count, direction way) {
          shape_map<Policy>::describe(found, static_cast<plain*>(first), count, way);
        }};
    return type;
  } else {
    static_assert(
        std::is_trivially_destructible_v<T>,
        "a type that owns something needs an hc::shape for a deep copy, and views cannot be inside one");
    static constexpr element_type type = {sizeof(T), alignof(T), nullptr};
    return type;
  }
}

}  // namespace hc
