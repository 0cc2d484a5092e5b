#include "saved_values.hpp"

namespace hc::compiler {
namespace {

constexpr const char* saved_mark = "hc.saved";

struct crossing_value {
  Instruction* value;
  BitVector points;
  bool is_uniform;
  std::size_t owner;  ///< The index of the value whose array this one uses.
  GlobalVariable* array = nullptr;
};

std::vector<crossing_value> find_crossing_values(Function& item, const group_analysis& group) {
  std::vector<crossing_value> found;
  for (Instruction& value : instructions(item)) {
    // The locals that are left hold nothing across a point, so each region has its own.
    if (isa<AllocaInst>(value)) continue;
    BitVector points = group.points_crossed_by(value);
    if (points.any()) found.push_back({&value, std::move(points), group.stays_uniform(&value), found.size()});
  }
  return found;
}

/// A phi shares the array of its incoming values, unless they cross the same point. A sum that is carried
/// round a loop then stays where it is.
void share_arrays(std::vector<crossing_value>& values) {
  DenseMap<const Value*, std::size_t> indices;
  std::vector<BitVector> occupied;
  for (const crossing_value& each : values) {
    if (!each.is_uniform) indices[each.value] = each.owner;
    occupied.push_back(each.points);
  }
  const auto merge = [&](std::size_t kept, std::size_t merged) {
    if (occupied[kept].anyCommon(occupied[merged])) return;
    occupied[kept] |= occupied[merged];
    for (crossing_value& each : values) {
      if (each.owner == merged) each.owner = kept;
    }
  };
  for (const crossing_value& each : values) {
    if (each.is_uniform || !isa<PHINode>(each.value)) continue;
    SetVector<const Value*> sources(each.value->value_op_begin(), each.value->value_op_end());
    for (std::size_t next = 0; next < sources.size(); ++next) {
      if (const auto found = indices.find(sources[next]); found != indices.end()) {
        merge(each.owner, values[found->second].owner);
      } else if (const auto* const phi = dyn_cast<PHINode>(sources[next])) {
        sources.insert(phi->value_op_begin(), phi->value_op_end());
      }
    }
  }
}

/// A vector of `i1` is packed in memory, and an array is not.
Type* stored_type(Type* type) {
  return type->isIntegerTy()
             ? IntegerType::get(type->getContext(), std::bit_ceil(std::max(type->getIntegerBitWidth(), 8U)))
             : type;
}

class value_saver {
 public:
  value_saver(const kernel_request& request, Function& item)
      : request_(request), item_(arguments_of(item)), b_(item.getContext()) {}

  void through_array(AllocaInst& variable, GlobalVariable& array, const sync_point& point) {
    Type* const type = variable.getAllocatedType();
    Type* const stored = stored_type(type);
    MDNode* const mark = MDNode::get(b_.getContext(), {});
    b_.SetInsertPoint(point.call);
    Value* const before = b_.CreateLoad(type, &variable);
    b_.CreateStore(stored == type ? before : b_.CreateZExt(before, stored), element_of(array, stored))
        ->setMetadata(saved_mark, mark);
    b_.SetInsertPoint(point.resume, point.resume->begin());
    Value* const after = b_.CreateLoad(stored, element_of(array, stored));
    b_.CreateStore(stored == type ? after : b_.CreateTrunc(after, type), &variable);
  }

  void through_slot(AllocaInst& variable, const uniform_slot& slot, const sync_point& point) {
    b_.SetInsertPoint(point.call);
    b_.CreateStore(b_.CreateLoad(variable.getAllocatedType(), &variable), slot.saved);
    b_.SetInsertPoint(point.resume, point.resume->begin());
    b_.CreateStore(b_.CreateLoad(variable.getAllocatedType(), slot.restored), &variable);
  }

 private:
  Value* element_of(GlobalVariable& array, Type* type) {
    return b_.CreateInBoundsGEP(type, &array, emit_position(b_, request_, item_));
  }

  const kernel_request& request_;
  const item_arguments item_;
  ir_builder b_;
};

}  // namespace

std::vector<std::vector<uniform_slot>> save_crossing_values(toolkit& tools, const kernel_request& request,
                                                            Function& item, const group_analysis& group) {
  std::vector<crossing_value> values = find_crossing_values(item, group);
  share_arrays(values);
  std::vector<AllocaInst*> variables;
  variables.reserve(values.size());
  for (const crossing_value& each : values) variables.push_back(DemoteRegToStack(*each.value));

  std::vector<std::vector<uniform_slot>> slots(group.points().size());
  value_saver saver(request, item);
  for (const auto [each, variable] : zip(values, variables)) {
    Type* const type = variable->getAllocatedType();
    GlobalVariable*& array = values[each.owner].array;
    if (!each.is_uniform && array == nullptr)
      array = &tools.new_variable(ArrayType::get(stored_type(type), item_array_length),
                                  variable_role::item_array, "values");
    for (const unsigned index : each.points.set_bits()) {
      if (each.is_uniform) {
        slots[index].push_back({&tools.new_variable(type, variable_role::for_scheduler, "saved"),
                                &tools.new_variable(type, variable_role::from_scheduler, "restored")});
        saver.through_slot(*variable, slots[index].back(), group.points()[index]);
      } else {
        saver.through_array(*variable, *array, group.points()[index]);
      }
    }
  }
  return slots;
}

void drop_unchanged_saves(Function& region) {
  for (StoreInst* const save : all<StoreInst>(region)) {
    if (!save->hasMetadata(saved_mark)) continue;
    Value* value = save->getValueOperand();
    Value* restored = nullptr;
    if (PatternMatch::match(value, m_ZExt(m_Trunc(PatternMatch::m_Value(restored)))) &&
        cast<User>(value)->getOperand(0)->getType()->isIntegerTy(1))
      value = restored;
    // A region restores only at its start, and saves only at its end.
    const auto* const load = dyn_cast<LoadInst>(value);
    if (load != nullptr &&
        getUnderlyingObject(load->getPointerOperand()) == getUnderlyingObject(save->getPointerOperand()))
      save->eraseFromParent();
  }
}

}  // namespace hc::compiler
