#include "cpu/executor/fiber.h"

#include <new>

// swapcontext would do, but makes a system call at each switch.
extern "C" {
// Pushes the callee-saved registers, stores the stack pointer in *from, and pops those at `to`.
void cuweftSwitchStack(void **from, void *to);
// Where a new fiber begins: calls the body that it finds in the registers just popped.
void cuweftEnterFiber();
}

namespace {

#if defined(__x86_64__)

struct SavedRegisters {
  void (*body)(void *);
  void *argument;
  void *others[4];
  void (*returnAddress)();
};

asm(R"(
  .text
  .hidden cuweftSwitchStack, cuweftEnterFiber
cuweftSwitchStack:
  .irp register, rbp, rbx, r12, r13, r14, r15
  push %\register
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp register, r15, r14, r13, r12, rbx, rbp
  pop %\register
  .endr
  ret
cuweftEnterFiber:
  .cfi_startproc
  .cfi_undefined rip
  mov %r14, %rdi
  call *%r15
  .cfi_endproc
)");

#elif defined(__aarch64__)

struct SavedRegisters {
  void (*body)(void *);
  void *argument;
  void *others[17];
  void (*returnAddress)();
};

asm(R"(
  .macro each_saved_pair operation
  \operation x19, x20, [sp, 0]
  \operation x21, x22, [sp, 16]
  \operation x23, x24, [sp, 32]
  \operation x25, x26, [sp, 48]
  \operation x27, x28, [sp, 64]
  \operation d8, d9, [sp, 80]
  \operation d10, d11, [sp, 96]
  \operation d12, d13, [sp, 112]
  \operation d14, d15, [sp, 128]
  \operation x29, x30, [sp, 144]
  .endm
  .text
  .hidden cuweftSwitchStack, cuweftEnterFiber
cuweftSwitchStack:
  sub sp, sp, 160
  each_saved_pair stp
  mov x2, sp
  str x2, [x0]
  mov sp, x1
  each_saved_pair ldp
  add sp, sp, 160
  ret
cuweftEnterFiber:
  .cfi_startproc
  .cfi_undefined x30
  mov x0, x20
  blr x19
  .cfi_endproc
)");

#else
#error "cuweft runs on x86-64 and AArch64"
#endif

} // namespace

namespace cuweft::cpu {

void Fiber::start(std::byte *stackEnd, void (*body)(void *), void *argument) {
  stack_ = new (stackEnd - sizeof(SavedRegisters))
      SavedRegisters{.body = body, .argument = argument, .returnAddress = cuweftEnterFiber};
}

void Fiber::resume() { cuweftSwitchStack(&resumerStack_, stack_); }

void Fiber::suspend() { cuweftSwitchStack(&stack_, resumerStack_); }

} // namespace cuweft::cpu
