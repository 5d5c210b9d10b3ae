#include "observe/pages/page.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

namespace tutti::pages {
namespace {

TEST(Page, AUsersTextCannotCloseItsScript) {
  const std::string text = "</script><b>mine";
  const std::string page = render("runPage", {{"name", text}}, "null", {text, text});
  EXPECT_EQ(page.find("<b>mine"), std::string::npos);
  EXPECT_NE(page.find("\\u003c/script>\\u003cb>mine"), std::string::npos);
}

}  // namespace
}  // namespace tutti::pages
