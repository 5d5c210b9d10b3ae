#include "os/fibers/thread_locals.hpp"

#include <gtest/gtest.h>

#include <cctype>
#include <utility>

#include "base/input_error.hpp"
#include "os/fibers/thread_stack.hpp"

namespace tutti::os {
namespace {

thread_local int visits = 7;

struct Visit {
  int before;
  const int* address;
  int letter;
};

[[maybe_unused]] Visit (*volatile const visit)(int) = [](int letter) {
  return Visit{visits++, &visits, std::toupper(letter)};
};

// A sanitizer keeps its own state of a thread behind the thread pointer.
#ifndef __SANITIZE_ADDRESS__
Visit visit_in(const ThreadLocals& locals) {
  const std::uint64_t first = thread_pointer();
  locals.enter();
  const Visit result = visit('a');
  set_thread_pointer(first);
  return result;
}

TEST(ThreadLocals, StartFreshAndLieApart) {
  const Visit own = visit('a');
  const ThreadLocals one;
  const ThreadLocals two;
  EXPECT_EQ(visit_in(one).before, 7);
  EXPECT_EQ(visit_in(one).before, 8);
  EXPECT_EQ(visit_in(two).before, 7);
  EXPECT_EQ(visit_in(two).letter, 'A');
  EXPECT_NE(visit_in(one).address, visit_in(two).address);
  EXPECT_EQ(visit('a').before, own.before + 1);
}
#endif

TEST(ThreadStack, IsReusedAndRefusedIfTooLarge) {
  const ThreadStack kept(5000);
  std::byte* const top = ThreadStack(5000).top();
  top[-5000] = std::byte{1};
  EXPECT_NE(top, kept.top());
  EXPECT_EQ(ThreadStack(5000).top(), top);
  EXPECT_THROW(ThreadStack(std::size_t{1} << 60), InputError);
}

}  // namespace
}  // namespace tutti::os
