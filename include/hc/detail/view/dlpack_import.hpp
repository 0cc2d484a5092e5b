// Checks that a tensor can be a certain type of view. A problem is the rest of a sentence about the tensor,
// such as "is read-only", and is empty if there is none.
#pragma once

#include <hc/detail/view/dlpack_view.hpp>
#include <hc/exception.hpp>

#include <climits>
#include <span>
#include <string>

namespace hc::detail {

struct view_request {
  DLDataType type;
  std::size_t alignment;
  int rank;
  int unit_dimension;  ///< -1 if any strides will do.
  bool writes;
};

template <dlpack_view View, class T = typename View::value_type>
inline constexpr view_request request_for_view = {dlpack_type_of<T>, alignof(T), View::rank,
                                                  unit_dimension<typename View::layout_type, View::rank>,
                                                  !std::is_const_v<T>};

/// A tensor of rank 0 passes as one element of rank 1.
inline std::string type_problem(const DLTensor& given, const view_request& wanted) {
  if (given.dtype.code != wanted.type.code || given.dtype.bits != wanted.type.bits ||
      given.dtype.lanes != 1) {
    return "has elements of " + name_of_dlpack_type(given.dtype) + ", but the view needs " +
           name_of_dlpack_type(wanted.type);
  }
  if (given.ndim == wanted.rank || (given.ndim == 0 && wanted.rank == 1)) return {};
  return "has rank " + std::to_string(given.ndim) + ", but the view needs rank " +
         std::to_string(wanted.rank);
}

inline std::string write_problem(std::uint64_t flags) {
  if ((flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0) return "is read-only, but the view is writable";
  if ((flags & DLPACK_FLAG_BITMASK_IS_COPIED) != 0) return "was exported as a copy, so writes would be lost";
  return {};
}

/// For a dimension of at least two elements.
inline std::string stride_problem(std::int64_t stride, int dimension, const view_request& wanted) {
  const char* const reason =
      stride < 0                     ? "a view cannot run backwards"
      : stride == 0 && wanted.writes ? "a writable view cannot be broadcast"
      : stride != 1 && dimension == wanted.unit_dimension
          ? "the view's layout needs 1 there. Pass a contiguous copy, or take hc::layout::strided"
          : nullptr;
  if (reason == nullptr) return {};
  return "has a stride of " + std::to_string(stride) + " elements in dimension " + std::to_string(dimension) +
         ", but " + reason;
}

/// Sets all of `view` but its link, and the size of `range`. Strides that never matter may be anything in a
/// tensor, so it replaces them.
inline std::string take_shape(const DLTensor& given, const view_request& wanted, untyped_view& view,
                              imported_range& range) {
  view.type = wanted.type;
  view.writes = wanted.writes;
  view.extents.assign(static_cast<std::size_t>(wanted.rank), 1);
  view.strides.assign(static_cast<std::size_t>(wanted.rank), 1);
  const std::span sizes(given.shape, static_cast<std::size_t>(given.ndim));
  const bool is_empty = std::ranges::find(sizes, 0) != sizes.end();
  const std::int64_t element_bytes = wanted.type.bits / 8;
  std::int64_t count = 1;
  std::int64_t bytes = element_bytes;
  for (int d = given.ndim - 1; d >= 0; --d) {
    const std::int64_t size = given.shape[d];
    if (size < 0 || size > INT_MAX) {
      return "has " + std::to_string(size) + " elements in dimension " + std::to_string(d) +
             ", but an extent holds 0 to " + std::to_string(INT_MAX);
    }
    std::int64_t stride = d == wanted.unit_dimension ? 1 : count;
    if (!is_empty && size > 1) {
      stride = given.strides != nullptr ? given.strides[d] : count;
      if (std::string problem = stride_problem(stride, d, wanted); !problem.empty()) return problem;
      std::int64_t reach = 0;
      if (__builtin_mul_overflow(stride, (size - 1) * element_bytes, &reach) ||
          __builtin_add_overflow(bytes, reach, &bytes) || __builtin_mul_overflow(count, size, &count))
        return "spans more than " + std::to_string(INT64_MAX) + " bytes or elements";
    }
    view.extents[static_cast<std::size_t>(d)] = static_cast<int>(size);
    view.strides[static_cast<std::size_t>(d)] = stride;
  }
  range.bytes = is_empty ? 0 : static_cast<std::size_t>(bytes);
  return {};
}

/// Sets the start and the home of a range whose size is known.
inline std::string take_memory(const DLTensor& given, const view_request& wanted, imported_range& range) {
  std::optional<accelerator_view> home = home_for_dlpack(given.device);
  if (!home) return foreign_device_problem(given.device);
  range.home = std::move(*home);
  if (range.bytes == 0) return {};
  if (given.data == nullptr) return "has elements, but its address is null";
  range.start = static_cast<const std::byte*>(given.data) + given.byte_offset;
  if (reinterpret_cast<std::uintptr_t>(range.start) % wanted.alignment == 0) return {};
  return "is not aligned to the " + std::to_string(wanted.alignment) + " bytes that its elements need";
}

/// The rest of a tensor of another major version must not be read.
inline std::string version_problem(DLPackVersion version) {
  if (version.major == DLPACK_MAJOR_VERSION) return {};
  return "is of DLPack " + std::to_string(version.major) + ", but hc reads DLPack 1";
}

template <class Managed>
concept managed_tensor =
    std::same_as<Managed, DLManagedTensorVersioned> || std::same_as<Managed, DLManagedTensor>;

template <managed_tensor Managed>
struct tensor_owner {
  tensor_owner() = default;
  tensor_owner(const tensor_owner&) = delete;
  tensor_owner& operator=(const tensor_owner&) = delete;
  ~tensor_owner() {
    if (tensor != nullptr && tensor->deleter != nullptr) tensor->deleter(tensor);
  }

  Managed* tensor = nullptr;
};

/// Takes over the tensor, unless it throws. `producer` is as for `take_from_other_library`.
template <managed_tensor Managed>
untyped_view import_tensor(Managed* tensor, const view_request& wanted, const accelerator_view* producer) {
  const auto refuse_if = [](const std::string& problem) {
    if (!problem.empty()) throw runtime_exception("from_dlpack: the tensor " + problem);
  };
  if (tensor == nullptr) throw runtime_exception("from_dlpack: the tensor is null");
  if constexpr (std::same_as<Managed, DLManagedTensorVersioned>) {
    refuse_if(detail::version_problem(tensor->version));
    if (wanted.writes) refuse_if(detail::write_problem(tensor->flags));
  }
  const auto owner = std::make_shared<tensor_owner<Managed>>();
  untyped_view view;
  imported_range range = {.owner = owner};
  refuse_if(detail::type_problem(tensor->dl_tensor, wanted));
  refuse_if(detail::take_shape(tensor->dl_tensor, wanted, view, range));
  refuse_if(detail::take_memory(tensor->dl_tensor, wanted, range));
  detail::import_ranges({&range, 1});
  view.link = counted_link(range.link);
  detail::take_from_other_library(range.link, view.shape(), producer);
  owner->tensor = tensor;
  return view;
}

}  // namespace hc::detail
