#include "recompute.hpp"

#include "item_function.hpp"

namespace hc::compiler {
namespace {

constexpr std::size_t most_recomputed_instructions = 40;

/// Arithmetic on floating-point numbers is left out: it never forms an address, and a load is cheaper.
bool is_cheap(const Instruction& instruction) {
  if (instruction.isIntDivRem()) return isa<Constant>(instruction.getOperand(1));
  if (const auto* const call = dyn_cast<IntrinsicInst>(&instruction))
    return isa<MinMaxIntrinsic>(call) || call->getIntrinsicID() == Intrinsic::threadlocal_address;
  return is_constant_load(&instruction) ||
         (instruction.getType()->isIntOrPtrTy() &&
          isa<BinaryOperator, CastInst, ICmpInst, SelectInst, GetElementPtrInst>(instruction));
}

/// The instructions to repeat, each after its operands.
class recipe {
 public:
  explicit recipe(const group_analysis& group) : group_(group) {}

  bool add(const Instruction& instruction, unsigned depth = 0) {
    if (steps_.contains(&instruction)) return true;
    if (!is_cheap(instruction) || steps_.size() + depth >= most_recomputed_instructions) return false;
    for (const Value* const operand : instruction.operand_values()) {
      const auto* const source = dyn_cast<Instruction>(operand);
      if (source == nullptr) continue;
      const std::size_t before = steps_.size();
      if (add(*source, depth + 1)) continue;
      while (steps_.size() > before) steps_.pop_back();
      // Saving a uniform value costs nothing, so one is saved whole rather than in parts.
      if (!group_.stays_uniform(source) || group_.stays_uniform(&instruction)) return false;
    }
    steps_.insert(&instruction);
    return true;
  }

  /// Gives the copy of the last one.
  Instruction* emit_before(Instruction* place) const {
    DenseMap<const Value*, Instruction*> copies;
    for (const Instruction* const step : steps_) {
      Instruction* const copy = step->clone();
      copy->insertBefore(place->getIterator());
      for (Use& operand : copy->operands()) {
        if (Instruction* const earlier = copies.lookup(operand)) operand.set(earlier);
      }
      copies[step] = copy;
    }
    return copies[steps_.back()];
  }

 private:
  const group_analysis& group_;
  SetVector<const Instruction*> steps_;
};

}  // namespace

bool is_recomputable(const Instruction& value, const group_analysis& group) {
  return recipe(group).add(value);
}

void recompute_after_syncs(toolkit& tools, Function& item) {
  const group_analysis group(tools, item);
  // Every copy is made from the original instructions before any of those changes.
  std::vector<std::pair<Use*, Instruction*>> replacements;
  std::vector<std::pair<recipe, SmallVector<Use*>>> plans;
  for (Instruction& value : instructions(item)) {
    recipe steps(group);
    if (group.points_crossed_by(value).any() && steps.add(value))
      plans.emplace_back(std::move(steps), to_vector(make_pointer_range(value.uses())));
  }
  for (const auto& [steps, uses] : plans) {
    DenseMap<Instruction*, Instruction*> copy_before;
    for (Use* const use : uses) {
      auto* place = cast<Instruction>(use->getUser());
      if (const auto* const phi = dyn_cast<PHINode>(place))
        place = phi->getIncomingBlock(*use)->getTerminator();
      Instruction*& copy = copy_before[place];
      if (copy == nullptr) copy = steps.emit_before(place);
      replacements.emplace_back(use, copy);
    }
  }
  for (const auto& [use, copy] : replacements) use->set(copy);
  tools.run(item, "dce");
  tools.finish_pass("recompute", item);
}

}  // namespace hc::compiler
