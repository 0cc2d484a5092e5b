// This file is built without the marks of control-flow protection. The switch keeps no shadow stack and jumps
// to return addresses, so the loader must not turn that protection on.
#include "threads/fibers/fiber_switch.hpp"

#include <cstdint>
#include <new>

#if HC_HAS_OWN_SWITCH

#if defined(__CET__)
#error "fiber_switch.cpp must be compiled with -fcf-protection=none"
#endif

// A context is the address of a `saved_frame`. Both stacks hold one when the stack pointer changes, so the
// unwind information is right at every instruction.
asm(R"(
  .pushsection .text
  .macro hc_change_stacks
    .irp saved, rbp, rbx, r12, r13, r14, r15
      pushq %\saved
      .cfi_adjust_cfa_offset 8
      .cfi_rel_offset %\saved, 0
    .endr
    movq %rsp, (%rsi)
    movq %rdi, %rsp
    .irp saved, r15, r14, r13, r12, rbx, rbp
      popq %\saved
      .cfi_adjust_cfa_offset -8
      .cfi_restore %\saved
    .endr
  .endm

  .macro hc_begin name
    .p2align 6
    .globl \name
    .hidden \name
    .type \name, @function
    \name:
    .cfi_startproc
  .endm

  .macro hc_end name
    .cfi_endproc
    .size \name, . - \name
  .endm

  hc_begin hc_switch_fiber
    movq (%rdx), %rax
    movq 8(%rdx), %rdx
    hc_change_stacks
    # A return would be predicted to go to the place where the previous fiber waits.
    popq %rcx
    .cfi_adjust_cfa_offset -8
    .cfi_register %rip, %rcx
    jmp *%rcx
  hc_end hc_switch_fiber

  hc_begin hc_switch_and_throw
    hc_change_stacks
    jmp *%rdx
  hc_end hc_switch_and_throw

  hc_begin hc_start_fiber
    .cfi_undefined %rip
    call *%rbx
    ud2
  hc_end hc_start_fiber
  .popsection
)");

namespace hc::detail {

/// The outermost frame of every fiber.
__attribute__((visibility("hidden"))) void start_fiber() asm("hc_start_fiber");

namespace {

/// The registers that a call must preserve, and the return address.
struct saved_frame {
  std::uint64_t r15_to_r12[4] = {};
  void (*rbx)(resumption) = nullptr;
  std::uint64_t rbp = 0;
  void (*resume_at)() = nullptr;
};

}  // namespace

void* make_fiber(std::span<std::byte> stack, void (*entry)(resumption previous)) noexcept {
  std::byte* top = stack.data() + stack.size();
  top -= reinterpret_cast<std::uintptr_t>(top) % 16;
  return new (top - sizeof(saved_frame)) saved_frame{.rbx = entry, .resume_at = &start_fiber};
}

}  // namespace hc::detail

#else

void* hc::detail::make_fiber(std::span<std::byte> stack, void (*entry)(resumption previous)) noexcept {
  namespace context = boost::context::detail;
  return context::make_fcontext(stack.data() + stack.size(), stack.size(),
                                function_as<void(context::transfer_t)>(entry));
}

#endif
