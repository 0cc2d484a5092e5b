#include "borrowed_array.hpp"
#include "classes.hpp"
#include "interpreter.hpp"

#include <hc/detail/python/call_arrays.hpp>

namespace hc::detail::python {
namespace {

/// nanobind drops the objects of a call's list when the call has returned, so a capsule there owns the
/// arrays.
constexpr char capsule_name[] = "hc.call_arrays";

using shared_arrays = std::shared_ptr<call_arrays>;

shared_arrays* arrays_in(PyObject* capsule) noexcept {
  return static_cast<shared_arrays*>(PyCapsule_GetPointer(capsule, capsule_name));
}

std::optional<refusal> fit(const DLTensor& tensor, std::uint64_t flags, const view_request& wanted,
                           untyped_view& view, imported_range& range) {
  if (std::string problem = type_problem(tensor, wanted); !problem.empty())
    return refusal{true, std::move(problem)};
  std::string problem = wanted.writes ? write_problem(flags) : std::string();
  if (problem.empty()) problem = take_shape(tensor, wanted, view, range);
  if (problem.empty()) return std::nullopt;
  return refusal{false, std::move(problem)};
}

/// One of hc's own keeps its storage, so its data stays on whichever accelerator has it.
std::optional<refusal> fit_own(const untyped_view& own, const view_request& wanted, untyped_view& view,
                               imported_range& range) {
  const tensor_over_view described(own);
  std::optional<refusal> refused =
      fit(described.managed.dl_tensor, described.managed.flags, wanted, view, range);
  if (!refused) view.link = own.link;
  return refused;
}

std::optional<refusal> fit_foreign(nanobind::handle array, const view_request& wanted, untyped_view& view,
                                   imported_range& range) {
  auto borrowed = share_across_threads<borrowed_array>();
  if (auto refused = borrowed->borrow(array)) return refused;
  if (auto refused = fit(borrowed->tensor, borrowed->flags, wanted, view, range)) return refused;
  if (std::string problem = take_memory(borrowed->tensor, wanted, range); !problem.empty())
    return refusal{false, std::move(problem)};
  range.owner = std::move(borrowed);
  return std::nullopt;
}

}  // namespace

shared_arrays call_arrays::find(const nanobind::detail::cleanup_list* call) noexcept {
  // The first entry is the call's `self`.
  for (std::size_t at = 1; call != nullptr && at < call->size(); ++at) {
    if (PyCapsule_IsValid((*call)[at], capsule_name) != 0) return *arrays_in((*call)[at]);
  }
  return nullptr;
}

shared_arrays call_arrays::of(nanobind::detail::cleanup_list* call) {
  if (shared_arrays known = find(call)) return known;
  auto made = std::make_shared<call_arrays>();
  if (call == nullptr) return made;
  auto held = std::make_unique<shared_arrays>(made);
  PyObject* const capsule =
      PyCapsule_New(held.get(), capsule_name, [](PyObject* self) { delete arrays_in(self); });
  if (capsule == nullptr) {
    PyErr_Clear();
    throw std::bad_alloc();
  }
  std::ignore = held.release();
  call->append(capsule);
  return made;
}

call_arrays::~call_arrays() {
  try {
    give_back(false);
  } catch (const std::exception&) {
    // The last view tries again, and reports to its queue.
    return;
  }
}

std::optional<std::size_t> call_arrays::add(nanobind::handle array, const view_request& wanted) {
  untyped_view view;
  imported_range range;
  try {
    const auto* const own = instance_in<untyped_view>(array);
    last_refusal =
        own != nullptr ? fit_own(*own, wanted, view, range) : fit_foreign(array, wanted, view, range);
  } catch (const std::exception& error) {
    last_refusal = refusal{false, std::string("cannot be imported: ") + error.what()};
  }
  if (last_refusal) return std::nullopt;
  constexpr std::size_t usual_count = 4;
  views_.reserve(std::bit_ceil(std::max(views_.size() + 1, usual_count)));
  ranges_.reserve(usual_count);
  if (!view.link.get().is_tracked()) ranges_.push_back(std::move(range));
  views_.push_back(std::move(view));
  return views_.size() - 1;
}

const untyped_view& call_arrays::view_at(std::size_t position) {
  if (position >= imported_) import_added();
  return views_[position];
}

void call_arrays::import_added() {
  import_ranges(ranges_);
  const std::span added = std::span(views_).subspan(std::exchange(imported_, views_.size()));
  const imported_range* next = ranges_.data();
  for (untyped_view& each : added) {
    if (!each.link.get().is_tracked()) each.link = counted_link(next++->link);
  }
  ranges_.clear();
  for (const untyped_view& each : added) {
    if (is_exchanged(each.link.get())) take_from_other_library(each.link.get(), each.shape(), nullptr);
  }
}

bool call_arrays::give_back(bool throws) {
  if (is_given_back_.load()) return true;
  bool has_succeeded = true;
  for (const untyped_view& each : std::span(views_).first(imported_)) {
    if (!is_exchanged(each.link.get()) || (has_future_ && !each.writes)) continue;
    // Python may change any of them next. But a future must not wait for the readers of later calls.
    view_shape shape = each.shape();
    shape.writes = !has_future_;
    has_succeeded &= keeping_failure([&] { return return_to_other_library(each.link.get(), shape, throws); });
  }
  is_given_back_.store(has_succeeded);
  return has_succeeded;
}

}  // namespace hc::detail::python
