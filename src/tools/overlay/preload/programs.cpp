// The C library's functions that start a program or read the environment.

#include <alloca.h>
#include <elf.h>
#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "notes.hpp"
#include "place.hpp"
#include "replace.hpp"

namespace tutti::overlay {
namespace {

using Words = char* const*;

// Nothing can be preloaded into it.
bool is_linked_statically(const char* path) {
  const KeptErrno kept;
  const int file = TUTTI_NEXT(open)(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  Elf64_Ehdr header{};
  bool is_static = pread(file, &header, sizeof header, 0) == sizeof header &&
                   std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
  for (int index = 0; is_static && index < header.e_phnum; ++index) {
    Elf64_Phdr segment{};
    const auto offset = static_cast<off_t>(header.e_phoff + index * sizeof segment);
    is_static = pread(file, &segment, sizeof segment, offset) < 0 || segment.p_type != PT_INTERP;
  }
  TUTTI_NEXT(close)(file);
  return is_static;
}

// Calls `start` with the program's path, and with an environment that keeps it under the overlay.
template <class Start>
int start_program(const char* path, Words given, Start start) {
  if (journal() == nullptr) return start(path, given);
  Place place(path);
  // Tutti runs the dynamic loader to list a program's libraries.
  const bool only_lists = value_in(given, "LD_TRACE_LOADED_OBJECTS") != nullptr;
  if (is_linked_statically(place.learn(Aspect::contents)) && !only_lists)
    note(Aspect::unseen, path);

  const std::array<std::array<const char*, 2>, 2> needs{
      {{journal_variable, journal_path()}, {"LD_PRELOAD", journal()->library.data()}}};
  std::size_t count = 0;
  while (given != nullptr && given[count] != nullptr)
    ++count;
  auto** const environment =
      static_cast<char**>(alloca((count + needs.size() + 1) * sizeof(void*)));
  std::copy_n(given, count, environment);
  for (const auto& [name, needed] : needs) {
    char* const value = value_in(given, name);
    // The journal may be that of an overlay within this one.
    if (value != nullptr && (name == journal_variable || std::strstr(value, needed) != nullptr))
      continue;
    const std::size_t size = std::strlen(name) + std::strlen(value ? value : "") + 64;
    auto* const variable = static_cast<char*>(alloca(size));
    std::snprintf(variable, size, "%s=%s%s%s", name, value ? value : "", value ? ":" : "", needed);
    if (value != nullptr)
      std::replace(environment, environment + count, value - std::strlen(name) - 1, variable);
    else
      environment[count++] = variable;
  }
  environment[count] = nullptr;
  return start(place.path(), environment);
}

// If it is nowhere, the C library is left to fail.
const char* find_on_path(const char* name, Journal::Path& found) {
  if (std::strchr(name, '/') != nullptr) return name;
  note(Aspect::variable, "PATH");
  const char* const folders = value_in(environ, "PATH");
  for (const char* folder = folders != nullptr ? folders : "/bin:/usr/bin";; ++folder) {
    const auto size = static_cast<int>(std::strcspn(folder, ":"));
    std::snprintf(found.data(), found.size(), "%.*s/%s", std::max(size, 1), size ? folder : ".",
                  name);
    Place place(found.data());
    if (TUTTI_NEXT(access)(place.learn(Aspect::kind), X_OK) == 0 && place.kind() == Kind::file)
      return found.data();
    folder += size;
    if (*folder == '\0') return name;
  }
}

// NOLINTBEGIN(clang-analyzer-valist.Uninitialized): it loses track of a list that is passed on

// Calls `start` with the arguments of execl as an array. `rest` is then past their null pointer.
template <class Start>
int with_words(const char* first, std::va_list rest, Start start) {
  std::va_list counted;
  va_copy(counted, rest);
  std::size_t count = 1;
  for (const char* word = first; word != nullptr; word = va_arg(counted, const char*))
    ++count;
  va_end(counted);
  auto** const words = static_cast<char**>(alloca(count * sizeof(void*)));
  words[0] = const_cast<char*>(first);
  for (std::size_t at = 1; at < count; ++at)
    words[at] = va_arg(rest, char*);
  return start(words);
}

}  // namespace

TUTTI_REPLACE(char*, getenv, const char* name) {
  note(Aspect::variable, name);
  return *name == '\0' ? nullptr : value_in(environ, name);
}
TUTTI_ALIAS(secure_getenv, getenv);

TUTTI_REPLACE(int, execve, const char* path, Words words, Words environment) {
  return start_program(path, environment, [words](const char* program, Words variables) {
    return TUTTI_NEXT(execve)(program, words, variables);
  });
}

TUTTI_REPLACE(int, execv, const char* path, Words words) {
  return replaced_execve(path, words, environ);
}

TUTTI_REPLACE(int, execvpe, const char* name, Words words, Words environment) {
  Journal::Path found;
  return start_program(find_on_path(name, found), environment,
                       [words](const char* program, Words variables) {
                         return TUTTI_NEXT(execvpe)(program, words, variables);
                       });
}

TUTTI_REPLACE(int, execvp, const char* name, Words words) {
  return replaced_execvpe(name, words, environ);
}

TUTTI_REPLACE(int, execl, const char* path, const char* first, ...) {
  std::va_list rest;
  va_start(rest, first);
  const int result =
      with_words(first, rest, [path](Words words) { return replaced_execv(path, words); });
  va_end(rest);
  return result;
}

TUTTI_REPLACE(int, execlp, const char* name, const char* first, ...) {
  std::va_list rest;
  va_start(rest, first);
  const int result =
      with_words(first, rest, [name](Words words) { return replaced_execvp(name, words); });
  va_end(rest);
  return result;
}

TUTTI_REPLACE(int, execle, const char* path, const char* first, ...) {
  std::va_list rest;
  va_start(rest, first);
  const int result = with_words(
      first, rest, [&](Words words) { return replaced_execve(path, words, va_arg(rest, Words)); });
  va_end(rest);
  return result;
}

// NOLINTEND(clang-analyzer-valist.Uninitialized)

TUTTI_REPLACE(int, posix_spawn, pid_t* child, const char* path,
              const posix_spawn_file_actions_t* actions, const posix_spawnattr_t* attributes,
              Words words, Words environment) {
  return start_program(path, environment, [&](const char* program, Words variables) {
    return TUTTI_NEXT(posix_spawn)(child, program, actions, attributes, words, variables);
  });
}

TUTTI_REPLACE(int, posix_spawnp, pid_t* child, const char* name,
              const posix_spawn_file_actions_t* actions, const posix_spawnattr_t* attributes,
              Words words, Words environment) {
  Journal::Path found;
  return start_program(
      find_on_path(name, found), environment, [&](const char* program, Words variables) {
        return TUTTI_NEXT(posix_spawnp)(child, program, actions, attributes, words, variables);
      });
}

}  // namespace tutti::overlay
