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

}  // namespace

void emit_lane_by_lane(lane_values& values, ArrayRef<Instruction*> run) {
  ir_builder& b = values.builder();
  DenseMap<Value*, Value*> inputs;
  MapVector<Instruction*, AllocaInst*> outputs;
  for (Instruction* const instruction : run) {
    for (Value* const operand : instruction->operand_values()) {
      if (!is_contained(run, operand) && !inputs.contains(operand))
        inputs[operand] = values.scalar_or_vector(operand);
    }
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
        Value*& known = own[operand];
        if (known == nullptr)
          known = values.shapes().is_uniform(operand) ? inputs[operand]
                                                      : b.CreateExtractElement(inputs[operand], lane);
        operand.set(known);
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
