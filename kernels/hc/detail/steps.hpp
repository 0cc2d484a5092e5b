// What primitives work on. A source has `source[i]`, and a sink takes `put(sink, i, value)`. Pointers are
// both. They are made from structures and not from lambdas, which nvcc could not hand to a kernel from a
// template.
#pragma once

#include <hc/detail/platform.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <type_traits>
#include <utility>

namespace hc::detail {

using std::int64_t;

/// The positions or counts that an algorithm gives.
struct tally {
  int64_t first = 0;
  int64_t second = 0;
};

template <std::size_t Position, class T>
struct step_part {
  mutable T value;  // Each thread has its own copy of a user's function, which may have state.
};

template <class Step, class Positions, class... Parts>
struct bound_step;

template <class Step, std::size_t... Positions, class... Parts>
struct bound_step<Step, std::index_sequence<Positions...>, Parts...> : step_part<Positions, Parts>... {
  HC_FN decltype(auto) operator[](int64_t i) const {
    return Step::at(i, this->step_part<Positions, Parts>::value...);
  }

  template <class T>
  HC_FN void take(int64_t i, T&& element) const {
    Step::take(i, static_cast<T&&>(element), this->step_part<Positions, Parts>::value...);
  }
};

/// A source that calls `Step::at(i, parts...)`, or a sink that calls `Step::take(i, value, parts...)`.
template <class Step, class... Parts>
bound_step<Step, std::index_sequence_for<Parts...>, Parts...> with(const Parts&... parts) {
  return {{parts}...};
}

template <class Source>
struct element_of_source {
  using type = std::remove_cvref_t<decltype(std::declval<const Source&>()[0])>;
};

/// An iterator whose reference is an object that stands for the element, as that of a zip iterator does.
template <class Source>
concept proxy_source =
    std::indirectly_readable<Source> && !std::is_reference_v<std::iter_reference_t<Source>> &&
    std::is_constructible_v<std::iter_value_t<Source>, std::iter_rvalue_reference_t<Source>>;

template <proxy_source Source>
struct element_of_source<Source> {
  using type = std::iter_value_t<Source>;
};

/// The type that can hold a copy of an element.
template <class Source>
using element_in = typename element_of_source<Source>::type;

template <class Sink>
concept holds_numbers = std::is_arithmetic_v<std::remove_cvref_t<decltype(std::declval<const Sink&>()[0])>>;

/// A number is converted without a warning, as it is in the standard algorithms.
template <class Sink, class T>
HC_FN void put(const Sink& sink, int64_t i, T&& value) {
  if constexpr (requires { sink.take(i, static_cast<T&&>(value)); }) {
    sink.take(i, static_cast<T&&>(value));
  } else if constexpr (holds_numbers<Sink> && std::is_arithmetic_v<std::remove_cvref_t<T>>) {
    sink[i] = static_cast<std::remove_cvref_t<decltype(sink[i])>>(value);
  } else {
    sink[i] = static_cast<T&&>(value);
  }
}

HC_FN constexpr int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
HC_FN constexpr int64_t larger(int64_t a, int64_t b) { return a < b ? b : a; }
HC_FN constexpr int64_t pieces_of(int64_t count, int64_t piece) {
  return count == 0 ? 0 : (count - 1) / piece + 1;
}

/// A cast alone would also take an element for the first member of an aggregate.
template <class T, class Element>
HC_FN T as_sum(Element&& element) {
  static_assert(std::is_convertible_v<Element, T>,
                "an element must convert to the type of the sum: transform it first");
  return static_cast<T>(static_cast<Element&&>(element));
}

namespace step {

/// The base of the steps that use element `i` of each of their parts, and no other, for position `i`.
struct elementwise {};

struct assign : elementwise {
  HC_FN static void at(int64_t i, auto& sink, auto& source) { detail::put(sink, i, source[i]); }
};

struct position {
  HC_FN static int64_t at(int64_t i) { return i; }
};

struct constant {
  HC_FN static const auto& at(int64_t /*i*/, const auto& value) { return value; }
};

struct shifted {
  HC_FN static decltype(auto) at(int64_t i, auto& source, int64_t shift) { return source[i + shift]; }
};

struct mirrored {
  HC_FN static decltype(auto) at(int64_t i, auto& source, int64_t count) { return source[count - 1 - i]; }
};

/// It is not `elementwise`, because an element that is moved onto itself may be lost.
struct moved {
  HC_FN static decltype(auto) at(int64_t i, auto& source) {
    if constexpr (std::is_lvalue_reference_v<decltype(source[i])>) {
      return static_cast<std::remove_reference_t<decltype(source[i])>&&>(source[i]);
    } else if constexpr (proxy_source<std::remove_cvref_t<decltype(source)>>) {
      // A copy of the proxy would still refer to the element, which may be overwritten next.
      return element_in<std::remove_cvref_t<decltype(source)>>(std::ranges::iter_move(source + i));
    } else {
      return source[i];
    }
  }
};

struct mapped : elementwise {
  HC_FN static auto at(int64_t i, auto& source, auto& function) { return function(source[i]); }
};

struct zipped : elementwise {
  HC_FN static auto at(int64_t i, auto& a, auto& b, auto& function) { return function(a[i], b[i]); }
};

template <class T>
struct converted {
  HC_FN static T at(int64_t i, auto& source) { return detail::as_sum<T>(source[i]); }
};

/// Whether the predicate's answer is `Wanted`.
template <bool Wanted>
struct tested {
  HC_FN static bool at(int64_t i, auto& source, auto& predicate) {
    return static_cast<bool>(predicate(source[i])) == Wanted;
  }
};

struct offset_at {
  HC_FN static int64_t at(int64_t i, auto& offsets) { return static_cast<int64_t>(offsets[i]); }
};

struct negated {
  HC_FN static bool at(int64_t i, auto& flags) { return !flags[i]; }
};

/// Drops what lies past the end of an output view.
struct bounded {
  HC_FN static void take(int64_t i, auto&& value, auto& sink, int64_t room) {
    if (i < room) detail::put(sink, i, static_cast<decltype(value)&&>(value));
  }
};

}  // namespace step

/// The source with elements of exactly that type. A pointer stays one, for the GPU libraries' vector loads.
template <class T, class Source>
auto elements_as(const Source& source) {
  if constexpr (std::is_same_v<element_in<Source>, T>) {
    return source;
  } else {
    return detail::with<step::converted<T>>(source);
  }
}

template <class T>
struct equals {
  T value;
  HC_FN bool operator()(const auto& element) const { return std::equal_to<>()(element, value); }
};

/// A scan without an initial value.
struct no_initial {};

enum class scan_kind { inclusive, exclusive };

}  // namespace hc::detail
