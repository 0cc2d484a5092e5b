#include "guards.hpp"

#include "first_item.hpp"

namespace hc::compiler {
namespace {

constexpr int deepest_bound = 12;

bool is_for_scheduler(const Instruction& instruction) {
  const auto* const store = dyn_cast<StoreInst>(&instruction);
  return store != nullptr && isa<GlobalVariable>(store->getPointerOperand()) &&
         role_of(store->getPointerOperand()) == variable_role::for_scheduler;
}

/// The side of the branch on which an item has nothing left to do.
std::optional<unsigned> idle_side_of(const BranchInst& branch, bool may_skip_bookkeeping) {
  const auto is_busy = [&](const BasicBlock* block) {
    return any_of(*block, [&](const Instruction& each) {
      return has_item_effect(each) || (!may_skip_bookkeeping && is_for_scheduler(each));
    });
  };
  for (const unsigned side : {0U, 1U}) {
    if (none_of(depth_first(branch.getSuccessor(side)), is_busy)) return side;
  }
  return std::nullopt;
}

bool depends_on_position(const Value* value) {
  SetVector<const Value*> sources;
  sources.insert(value);
  for (std::size_t next = 0; next < sources.size(); ++next) {
    if (const auto* const argument = dyn_cast<Argument>(sources[next])) {
      if (argument->getArgNo() >= parameter::x && argument->getArgNo() <= parameter::z) return true;
    } else if (const auto* const instruction = dyn_cast<Instruction>(sources[next])) {
      sources.insert(instruction->value_op_begin(), instruction->value_op_end());
    }
  }
  return false;
}

}  // namespace

bool has_item_effect(const Instruction& instruction) {
  const auto* const hint = dyn_cast<IntrinsicInst>(&instruction);
  return instruction.mayHaveSideEffects() && !is_for_scheduler(instruction) &&
         (hint == nullptr || !hint->isAssumeLikeIntrinsic());
}

bool reads_position(const Function& region) {
  return any_of(std::array{parameter::x, parameter::y, parameter::z},
                [&](unsigned position) { return !region.getArg(position)->use_empty(); });
}

region_guards::region_guards(toolkit& tools, Function& region, bool may_skip_bookkeeping) : region_(region) {
  // A region that starts in the middle of a loop can have two ways into it.
  if (is_irreducible(region)) return;
  normalise_control_flow(tools, region);
  analysis_ = std::make_unique<divergence>(region, item_span::row());
  std::optional<std::pair<const BranchInst*, unsigned>> first_guard;
  const auto is_busy = [](const Instruction& each) {
    return has_item_effect(each) || is_for_scheduler(each);
  };
  for (const BasicBlock* block = &region.getEntryBlock();
       !block->hasNPredecessorsOrMore(2) && none_of(*block, is_busy);) {
    const auto* const branch = dyn_cast<BranchInst>(block->getTerminator());
    if (branch == nullptr) break;
    if (branch->isUnconditional()) {
      block = branch->getSuccessor(0);
      continue;
    }
    const std::optional<unsigned> idle = idle_side_of(*branch, may_skip_bookkeeping);
    if (!idle) break;
    if (!first_guard) first_guard = {branch, *idle};
    add_bounds(branch->getCondition(), *idle == 1);
    block = branch->getSuccessor(1 - *idle);
  }
  if (first_guard && !empty() && may_skip_bookkeeping &&
      !separate_bookkeeping(tools, *first_guard->first, first_guard->second))
    bounds_.clear();
}

void region_guards::add_bounds(Value* condition, bool outcome) {
  using namespace PatternMatch;
  Value* left = nullptr;
  Value* right = nullptr;
  if (outcome ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
              : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
    add_bounds(left, outcome);
    return add_bounds(right, outcome);
  }
  auto* const comparison = dyn_cast<ICmpInst>(condition);
  if (comparison == nullptr || !comparison->getOperand(0)->getType()->isIntegerTy()) return;
  bound found = {comparison, outcome,
                 outcome ? comparison->getPredicate() : comparison->getInversePredicate(),
                 comparison->getOperand(0), comparison->getOperand(1)};
  if (shapes().is_uniform(found.linear)) {
    std::swap(found.linear, found.limit);
    found.predicate = CmpInst::getSwappedPredicate(found.predicate);
  }
  const std::int64_t stride = shapes().shape_of(found.linear).stride;
  if (stride > 0 && stride <= most_items && found.predicate != CmpInst::ICMP_NE &&
      shapes().is_uniform(found.limit) && can_evaluate(found.linear) && can_evaluate(found.limit))
    bounds_.push_back(found);
}

bool region_guards::can_evaluate(const Value* value, int depth) const {
  const auto* const instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr) return true;
  const value_shape shape = shapes().shape_of(value);
  const bool is_pure = !instruction->mayReadFromMemory() && isSafeToSpeculativelyExecute(instruction) &&
                       !isa<FreezeInst>(instruction);
  if (depth == deepest_bound || shape.is_varying() || shape.condition == linear_if::same_side ||
      (!is_pure && !is_constant_load(instruction)))
    return false;
  return all_of(instruction->operand_values(), [&](const Value* each) {
    return (!shape.is_uniform() || shapes().is_uniform(each)) && can_evaluate(each, depth + 1);
  });
}

/// The bookkeeping is uniform, so it cannot depend on which way an item goes at a branch that is not.
bool region_guards::separate_bookkeeping(toolkit& tools, const BranchInst& first_guard, unsigned idle_side) {
  if (none_of(instructions(region_), is_for_scheduler)) return true;
  if (!depends_on_position(first_guard.getCondition())) return false;
  ValueToValueMapTy map;
  Function& copy = tools.copy_of(region_, region_.getName() + ".bookkeeping", map);
  cast<BranchInst>(map[&first_guard])->setCondition(ConstantInt::getBool(copy.getContext(), idle_side == 0));
  tools.run(copy, "simplifycfg,instsimplify,adce,simplifycfg");
  if (reads_position(copy)) return false;
  bookkeeping_alone_ = &copy;
  return true;
}

bool region_guards::selects_one_item() const {
  return any_of(bounds_, [](const bound& each) { return each.predicate == CmpInst::ICMP_EQ; });
}

std::optional<unsigned> region_guards::constant_end() const {
  for (const bound& each : bounds_) {
    const auto* const limit = dyn_cast<ConstantInt>(each.limit);
    if (isa<Argument>(each.linear) && ICmpInst::isLT(each.predicate) && limit != nullptr &&
        limit->getValue().isStrictlyPositive())
      return limit->getZExtValue();
  }
  return std::nullopt;
}

item_range region_guards::emit_range(ir_builder& b, const item_arguments& item, Value* first,
                                     Value* last) const {
  if (empty()) return {first, last, b.getTrue()};
  Value* const count = b.CreateZExt(b.CreateSub(last, first), b.getInt64Ty());
  first_item row(
      b, shapes(), [&](Value* uniform) { return emit_ahead(b, item, uniform); }, first,
      b.CreateSub(count, b.getInt64(1)), 0);
  Value* from = b.getInt64(0);
  Value* to = count;
  for (const bound& each : bounds_) {
    // Below a limit that is not negative, an unsigned value is a signed one that is not negative. It may then
    // pass through zero, as it does in `unsigned(i - 1) < n`.
    const bool is_unsigned_below = each.predicate == CmpInst::ICMP_ULT || each.predicate == CmpInst::ICMP_ULE;
    const bool is_signed = !CmpInst::isUnsigned(each.predicate) || is_unsigned_below;
    Type* const roomy = row.roomy_type(each.linear->getType());
    const auto constant = [&](std::int64_t value) { return ConstantInt::getSigned(roomy, value); };
    const std::int64_t stride = shapes().shape_of(each.linear).stride;
    Value* const start = row.extended(each.linear, is_signed, roomy);
    const auto items_below = [&](Value* limit) {
      Value* const rise = b.CreateBinaryIntrinsic(Intrinsic::smax, b.CreateSub(limit, start), constant(0));
      Value* const within_row = b.CreateBinaryIntrinsic(
          Intrinsic::smin, rise, b.CreateMul(b.CreateZExt(count, roomy), constant(stride)));
      return b.CreateUDiv(b.CreateAdd(b.CreateTrunc(within_row, b.getInt64Ty()), b.getInt64(stride - 1)),
                          b.getInt64(stride));
    };
    Value* const limit = b.CreateIntCast(row.value_of(each.limit), roomy, is_signed);
    Value* const next = b.CreateAdd(limit, constant(1));
    const auto keep_from = [&](Value* least) {
      from = b.CreateBinaryIntrinsic(Intrinsic::smax, from, items_below(least));
    };
    const auto keep_below = [&](Value* end) {
      to = b.CreateBinaryIntrinsic(Intrinsic::smin, to, items_below(end));
    };
    const bool is_equality = each.predicate == CmpInst::ICMP_EQ;
    if (ICmpInst::isLT(each.predicate)) keep_below(limit);
    if (ICmpInst::isLE(each.predicate) || is_equality) keep_below(next);
    if (ICmpInst::isGE(each.predicate) || is_equality) keep_from(limit);
    if (ICmpInst::isGT(each.predicate)) keep_from(next);
    if (is_unsigned_below) {
      row.require(b.CreateIsNotNeg(limit));
      keep_from(constant(0));
    }
  }
  const auto position = [&](Value* offset, Value* otherwise) {
    return b.CreateSelect(row.is_linear(), b.CreateAdd(first, b.CreateTrunc(offset, b.getInt32Ty())),
                          otherwise);
  };
  return {position(from, first), position(to, last), row.is_linear()};
}

Function& region_guards::without_guards(toolkit& tools) const {
  ValueToValueMapTy map;
  Function& copy = tools.copy_of(region_, region_.getName() + ".unguarded", map);
  for (const bound& each : bounds_)
    cast<Instruction>(map[each.comparison])
        ->replaceAllUsesWith(ConstantInt::getBool(copy.getContext(), each.outcome));
  for (StoreInst* const store : all<StoreInst>(copy)) {
    if (bookkeeping_alone_ != nullptr && is_for_scheduler(*store)) store->eraseFromParent();
  }
  tools.run(copy, "instsimplify,simplifycfg,adce");
  tools.finish_pass("narrow-loops", copy);
  return copy;
}

}  // namespace hc::compiler
