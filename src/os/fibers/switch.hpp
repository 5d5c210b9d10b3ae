#pragma once

#include <boost/context/detail/fcontext.hpp>

namespace tutti::os {

// What a context finds when it is switched to.
struct Transfer {
  void* from;  // the context that has just stopped
  void* data;
};

// Boost.Context's jump_fcontext, entered with a jump. It leaves with one, so a call would put the
// processor's stack of return addresses out of step, and every return in the resumed rank would be
// mispredicted.
[[gnu::always_inline]] inline Transfer switch_to(void* to, void* data) {
  Transfer back;
  auto* jump = &boost::context::detail::jump_fcontext;  // Its symbol differs between releases.
  asm volatile(
      "sub $128, %%rsp\n"  // past the red zone
      "lea 1f(%%rip), %%rax\n"
      "push %%rax\n"
      "jmp *%%rcx\n"
      "1: add $128, %%rsp"
      : "=a"(back.from), "=d"(back.data), "+D"(to), "+S"(data), "+c"(jump)
      :
      : "memory", "cc", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5",
        "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "st",
        "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)");
  return back;
}

}  // namespace tutti::os
