// N-dimensional data that lives on an accelerator.
#pragma once

#include <hc/accelerator.hpp>
#include <hc/array_view.hpp>
#include <hc/copy.hpp>
#include <hc/detail/abi/array_loan.hpp>
#include <hc/exception.hpp>

#include <concepts>
#include <iterator>
#include <utility>
#include <vector>

namespace hc {

namespace detail {

/// The trailing arguments of an array's constructors.
struct array_place {
  array_place() : array_place(accelerator().get_default_view()) {}
  explicit array_place(accelerator_view queue, access_type access = access_type_auto)
      : home(std::move(queue)),
        cpu_access(access == access_type_auto ? home.get_accelerator().get_default_cpu_access_type()
                                              : access) {}
  /// Any other pointer in that place is an iterator.
  explicit array_place(std::same_as<void*> auto memory)
      : array_place(accelerator().get_default_view(), memory) {}
  array_place(accelerator_view queue, accelerator_view staged_for)
      : home(std::move(queue)), associated(std::move(staged_for)) {}
  array_place(accelerator_view queue, void* memory, access_type access = access_type_auto)
      : array_place(std::move(queue), access) {
    borrowed = memory;
  }

  accelerator_view home;
  accelerator_view associated;
  access_type cpu_access = access_type_read_write;
  void* borrowed = nullptr;
};

template <class... Arguments>
concept place_arguments = std::constructible_from<array_place, Arguments...>;

// The nvcc of CUDA 12.4 misjudges this when the bounds are parameters of the requirement.
template <class View, class... Bounds>
concept has_section = requires(View whole) { whole.section(std::declval<Bounds>()...); };

}  // namespace detail

/// Owns its elements, on one accelerator; copies are deep. A kernel captures an `array_view` of it.
///
/// A constructor takes an extent or one to three sizes; then optionally one or two iterators; then optionally
/// a queue, which may be followed by an `access_type`, by a second queue (a staging array, whose host memory
/// is pinned for that queue's accelerator), or by a pointer to accelerator memory to use without owning it.
/// With the default queue, a `void*` alone does the same.
template <detail::possible_element T, int N = 1>
class array {
  static_assert(!std::is_const_v<T>, "an array's elements cannot be const: use array_view<const T>");
  using domain = hc::extent<N>;
  using view = array_view<T, N>;
  using const_view = array_view<const T, N>;

 public:
  static constexpr int rank = N;  ///< The number of dimensions.
  using value_type = T;           ///< Never const.

  /// Not to be assigned to.
  domain extent;

  /// @{ Uninitialised, or filled from the iterators as by `hc::copy`. `place` and `rest` are the optional
  /// arguments that the class describes.
  template <class... Place>
    requires detail::place_arguments<Place...>
  explicit array(const domain& size, Place... place)
      : extent(size), place_(std::move(place)...), view_(create()) {}

  template <std::input_iterator Iterator, class... Place>
    requires detail::place_arguments<Place...>
  array(const domain& size, Iterator first, Place... place) : array(size, std::move(place)...) {
    hc::copy(first, view_);
  }

  template <std::input_iterator Iterator, class... Place>
    requires detail::place_arguments<Place...>
  array(const domain& size, Iterator first, Iterator last, Place... place)
      : array(size, std::move(place)...) {
    hc::copy(first, last, view_);
  }

  template <detail::integer_like A, class... Rest>
    requires(N == 1)
  explicit array(A size, Rest... rest) : array(domain(size), std::move(rest)...) {}

  template <detail::integer_like A, detail::integer_like B, class... Rest>
    requires(N == 2)
  array(A rows, B columns, Rest... rest) : array(domain(rows, columns), std::move(rest)...) {}

  template <detail::integer_like A, detail::integer_like B, detail::integer_like C, class... Rest>
    requires(N == 3)
  array(A planes, B rows, C columns, Rest... rest)
      : array(domain(planes, rows, columns), std::move(rest)...) {}
  /// @}

  /// With the view's extent and a copy of its elements.
  template <class U, class Layout, class... Place>
    requires std::same_as<std::remove_const_t<U>, T> && detail::place_arguments<Place...>
  explicit array(const array_view<U, N, Layout>& source, Place... place)
      : array(source.extent, std::move(place)...) {
    hc::copy(source, view_);
  }

  /// A copy of the elements, in the same place and in memory of its own.
  array(const array& other) : extent(other.extent), place_(other.place_of_copy()), view_(create()) {
    hc::copy(other, view_);
  }

  /// Leaves `other` empty, and in its place.
  // NOLINTNEXTLINE(performance-move-constructor-init)
  array(array&& other) noexcept : extent(other.extent), place_(other.place_), view_(other.view_) {
    other.loan_.recall();
    other.clear();
  }

  /// Takes the other's extent and place. Views of the old elements keep those.
  array& operator=(array other) noexcept {
    loan_.recall();
    extent = other.extent;
    place_ = other.place_;
    view_ = other.view_;
    reader_ = view_;
    loan_.offer(detail::view_access::link_of(view_));
    return *this;
  }

  /// Copies into the elements that it has.
  template <class U, class Layout>
    requires std::same_as<std::remove_const_t<U>, T>
  array& operator=(const array_view<U, N, Layout>& source) {
    hc::copy(source, view_);
    return *this;
  }

  /// Views and commands keep the storage alive.
  ~array() = default;

  /// @{ As it was constructed. Only a staging array's associated queue differs from its own.
  domain get_extent() const { return extent; }
  accelerator_view get_accelerator_view() const { return place_.home; }
  accelerator_view get_associated_accelerator_view() const {
    return place_.associated ? place_.associated : place_.home;
  }
  access_type get_cpu_access_type() const { return place_.cpu_access; }
  /// @}

  /// @{ Elements and projections, as on `array_view`. They bring a copy of the array to the host.
  decltype(auto) operator[](const index<N>& position) { return for_host(view_)[position]; }
  decltype(auto) operator[](const index<N>& position) const { return for_host(reader_)[position]; }
  decltype(auto) operator[](int first) { return (N == 1 ? for_host(view_) : lent_or(view_))[first]; }
  decltype(auto) operator[](int first) const {
    return (N == 1 ? for_host(reader_) : lent_or(reader_))[first];
  }

  template <class... Position>
    requires std::invocable<view, Position...>
  decltype(auto) operator()(const Position&... position) {
    return for_host(view_)(position...);
  }
  template <class... Position>
    requires std::invocable<view, Position...>
  decltype(auto) operator()(const Position&... position) const {
    return for_host(reader_)(position...);
  }
  /// @}

  /// @{ As on `array_view`. With `access_type_none`, `data()` is null on the host, unless the array lives
  /// there.
  T* data() { return data_of(view_); }
  const T* data() const { return data_of(reader_); }
  T* accelerator_pointer() const { return lent_or(view_).accelerator_pointer(); }
  /// @}

  /// @{ As on `array_view`.
  view_iterator<T> begin() { return view_.begin(); }
  view_iterator<T> end() { return view_.end(); }
  view_iterator<const T> begin() const { return reader_.begin(); }
  view_iterator<const T> end() const { return reader_.end(); }
  /// @}

  /// @{ Views of its elements, as on `array_view`.
  view section(const index<N>& origin, const domain& size) { return lent_or(view_).section(origin, size); }
  const_view section(const index<N>& origin, const domain& size) const {
    return lent_or(reader_).section(origin, size);
  }

  template <class... Bounds>
    requires detail::has_section<view, Bounds...>
  view section(const Bounds&... bounds) {
    return lent_or(view_).section(bounds...);
  }
  template <class... Bounds>
    requires detail::has_section<view, Bounds...>
  const_view section(const Bounds&... bounds) const {
    return lent_or(reader_).section(bounds...);
  }

  template <int K>
  array_view<T, K> view_as(const hc::extent<K>& size) {
    return lent_or(view_).view_as(size);
  }
  template <int K>
  array_view<const T, K> view_as(const hc::extent<K>& size) const {
    return lent_or(reader_).view_as(size);
  }

  template <detail::view_element U>
  array_view<U> reinterpret_as() {
    return lent_or(view_).template reinterpret_as<U>();
  }
  template <detail::view_element U>
  array_view<const U> reinterpret_as() const {
    return lent_or(reader_).template reinterpret_as<U>();
  }
  /// @}

  /// `hc::copy(*this, destination)`.
  template <detail::writable Destination>
  void copy_to(Destination&& destination) const {
    hc::copy(reader_, destination);
  }

  /// A copy of the elements, in row-major order.
  operator std::vector<T>() const {
    std::vector<T> elements;
    if constexpr (std::default_initializable<T>) {
      elements.resize(extent.size());
      hc::copy(reader_, elements.begin());
    } else {
      hc::copy(reader_, std::back_inserter(elements));
    }
    return elements;
  }

 private:
  friend struct detail::view_access;

  view create() const {
    return detail::view_access::adopt<view>(
        extent, detail::view_of_new_array(extent.size(), sizeof(T), place_.home,
                                          place_.associated ? &place_.associated : nullptr, place_.borrowed));
  }

  detail::array_place place_of_copy() const {
    detail::refuse_array_capture();
    detail::array_place place = place_;
    place.borrowed = nullptr;
    return place;
  }

  void clear() noexcept {
    extent = domain();
    view_ = detail::bare_view<T>(extent, nullptr);
    reader_ = view_;
  }

  bool is_reachable() const {
    return place_.cpu_access != access_type_none || detail::this_thread_views.in_kernel || is_on_host();
  }

  __attribute__((cold, noinline)) bool is_on_host() const {
    return place_.home.get_accelerator().info().max_group_size == 0;
  }

  /// In a kernel that the plugin has compiled, a bare copy of that member, and otherwise the member.
  template <class View>
  __attribute__((always_inline)) View& lent_or(View& elements) const {
    View* const lent = detail::lent_view(this, elements);
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is a member.
    return lent != nullptr ? *lent : elements;
  }

  template <class View>
  HC_DETAIL_INLINE_FOR_CLANG View& for_host(View& elements) const {
    if (View* const lent = detail::lent_view(this, elements)) return *lent;
    if (!is_reachable()) throw runtime_exception("subscript of an array that has access_type_none");
    return elements;  // NOLINT(bugprone-return-const-ref-from-parameter): a member.
  }

  template <class View>
  auto* data_of(View& elements) const {
    return detail::lent_view(this, elements) != nullptr || is_reachable() ? lent_or(elements).data()
                                                                          : nullptr;
  }

  detail::array_place place_;
  view view_;
  const_view reader_ = view_;
  detail::array_loan loan_{this, detail::view_access::link_of(view_)};
};

}  // namespace hc
