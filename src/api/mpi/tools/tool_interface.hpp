#pragma once

// What MPI_T shows of a run: the model's parameters, as control variables that never change.

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "api/mpi/job.hpp"

namespace tutti::mpi {

struct ControlVariable {
  std::string name;
  std::string text;
  std::optional<double> number;  // if that is all of the text
};

// One rank's use of the interface. A handle is never 0.
class ToolInterface {
 public:
  using Handle = std::uintptr_t;

  // Calls nest. The last `stop` frees all handles.
  void start(const Job& job);
  void stop();
  bool is_started() const { return starts_ > 0; }

  int variable_count() const { return static_cast<int>(variables_.size()); }
  std::optional<int> index_of(std::string_view name) const;

  // Null if there is none.
  const ControlVariable* variable(int index) const;
  const ControlVariable* bound_to(Handle handle) const;

  Handle bind(int index);
  bool unbind(Handle handle) { return bound_.erase(handle) > 0; }

  // For performance variables.
  Handle open_session() { return *sessions_.insert(++last_handle_).first; }
  bool is_session(Handle handle) const { return sessions_.contains(handle); }
  bool close_session(Handle handle) { return sessions_.erase(handle) > 0; }

 private:
  int starts_ = 0;
  Handle last_handle_ = 0;
  std::vector<ControlVariable> variables_;
  std::map<Handle, int> bound_;
  std::set<Handle> sessions_;
};

}  // namespace tutti::mpi
