#pragma once

#include <cstdint>
#include <list>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "os/fibers/modules/module.hpp"
#include "os/fibers/modules/statics.hpp"
#include "os/fibers/rank_state.hpp"
#include "os/program.hpp"

namespace tutti::os {

// The modules that a rank has loaded with dlopen, in the order of their construction.
struct OpenedModules {
  struct Entry {
    const Module* module;
    std::int64_t uses = 0;
  };

  std::vector<Entry> entries;
};

// Its frame marks where the program's own begin.
[[gnu::noinline]] int call_main(Program::Main main, int argc, char** argv);

// The program's executable and its libraries, apart from those that all ranks share.
class Executable {
 public:
  // With `is_forced`, the user has asked for fibers. Throws InputError.
  Executable(const Program& program, bool is_forced);

  // Those that it starts with, in the order of their construction. The executable is the last.
  const std::vector<const Module*>& first_modules() const { return first_; }

  // Takes on a module that a rank has loaded, whose constructors have been held.
  const Module& adopt(const link_map& place);

  // Null if it is not one of them. The address may be in a rank's copy.
  const Module* find(const link_map& place) const;
  const Module* module_at(const void* address) const;
  bool holds(const void* address) const { return module_at(address) != nullptr; }

  // True of any name if the program may load more.
  bool imports(std::string_view name) const { return may_load_ || imports_.contains(name); }

  // Those variables of the shared libraries that the program names.
  std::vector<Range> loose_variables() const;
  std::uint64_t bytes_of_thread_locals() const;
  bool needs_executable_stack() const;

  // For the running rank. The first is for its running thread.
  void reset_thread_locals(RankState& state) const;
  void construct_libraries(int argc, char** argv) const;
  int run(int argc, char** argv) const;
  void run_destructors(RankState& state) const;

 private:
  std::list<Module> modules_;
  std::vector<const Module*> first_;
  std::unordered_set<std::string_view> imports_;
  bool may_load_ = false;
  bool is_forced_;
  Program::Main main_;
  Program::Main legacy_init_;
};

}  // namespace tutti::os
