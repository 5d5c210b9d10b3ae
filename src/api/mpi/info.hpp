#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tutti::mpi {

class Process;

// Hints, in the order in which they were first set.
class Info {
 public:
  void set(std::string_view key, std::string_view value);
  void update(const Info& other);
  void erase(std::string_view key);

  // Null if it is not set.
  const std::string* find(std::string_view key) const;

  int size() const { return static_cast<int>(entries_.size()); }
  const std::string& key(int index) const;

 private:
  std::vector<std::pair<std::string, std::string>> entries_;
};

// Says which kinds of memory MPI calls can be given.
void add_memory_kinds(Info& info);

// The content of MPI_INFO_ENV.
Info environment_info(const Process& process);

}  // namespace tutti::mpi
