#include "private_memory.hpp"

#include "item_function.hpp"
#include "local_copies.hpp"
#include "sync_points.hpp"

namespace hc::compiler {
namespace {

/// Whether something that an item wrote before a sync point may be read after it.
bool is_live_at_a_point(AllocaInst& local, const group_analysis& group) {
  const local_uses uses(local);
  const auto crosses = [&](const Instruction* pointer) { return group.points_crossed_by(*pointer).any(); };
  if (any_of(drop_begin(uses.pointers), crosses)) return true;
  // Whatever got the address can use it at any time.
  if (uses.escapes) return !group.points().empty();

  block_set starts;
  for (const IntrinsicInst* const marker : uses.lifetime_markers) {
    const auto precedes = [&](const Instruction* each) {
      return each->getParent() == marker->getParent() && each->comesBefore(marker);
    };
    if (marker->getIntrinsicID() == Intrinsic::lifetime_start && none_of(uses.accesses, precedes))
      starts.insert(marker->getParent());
  }
  SetVector<const BasicBlock*> live;
  for (const Instruction* const access : uses.accesses) live.insert(access->getParent());
  for (std::size_t next = 0; next < live.size(); ++next) {
    if (starts.contains(live[next])) continue;
    for (const BasicBlock* const earlier : predecessors(live[next])) {
      if (group.point_ending(earlier) != nullptr) return true;
      live.insert(earlier);
    }
  }
  return false;
}

}  // namespace

void widen_private_memory(toolkit& tools, const kernel_request& request, Function& item) {
  std::vector<AllocaInst*> locals = all<AllocaInst>(item);
  {
    const group_analysis group(tools, item);
    std::erase_if(locals, [&](AllocaInst* local) { return !is_live_at_a_point(*local, group); });
  }
  for (AllocaInst* const local : locals) {
    GlobalVariable& copies =
        tools.new_variable(byte_array(*local, item_array_length), variable_role::item_array, "private");
    copies.setAlignment(std::max(local->getAlign(), Align(64)));
    ir_builder b(local);
    replace_by_copies(*local, &copies, item_array_length, emit_position(b, request, arguments_of(item)));
  }
  tools.finish_pass("widen-private-memory", item);
}

void widen_locals_to_lanes(Function& region, unsigned lanes) {
  for (AllocaInst* const local : all<AllocaInst>(region)) {
    ir_builder b(local);
    AllocaInst* const copies = b.CreateAlloca(byte_array(*local, lanes), nullptr, "private");
    copies->setAlignment(std::max(local->getAlign(), Align(64)));
    Value* const lane = b.CreateZExt(b.CreateAnd(region.getArg(parameter::x), lanes - 1), b.getInt64Ty());
    replace_by_copies(*local, copies, lanes, lane);
  }
}

}  // namespace hc::compiler
