// Tells the printers in tools/gdb where the runtime keeps its state, because libhc has no debug information.
// This file alone is compiled without access control. It holds only constants, so a core file needs no more.
#include "coherence/column_set.hpp"
#include "future/continuation.hpp"
#include "future/join.hpp"
#include "future/promise.hpp"
#include "launch/routine.hpp"

#include <boost/intrusive/detail/rbtree_node.hpp>

#include <cstddef>

namespace hc::detail {

/// tools/gdb/hc_printers/memory.py knows these sizes.
struct layout_entry {  // NOLINT(misc-use-internal-linkage): an exported variable has this type.
  char name[56];
  std::size_t value;
};

namespace layouts {
namespace {

// Two classes are private to their sources, so these repeat their first members. The test of the printers
// reads a value from each.
struct any_node : join_node {
  std::vector<int> edges_;
  atomic<bool> is_decided_;
  std::size_t winner_;
};

struct host_task : command_value {
  void* owner_;
  void* code_;
  void* value_;
  bool has_value_;
};

}  // namespace

using place = soa::place;
using work_name = profile::name;
using axis_list = decltype(footprint::axes);
using validity_map = box_map<bool>;
using writer_map = box_map<ref<node>>;
using slice = validity_map::slice_map::value_type;
using slice_node = boost::intrusive::compact_rbtree_node<void*>;
using replica_entry = decltype(replica_set::replicas_)::value_type;

// The printers read both kinds of map with one set of offsets.
static_assert(offsetof(validity_map, slices_) == offsetof(writer_map, slices_));

// They use a pointer to a node, or to a queue's `work_owner`, as one to the whole object.
static_assert(offsetof(command, kind_) == offsetof(node, kind_));
static_assert(offsetof(continuation, kind_) == offsetof(node, kind_));
static_assert(offsetof(promise_state, kind_) == offsetof(node, kind_));
static_assert(offsetof(queue, pending_) == offsetof(work_owner, pending_));

// clang-format off
#define HC_OFFSET(type, member) {#type "." #member, offsetof(type, member)}
#define HC_SIZE(type) {"sizeof " #type, sizeof(type)}
#define HC_CONSTANT(scope, name) {#scope "::" #name, static_cast<std::size_t>(scope::name)}
// clang-format on

/// An entry with no name ends it.
extern "C" HC_API constexpr layout_entry hc_debugger_layouts[] = {
    HC_OFFSET(storage, epoch),
    HC_OFFSET(storage, lock),
    HC_OFFSET(storage, bytes),
    HC_OFFSET(storage, host),
    HC_OFFSET(storage, devices.replicas_),
    HC_OFFSET(storage, held_back),
    HC_OFFSET(storage, views),
    HC_OFFSET(storage, space_.rank_),
    HC_OFFSET(storage, space_.pitches_),
    {"most_dimensions", most_dimensions},

    HC_OFFSET(replica, owner),
    HC_OFFSET(replica, place),
    HC_OFFSET(replica, data),
    HC_OFFSET(replica, window.offset),
    HC_OFFSET(replica, window.axes),
    HC_OFFSET(replica, state.valid_),
    HC_OFFSET(replica, state.writers_),
    HC_OFFSET(replica_entry, second),
    HC_OFFSET(axis_list, m_holder.m_start),
    HC_OFFSET(axis_list, m_holder.m_size),
    HC_OFFSET(axis, count),
    HC_OFFSET(axis, stride),
    HC_SIZE(axis),

    // Boost's map ends with a node whose parent is the root. An entry follows its node.
    HC_OFFSET(validity_map, value_),
    {"validity_map.header",
     offsetof(validity_map, slices_) + sizeof(validity_map::slice_map) - sizeof(slice_node)},
    HC_OFFSET(slice_node, parent_),
    HC_OFFSET(slice_node, left_),
    HC_OFFSET(slice_node, right_),
    HC_SIZE(slice_node),
    HC_OFFSET(slice, first),
    HC_OFFSET(slice, second),

    HC_OFFSET(column_set, epoch),
    HC_OFFSET(column_set, fields_),
    HC_OFFSET(place, storage),
    HC_OFFSET(place, offset),
    HC_SIZE(place),

    HC_OFFSET(queue, device_),
    HC_OFFSET(device, info_.name),
    HC_OFFSET(device, info_.is_gpu),

    HC_OFFSET(node, counts_),
    HC_OFFSET(node, state_),
    HC_OFFSET(node, kind_),
    HC_OFFSET(node, owner_),
    HC_OFFSET(node, failure_),
    HC_CONSTANT(node, ready),
    HC_CONSTANT(node, handle_mask),
    HC_CONSTANT(node::kind, command),
    HC_CONSTANT(node::kind, continuation),
    HC_CONSTANT(node::kind, all),
    HC_CONSTANT(node::kind, any),
    HC_CONSTANT(node::kind, deallocation),
    HC_CONSTANT(node::kind, division),
    HC_CONSTANT(node::kind, promise),
    HC_CONSTANT(node::kind, manual),
    HC_CONSTANT(node::kind, recorded),
    HC_OFFSET(failure, error),
    HC_OFFSET(failure, delivered),

    HC_OFFSET(command, activity_),
    HC_OFFSET(command, name_),
    HC_OFFSET(command, state_),
    HC_OFFSET(command, value_),
    HC_CONSTANT(command_state, entering_stream),
    HC_CONSTANT(profile_kind, kernel),
    HC_CONSTANT(profile_kind, copy),
    HC_CONSTANT(profile_kind, host_task),
    HC_CONSTANT(profile_kind, graph),
    HC_OFFSET(work_name, text),
    HC_OFFSET(work_name, line),
    HC_OFFSET(continuation, name_),
    HC_OFFSET(continuation, value_),
    HC_OFFSET(promise_state, value_),
    HC_OFFSET(any_node, winner_),
    HC_OFFSET(routine, value_),
    HC_OFFSET(routine, has_value_),
    HC_OFFSET(host_task, value_),
    HC_OFFSET(host_task, has_value_),

// Without these entries, the printers say that they cannot read this library.
#ifdef __GLIBCXX__
    {"string.data", offsetof(std::string, _M_dataplus._M_p)},
    {"string_view.data", offsetof(std::string_view, _M_str)},
    {"string_view.size", offsetof(std::string_view, _M_len)},
    {"vector.begin", offsetof(std::vector<place>, _M_impl._M_start)},
    {"vector.end", offsetof(std::vector<place>, _M_impl._M_finish)},
    {"map.root", offsetof(decltype(replica_set::replicas_), _M_t._M_impl._M_header._M_parent)},
    {"map_node.left", offsetof(std::_Rb_tree_node_base, _M_left)},
    {"map_node.right", offsetof(std::_Rb_tree_node_base, _M_right)},
    {"map_node.entry", offsetof(std::_Rb_tree_node<replica_entry>, _M_storage)},
#endif
    {},
};

}  // namespace layouts
}  // namespace hc::detail
