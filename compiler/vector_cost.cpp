#include "vector_cost.hpp"

#include "exchanges.hpp"
#include "item_function.hpp"

#include <cmath>

namespace hc::compiler {
namespace {

constexpr double assumed_trip_count = 8;
constexpr double division_cost = 8;
constexpr double library_call_cost = 20;

class cost_model {
 public:
  cost_model(const lockstep_region& region, const access_groups& groups, const vector_target& target)
      : region_(region), groups_(groups), target_(target), lanes_(region.lanes()) {}

  void add(const Instruction& instruction) {
    const BasicBlock* const block = instruction.getParent();
    weight_ = std::pow(assumed_trip_count, region_.shapes().loops().getLoopDepth(block));
    if (isa<PHINode>(instruction)) return;
    if (instruction.isTerminator())
      return add_vector(instruction.getNumSuccessors() / 2.0, region_.shapes().diverges(block) ? 4 : 0.5);
    switch (region_.treatment_of(instruction)) {
      case treatment::widened: return add_operation(instruction);
      case treatment::access: return add_access(instruction);
      case treatment::lane_by_lane: return add_lanes(2, 5);
      default: return;
    }
  }

  const vector_cost& total() const { return total_; }

 private:
  void add_vector(double for_one_item, double for_vector) {
    total_.one_by_one += weight_ * for_one_item * lanes_;
    total_.in_vectors += weight_ * for_vector;
  }

  void add_lanes(double for_one_item, double for_each_lane) {
    add_vector(for_one_item, for_each_lane * lanes_);
    total_.of_single_lanes += weight_ * for_each_lane * lanes_;
  }

  double registers_for(const Instruction& instruction, Type* type) const {
    return std::ceil(static_cast<double>(layout_of(instruction).getTypeSizeInBits(type)) * lanes_ /
                     target_.register_bits);
  }

  void add_operation(const Instruction& instruction) {
    const double registers = registers_for(instruction, instruction.getType());
    if (instruction.isIntDivRem() && instruction.getType()->isIntegerTy(64))
      return add_lanes(division_cost, division_cost + 2);
    if (instruction.isIntDivRem()) return add_vector(division_cost, 4 * division_cost * registers);
    if (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction))
      return add_vector(library_call_cost, library_call_cost * lanes_);
    // Scalar code gets these from its addressing modes.
    if (isa<GetElementPtrInst, SExtInst, ZExtInst>(instruction)) return add_vector(0, 1);
    add_vector(1, registers);
  }

  void add_access(const Instruction& access) {
    const double registers = registers_for(access, access.getAccessType());
    const std::optional<int> stride = element_stride(access, region_.shapes());
    const bool is_masked = region_.shapes().waiting_during(access.getParent()).any();
    const auto members = static_cast<double>(groups_.lookup(&access)->members.size());
    if (stride && *stride <= 1)
      return add_vector(1, registers + (is_masked && !target_.has_masks ? lanes_ / 2 : 0));
    if (stride && (target_.has_masks || (*stride == members && !is_masked)))
      return add_vector(1, registers * *stride * (1 + 1 / members));
    const auto* const load = dyn_cast<LoadInst>(&access);
    if (load != nullptr && target_.uses_avx512)
      return shuffle_source(*load) ? add_vector(1, 6) : add_lanes(1, 1.2);
    add_lanes(1, is_masked && !target_.uses_avx512 ? 4 : 2.5);
  }

  const lockstep_region& region_;
  const access_groups& groups_;
  const vector_target& target_;
  double lanes_;
  double weight_ = 1;
  vector_cost total_;
};

}  // namespace

vector_cost estimate_cost(const lockstep_region& region, const access_groups& groups,
                          const vector_target& target) {
  cost_model model(region, groups, target);
  for (const Instruction& instruction : instructions(region.function())) {
    if (!region.shapes().is_failing(instruction.getParent())) model.add(instruction);
  }
  return model.total();
}

unsigned usual_element_bits(Function& region) {
  std::array<int, 4> counts = {};
  for (const Instruction& access : instructions(region)) {
    if (!isa<LoadInst, StoreInst>(access) || is_constant_load(&access) ||
        role_of(getLoadStorePointerOperand(&access)) == variable_role::for_scheduler)
      continue;
    const std::uint64_t bytes = layout_of(access).getTypeAllocSize(access.getAccessType());
    ++counts[std::min(Log2_64(std::max<std::uint64_t>(bytes, 1)), 3U)];
  }
  const int narrow = counts[0] + counts[1];
  if (counts[3] > counts[2] + narrow) return 64;
  return narrow == 0 || counts[2] + counts[3] != 0 ? 32 : counts[1] != 0 ? 16 : 8;
}

}  // namespace hc::compiler
