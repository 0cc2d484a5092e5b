#include "access_groups.hpp"

namespace hc::compiler {
namespace {

constexpr int most_element_stride = 4;

std::int64_t bytes_of(const Instruction& access) {
  return static_cast<std::int64_t>(layout_of(access).getTypeAllocSize(access.getAccessType()));
}

bool try_to_join(access_group& group, Instruction& access, const divergence& shapes,
                 ScalarEvolution& evolution) {
  Instruction& first = *group.members.front().access;
  const int stride = element_stride(first, shapes).value_or(0);
  if (first.getAccessType() != access.getAccessType() || element_stride(access, shapes) != stride)
    return false;
  const auto* const distance =
      dyn_cast<SCEVConstant>(evolution.getMinusSCEV(evolution.getSCEV(getLoadStorePointerOperand(&access)),
                                                    evolution.getSCEV(getLoadStorePointerOperand(&first))));
  if (distance == nullptr || !distance->getAPInt().isSignedIntN(16) ||
      distance->getAPInt().srem(bytes_of(access)) != 0)
    return false;
  const auto offset = static_cast<int>(distance->getAPInt().getSExtValue() / bytes_of(access));
  if (any_of(group.members, [&](const access_group::member& each) {
        return each.offset == offset || std::abs(each.offset - offset) >= stride;
      }))
    return false;
  group.members.push_back({&access, offset});
  return true;
}

}  // namespace

std::optional<int> element_stride(const Instruction& access, const divergence& shapes) {
  const value_shape address = shapes.shape_of(getLoadStorePointerOperand(&access));
  const std::int64_t elements = address.stride / bytes_of(access);
  if (!address.is_linear || address.stride % bytes_of(access) != 0 || elements < -1 ||
      elements > most_element_stride)
    return std::nullopt;
  return static_cast<int>(elements);
}

access_groups find_access_groups(toolkit& tools, const lockstep_region& region) {
  tools.forget_analyses(region.function());
  ScalarEvolution& evolution = tools.result_of<ScalarEvolutionAnalysis>(region.function());
  access_groups groups;
  for (BasicBlock& block : region.function()) {
    // A load may join any group since the last write. A store may pass nothing but its own group's.
    SmallVector<std::shared_ptr<access_group>> open;
    for (Instruction& access : block) {
      if (!access.mayReadOrWriteMemory() && !access.mayHaveSideEffects()) continue;
      const bool is_plain = region.treatment_of(access) == treatment::access;
      const auto* const joined = find_if(open, [&](const auto& each) {
        return is_plain && each->place()->getOpcode() == access.getOpcode() &&
               try_to_join(*each, access, region.shapes(), evolution);
      });
      if (joined != open.end()) {
        groups[&access] = *joined;
        continue;
      }
      if (access.mayHaveSideEffects() || (!open.empty() && isa<StoreInst>(open.front()->place())))
        open.clear();
      if (!is_plain) continue;
      groups[&access] = std::make_shared<access_group>(access_group{{{&access, 0}}});
      if (element_stride(access, region.shapes()) > 1) open.push_back(groups[&access]);
    }
  }
  return groups;
}

}  // namespace hc::compiler
