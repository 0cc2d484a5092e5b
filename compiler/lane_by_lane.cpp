#include "lane_by_lane.hpp"

namespace hc::compiler {
namespace {

/// Calls `body` with the number of each active lane, lowest first.
void emit_lane_loop(lane_values& values, function_ref<void(Value*)> body) {
  ir_builder& b = values.builder();
  if (values.is_mask_full()) return emit_loop(b, b.getInt64(0), b.getInt64(values.lanes()), 1, body);
  Value* const active = b.CreateZExt(values.bits_of(values.mask()), b.getInt64Ty());
  BasicBlock* const before = b.GetInsertBlock();
  BasicBlock* const header = new_block(b, "lane");
  BasicBlock* const after = new_block(b, "after_lanes");
  b.CreateBr(header);
  b.SetInsertPoint(header);
  PHINode* const left = b.CreatePHI(b.getInt64Ty(), 2);
  body(b.CreateBinaryIntrinsic(Intrinsic::cttz, left, b.getTrue()));
  Value* const rest = b.CreateAnd(left, b.CreateSub(left, b.getInt64(1)));
  left->addIncoming(active, before);
  left->addIncoming(rest, header);
  b.CreateCondBr(b.CreateIsNotNull(rest), header, after);
  b.SetInsertPoint(after);
}

/// A vector for each operand that differs among the lanes, and a scalar for the others.
DenseMap<Value*, Value*> inputs_of(lane_values& values, ArrayRef<Instruction*> run) {
  DenseMap<Value*, Value*> inputs;
  for (Instruction* const instruction : run) {
    for (Value* const operand : instruction->operand_values()) {
      if (!is_contained(run, operand) && !inputs.contains(operand))
        inputs[operand] = values.scalar_or_vector(operand);
    }
  }
  return inputs;
}

}  // namespace

void emit_lane_by_lane(lane_values& values, ArrayRef<Instruction*> run) {
  ir_builder& b = values.builder();
  const DenseMap<Value*, Value*> inputs = inputs_of(values, run);
  MapVector<Instruction*, AllocaInst*> outputs;
  for (Instruction* const instruction : run) {
    if (all_of(instruction->users(), [&](const User* user) { return is_contained(run, user); })) continue;
    outputs[instruction] = new_local(b, values.vector_type(instruction->getType()));
    b.CreateStore(PoisonValue::get(values.vector_type(instruction->getType())), outputs[instruction]);
  }
  emit_lane_loop(values, [&](Value* lane) {
    DenseMap<Value*, Value*> own;
    for (Instruction* const instruction : run) {
      Instruction* const copy = instruction->clone();
      copy->dropUnknownNonDebugMetadata({LLVMContext::MD_tbaa});
      for (Use& operand : copy->operands()) {
        Value* const input = inputs.lookup(operand);
        operand.set(input == nullptr                      ? own.lookup(operand)
                    : values.shapes().is_uniform(operand) ? input
                                                          : b.CreateExtractElement(input, lane));
      }
      own[instruction] = b.Insert(copy);
      if (AllocaInst* const output = outputs.lookup(instruction))
        b.CreateStore(b.CreateInsertElement(b.CreateLoad(output->getAllocatedType(), output), copy, lane),
                      output);
    }
  });
  for (const auto& [instruction, output] : outputs)
    values.define(*instruction, b.CreateLoad(output->getAllocatedType(), output));
}

}  // namespace hc::compiler
