// Sources, sinks and operations as rocPRIM and CUB take them.
#pragma once

#include <hc/detail/steps.hpp>
#include <hc/detail/view/indexed_iterator.hpp>
#include <hc/iterator.hpp>

#include <type_traits>

namespace hc::detail {

template <class Source>
class source_iterator : public indexed_iterator<source_iterator<Source>> {
 public:
  using value_type = element_in<Source>;
  using reference = value_type;
  using pointer = const value_type*;

  explicit source_iterator(const Source& source) : source_(source) {}

  HC_FN value_type operator*() const { return (*this)[0]; }
  HC_FN value_type operator[](std::ptrdiff_t steps) const { return source_.value[this->position_ + steps]; }

 private:
  assignable<Source> source_;
};

template <class T, class Sink>
class sink_iterator : public indexed_iterator<sink_iterator<T, Sink>> {
 public:
  struct reference {
    Sink sink;
    int64_t position;

    // NOLINTNEXTLINE(misc-unconventional-assign-operator)
    HC_FN const reference& operator=(const T& value) const {
      detail::put(sink, position, value);
      return *this;
    }
  };
  using value_type = T;
  using pointer = T*;

  explicit sink_iterator(const Sink& sink) : sink_(sink) {}

  HC_FN reference operator*() const { return (*this)[0]; }
  HC_FN reference operator[](std::ptrdiff_t steps) const { return {sink_.value, this->position_ + steps}; }

 private:
  assignable<Sink> sink_;
};

/// Pointers stay pointers, for the libraries' vector loads and stores.
template <class Source>
auto iterator_over(const Source& source) {
  if constexpr (std::is_pointer_v<Source>) {
    return static_cast<const element_in<Source>*>(source);
  } else {
    return source_iterator<Source>(source);
  }
}

template <class T, class Sink>
auto iterator_into(const Sink& sink) {
  if constexpr (std::is_same_v<Sink, T*>) {
    return sink;
  } else {
    return sink_iterator<T, Sink>(sink);
  }
}

/// The libraries differ in the type that they sum in, unless operands and result have the same one.
template <class Result, class T, class Function>
struct typed_function {
  mutable Function function;

  HC_FN Result operator()(const T& a, const T& b) const { return static_cast<Result>(function(a, b)); }
};

}  // namespace hc::detail
