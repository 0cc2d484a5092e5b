// Reduction and scans over a group of X by Y by Z items, each of which makes the call. X is fastest.
#pragma once

#include <hc/detail/abi/group_member.hpp>
#include <hc/detail/platform.hpp>
#include <hc/group_memory.hpp>

// clang-format off
#include <hc/detail/hide_macros.hpp>
#if defined(__HIP__)
#include <rocprim/block/block_reduce.hpp>
#include <rocprim/block/block_scan.hpp>
#elif defined(__CUDACC__)
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#endif
#include <hc/detail/restore_macros.hpp>
// clang-format on

namespace hc::detail {

/// These fail the running kernel unless all its groups have that size, or an item at that position.
HC_API void require_whole_groups(const char* operation, int x, int y, int z);
HC_API void require_group_position(const char* operation, int position);

/// Room in group memory for objects that may have constructors.
template <class T, int Count>
struct raw_array {
  alignas(T) unsigned char bytes[sizeof(T) * Count];

  HC_FN T* get() { return reinterpret_cast<T*>(bytes); }
};

template <class T>
HC_FN T broadcast(group_member member, const T& value, int source, source_line line) {
  tile_static raw_array<T, 1> slot;
  if (member.position == source) *slot.get() = value;
  member.wait(line);
  const T result = *slot.get();
  member.wait(line);
  return result;
}

template <int Count, class T, class Operation>
T reduce_values(const T* values, const Operation& operation) {
  // Any order is allowed, so independent partial results let it vectorise.
  constexpr int width = 16;
  if constexpr (Count > width && Count % width == 0) {
    raw_array<T, width> storage;
    T* const partial = storage.get();
    for (int lane = 0; lane < width; ++lane) partial[lane] = values[lane];
    for (int first = width; first < Count; first += width) {
      for (int lane = 0; lane < width; ++lane) partial[lane] = operation(partial[lane], values[first + lane]);
    }
    return detail::reduce_values<width>(partial, operation);
  } else {
    T total = values[0];
    for (int position = 1; position < Count; ++position) total = operation(total, values[position]);
    return total;
  }
}

template <int Count, class T, class Operation>
void scan_values(T* values, const Operation& operation) {
  for (int position = 1; position < Count; ++position)
    values[position] = operation(values[position - 1], values[position]);
}

template <int Count, class T, class Operation>
void scan_values_from(T* values, T total, const Operation& operation) {
  for (int position = 0; position < Count - 1; ++position) {
    const T next = operation(total, values[position]);
    values[position] = total;
    total = next;
  }
  values[Count - 1] = total;
}

template <class T, int X, int Y, int Z>
struct block_primitives {
#if !HC_DETAIL_DEVICE_PASS
  static constexpr int items = X * Y * Z;

  template <class Operation>
  static T reduce(group_member member, const T& value, Operation operation, source_line line) {
    // Reading one variable shows the compiler plugin that all items get the same result.
    tile_static raw_array<T, 1> total;
    through_first_item("group_reduce", member, value, line, [&](const T* values) {
      *total.get() = detail::reduce_values<items>(values, operation);
    });
    return *total.get();
  }

  template <class Operation>
  static T inclusive_scan(group_member member, const T& value, Operation operation, source_line line) {
    return through_first_item("group_inclusive_scan", member, value, line,
                              [&](T* values) { detail::scan_values<items>(values, operation); });
  }

  template <class Operation>
  static T exclusive_scan(group_member member, const T& value, const T& initial, Operation operation,
                          source_line line) {
    return through_first_item("group_exclusive_scan", member, value, line, [&](T* values) {
      detail::scan_values_from<items>(values, initial, operation);
    });
  }

 private:
  /// Each item uses only its own element outside the two barriers, so the next call needs no third.
  template <class Transform>
  static T through_first_item(const char* name, group_member member, const T& value, source_line line,
                              const Transform& transform) {
    require_whole_groups(name, X, Y, Z);
    tile_static raw_array<T, items> values;
    values.get()[member.position] = value;
    member.wait(line);
    if (member.position == 0) transform(values.get());
    member.wait(line);
    return values.get()[member.position];
  }

#else
  template <class Operation>
  __device__ static T reduce(group_member member, const T& value, Operation operation, source_line line) {
#if defined(__HIP__)
    using primitive = rocprim::block_reduce<T, X, rocprim::block_reduce_algorithm::default_algorithm, Y, Z>;
    __shared__ typename primitive::storage_type storage;
    T total = value;
    primitive().reduce(value, total, storage, operation);
#else
    using primitive = cub::BlockReduce<T, X, cub::BLOCK_REDUCE_WARP_REDUCTIONS, Y, Z>;
    __shared__ typename primitive::TempStorage storage;
    const T total = primitive(storage).Reduce(value, operation);
#endif
    return detail::broadcast(member, total, 0, line);
  }

  template <class Operation>
  __device__ static T inclusive_scan(group_member member, const T& value, Operation operation,
                                     source_line line) {
    T result = value;
#if defined(__HIP__)
    scanner().inclusive_scan(value, result, scan_storage(), operation);
#else
    scanner(scan_storage()).InclusiveScan(value, result, operation);
#endif
    member.wait(line);
    return result;
  }

  template <class Operation>
  __device__ static T exclusive_scan(group_member member, const T& value, const T& initial,
                                     Operation operation, source_line line) {
    T result = value;
#if defined(__HIP__)
    scanner().exclusive_scan(value, result, initial, scan_storage(), operation);
#else
    scanner(scan_storage()).ExclusiveScan(value, result, initial, operation);
#endif
    member.wait(line);
    return result;
  }

 private:
#if defined(__HIP__)
  using scanner = rocprim::block_scan<T, X, rocprim::block_scan_algorithm::default_algorithm, Y, Z>;
  using scanner_storage = typename scanner::storage_type;
#else
  using scanner = cub::BlockScan<T, X, cub::BLOCK_SCAN_WARP_SCANS, Y, Z>;
  using scanner_storage = typename scanner::TempStorage;
#endif

  __device__ static scanner_storage& scan_storage() {
    __shared__ scanner_storage storage;
    return storage;
  }
#endif
};

}  // namespace hc::detail
