#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "observe/diagnosis/glossary.hpp"

namespace tutti::observe {

// Mistakes that do not end a run. Of those that one call site makes again and again, in any rank,
// the first stands for all.
class Warnings {
 public:
  enum class Topic : std::uint8_t { data, collective, misuse, leaked_request, unreceived_message };

  // `describe` is called only for the first.
  void add(Topic topic, kernel::CallSite site, const std::function<std::string()>& describe);

  // For a run whose ranks have all ended.
  void add_leaks(const kernel::Kernel& kernel, const Glossary& glossary);

  // Whole lines.
  std::string text() const;

 private:
  struct Warning {
    std::string text;
    std::uint64_t repeats = 0;
  };

  std::map<std::pair<Topic, kernel::Address>, std::size_t> indices_;
  std::vector<Warning> warnings_;
};

}  // namespace tutti::observe
