// Views that move their data, and wait for it, by themselves.
#pragma once

#include <hc/accelerator_view.hpp>
#include <hc/completion_future.hpp>
#include <hc/detail/view/view_base.hpp>
#include <hc/extent.hpp>
#include <hc/index.hpp>
#include <hc/layout.hpp>
#include <hc/view_iterator.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace hc {
namespace detail {

/// Calls `hc::copy`, which is declared after the views.
template <class Source>
struct copier;

template <class Pointer, class T>
concept points_to =
    std::is_pointer_v<Pointer> && std::is_convertible_v<std::remove_pointer_t<Pointer> (*)[], T (*)[]>;

template <class Container, class T>
concept container_of =
    !requires(Container& container) { container.extent[0]; } && requires(Container& container) {
      { container.data() } -> points_to<T>;
      { container.size() } -> std::convertible_to<std::size_t>;
    };

/// A pointer, a built-in array, or a container that outlives the expression.
template <class Source, class T>
concept view_source = points_to<std::decay_t<Source>, T> ||
                      (container_of<std::remove_reference_t<Source>, T> &&
                       (std::is_lvalue_reference_v<Source> || std::ranges::enable_borrowed_range<Source>));

}  // namespace detail

template <detail::possible_element T, int N>
class array;

/// N-dimensional data that kernels capture by value. A launch makes it current on its accelerator, and a host
/// subscript on the host; only stale ranges move. Copies and derived views alias. A const object still
/// writes: use `array_view<const T>` to read. When the last view of host data dies, it waits and writes back.
template <detail::possible_element T, int N = 1, detail::layout_of_rank<N> Layout = layout::row_major>
class array_view : public detail::view_base<T, N, Layout> {
  using base = detail::view_base<T, N, Layout>;
  using access = detail::view_access;
  using domain = hc::extent<N>;
  static constexpr bool has_strides = detail::strided_layout<Layout>;

  // A requires-clause on a constructor that is no template crashes hipcc's clang 15.
  struct unavailable {};
  using mapping_if_writable = std::conditional_t<std::is_const_v<T>, unavailable, layout::mapping<Layout, N>>;

 public:
  static constexpr int rank = N;                    ///< The number of dimensions.
  using value_type = T;                             ///< Const in a view that only reads.
  using layout_type = Layout;                       ///< One of `hc::layout`.
  using mapping_type = layout::mapping<Layout, N>;  ///< An extent converts to it.

  /// Has no elements and no storage, so a subscript throws. Assign another view to it.
  HC_FN array_view() : base(domain(), {}, {.record = detail::view_link::bare_and_checked}) {}

  /// Over host data, which must outlive every view of it. A container that is too short throws.
  template <detail::view_source<T> Source>
  HC_FN array_view(const mapping_type& shape, Source&& source) : base(shape, base::link_to(shape, source)) {}

  /// With no source: storage appears on first use, uninitialised.
  explicit array_view(const mapping_if_writable& shape)
      : base(shape, detail::view_without_source(shape.span_size(), sizeof(T))) {}

  /// @{ With the extent as sizes: over host data, or with no source.
  template <detail::integer_like A, detail::view_source<T> Source>
    requires(N == 1)
  HC_FN array_view(A size, Source&& source) : array_view(domain(size), source) {}

  template <detail::integer_like A, detail::integer_like B, detail::view_source<T> Source>
    requires(N == 2)
  HC_FN array_view(A rows, B columns, Source&& source) : array_view(domain(rows, columns), source) {}

  template <detail::integer_like A, detail::integer_like B, detail::integer_like C,
            detail::view_source<T> Source>
    requires(N == 3)
  HC_FN array_view(A planes, B rows, C columns, Source&& source)
      : array_view(domain(planes, rows, columns), source) {}

  template <detail::integer_like... Sizes>
    requires(sizeof...(Sizes) == N && !std::is_const_v<T>)
  explicit array_view(Sizes... sizes) : array_view(mapping_type(domain(sizes...))) {}
  /// @}

  /// @{ Over an array, whose storage it keeps alive.
  array_view(array<std::remove_const_t<T>, N>& source) : array_view(detail::view_access::view_of(source)) {}
  template <class U>
    requires std::same_as<const U, T>
  array_view(const array<U, N>& source) : array_view(detail::view_access::view_of(source)) {}
  /// @}

  /// Adds const, or forgets which dimension is contiguous.
  template <class U, class Other>
    requires(detail::points_to<U*, T> && !(std::same_as<U, T> && std::same_as<Other, Layout>) &&
             (std::same_as<Other, Layout> ||
              (std::same_as<Layout, layout::strided> && detail::strided_layout<Other>)))
  HC_FN array_view(const array_view<U, N, Other>& other)
      : base(other.extent, access::strides_in(other), access::share(other)) {}

  /// @{ Copies alias. They are inlined even on cold paths, so that a kernel keeps its views in registers.
  __attribute__((always_inline)) array_view(const array_view&) noexcept = default;
  array_view& operator=(const array_view&) noexcept = default;
  __attribute__((always_inline)) ~array_view() = default;
  /// @}

  /// The member `extent`.
  HC_FN domain get_extent() const { return this->extent; }

  /// The number of elements.
  HC_FN std::size_t size() const { return this->extent.size(); }

  /// The extent with the strides.
  HC_FN mapping_type mapping() const {
    return detail::view_access::mapping<Layout>(this->extent, this->strides_);
  }

  /// @{ On the host these acquire the whole view: they wait for its writers, and fetch what is stale. Through
  /// a writable view they make device copies stale. The reference holds until the next launch or copy.
  HC_DETAIL_INLINE_FN T& operator[](const index<N>& position) const { return this->element(position); }
  HC_DETAIL_INLINE_FN T& operator()(const index<N>& position) const { return this->element(position); }

  template <detail::integer_like... Indices>
    requires(sizeof...(Indices) == N && N > 1)
  HC_DETAIL_INLINE_FN T& operator()(Indices... indices) const {
    return this->element(index<N>(indices...));
  }
  /// @}

  /// @{ At rank 1 an element. Otherwise a view of one rank less, with the first dimension fixed.
  HC_DETAIL_INLINE_FN decltype(auto) operator[](int first) const {
    if constexpr (N == 1) {
      return this->element(index<1>(first));
    } else {
      static_assert(has_strides, "a tiled view has no projections");
      using result = std::conditional_t<std::same_as<Layout, layout::row_major>, Layout, layout::strided>;
      index<N> origin;
      origin[0] = first;
      domain size = this->extent;
      size[0] = 1;
      this->check_inside("projection", origin, size);
      detail::stride_list<N - 1> strides;
      const detail::stride_list<N> own = this->strides_;  // A loop over the member would keep it in memory.
      for (int d = 1; d < N; ++d) strides.values[d - 1] = own.values[d];
      return access::make<array_view<T, N - 1, result>>(hc::extent<N - 1>(&size[1]), strides,
                                                        this->link_at(first * this->strides_.values[0]));
    }
  }
  HC_DETAIL_INLINE_FN decltype(auto) operator()(int first) const { return (*this)[first]; }
  /// @}

  /// The first element; on the host it acquires like a subscript.
  HC_FN T* data() const { return this->first_element(); }

  /// @{ Iterators over all elements in the row-major order of their indices, for algorithms. They skip the
  /// gaps of a section or a strided view. A view with gaps in more than four dimensions throws.
  view_iterator<T> begin() const
    requires has_strides
  {
    domain size = this->extent;
    if constexpr (N == 1 && !std::same_as<Layout, layout::strided>) return {this->link_, size[0], {}};
    return {this->link_, static_cast<std::int64_t>(size.size()),
            detail::spacing_of<N>(&size[0], this->strides_.values)};
  }
  view_iterator<T> end() const
    requires has_strides
  {
    return begin() + static_cast<std::ptrdiff_t>(this->extent.size());
  }
  /// @}

  /// @{ A part that keeps this view's strides. One that is out of bounds throws. By default it starts at
  /// zero, and reaches to the end.
  HC_FN array_view section(const index<N>& origin, const domain& size) const
    requires has_strides
  {
    this->check_inside("section", origin, size);
    return array_view(size, this->strides_, this->link_at(detail::offset_in<Layout>(this->strides_, origin)));
  }
  HC_FN array_view section(const index<N>& origin) const { return section(origin, this->extent - origin); }
  HC_FN array_view section(const domain& size) const { return section(index<N>(), size); }
  /// @}

  /// The origin, then the size.
  template <detail::integer_like... Values>
    requires(sizeof...(Values) == N + N)
  HC_FN array_view section(Values... values) const {
    hc::extent<2 * N> both(values...);
    return section(index<N>(&both[0]), domain(&both[N]));
  }

  /// The first elements in another shape. The view must have no gaps, and enough elements.
  template <int K>
  HC_FN array_view<T, K> view_as(const hc::extent<K>& size) const
    requires std::same_as<Layout, layout::row_major>
  {
    const std::size_t count = this->contiguous_size("view_as");
    base::require(size.size() <= count, "view_as", "an extent of ", size.size(),
                  " elements exceeds the view's ", count);
    const layout::mapping<Layout, K> shape(size);
    return access::adopt<array_view<T, K>>(shape, this->link_at(0));
  }

  /// The same bytes as elements of another type. The view must have no gaps, and leave no bytes over.
  template <detail::view_element U>
  HC_FN auto reinterpret_as() const
    requires std::same_as<Layout, layout::row_major>
  {
    const std::size_t bytes = this->contiguous_size("reinterpret_as") * sizeof(T);
    base::require(bytes % sizeof(U) == 0, "reinterpret_as", "", bytes, " bytes are no multiple of ",
                  sizeof(U));
    base::require(this->link_.offset % alignof(U) == 0, "reinterpret_as", "the offset of ",
                  this->link_.offset, " bytes is no multiple of the alignment of ", alignof(U));
    using result = array_view<std::conditional_t<std::is_const_v<T>, const U, U>>;
    const typename result::mapping_type shape(hc::extent<1>(bytes / sizeof(U)));
    return access::adopt<result>(shape, this->link_at(0));
  }

  /// @{ Makes the source hold the latest data; the first form waits for that. Other copies stay valid.
  void synchronize() const { detail::synchronize_view_now(this->link_, this->shape()); }
  completion_future synchronize_async() const {
    return detail::synchronize_view(this->link_, this->shape(), nullptr);
  }
  /// @}

  /// @{ Makes the data current on the queue's accelerator.
  void synchronize_to(const accelerator_view& queue) const { synchronize_to_async(queue).get(); }
  completion_future synchronize_to_async(const accelerator_view& queue) const {
    return detail::synchronize_view(this->link_, this->shape(), &queue);
  }
  /// @}

  /// Gives up the contents of exactly this view's elements, which saves their next transfer.
  void discard_data() const
    requires(!std::is_const_v<T>)
  {
    detail::discard_view(this->link_, this->shape());
  }

  /// Declares that the source was changed directly, so that other copies are stale.
  void refresh() const { detail::refresh_view(this->link_, this->shape()); }

  /// `hc::copy(*this, destination)`, which is in `<hc/copy.hpp>`.
  template <class Destination>
    requires requires(const array_view& source, Destination& to) {
      detail::copier<array_view>::copy(source, to);
    }
  void copy_to(Destination&& destination) const {
    detail::copier<array_view>::copy(*this, destination);
  }

  /// The queue of the array behind it, else the default queue of `host`.
  accelerator_view get_source_accelerator_view() const { return detail::home_of_view(this->link_); }

  /// Waits until the data is current at its source, and returns its address there, which stays fixed. Call it
  /// again before each untracked use. In a kernel it gives the address that the kernel's subscripts use.
  HC_DETAIL_INLINE_FN T* accelerator_pointer() const {
#if !HC_DETAIL_DEVICE_PASS
    if (this->link_.record != detail::view_link::bare && !detail::this_thread_views.in_kernel)
      return expose(this->extent, this->strides_, this->link_);
#endif
    return this->first_element();
  }

 private:
  friend struct detail::view_access;

  /// It takes copies, so that a kernel's view can stay in registers.
  static T* expose(domain size, detail::stride_list<N> strides, detail::view_link link) {
    return static_cast<T*>(detail::expose_view(link, base::shape_of(size, strides)));
  }

  HC_FN array_view(const domain& size, const detail::stride_list<N>& strides,
                   const detail::view_link& counted)
      : base(size, strides, counted) {}
  HC_FN array_view(const mapping_type& shape, const detail::view_link& counted, std::nullptr_t /*tag*/)
      : base(shape, counted) {}
};

/// Which views' device copies go first when memory runs out. It applies to the view's whole storage.
template <class T, int N, class Layout>
void set_priority(const array_view<T, N, Layout>& view, memory_priority priority) {
  detail::set_view_priority(detail::view_access::link_of(view), priority);
}

}  // namespace hc
