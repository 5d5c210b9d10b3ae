// Functions that keep their place or their result in a static variable get one for each rank.

#include <arpa/inet.h>
#include <pwd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <string>

#include "os/fibers/process.hpp"
#include "os/interposers/entries.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

struct TokenPosition {
  char* rest = nullptr;
};

struct DateText {
  std::array<char, 26> text{};
};

template <auto function>
struct TextOf {
  std::string text;
};

// A rank on a fiber gets a copy of what the function has left in its buffer.
template <auto function>
char* own_copy(char* shared) {
  auto* const own = shared == nullptr ? nullptr : rank_part<TextOf<function>>();
  if (own == nullptr) return shared;
  own->text.reserve(63);  // so that an earlier result stays where it is
  return own->text.assign(shared).data();
}

}  // namespace
}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER char* strtok(char* text, const char* separators) noexcept {
  return strtok_r(text, separators, &callers_own<TokenPosition>().rest);
}

TUTTI_INTERPOSER std::tm* gmtime(const std::time_t* when) noexcept {
  return gmtime_r(when, &callers_own<std::tm>());
}

TUTTI_INTERPOSER std::tm* localtime(const std::time_t* when) noexcept {
  tzset();
  return localtime_r(when, &callers_own<std::tm>());
}

TUTTI_INTERPOSER char* asctime(const std::tm* date) noexcept {
  return asctime_r(date, callers_own<DateText>().text.data());
}

TUTTI_INTERPOSER char* ctime(const std::time_t* when) noexcept {
  const std::tm* const date = localtime(when);
  return date == nullptr ? nullptr : asctime(date);
}

// Only the text for an unknown number lies in a buffer.
TUTTI_INTERPOSER char* strerror(int error) noexcept {
  char* const text = TUTTI_REAL(strerror)(error);
  return strerrordesc_np(error) != nullptr ? text : own_copy<strerror>(text);
}

TUTTI_INTERPOSER char* inet_ntoa(in_addr address) noexcept {
  return own_copy<inet_ntoa>(TUTTI_REAL(inet_ntoa)(address));
}

TUTTI_INTERPOSER char* ecvt(double number, int digits, int* point, int* sign) noexcept {
  return own_copy<ecvt>(TUTTI_REAL(ecvt)(number, digits, point, sign));
}

TUTTI_INTERPOSER char* fcvt(double number, int digits, int* point, int* sign) noexcept {
  return own_copy<fcvt>(TUTTI_REAL(fcvt)(number, digits, point, sign));
}

TUTTI_INTERPOSER char* tmpnam(char name[L_tmpnam]) noexcept {
  char* const made = TUTTI_REAL(tmpnam)(name);
  return name != nullptr ? made : own_copy<tmpnam>(made);
}

TUTTI_INTERPOSER passwd* getpwuid(uid_t user) {
  return look_up<passwd>([=](auto... room) { return getpwuid_r(user, room...); });
}

TUTTI_INTERPOSER passwd* getpwnam(const char* user) {
  return look_up<passwd>([=](auto... room) { return getpwnam_r(user, room...); });
}
