#include "present/transfer.hpp"

#include <algorithm>
#include <cstring>

namespace hc::detail::present {
namespace {

/// Walks the pointers of a transfer beside its pieces.
class pointer_cursor {
 public:
  explicit pointer_cursor(std::span<attachment* const> pointers) : rest_(pointers) {}

  /// Calls `visit(pointer, staged bytes, their offset in the pointer, their number)`. A user's range may cut
  /// one.
  template <class Visit>
  void for_each_in(const piece& part, std::byte* staged, const Visit& visit) {
    const address end = part.host + part.bytes;
    for (address from = part.host; !rest_.empty(); rest_ = rest_.subspan(1)) {
      attachment& pointer = *rest_.front();  // NOLINT(misc-const-correctness): a download keeps its address.
      if (pointer.end() <= from || pointer.begin() >= end || from == end) return;
      const address first = std::max(pointer.begin(), part.host);
      from = std::min(pointer.end(), end);
      visit(pointer, staged + (first - part.host), first - pointer.begin(), from - first);
    }
  }

 private:
  std::span<attachment* const> rest_;
};

}  // namespace

void transfer::add(const use& range) {
  is_empty_ = false;
  const std::size_t pointers_before = pointers_.size();
  for (address from = range.begin; from < range.end; from = pointers_.back()->end()) {
    attachment* const next = call_.contents().attachments.first_after(from);
    if (next == nullptr || next->begin() >= range.end) break;
    pointers_.push_back(next);
  }
  if (!call_.has_own_memory()) return;
  const entry& holder = *range.held;
  pieces_.push_back({.host = range.begin,
                     .device = holder.to_device(range.begin),
                     .bytes = range.end - range.begin,
                     .allocation = address_of(holder.home->memory.get()),
                     .padding = range.end == holder.end() ? holder.padding : 0U,
                     .is_plain = pointers_.size() == pointers_before});
}

void transfer::follow_host() {
  std::vector<pointer_change> changed;
  for (attachment* const pointer : pointers_) {
    if (const address value = load(pointer->slot); value != pointer->host_value)
      changed.push_back({pointer, value});
  }
  call_.contents().follow(changed, direction::in);
}

void transfer::run() {
  if (is_empty_) return;
  if (way_ == direction::in) return upload();
  call_.follow_all();
  if (call_.has_own_memory()) return download();
  wait_for_queue(call_);
}

void transfer::upload() {
  if (pieces_.empty()) return;
  pointer_cursor pointers(pointers_);
  const auto fill = [&](const piece& part, std::byte* staged) {
    std::memcpy(staged, pointer_to(part.host), part.bytes);
    pointers.for_each_in(
        part, staged, [](const attachment& pointer, std::byte* slot, std::size_t offset, std::size_t bytes) {
          std::memcpy(slot, reinterpret_cast<const std::byte*>(&pointer.device_value) + offset, bytes);
        });
  };
  queued_copies queued;
  call_.unlocked([&] { queued = stage_in(call_.user(), call_.operation(), pieces_, fill); });
  call_.note_upload(queued.last, queued.unconfirmed);
}

void transfer::download() {
  pointer_cursor pointers(pointers_);
  std::vector<pointer_change> changed;
  const auto drain = [&](const piece& part, std::byte* staged) {
    pointers.for_each_in(part, staged,
                         [&](attachment& pointer, std::byte* slot, std::size_t offset, std::size_t bytes) {
                           if (bytes == sizeof(address) && load(address_of(slot)) != pointer.device_value)
                             changed.push_back({&pointer, load(address_of(slot))});
                           std::memcpy(slot, pointer_to(pointer.slot + offset), bytes);
                         });
    std::memcpy(pointer_to(part.host), staged, part.bytes);
  };
  const std::vector<ref<node>> uploads = call_.unconfirmed_uploads();
  call_.unlocked([&] {
    // What never arrived must not come back over the host's data.
    confirm(uploads);
    stage_out(call_.user(), call_.operation(), pieces_, drain);
  });

  for (const attachment* const pointer : call_.contents().follow(changed, direction::out))
    std::memcpy(pointer_to(pointer->slot), &pointer->host_value, sizeof(address));
}

void write_pointers(transaction& call, const std::vector<pointer_write>& writes) {
  if (writes.empty() || !call.has_own_memory()) return;
  long_vector<piece> pieces;
  pieces.reserve(writes.size());
  for (const pointer_write& each : writes)
    pieces.push_back({address_of(&each.value), each.parent->to_device(each.slot), sizeof(address),
                      address_of(each.parent->home->memory.get())});
  const auto fill = [](const piece& part, std::byte* staged) {
    std::memcpy(staged, pointer_to(part.host), part.bytes);
  };
  queued_copies queued;
  call.unlocked([&] { queued = stage_in(call.user(), call.operation(), pieces, fill); });
  call.note_upload(queued.last, queued.unconfirmed);
}

void wait_for_queue(transaction& call) {
  call.unlocked([&] { submit(call.user(), {}, marker_request()).get(); });
}

}  // namespace hc::detail::present
