#include "allocation/room.hpp"

#include "allocation/deferred_free.hpp"
#include "base/text.hpp"
#include "queue/registry.hpp"

#include <hc/exception.hpp>

namespace hc::detail {

block* make_room(const block_request& request, evictable_memory::spared_list spared) {
  heap& blocks = heap::instance();
  const bool is_on_device = request.kind == memory::device;
  if (is_on_device && request.bytes > request.owner.info().memory_bytes) return nullptr;

  // Asked for once more in any case: a deferred free may have ended by itself meanwhile.
  if (blocks.has_deferred(request.owner)) reclaim_deferred_frees();
  for (bool may_have_changed = true;; may_have_changed = evictable_memory::evict_one(request.owner, spared)) {
    if (block* const found = blocks.take(request)) return found;
    if (!is_on_device || !may_have_changed) return nullptr;
  }
}

block& host_block(const char* operation, device* owner, std::size_t bytes) {
  block* found = owner != nullptr ? find_room({*owner, bytes, memory::pinned, holder::runtime}) : nullptr;
  // This is what kernels on `cpu` work in, so that is the pool in which users look for it.
  static device& cpu = find_device("cpu");
  const block_request plain = {cpu, bytes, memory::pinned, holder::runtime};
  if (found == nullptr) found = find_room(plain);
  if (found == nullptr) throw_no_room(operation, plain);
  return *found;
}

void throw_no_room(const char* operation, const block_request& request) {
  const accelerator_info& facts = request.owner.info();
  throw out_of_memory(text(operation, " on ", facts.name, ": no room for ", request.bytes, " bytes of ",
                           name_of(request.kind), " memory, whose size is ",
                           request.kind == memory::device ? facts.memory_bytes : physical_memory_bytes()));
}

void throw_too_many(const char* operation, std::size_t count, std::size_t element_bytes) {
  throw out_of_memory(text(operation, ": ", count, " elements of ", element_bytes,
                           " bytes exceed the limit of ", most_bytes, " bytes"));
}

}  // namespace hc::detail
