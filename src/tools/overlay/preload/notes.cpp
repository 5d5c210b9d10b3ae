#include "notes.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "replace.hpp"

namespace tutti::overlay {
namespace {

std::array<char, 64> path_of_journal;
std::atomic<Journal*> mapped_journal;

int open_journal(int flags) {
  return TUTTI_NEXT(open)(path_of_journal.data(), flags | O_CLOEXEC);
}

// It may fail in a process that is at its limit of open files.
void append(const Entry& entry, std::string_view name) {
  const int descriptor = open_journal(O_WRONLY | O_APPEND);
  const std::array<iovec, 2> parts{iovec{const_cast<Entry*>(&entry), sizeof entry},
                                   iovec{const_cast<char*>(name.data()), name.size()}};
  const ssize_t written = TUTTI_NEXT(writev)(descriptor, parts.data(), parts.size());
  if (written != static_cast<ssize_t>(sizeof entry + name.size())) journal()->has_gaps = true;
  TUTTI_NEXT(close)(descriptor);
}

// Before the program can change its environment.
[[gnu::constructor]] void attach_early() {
  journal();
}

}  // namespace

Journal* journal() {
  if (Journal* const known = mapped_journal) return known;
  const char* const path = value_in(environ, journal_variable);
  if (path == nullptr || std::strlen(path) >= path_of_journal.size()) return nullptr;
  std::memcpy(path_of_journal.data(), path, std::strlen(path));

  const KeptErrno kept;
  const int descriptor = open_journal(O_RDWR);
  if (descriptor < 0) return nullptr;
  void* const memory =
      TUTTI_NEXT(mmap)(nullptr, sizeof(Journal), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  TUTTI_NEXT(close)(descriptor);
  if (memory == MAP_FAILED) give_up("there is not enough memory for this run");
  return mapped_journal = static_cast<Journal*>(memory);
}

const char* journal_path() {
  return path_of_journal.data();
}

// A path ends with a null character.
void note(Aspect aspect, std::string_view name) {
  if (journal() == nullptr) return;
  const Marks marks = journal()->table.add(hash_of(name), entered(aspect));
  if ((marks & entered(aspect)) != 0) return;

  const KeptErrno kept;
  Entry entry{aspect, Kind::missing, static_cast<std::uint32_t>(name.size())};
  struct stat status {};
  if (aspect < Aspect::variable && (marks & hidden) == 0 &&
      TUTTI_NEXT(lstat)(name.data(), &status) == 0) {
    entry.kind = kind_of(status.st_mode);
    entry.changed = time_of_change(status);
  }
  append(entry, name);
}

char* value_in(char* const* environment, std::string_view name) {
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    char* const variable = *environment;
    if (std::strncmp(variable, name.data(), name.size()) == 0 && variable[name.size()] == '=')
      return variable + name.size() + 1;
  }
  return nullptr;
}

JournalLock::JournalLock() : descriptor_(open_journal(O_RDONLY)) {
  while (TUTTI_NEXT(flock)(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
  }
}

// A child that another thread has forked meanwhile must not keep it.
JournalLock::~JournalLock() {
  TUTTI_NEXT(flock)(descriptor_, LOCK_UN);
  TUTTI_NEXT(close)(descriptor_);
}

void give_up(std::string_view reason, std::string_view path) {
  for (const std::string_view part : {{"tutti: "}, reason, path, {"\n"}})
    TUTTI_NEXT(write)(STDERR_FILENO, part.data(), part.size());
  if (Journal* const known = mapped_journal) known->has_gaps = true;
  constexpr int bad_input = 2;
  TUTTI_NEXT(_exit)(bad_input);
  __builtin_unreachable();
}

}  // namespace tutti::overlay
