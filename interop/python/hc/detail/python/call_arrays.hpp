// The arrays that Python has passed to one call.
#pragma once

#include <hc/dlpack.hpp>

#include <nanobind/nanobind.h>

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#if defined(Py_LIMITED_API) || defined(NB_FREE_THREADED)
#error "hc::python supports neither the stable ABI nor modules that run without the GIL"
#endif

namespace hc::detail::python {

/// Why an object cannot be an argument.
struct refusal {
  bool is_of_type = true;  ///< It becomes a `TypeError`, and otherwise a `ValueError`.
  std::string problem;     ///< The rest of a sentence about the argument.
};

/// It lives until the call returns, or until the work of a future that the call returns has ended.
class call_arrays {
 public:
  /// Those of the call that owns the list, which may be null. It makes them if there are none yet.
  static std::shared_ptr<call_arrays> of(nanobind::detail::cleanup_list* call);

  /// Null if there are none.
  static std::shared_ptr<call_arrays> find(const nanobind::detail::cleanup_list* call) noexcept;

  call_arrays() = default;
  call_arrays(const call_arrays&) = delete;
  call_arrays& operator=(const call_arrays&) = delete;
  ~call_arrays();

  /// Returns the array's position, or else sets `last_refusal`.
  std::optional<std::size_t> add(nanobind::handle array, const view_request& wanted);

  /// Imports all the arrays added so far together, so that those which overlap share a storage.
  const untyped_view& view_at(std::size_t position);

  /// From now on a future covers the call's reads, and `give_back` waits only for writes.
  void leave_to_future() noexcept { has_future_ = true; }

  /// Waits until Python can use the arrays. Any thread may call it, with or without the GIL. If a command
  /// that wrote one has failed, it throws that if `throws`, and otherwise returns false.
  bool give_back(bool throws);

  std::optional<refusal> last_refusal;

 private:
  void import_added();

  std::vector<untyped_view> views_;

  /// The views from `imported_` on that have no link yet get one from these, in order.
  std::vector<imported_range> ranges_;
  std::size_t imported_ = 0;
  bool has_future_ = false;
  std::atomic<bool> is_given_back_ = false;
};

/// An instance of the Python class `Array`.
nanobind::handle array_to_python(untyped_view view) noexcept;

}  // namespace hc::detail::python
