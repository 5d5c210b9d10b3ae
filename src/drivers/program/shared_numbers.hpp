#pragma once

#include <cstdint>
#include <map>

namespace tutti::drivers {

// What is behind mpi::Job::shared_number.
class SharedNumbers {
 public:
  std::int64_t get(std::uint64_t key) const {
    const auto found = numbers_.find(key);
    return found == numbers_.end() ? 0 : found->second;
  }

  void set(std::uint64_t key, std::int64_t value) {
    if (value == 0)
      numbers_.erase(key);
    else
      numbers_[key] = value;
  }

 private:
  std::map<std::uint64_t, std::int64_t> numbers_;
};

}  // namespace tutti::drivers
