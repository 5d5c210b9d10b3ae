#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/code/code_map.hpp"
#include "kernel/vocabulary.hpp"
#include "observe/traces/replayable/course.hpp"

namespace tutti::trace {

using FunctionName = std::function<std::string_view(std::uint32_t function)>;

// Numbers the places where a run calls MPI.
class CallSites {
 public:
  struct Known {
    kernel::CallSite call;
    std::string line;        // of the action that enters it
    std::uint64_t hash = 0;  // the same in any run of the program
    std::optional<Influence> influence;
    bool is_clock = false;
  };

  CallSites(FunctionName function_name, CodeMap& code)
      : function_name_(std::move(function_name)), code_(code) {}

  // It lasts until the next call.
  const Known& find(kernel::CallSite call);

  // A line for each. Finding their places in the source takes a while.
  std::vector<std::string> definitions(bool with_places) const;

 private:
  using Key = std::pair<std::uint64_t, std::uint32_t>;

  FunctionName function_name_;
  CodeMap& code_;
  std::vector<Known> known_;
  std::map<Key, std::size_t> by_address_;
  std::map<Key, std::size_t> by_offset_;
};

}  // namespace tutti::trace
