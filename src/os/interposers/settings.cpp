// The environment, the directory, the file mode mask and the locale, for ranks that change them.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <clocale>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "os/fibers/process.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

char* find_variable(char** entries, std::string_view name) {
  for (; entries != nullptr && *entries != nullptr && !name.empty(); ++entries) {
    if (std::strncmp(*entries, name.data(), name.size()) == 0 && (*entries)[name.size()] == '=')
      return *entries + name.size() + 1;
  }
  return nullptr;
}

// Programs cut values up in place. Those that a rank has given to putenv are its own already.
struct VariableValues {
  std::map<const char*, std::string> copies;  // by the shared text
};

class Environment : public Setting {
 public:
  Environment() : other_(environ) { adopt(); }

  void enter() override { swap(); }
  void leave() override { swap(); }

  // The C library changes the list in place, or moves it to a block that it uses for all ranks.
  void adopt() {
    std::vector<char*> entries;
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry)
      entries.push_back(*entry);
    entries.push_back(nullptr);
    entries_ = std::move(entries);
    environ = entries_.data();
    has_own_zone_ = find_variable(environ, "TZ") != find_variable(other_, "TZ");
  }

 private:
  void swap() {
    std::swap(environ, other_);
    if (has_own_zone_) tzset();
  }

  bool has_own_zone_ = false;
  char** other_;
  std::vector<char*> entries_;
};

class Directory : public Setting {
 public:
  Directory() { first(); }
  ~Directory() override { close(own_); }

  void enter() override { TUTTI_REAL(fchdir)(own_); }
  void leave() override { TUTTI_REAL(fchdir)(first()); }

  // False if the process has no descriptor left for it; the change is then undone.
  bool adopt() {
    const int current = open_current();
    if (current >= 0)
      close(std::exchange(own_, current));
    else
      enter();
    return current >= 0;
  }

 private:
  static int open_current() { return open(".", O_PATH | O_CLOEXEC); }

  static int first() {
    static const int descriptor = open_current();
    return descriptor;
  }

  int own_ = open_current();
};

class ModeMask : public Setting {
 public:
  ModeMask() : other_(TUTTI_REAL(umask)(0)) { TUTTI_REAL(umask)(other_); }

  void enter() override { other_ = TUTTI_REAL(umask)(other_); }
  void leave() override { other_ = TUTTI_REAL(umask)(other_); }

 private:
  mode_t other_;
};

// The process's locale is slow to change, so a rank's is the thread's while it runs.
class Locale : public Setting {
 public:
  ~Locale() override {
    if (own_ != LC_GLOBAL_LOCALE) freelocale(own_);
  }

  void enter() override { uselocale(own_); }
  void leave() override { uselocale(LC_GLOBAL_LOCALE); }

  char* set(int category, const char* wanted) {
    const auto real = TUTTI_REAL(setlocale);
    const std::string shared = real(LC_ALL, nullptr);
    real(LC_ALL, name_.c_str());
    const char* const result = real(category, wanted);
    if (result != nullptr) {
      result_ = result;
      name_ = real(LC_ALL, nullptr);
      const locale_t old = std::exchange(own_, duplocale(LC_GLOBAL_LOCALE));
      enter();
      if (old != LC_GLOBAL_LOCALE) freelocale(old);
    }
    real(LC_ALL, shared.c_str());
    return result == nullptr ? nullptr : result_.data();
  }

 private:
  locale_t own_ = LC_GLOBAL_LOCALE;
  std::string name_ = "C";
  std::string result_;
};

template <class... Args>
int change_environment(int (*real)(Args...), Args... args) {
  Environment* const own = rank_part<Environment>();
  const int result = real(args...);
  if (own != nullptr) own->adopt();
  return result;
}

template <class Place>
int change_directory(int (*real)(Place), Place place) {
  Directory* const own = rank_part<Directory>();
  const int result = real(place);
  return result != 0 || own == nullptr || own->adopt() ? result : -1;
}

}  // namespace
}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER char* getenv(const char* name) noexcept {
  char* const value = TUTTI_REAL(getenv)(name);
  Process* const process = value == nullptr ? nullptr : Process::of_running_rank();
  if (process == nullptr || value != find_variable(process->first_environment(), name))
    return value;
  return process->state()
      .get<VariableValues>()
      .copies.try_emplace(value, value)
      .first->second.data();
}

TUTTI_INTERPOSER int setenv(const char* name, const char* value, int replace) noexcept {
  return change_environment(TUTTI_REAL(setenv), name, value, replace);
}

TUTTI_INTERPOSER int unsetenv(const char* name) noexcept {
  return change_environment(TUTTI_REAL(unsetenv), name);
}

TUTTI_INTERPOSER int putenv(char* entry) noexcept {
  return change_environment(TUTTI_REAL(putenv), entry);
}

TUTTI_INTERPOSER int clearenv() noexcept {
  return change_environment(TUTTI_REAL(clearenv));
}

TUTTI_INTERPOSER int chdir(const char* path) noexcept {
  return change_directory(TUTTI_REAL(chdir), path);
}

TUTTI_INTERPOSER int fchdir(int descriptor) noexcept {
  return change_directory(TUTTI_REAL(fchdir), descriptor);
}

TUTTI_INTERPOSER mode_t umask(mode_t mask) noexcept {
  rank_part<ModeMask>();
  return TUTTI_REAL(umask)(mask);
}

TUTTI_INTERPOSER char* setlocale(int category, const char* name) noexcept {
  Locale* const own = rank_part<Locale>();
  return own == nullptr ? TUTTI_REAL(setlocale)(category, name) : own->set(category, name);
}
