// What the plugin knows about the functions that a kernel calls.
#pragma once

#include "llvm.hpp"

namespace hc::compiler {

/// The functions of libhc that the plugin replaces.
enum class runtime_call {
  none,
  barrier,
  wavefront_barrier,
  exchange,
  fence,
  running_position,
  running_coordinate,
  wavefront_size,
  group_memory,
  require_shuffle_width,
  require_whole_groups,
  require_group_position,
};

runtime_call runtime_call_of(const Function* callee);
runtime_call runtime_call_of(const Instruction& instruction);

/// Whether an item waits for others in that call.
constexpr bool waits(runtime_call call) {
  return call == runtime_call::barrier || call == runtime_call::wavefront_barrier ||
         call == runtime_call::exchange || call == runtime_call::fence;
}

/// Whether the call works only if it is inlined into the loops, or is made on a fiber.
constexpr bool needs_its_item(runtime_call call) {
  return waits(call) || call == runtime_call::running_position || call == runtime_call::running_coordinate;
}

/// A call through which an array passes one of its views. See array_references.hpp.
bool is_array_marker(const CallBase& call);

/// A function of the C library from numbers to a number, such as `expf`.
bool is_math_call(const CallBase& call, const TargetLibraryInfo& library);

/// Another function of the C library or the compiler's that touches only what its arguments point to, or
/// prints.
bool is_leaf_call(const CallBase& call);

/// `asm volatile("" ::: "memory")`, which only keeps the compiler from moving accesses.
bool is_compiler_fence(const CallBase& call);

/// A call that may do anything: not an intrinsic, mathematics, a leaf, a compiler fence or a `runtime_call`.
bool is_opaque(const CallBase& call, const TargetLibraryInfo& library);

/// Whether `test` holds for this call or for any call that it leads to within the module.
bool leads_to(const CallBase& call, function_ref<bool(const CallBase&)> test);

bool is_recursive(const Function& function);

/// A function of libhc, or one with which a view finds its first element. It touches no data of the user's.
bool is_own_bookkeeping(const Function* callee);

/// Replaces the call by one of `target`, which takes as many of the first arguments as it has parameters.
void redirect_call(CallBase& call, Function& target);

}  // namespace hc::compiler
