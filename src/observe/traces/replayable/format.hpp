#pragma once

// What the writer and the reader of Tutti's own traces agree on. See docs/traces.md.

#include <array>
#include <string_view>

#include "observe/traces/replayable/action.hpp"

namespace tutti::trace {

inline constexpr std::string_view format_name = "tutti-trace";
inline constexpr int format_version = 2;
inline constexpr std::string_view packed_first_line = "tutti-trace 2 packed\n";

struct SendFlag {
  std::string_view word;
  bool kernel::Send::*property;
};

inline constexpr std::array send_flags{
    SendFlag{"blocking", &kernel::Send::blocking},   SendFlag{"control", &kernel::Send::control},
    SendFlag{"instant", &kernel::Send::instant},     SendFlag{"stored", &kernel::Send::stored},
    SendFlag{"offloaded", &kernel::Send::offloaded},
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

// Work that the program has declared.
struct WorkVerb {
  std::string_view word;
  kernel::Work::Unit unit;
};

inline constexpr std::array work_verbs{
    WorkVerb{"execute", kernel::Work::flops},
    WorkVerb{"host_seconds", kernel::Work::host_seconds},
    WorkVerb{"real_seconds", kernel::Work::real_seconds},
};

struct CommandVerb {
  std::string_view word;
  exec::WindowCommand::Kind kind;
};

// Any other kind is timed as the first.
inline constexpr std::array command_verbs{
    CommandVerb{"access", exec::WindowCommand::Kind::access},
    CommandVerb{"lock_shared", exec::WindowCommand::Kind::lock_shared},
    CommandVerb{"lock_exclusive", exec::WindowCommand::Kind::lock_exclusive},
    CommandVerb{"unlock", exec::WindowCommand::Kind::unlock},
};

struct PackingField {
  std::string_view key;
  kernel::Packing action::AccessPackings::*packing;
};

inline constexpr std::array packing_fields{
    PackingField{"operand", &action::AccessPackings::operand},
    PackingField{"result", &action::AccessPackings::result},
    PackingField{"gathered", &action::AccessPackings::gathered},
    PackingField{"scattered", &action::AccessPackings::scattered},
};

}  // namespace tutti::trace
