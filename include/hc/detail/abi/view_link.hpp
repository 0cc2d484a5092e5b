// The untyped part of a view, and what the runtime does with it.
#pragma once

#include <hc/accelerator_view.hpp>
#include <hc/completion_future.hpp>
#include <hc/detail/platform.hpp>
#include <hc/memory_hints.hpp>

#include <cstddef>
#include <cstdint>

namespace hc::detail {

/// These have types of their own so that, to the optimiser, no store to an element can change them.
enum class view_epoch : std::uint64_t {};
enum class host_address : std::uintptr_t {};

/// Epochs are odd while `checked` is the default accelerator. A subscript reads the epoch anyway.
constexpr bool checks_host_subscripts(view_epoch epoch) {
  return (static_cast<std::uint64_t>(epoch) & 1) != 0;
}

/// The head of a storage record.
struct view_record {
  /// Renewed whenever what the host has acquired may no longer hold. No two records ever share one.
  view_epoch epoch = {};

  /// Where the storage starts if the host may read all of it, and if it may write all of it; else zero.
  host_address granted[2] = {};

  /// Where it starts for kernels on `cpu` that hold a reference to its array; zero until there has been one.
  host_address lent = {};
};

/// A plain load, which unlike an atomic one can leave a loop. Another thread's change to the word matters
/// only if it concerns the same elements, and then the program has synchronised with that thread.
template <class Word>
Word read_record(const Word& word) {
#ifdef HC_DETAIL_THREAD_SANITIZER
  Word value;
  __atomic_load(&word, &value, __ATOMIC_ACQUIRE);
  return value;
#else
  return word;
#endif
}

/// A view is tracked on the host. Bound into a kernel, or made in one, it is a bare pointer.
struct view_link {
  static constexpr std::uintptr_t bare = 0;
  static constexpr std::uintptr_t bare_and_checked = 1;

  std::uintptr_t record = bare;  ///< One of those, or a `view_record*`.
  void* data = nullptr;          ///< Only if it is bare.
  std::size_t offset = 0;        ///< In the storage, in bytes.

  HC_FN bool is_tracked() const { return record > bare_and_checked; }

  /// There is always one to read, and no branch on the way, so that the read can leave a loop.
  const view_record& head() const {
    static constexpr view_record of_bare_views;
    const auto fallback = reinterpret_cast<std::uintptr_t>(&of_bare_views);
    const std::uintptr_t if_tracked = std::uintptr_t{0} - static_cast<std::uintptr_t>(is_tracked());
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return *reinterpret_cast<const view_record*>(
        fallback ^ ((record ^ fallback) & if_tracked));  // NOLINT(performance-no-int-to-ptr)
  }

  /// 1 if subscripts are compared with the extent, and else 0. It has no branch either.
  __attribute__((always_inline)) int is_checked() const {
    return static_cast<int>(record == bare_and_checked) |
           static_cast<int>(checks_host_subscripts(read_record(head().epoch)));
  }
};

/// The elements of a view. The pointers are valid for one call.
struct view_shape {
  std::size_t element_bytes;
  int rank;
  const int* extents;
  const std::int64_t* strides;  ///< Null if the elements fill `span_size` in an order of their own.
  std::size_t span_size;
  bool writes;
};

/// Elements that follow one another. There may be more than an extent can hold.
inline view_shape shape_of_run(std::int64_t count, std::size_t element_bytes, bool writes) noexcept {
  return {element_bytes, 0, nullptr, nullptr, static_cast<std::size_t>(count), writes};
}

// A function that returns a link counts it as a view. `drop_view` ends that.

HC_API view_link view_over_host(const void* source, std::size_t count, std::size_t element_bytes);
HC_API view_link view_without_source(std::size_t count, std::size_t element_bytes);

/// On `home`'s accelerator, in `borrowed` if that is not null. A `staged_for` pins its host memory.
HC_API view_link view_of_new_array(std::size_t count, std::size_t element_bytes, const accelerator_view& home,
                                   const accelerator_view* staged_for, void* borrowed);

/// Counts one more view.
HC_API void retain_view(std::uintptr_t record) noexcept;

/// The address of the user's memory that the storage was built over, or zero.
HC_API std::uintptr_t source_of_view(std::uintptr_t record) noexcept;

/// For a copy of a tracked view. During a launch it reports the view, or binds it.
HC_API view_link copy_view(const view_link& original, const view_shape& shape) noexcept;

/// The same for a view with strides. A launch may pack its elements on the device, and then changes
/// `strides`.
HC_API view_link copy_strided_view(const view_link& original, const view_shape& shape,
                                   std::int64_t* strides) noexcept;

/// The last view of a source waits, and writes back.
HC_API void drop_view(std::uintptr_t record) noexcept;

// These throw on a view that is not tracked.

/// A null `target` means the view's source.
HC_API completion_future synchronize_view(const view_link& link, const view_shape& shape,
                                          const accelerator_view* target);
HC_API void synchronize_view_now(const view_link& link, const view_shape& shape);
HC_API void discard_view(const view_link& link, const view_shape& shape);
HC_API void refresh_view(const view_link& link, const view_shape& shape);
HC_API void* expose_view(const view_link& link, const view_shape& shape);
HC_API accelerator_view home_of_view(const view_link& link);
HC_API void set_view_priority(const view_link& link, memory_priority priority);

/// One side may be a bare host pointer. Both shapes have strides.
HC_API completion_future copy_views(const view_link& source, const view_shape& source_shape,
                                    const view_link& destination, const view_shape& destination_shape);

/// Makes a small copy within host memory on the calling thread, if it has nothing to wait for. Otherwise it
/// returns false, and has done nothing.
HC_API bool try_copy_views_now(const view_link& source, const view_shape& source_shape,
                               const view_link& destination, const view_shape& destination_shape);

/// Throws if a launch is copying its kernel.
HC_API void refuse_array_capture();

[[noreturn]] HC_API void throw_outside(const char* operation, const int* origin, const int* size,
                                       const int* bounds, int rank);
[[noreturn]] HC_API void throw_outside_run(std::int64_t position, std::int64_t size);
[[noreturn]] HC_API void throw_different_extents(const int* source, const int* destination, int rank);

/// "<operation>: <first><value><second><limit>"
[[noreturn]] HC_API void throw_size(const char* operation, const char* first, std::size_t value,
                                    const char* second, std::size_t limit);

}  // namespace hc::detail
