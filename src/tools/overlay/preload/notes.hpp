#pragma once

// This process's side of the journal. Nothing in this library allocates on the way to a system
// call, since those are also made by allocators, signal handlers and the child of a vfork.

#include <cerrno>
#include <string_view>

#include "tools/overlay/journal.hpp"

namespace tutti::overlay {

// Null in a process that is under no overlay.
Journal* journal();

const char* journal_path();

// Appends an entry, unless the name has one of this aspect.
void note(Aspect aspect, std::string_view name);

// As getenv, but it leaves no note.
char* value_in(char* const* environment, std::string_view name);

// Keeps all other threads and processes of the run from taking one.
class JournalLock {
 public:
  JournalLock();
  JournalLock(const JournalLock&) = delete;
  JournalLock& operator=(const JournalLock&) = delete;
  ~JournalLock();

 private:
  int descriptor_;
};

// The program sees no errno of the overlay's own calls.
class KeptErrno {
 public:
  KeptErrno() = default;
  KeptErrno(const KeptErrno&) = delete;
  KeptErrno& operator=(const KeptErrno&) = delete;
  ~KeptErrno() { errno = value_; }

 private:
  int value_ = errno;
};

// For when the run could no longer be kept apart from others.
[[noreturn]] void give_up(std::string_view reason, std::string_view path = {});

}  // namespace tutti::overlay
