// Finds the views in a kernel, by watching it being copied.
#include "base/text.hpp"
#include "coherence/array_references.hpp"
#include "coherence/column_set.hpp"
#include "coherence/view_uses.hpp"

#include <hc/detail/abi/view_state.hpp>
#include <hc/exception.hpp>
#include "coherence/capture.hpp"
#include "queue/registry.hpp"

namespace hc::detail {
namespace {

/// A first copy collects the views. Once they have memory, a second gives each its address.
class binder {
 public:
  explicit binder(device& target) noexcept : target_(target) {}

  void copy(const erased_type& body, const void* from, void* to) {
    if (body.copy == nullptr) return body.move(const_cast<void*>(from), to);
    active = this;
    try {
      body.copy(from, to);
    } catch (...) {
      active = nullptr;
      throw;
    }
    active = nullptr;
    if (!has_run_out_of_memory_) return;
    if (body.destroy != nullptr) body.destroy(to);
    throw out_of_memory(
        text("a command on ", target_.info().name, ": the host has no memory left to track its views"));
  }

  view_link meet(const view_link& view, const view_shape& shape) noexcept {
    storage& data = storage::of(view.record);
    view_link bound = {
        .record = target_.capabilities().checks_kernels ? view_link::bare_and_checked : view_link::bare,
        .offset = view.offset};
    if (is_collecting) {
      collect([&](view_uses& all) {
        all.add(data, view.offset, shape, place_for(target_), mode_for(shape.writes));
      });
    } else {
      bound.data = uses->address_of(data, hull_of(view.offset, shape));
    }
    return bound;
  }

  void meet(const column_set& columns, bool writes, void** addresses) noexcept {
    if (is_collecting) {
      collect([&](view_uses& all) {
        for (const column_set::part& each : columns.parts())
          all.add_or_extend(*each.data, each.range, place_for(target_), mode_for(writes));
      });
    }
    for (const soa::place& each : columns.fields()) {
      *addresses++ = each.storage == view_link::bare
                         ? reinterpret_cast<void*>(each.offset)  // NOLINT(performance-no-int-to-ptr)
                     : is_collecting ? nullptr
                                     : uses->address_of(storage::of(each.storage),
                                                        {each.offset, each.offset + each.bytes});
    }
  }

  static inline constinit thread_local binder* active = nullptr;
  bool is_collecting = true;
  std::unique_ptr<view_uses> uses;

 private:
  static use_mode mode_for(bool writes) noexcept { return writes ? use_mode::read_write : use_mode::read; }

  /// A view's copy constructor cannot throw, so `copy` throws for it.
  void collect(const std::invocable<view_uses&> auto& add) noexcept try {
    if (!uses) uses = std::make_unique<view_uses>();
    add(*uses);
  } catch (const std::bad_alloc&) {
    has_run_out_of_memory_ = true;
  }

  device& target_;
  bool has_run_out_of_memory_ = false;
};

}  // namespace

std::unique_ptr<data_use> bind_kernel_views(const erased_type& body, void* from, void* to, device& target) {
  binder watcher(target);
  watcher.copy(body, from, to);
  if (are_array_references_allowed()) {
    try {
      add_referenced_arrays({static_cast<const std::byte*>(to), body.size}, target, watcher.uses);
    } catch (...) {
      if (body.destroy != nullptr) body.destroy(to);
      throw;
    }
  }
  if (!watcher.uses) return nullptr;
  if (body.destroy != nullptr) body.destroy(to);
  watcher.uses->reserve();
  watcher.is_collecting = false;
  watcher.copy(body, from, to);
  return std::move(watcher.uses);
}

std::unique_ptr<data_use> bind_host_task_views(const erased_type& body, void* from, void* to,
                                               device& /*target*/) {
  return bind_kernel_views(body, from, to, find_device("cpu"));
}

view_link copy_strided_view(const view_link& original, const view_shape& shape,
                            std::int64_t* /*strides*/) noexcept {
  return copy_view(original, shape);
}

view_link copy_view(const view_link& original, const view_shape& shape) noexcept {
  if (binder::active != nullptr) return binder::active->meet(original, shape);
  retain_view(original.record);
  return original;
}

bool soa::bind_column_set(std::uintptr_t set, bool writes, void** addresses) noexcept {
  if (binder::active == nullptr) {
    retain_column_set(set);
    return false;
  }
  binder::active->meet(column_set::of(set), writes, addresses);
  return true;
}

void refuse_array_capture() {
  if (binder::active != nullptr)
    throw runtime_exception("a kernel captures an array by value: capture an array_view of it");
}

}  // namespace hc::detail
