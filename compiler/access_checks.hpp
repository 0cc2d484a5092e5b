// Inserts the calls that include/hc/detail/kernel/access_checks.hpp declares, for the accelerator `checked`.
#pragma once

#include "llvm.hpp"

#include <llvm/ADT/StringMap.h>

namespace hc::compiler {

inline constexpr const char* check_request_function = "hc_needs_compiler_plugin_for_checks_1";

/// Instruments the functions of one module.
class access_instrumenter {
 public:
  explicit access_instrumenter(Module& module) : module_(module) {}

  /// Puts a check before the instruction, if it is a load or a store that could go wrong. The arguments of an
  /// item's entry are the runtime's own, so those of a function that `is_entry` need no check.
  void check_accesses(Instruction& instruction, bool is_entry);

  /// Tells the runtime what a call does that is not followed into an instrumented copy.
  void describe_call(CallBase& call, const TargetLibraryInfo& library);

  /// Tells the runtime which line calls an instrumented copy.
  void note_call_site(CallBase& call);

 private:
  void check(Instruction& access, Value* address, Value* bytes, unsigned flags, bool is_entry);
  void note_heap_block(CallBase& call);
  void emit(Instruction& before, StringRef hook, ArrayRef<Value*> arguments);
  Constant* site_of(const Instruction& instruction);
  Constant* string_constant(const std::string& text);

  Module& module_;
  StringMap<Constant*> strings_;
};

}  // namespace hc::compiler
