#include "item_function.hpp"

#include "flatten.hpp"

namespace hc::compiler {
namespace {

/// Where the members of a `work_item` start among the parameters of a flat kernel.
constexpr unsigned first_global = 3;
constexpr unsigned first_group = 6;
constexpr unsigned first_local = 9;

void declare_constant(Function& function, unsigned position) {
  function.addParamAttr(position, Attribute::NoAlias);
  function.addParamAttr(position, Attribute::ReadOnly);
}

/// The values of variables cannot follow an item into the loops, so only its lines remain.
void drop_variable_locations(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    instruction.dropDbgRecords();
    instruction.setMetadata(LLVMContext::MD_DIAssignID, nullptr);
  }
}

Value* emit_work_item(ir_builder& b, Function& flat) {
  AllocaInst* const item = b.CreateAlloca(ArrayType::get(b.getInt64Ty(), offset::end_of_item / 8));
  for (unsigned d = 0; d < 3; ++d) {
    b.CreateStore(flat.getArg(first_global + d), member_address(b, item, offset::global, b.getInt64Ty(), d));
    b.CreateStore(flat.getArg(first_group + d), member_address(b, item, offset::group, b.getInt64Ty(), d));
    b.CreateStore(flat.getArg(first_local + d), member_address(b, item, offset::local, b.getInt32Ty(), d));
  }
  b.CreateStore(flat.getArg(2), member_address(b, item, offset::loop_link, b.getInt64Ty(), 0));
  return item;
}

/// A copy of the launch's shape, in which the sizes that are known are constants.
Value* emit_known_shape(ir_builder& b, const kernel_request& request, Value* shape) {
  AllocaInst* const copy = b.CreateAlloca(ArrayType::get(b.getInt64Ty(), offset::end_of_shape / 8));
  b.CreateMemCpy(copy, Align(8), shape, Align(8), offset::end_of_shape);
  for (unsigned d = 0; d < 3; ++d)
    b.CreateStore(request.group_size(b, shape, d),
                  member_address(b, copy, offset::group_size, b.getInt32Ty(), d));
  return copy;
}

struct place {
  Value* global;
  Value* group;
  Value* local;
};

place place_by_groups(ir_builder& b, const kernel_request& request, const item_arguments& item, unsigned d) {
  Value* const group = item[parameter::group_x + d];
  Value* const local = item[parameter::x + d];
  // The positions in a tiled extent fit an int.
  Type* const type = request.has_wide_rows ? b.getInt64Ty() : b.getInt32Ty();
  Value* const size = b.CreateZExt(request.group_size(b, item[parameter::shape], d), type);
  Value* const origin = b.CreateNSWMul(b.CreateTrunc(group, type), size);
  return {b.CreateSExt(b.CreateNSWAdd(origin, b.CreateZExt(local, type)), b.getInt64Ty()), group, local};
}

place place_by_rows(ir_builder& b, const kernel_request& request, const item_arguments& item, unsigned d,
                    std::uint64_t run) {
  Value* global = item[parameter::group_x + d];
  if (d == 0) {
    // A position that fits an int is computed in one, so that LLVM sees that it cannot wrap.
    Type* const type = request.has_wide_rows ? b.getInt64Ty() : b.getInt32Ty();
    Value* const origin = run > INT32_MAX
                              ? ConstantInt::get(type, 0)
                              : b.CreateNSWMul(b.CreateTrunc(global, type), ConstantInt::get(type, run));
    global = b.CreateSExt(b.CreateNSWAdd(origin, b.CreateZExt(item[parameter::x], type)), b.getInt64Ty());
  }
  // LLVM hoists a division out of a loop only if it sees that the divisor is not zero.
  Value* const size = b.CreateBinaryIntrinsic(
      Intrinsic::umax, b.CreateZExt(request.group_size(b, item[parameter::shape], d), b.getInt64Ty()),
      b.getInt64(1));
  return {global, b.CreateUDiv(global, size), b.CreateTrunc(b.CreateURem(global, size), b.getInt32Ty())};
}

void name_and_bound_parameters(Function& function, traversal order) {
  constexpr std::array<const char*, parameter::count> names = {
      "stored",      "shape", "x", "y", "z", "group_x", "group_y", "group_z", "has_wide_wavefronts",
      "group_memory"};
  for (auto [argument, name] : zip(function.args(), names)) argument.setName(name);
  const std::uint64_t end = order != traversal::by_rows ? most_items : std::uint64_t{1} << 31;
  for (const unsigned position : {parameter::x, parameter::y, parameter::z}) {
    function.addParamAttr(position, Attribute::get(function.getContext(), Attribute::Range,
                                                   ConstantRange(APInt(32, 0), APInt(32, end))));
  }
  for (Argument& argument : function.args()) argument.addAttr(Attribute::NoUndef);
}

}  // namespace

bool flat_kernel::uses_group_columns() const {
  return !function->getArg(first_group)->use_empty() || !function->getArg(first_local)->use_empty();
}

flat_kernel flatten_kernel(toolkit& tools, const kernel_request& request) {
  ValueToValueMapTy map;
  Function& copy = *CloneFunction(request.item, map);
  tools.adopt(copy);

  ir_builder b(copy.getContext());
  SmallVector<Type*> types(first_global, b.getPtrTy());
  types.append(6, b.getInt64Ty());
  types.append(3, b.getInt32Ty());
  Function& flat = tools.new_function(copy, FunctionType::get(b.getVoidTy(), types, false), "flat");
  if (request.is_copied) declare_constant(flat, parameter::stored);
  declare_constant(flat, parameter::shape);
  b.SetInsertPoint(BasicBlock::Create(b.getContext(), "entry", &flat));
  Value* const item = emit_work_item(b, flat);
  Value* const shape = emit_known_shape(b, request, flat.getArg(parameter::shape));
  CallInst* const call = b.CreateCall(&copy, {flat.getArg(parameter::stored), shape, item});
  b.CreateRetVoid();

  inline_call(*call);
  tools.simplify(flat);
  flatten(tools, flat);
  drop_variable_locations(flat);
  DISubprogram* const scope = copy.getSubprogram();
  copy.setSubprogram(nullptr);
  tools.finish_pass("flatten", flat);
  return {&flat, scope};
}

Function& make_item_function(toolkit& tools, const kernel_request& request, const flat_kernel& kernel,
                             traversal order) {
  ir_builder b(kernel.function->getContext());
  SmallVector<Type*> types(2, b.getPtrTy());
  types.append(3, b.getInt32Ty());
  types.append(3, b.getInt64Ty());
  types.append({b.getInt1Ty(), b.getPtrTy()});
  Function& function =
      tools.new_function(*kernel.function, FunctionType::get(b.getVoidTy(), types, false), "item");
  name_and_bound_parameters(function, order);
  if (request.is_copied) declare_constant(function, parameter::stored);
  declare_constant(function, parameter::shape);
  // Inlining would turn these into scopes that hold for one call, which is not so once the calls are split.
  for (const unsigned position : {parameter::stored, parameter::shape})
    kernel.function->removeParamAttr(position, Attribute::NoAlias);

  b.SetInsertPoint(BasicBlock::Create(b.getContext(), "entry", &function));
  const item_arguments item = arguments_of(function);
  SmallVector<Value*> arguments = {item[parameter::stored], item[parameter::shape],
                                   ConstantPointerNull::get(b.getPtrTy())};
  arguments.resize(first_local + 3);
  for (unsigned d = 0; d < 3; ++d) {
    const place at = d >= request.rank ? place{b.getInt64(0), b.getInt64(0), b.getInt32(0)}
                     : order == traversal::by_groups
                         ? place_by_groups(b, request, item, d)
                         : place_by_rows(b, request, item, d, run_length(request, order));
    arguments[first_global + d] = at.global;
    arguments[first_group + d] = at.group;
    arguments[first_local + d] = at.local;
  }
  CallInst* const call = b.CreateCall(kernel.function, arguments);
  b.CreateRetVoid();
  inline_call(*call);
  return function;
}

item_arguments arguments_of(Function& item_function) {
  item_arguments arguments = {};
  for (unsigned position = 0; position < parameter::count; ++position)
    arguments[position] = item_function.getArg(position);
  return arguments;
}

Value* emit_position(ir_builder& b, const kernel_request& request, const item_arguments& item) {
  Value* position = item[parameter::x + request.rank - 1];
  for (unsigned d = request.rank - 1; d-- > 0;) {
    Value* const size = request.group_size(b, item[parameter::shape], d);
    position = b.CreateNSWAdd(b.CreateNSWMul(position, size), item[parameter::x + d]);
  }
  return b.CreateSExt(position, b.getInt64Ty(), "position");
}

Value* emit_wavefront_size(ir_builder& b, const item_arguments& item) {
  return b.CreateSelect(item[parameter::has_wide_wavefronts], b.getInt32(64), b.getInt32(32));
}

Value* emit_ahead(ir_builder& b, const item_arguments& item, Value* value) {
  if (const auto* const argument = dyn_cast<Argument>(value)) return item[argument->getArgNo()];
  const auto* const instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr) return value;
  Instruction* const copy = instruction->clone();
  copy->dropPoisonGeneratingAnnotations();
  copy->dropUBImplyingAttrsAndMetadata();
  for (Use& operand : copy->operands()) operand.set(emit_ahead(b, item, operand));
  b.Insert(copy);
  return !copy->mayReadOrWriteMemory() && canCreatePoison(cast<Operator>(copy)) ? b.CreateFreeze(copy) : copy;
}

bool is_constant_load(const Value* value) {
  const auto* const load = dyn_cast<LoadInst>(value);
  if (load == nullptr || !load->isSimple()) return false;
  const Value* const object = load->getPointerOperand()->stripInBoundsConstantOffsets();
  if (const auto* const argument = dyn_cast<Argument>(object))
    return argument->hasNoAliasAttr() && argument->onlyReadsMemory();
  return isa<GlobalVariable>(object) && role_of(object) == variable_role::from_scheduler;
}

}  // namespace hc::compiler
