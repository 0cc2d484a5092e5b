// Runs LLVM's own passes for the plugin, and owns the functions and variables that exist only while one
// kernel is compiled.
#pragma once

#include "llvm.hpp"

namespace hc::compiler {

/// The regions of a kernel are separate functions until they are inlined into its entry, so what they share
/// is a global variable for that long. `place_variables` then makes each a local of the entry.
enum class variable_role {
  none,            ///< Not one of the plugin's variables.
  from_scheduler,  ///< Set before a region runs, and constant during it.
  for_scheduler,   ///< A flag or a uniform value. Every item that stores to it stores the same.
  closure_copy,    ///< A copy of the kernel, which is filled before any item runs.
  item_array,      ///< Has an element for each item of the group.
};

variable_role role_of(const Value* pointer);

class toolkit {
 public:
  /// `printed_pass` names the pass whose results go to the standard output, if any.
  toolkit(Module& module, FunctionAnalysisManager& analyses, PassBuilder& passes, StringRef printed_pass)
      : module_(module), analyses_(analyses), passes_(passes), printed_pass_(printed_pass) {}
  toolkit(const toolkit&) = delete;
  toolkit& operator=(const toolkit&) = delete;
  ~toolkit();

  /// Runs a pipeline that is spelled as for `opt`.
  void run(Function& function, StringRef pipeline);
  void run(Function& function, FunctionPassManager pipeline);

  /// Runs what -O3 runs on a function after inlining.
  void simplify(Function& function);

  /// Call it after a change to the function, before `result_of`.
  void forget_analyses(Function& function) { analyses_.invalidate(function, PreservedAnalyses::none()); }

  /// Valid until the next call of `run` or `simplify`.
  template <class Analysis>
  typename Analysis::Result& result_of(Function& function) {
    return analyses_.getResult<Analysis>(function);
  }

  /// An empty function for the same processor as `model`.
  Function& new_function(const Function& model, FunctionType* type, const Twine& name);

  /// `map` receives the copy of each argument, block and instruction.
  Function& copy_of(Function& original, const Twine& name, ValueToValueMapTy& map);

  /// The same with only those blocks, the first of which is the entry. The caller must remove what still
  /// refers to the others.
  Function& copy_of(Function& original, ArrayRef<BasicBlock*> blocks, const Twine& name,
                    ValueToValueMapTy& map);

  GlobalVariable& new_variable(Type* type, variable_role role, const Twine& name);
  ArrayRef<GlobalVariable*> variables() const { return variables_; }

  /// The function stays in the module.
  void keep(Function& function) { std::erase(functions_, &function); }

  /// The function is erased with the toolkit.
  void adopt(Function& function) { functions_.push_back(&function); }

  /// Marks the end of one of the plugin's passes. When passes are printed, this also verifies the function.
  void finish_pass(StringRef name, const Function& function) const;

 private:
  Module& module_;
  FunctionAnalysisManager& analyses_;
  PassBuilder& passes_;
  StringRef printed_pass_;
  std::vector<Function*> functions_;
  std::vector<GlobalVariable*> variables_;
};

}  // namespace hc::compiler
