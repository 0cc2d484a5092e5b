#include "future/access.hpp"
#include "queue/registry.hpp"

#include <hc/detail/hcc_members.hpp>

#include <algorithm>

namespace hc::detail {
namespace {

const device_capabilities& capabilities_of(const accelerator& handle) {
  return access::device_of(handle).capabilities();
}

}  // namespace

const accelerator& hcc_accelerator::self() const { return static_cast<const accelerator&>(*this); }

bool hcc_accelerator::set_default(std::wstring_view path) {
  return choose_default_device(path == default_accelerator ? preferred_device()
                                                           : access::device_of(accelerator(path)));
}

accelerator_view hcc_accelerator::get_auto_selection_view() {
  static queue& chosen = []() -> queue& {
    queue& created = *ref(&queue_of(accelerator().create_view())).detach();
    created.hcc.is_auto_selection = true;
    return created;
  }();
  return access::adopt(*ref(&chosen).detach());
}

std::vector<accelerator_view> hcc_accelerator::get_all_views() const {
  std::vector<accelerator_view> views;
  for (ref<queue>& each : queue::all()) {
    if (&each->accelerator() == &access::device_of(self())) views.push_back(access::adopt(*each.detach()));
  }
  return views;
}

std::size_t hcc_accelerator::get_dedicated_memory() const { return self().info().memory_bytes / 1024; }
std::size_t hcc_accelerator::get_max_tile_static_size() const { return self().info().max_group_memory_bytes; }
unsigned hcc_accelerator::get_cu_count() const { return static_cast<unsigned>(self().info().compute_units); }

int hcc_accelerator::get_seqnum() const {
  const std::vector<accelerator> all = accelerator::get_all();
  return static_cast<int>(std::ranges::find(all, self()) - all.begin());
}

bool hcc_accelerator::get_is_emulated() const {
  return !self().info().is_gpu &&
         (!is_hsa_accelerator() || &access::device_of(self()) != &preferred_device());
}

bool hcc_accelerator::get_is_debug() const { return capabilities_of(self()).checks_kernels; }

bool hcc_accelerator::get_is_peer(const accelerator& other) const {
  return access::device_of(other).open_memory_of(access::device_of(self()));
}

std::vector<accelerator> hcc_accelerator::get_peers() const {
  std::vector<accelerator> peers = accelerator::get_all();
  std::erase_if(peers, [this](const accelerator& each) {
    // A NUMA node and the whole CPU are the same hardware.
    if (capabilities_of(each).is_part_of_another != capabilities_of(self()).is_part_of_another) return true;
    return each == self() || !each.is_hsa_accelerator() || !get_is_peer(each);
  });
  return peers;
}

bool hcc_accelerator::has_cpu_accessible_am() const { return capabilities_of(self()).works_in_host_memory; }
bool hcc_accelerator::is_hsa_accelerator() const { return self().info().max_group_size != 0; }

hcAgentProfile hcc_accelerator::get_profile() const {
  if (!is_hsa_accelerator()) return hcAgentProfileNone;
  return capabilities_of(self()).works_in_host_memory ? hcAgentProfileFull : hcAgentProfileBase;
}

access_type hcc_accelerator::get_default_cpu_access_type() const {
  return access::device_of(self()).default_access.load();
}

bool hcc_accelerator::set_default_cpu_access_type(access_type type) const {
  if (type == access_type_auto) return false;
  access::device_of(self()).default_access.store(type);
  return true;
}

const accelerator_view& hcc_accelerator_view::self() const {
  return static_cast<const accelerator_view&>(*this);
}

execute_order hcc_accelerator_view::get_execute_order() const { return queue_of(self()).hcc.order; }
queuing_mode hcc_accelerator_view::get_queuing_mode() const { return queue_of(self()).hcc.mode; }
bool hcc_accelerator_view::get_is_auto_selection() const { return queue_of(self()).hcc.is_auto_selection; }

int hcc_accelerator_view::get_pending_async_ops() const {
  const queue& own = queue_of(self());
  const ref<command> last = own.last_released();
  const std::uint64_t finished = own.finished_sequence.load(std::memory_order_acquire);
  return last && last->in_stream.sequence > finished ? static_cast<int>(last->in_stream.sequence - finished)
                                                     : 0;
}

bool hcc_accelerator_view::get_is_debug() const { return self().get_accelerator().get_is_debug(); }
bool hcc_accelerator_view::is_hsa_accelerator() const {
  return self().get_accelerator().is_hsa_accelerator();
}

std::size_t hcc_accelerator_view::get_max_tile_static_size() const {
  return self().get_accelerator().get_max_tile_static_size();
}

}  // namespace hc::detail
