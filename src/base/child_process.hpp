#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace tutti {

// A program from the PATH, with no shell.
struct Invocation {
  std::vector<std::string> words;
  std::optional<std::vector<std::string>> environment;  // NAME=VALUE; without it, this process's
};

// The child has `ours` as its descriptor `theirs`. -1 stands for /dev/null.
struct Redirection {
  int ours;
  int theirs;
};

// Throws InputError if it cannot start.
pid_t spawn(Invocation invocation, const std::vector<Redirection>& redirections);

// As fork(). The child gets the signal if this process ends first. Throws InputError.
pid_t fork_bound_child(int signal);

// Gives the status as a shell would: 128 plus the signal for a child that was killed.
int wait_for(pid_t child);

// The same if it has ended, and otherwise nothing.
std::optional<int> status_if_ended(pid_t child);

struct Reply {
  int status = 0;
  std::string text;
};

// Runs it to its end, and gives what it prints, with its errors if asked. Throws likewise.
Reply reply_of(Invocation invocation, bool with_errors, int input = -1);

// The list of pointers that exec takes.
std::vector<char*> c_strings(std::vector<std::string>& texts);

}  // namespace tutti
