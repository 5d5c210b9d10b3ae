#include "base/code/code_map.hpp"

#include <gtest/gtest.h>

#include "base/code/loaded_code.hpp"

namespace tutti {
namespace {

[[gnu::noinline]] std::uint64_t own_return_address() {
  return reinterpret_cast<std::uint64_t>(__builtin_return_address(0));
}

TEST(CodeMap, FindsTheLineOfACall) {
  const auto [address, line] = std::pair(own_return_address(), __LINE__);
  CodeMap code;
  const SourcePlace& place = code.locate(address);
  EXPECT_EQ(place.line, line);
  EXPECT_TRUE(place.file.ends_with("code_map_test.cpp"));
  EXPECT_NE(place.function.find("TestBody"), std::string::npos);
}

TEST(CodeMap, FindsTheSameLineByFileAndOffset) {
  const auto [address, line] = std::pair(own_return_address(), __LINE__);
  const LoadedCode executable = code_holding(address).value_or(LoadedCode());
  CodeMap code;
  code.add_file("another");
  EXPECT_EQ(code.locate(code.add_file(executable.path()) + address - executable.bias).line, line);
}

TEST(CodeMap, GivesTheOffsetInAFileThatIsGone) {
  CodeMap code;
  EXPECT_EQ(to_text(code.locate(code.add_file("/no/such/program") + 0x11)), "program+0x10");
  EXPECT_EQ(to_text(code.locate(0)), "");
}

}  // namespace
}  // namespace tutti
