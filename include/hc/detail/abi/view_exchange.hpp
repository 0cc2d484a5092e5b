// Views whose source another library uses too.
#pragma once

#include <hc/accelerator_view.hpp>
#include <hc/detail/abi/view_link.hpp>
#include <hc/detail/platform.hpp>

#include <cstddef>
#include <memory>
#include <span>

namespace hc::detail {

/// Where memory is, in terms that other libraries share.
struct memory_place {
  enum class kind : int { host, cuda, rocm, checked };

  kind type = kind::host;
  int ordinal = 0;
};

/// Where the view's source is.
HC_API memory_place place_of_view(const view_link& link);

/// The queue behind which views of another library's memory on that device are used. Empty if this process
/// has no such device.
HC_API accelerator_view import_queue(memory_place place);

struct imported_range {
  const void* start = nullptr;
  std::size_t bytes = 0;
  accelerator_view home = {};        ///< Empty for host memory, and else from `import_queue`.
  std::shared_ptr<void> owner = {};  ///< Keeps the memory alive. Its last copy may die on any thread.
  view_link link = {};               ///< The result, which is counted.
};

/// Gives each range a link to its first byte. Ranges that overlap get one storage. So does a range that lies
/// in memory which was imported or exported before, and still has a view. If it overlaps such memory only in
/// part, the call waits for all work on that. Follow it with `take_from_other_library` for each view.
HC_API void import_ranges(std::span<imported_range> ranges);

/// The address of the view in its source, which stays fixed. With a null `consumer` it waits until the data
/// is current there. Otherwise it orders that queue's later work behind that.
HC_API void* export_view(const view_link& link, const view_shape& shape, const accelerator_view* consumer);

/// Whether its storage was imported or exported.
HC_API bool is_exchanged(const view_link& link);

/// The other library may have changed the elements, unless hc has newer ones. Later uses of the view come
/// behind the work so far on `producer`. If that is null, it is `import_queue` for a device's memory.
HC_API void take_from_other_library(const view_link& link, const view_shape& shape,
                                    const accelerator_view* producer);

/// Waits until the elements are current in the source, and with `shape.writes` until nothing reads them. A
/// failure of their writers is thrown if `throws`. Otherwise it stays unobserved, and the result is false.
HC_API bool return_to_other_library(const view_link& link, const view_shape& shape, bool throws);

}  // namespace hc::detail
