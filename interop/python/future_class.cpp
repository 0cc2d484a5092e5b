// The Python class Future.
#include "classes.hpp"
#include "interpreter.hpp"

#include <hc/detail/abi/interpreter.hpp>
#include <hc/detail/python/future_object.hpp>

#include <nanobind/stl/optional.h>

#include <cxxabi.h>

#include <chrono>
#include <cstdlib>

namespace hc::detail::python {
namespace {

/// Its members are guarded by the GIL, so another thread may change them during any wait.
class future_object {
 public:
  future_object(untyped_future given, std::shared_ptr<call_arrays> arrays) noexcept
      : future(std::move(given)), arrays_(std::move(arrays)) {
    if (arrays_) arrays_->leave_to_future();
  }
  future_object(future_object&&) noexcept = default;
  future_object& operator=(future_object&&) = delete;

  /// A caller that drops the future has no other way to wait for its arrays. But one that has given up a wait
  /// must not be held up again.
  ~future_object() {
    if (!arrays_) return;
    try {
      if (was_given_up_) {
        future.work.then_always([kept = arrays_](const completion_future& /*ended*/) {}, "write-back");
      } else {
        future.work.wait();
      }
    } catch (const std::exception&) {
      // The views themselves still wait for the commands that use them.
      return;
    }
  }

  bool wait(std::optional<double> timeout) {
    const bool has_ended = timeout ? sleep_for(*timeout) : wait_unless(future.work, has_signal_raised);
    if (!has_ended) was_given_up_ = true;
    if (PyErr_Occurred() != nullptr) throw nanobind::python_error();
    return has_ended && done();
  }

  bool done() {
    if (!future.work.is_ready()) return false;
    give_back(false);
    return true;
  }

  nanobind::object result(std::optional<double> timeout) {
    if (!wait(timeout)) {
      PyErr_SetString(PyExc_TimeoutError, "the work of the Future has not ended");
      throw nanobind::python_error();
    }
    nanobind::object value = keeping_failure([&] { return future.result(future.work); });
    give_back(true);
    return value;
  }

  /// Calls `function` with the GIL on one of hc's threads, when the work has ended and the arrays are back.
  void call_when_done(nanobind::object function) {
    was_given_up_ = true;
    future.work.then_always(
        [arrays = arrays_, shared = share_across_threads<nanobind::object>(std::move(function))](
            const completion_future& /*ended*/) mutable {
          try {
            if (arrays) std::exchange(arrays, nullptr)->give_back(false);
          } catch (const std::exception&) {
            // `result` meets the same error, and raises it.
            arrays = nullptr;
          }
          if (is_shutting_down()) return;
          const nanobind::gil_scoped_acquire held;
          (*std::exchange(shared, nullptr))();
        },
        "await");
  }

  untyped_future future;

 private:
  /// After a failure it keeps the arrays, so that `result` can raise it.
  void give_back(bool throws) {
    const std::shared_ptr<call_arrays> arrays = arrays_;
    if (arrays && arrays->give_back(throws)) arrays_ = nullptr;
  }

  bool sleep_for(double timeout) const {
    using seconds = std::chrono::duration<double>;
    constexpr seconds between_signal_checks(0.05);
    const auto deadline = std::chrono::steady_clock::now() + seconds(timeout);
    for (seconds left(timeout); left.count() > 0; left = deadline - std::chrono::steady_clock::now()) {
      if (future.work.wait_for(std::min(left, between_signal_checks)) == std::future_status::ready)
        return true;
      if (PyErr_CheckSignals() != 0) return false;
    }
    return future.work.is_ready();
  }

  std::shared_ptr<call_arrays> arrays_;
  bool was_given_up_ = false;
};

/// On the loop's thread. If the await was cancelled, a failure stays unobserved.
void resolve_awaited(nanobind::handle source, nanobind::handle awaited) {
  if (nanobind::cast<bool>(awaited.attr("done")())) return;
  try {
    awaited.attr("set_result")(source.attr("result")());
  } catch (const nanobind::python_error& error) {
    awaited.attr("set_exception")(error.value());
  }
}

nanobind::object start_await(nanobind::pointer_and_handle<future_object> self) {
  const nanobind::object loop = nanobind::module_::import_("asyncio").attr("get_running_loop")();
  const nanobind::object awaited = loop.attr("create_future")();
  if (self.p->future.work.is_ready() || is_shutting_down()) {
    resolve_awaited(self.h, awaited);
  } else {
    self.p->call_when_done(nanobind::cpp_function([loop, awaited, source = nanobind::borrow(self.h)] {
      try {
        loop.attr("call_soon_threadsafe")(nanobind::cpp_function(resolve_awaited), source, awaited);
      } catch (const nanobind::python_error&) {
        if (!nanobind::cast<bool>(loop.attr("is_closed")())) throw;
      }
    }));
  }
  return awaited.attr("__await__")();
}

}  // namespace

nanobind::handle future_class(nanobind::module_& extension) {
  if (const nanobind::handle known = nanobind::type<future_object>()) return known;
  const auto timeout = nanobind::arg("timeout") = nanobind::none();
  return nanobind::class_<future_object>(extension, "Future", "Work that may still be running.")
      .def("done", &future_object::done, "Whether the work has ended, well or not.")
      .def("wait", &future_object::wait, timeout,
           "Waits, and returns done(). It raises no failure of the work.")
      .def("result", &future_object::result, timeout, "Waits, and returns the value or raises the failure.")
      .def("__await__", start_await);
}

nanobind::handle future_to_python(untyped_future future, nanobind::detail::cleanup_list* call) noexcept {
  return nanobind::detail::make_caster<future_object>::from_cpp(
      future_object(std::move(future), call_arrays::find(call)), nanobind::rv_policy::move, nullptr);
}

void refuse_result(const std::type_info& type) {
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
  const std::string message = std::string("Future.result(): nanobind cannot convert the C++ type ") +
                              (name ? name.get() : type.name()) +
                              ". Bind that type, or include the header of its caster";
  throw nanobind::type_error(message.c_str());
}

const untyped_future* future_in(nanobind::handle object) noexcept {
  const auto* const found = instance_in<future_object>(object);
  return found != nullptr ? &found->future : nullptr;
}

}  // namespace hc::detail::python
