#pragma once

// What the writer and the reader of Tutti's own traces agree on. See docs/traces.md.

#include <array>
#include <string_view>

#include "coll/language/call.hpp"
#include "kernel/vocabulary.hpp"

namespace tutti::trace {

inline constexpr std::string_view format_name = "tutti-trace";
inline constexpr int format_version = 1;

struct SendFlag {
  std::string_view word;
  bool kernel::Send::*property;
};

inline constexpr std::array send_flags{
    SendFlag{"blocking", &kernel::Send::blocking},
    SendFlag{"control", &kernel::Send::control},
    SendFlag{"instant", &kernel::Send::instant},
    SendFlag{"stored", &kernel::Send::stored},
};

// A word on a collective's line, which turns one of a call's properties from its default.
struct CallFlag {
  std::string_view word;
  bool coll::Call::*property;
  bool value;
};

inline constexpr std::array call_flags{
    CallFlag{"noncommutative", &coll::Call::commutative, false},
    CallFlag{"user_op", &coll::Call::builtin_op, false},
    CallFlag{"derived_type", &coll::Call::builtin_type, false},
    CallFlag{"inexact", &coll::Call::associative, false},
    CallFlag{"few_elements", &coll::Call::few_elements, true},
    CallFlag{"in_place", &coll::Call::in_place, true},
    CallFlag{"nonblocking", &coll::Call::blocking, false},
};

}  // namespace tutti::trace
