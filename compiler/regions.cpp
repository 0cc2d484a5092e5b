#include "regions.hpp"

#include "saved_values.hpp"

namespace hc::compiler {
namespace {

constexpr std::uint16_t returned_state = 0;

/// The points at which all remaining items wait together need not be told apart.
constexpr std::uint16_t remaining_state = 2;

/// A promise about `restrict` pointers holds within one call, and an assumption at one place.
void drop_hints(Function& item) {
  for (Instruction* const each : all<Instruction>(item)) {
    each->setMetadata(LLVMContext::MD_alias_scope, nullptr);
    each->setMetadata(LLVMContext::MD_noalias, nullptr);
    if (isa<AssumeInst, NoAliasScopeDeclInst>(each)) each->eraseFromParent();
  }
}

/// The blocks after the first then hold all the code, and any region can start from it.
void give_locals_their_own_block(Function& item) {
  BasicBlock& entry = item.getEntryBlock();
  entry.splitBasicBlock(entry.begin(), "start");
  for (AllocaInst* const local : all<AllocaInst>(item)) local->moveBefore(entry, entry.begin());
}

class region_cutter {
 public:
  region_cutter(toolkit& tools, const kernel_request& request, const group_analysis& group,
                split_kernel& kernel)
      : tools_(tools), request_(request), group_(group), kernel_(kernel) {}

  void cut(Function& item, unsigned index) {
    region& own = kernel_.regions[index];
    BasicBlock* const start =
        index == 0 ? item.getEntryBlock().getSingleSuccessor() : group_.points()[index - 1].resume;
    SetVector<BasicBlock*> blocks;
    blocks.insert(&item.getEntryBlock());
    blocks.insert(start);
    for (std::size_t next = 1; next < blocks.size(); ++next) {
      if (group_.point_ending(blocks[next]) == nullptr)
        blocks.insert(succ_begin(blocks[next]), succ_end(blocks[next]));
    }
    ValueToValueMapTy map;
    own.item = &tools_.copy_of(item, blocks.getArrayRef(), "region" + Twine(index), map);
    own.item->getEntryBlock().getTerminator()->setSuccessor(0, cast<BasicBlock>(map[start]));

    SmallVector<std::pair<Instruction*, unsigned>> exits;
    for (const BasicBlock* const original : blocks) {
      BasicBlock& block = *cast<BasicBlock>(map[original]);
      for (PHINode& phi : make_early_inc_range(block.phis()))
        phi.removeIncomingValueIf(
            [&](unsigned edge) { return phi.getIncomingBlock(edge)->getParent() == &item; });
      const sync_point* const point = group_.point_ending(original);
      if (point != nullptr) {
        cast<CallInst>(map[point->call])->eraseFromParent();
        ReplaceInstWithInst(block.getTerminator(), ReturnInst::Create(item.getContext()));
      }
      if (isa<ReturnInst>(block.getTerminator()))
        exits.emplace_back(block.getTerminator(), point != nullptr ? point - group_.points().data() + 1 : 0);
    }
    record_exits(own, exits);

    tools_.run(*own.item, "sroa,instsimplify");
    drop_unchanged_saves(*own.item);
    tools_.run(*own.item, "early-cse,adce,simplifycfg");
    tools_.finish_pass("split-regions", *own.item);
  }

 private:
  /// An exit to region zero is the kernel's return.
  void record_exits(region& own, ArrayRef<std::pair<Instruction*, unsigned>> exits) {
    for (const auto& [end, next] : exits) {
      if (next == 0) own.may_return = true;
      if (next != 0) own.successors.push_back(next);
    }
    sort(own.successors);
    // After `if (c) return; barrier`, the next region must know which items are left.
    const bool needs_states =
        own.present != attendance::everyone || any_of(own.successors, [&](unsigned next) {
          return kernel_.regions[next].present != attendance::everyone;
        });
    // Once no item waits anywhere, the group has ended.
    const bool is_last = own.successors.empty() && own.present != attendance::some;
    for (const auto& [end, next] : exits) {
      ir_builder b(end);
      if (next != 0) b.CreateStore(b.getTrue(), kernel_.regions[next].has_waiters);
      const std::uint16_t state = next != 0 ? kernel_.regions[next].state : returned_state;
      const bool is_unchanged =
          own.present != attendance::everyone && kernel_.are_items_in_step && state == own.state;
      if (!needs_states || is_last || is_unchanged) continue;
      Value* const position = emit_position(b, request_, arguments_of(*own.item));
      b.CreateStore(b.getInt16(state), b.CreateInBoundsGEP(b.getInt16Ty(), kernel_.states, position));
      own.changes_states = true;
    }
  }

  toolkit& tools_;
  const kernel_request& request_;
  const group_analysis& group_;
  split_kernel& kernel_;
};

}  // namespace

split_kernel split_regions(toolkit& tools, const kernel_request& request, Function& item,
                           const exchange_map& exchanges) {
  if (!sync_calls_of(item).empty()) drop_hints(item);
  give_locals_their_own_block(item);
  const group_analysis group(tools, item);
  const std::vector<std::vector<uniform_slot>> slots = save_crossing_values(tools, request, item, group);

  LLVMContext& context = item.getContext();
  split_kernel kernel = {std::vector<region>(1), group.are_items_in_step()};
  for (const auto [point, own_slots] : zip(group.points(), slots)) {
    region next;
    next.present = point.present;
    next.follows_barrier = point.is_barrier();
    next.slots = own_slots;
    if (exchanges.contains(point.call)) next.exchanged = exchanges.lookup(point.call);
    next.has_waiters =
        &tools.new_variable(Type::getInt1Ty(context), variable_role::for_scheduler, "has_waiters");
    next.state = remaining_state + (point.present == attendance::some ? 2 * kernel.regions.size() : 0);
    if (point.present != attendance::everyone && kernel.states == nullptr)
      kernel.states = &tools.new_variable(ArrayType::get(Type::getInt16Ty(context), item_array_length),
                                          variable_role::item_array, "states");
    kernel.regions.push_back(std::move(next));
  }
  region_cutter cutter(tools, request, group, kernel);
  for (unsigned index = 0; index < kernel.regions.size(); ++index) cutter.cut(item, index);
  return kernel;
}

}  // namespace hc::compiler
