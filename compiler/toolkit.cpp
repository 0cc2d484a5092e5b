#include "toolkit.hpp"

namespace hc::compiler {
namespace {

constexpr const char* role_attribute = "hc-role";

/// The others describe what a function does, and these how it is compiled.
constexpr std::array code_generation_attributes = {Attribute::UWTable,
                                                   Attribute::StackProtect,
                                                   Attribute::StackProtectStrong,
                                                   Attribute::StackProtectReq,
                                                   Attribute::SanitizeAddress,
                                                   Attribute::SanitizeHWAddress,
                                                   Attribute::SanitizeMemory,
                                                   Attribute::SanitizeThread,
                                                   Attribute::OptimizeForSize,
                                                   Attribute::NullPointerIsValid,
                                                   Attribute::NoRedZone,
                                                   Attribute::MustProgress};

}  // namespace

variable_role role_of(const Value* pointer) {
  const auto* const variable = dyn_cast<GlobalVariable>(getUnderlyingObject(pointer));
  if (variable == nullptr || !variable->hasAttribute(role_attribute)) return variable_role::none;
  return static_cast<variable_role>(variable->getAttribute(role_attribute).getValueAsString().front() - '0');
}

toolkit::~toolkit() {
  for (Function* const function : functions_) {
    analyses_.clear(*function, function->getName());
    function->dropAllReferences();
  }
  for (Function* const function : functions_) function->eraseFromParent();
  for (GlobalVariable* const variable : variables_) {
    variable->removeDeadConstantUsers();
    variable->eraseFromParent();
  }
}

void toolkit::run(Function& function, StringRef pipeline) {
  FunctionPassManager manager;
  cantFail(passes_.parsePassPipeline(manager, pipeline));
  run(function, std::move(manager));
}

void toolkit::run(Function& function, FunctionPassManager pipeline) {
  forget_analyses(function);
  pipeline.run(function, analyses_);
}

void toolkit::simplify(Function& function) {
  run(function, passes_.buildFunctionSimplificationPipeline(OptimizationLevel::O3, ThinOrFullLTOPhase::None));
}

Function& toolkit::new_function(const Function& model, FunctionType* type, const Twine& name) {
  Function* const function = Function::Create(type, GlobalValue::InternalLinkage, name, module_);
  for (const Attribute attribute : model.getAttributes().getFnAttrs()) {
    if (attribute.isStringAttribute() || is_contained(code_generation_attributes, attribute.getKindAsEnum()))
      function->addFnAttr(attribute);
  }
  adopt(*function);
  return *function;
}

Function& toolkit::copy_of(Function& original, const Twine& name, ValueToValueMapTy& map) {
  return copy_of(original, to_vector(make_pointer_range(original)), name, map);
}

/// Unlike LLVM's `CloneFunction`, this leaves the source locations in the scope that they have.
Function& toolkit::copy_of(Function& original, ArrayRef<BasicBlock*> blocks, const Twine& name,
                           ValueToValueMapTy& map) {
  Function& copy = new_function(original, original.getFunctionType(), name);
  copy.setAttributes(original.getAttributes());
  if (original.hasPersonalityFn()) copy.setPersonalityFn(original.getPersonalityFn());
  for (auto [from, to] : zip(original.args(), copy.args())) {
    to.setName(from.getName());
    map[&from] = &to;
  }
  SmallVector<BasicBlock*> copies;
  for (const BasicBlock* const block : blocks) {
    copies.push_back(CloneBasicBlock(block, map, "", &copy));
    map[block] = copies.back();
  }
  remapInstructionsInBlocks(copies, map);
  return copy;
}

GlobalVariable& toolkit::new_variable(Type* type, variable_role role, const Twine& name) {
  auto* const variable =
      new GlobalVariable(module_, type, false, GlobalValue::ExternalLinkage, nullptr, name);
  variable->addAttribute(role_attribute, std::to_string(static_cast<int>(role)));
  const Align natural = module_.getDataLayout().getPrefTypeAlign(type);
  variable->setAlignment(type->isArrayTy() ? std::max(natural, Align(64)) : natural);
  variables_.push_back(variable);
  return *variable;
}

void toolkit::finish_pass(StringRef name, const Function& function) const {
  if (printed_pass_.empty()) return;
  if (printed_pass_ == name || printed_pass_ == "all") outs() << "; after " << name << '\n' << function;
  outs().flush();
  if (verifyFunction(function, &errs())) report_fatal_error("hc's pass " + name + " made invalid code");
}

}  // namespace hc::compiler
