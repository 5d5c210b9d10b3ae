#pragma once

// A point writes into its own folder. After the sweep, a file that no other point has written also
// goes to where the program meant it to be.

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "tools/points/points.hpp"
#include "tools/sweep/dependencies.hpp"

namespace tutti::tools {

// The deliveries from one results folder, for one command in this working folder.
class Deliveries {
 public:
  Deliveries(std::filesystem::path results, const std::vector<std::string>& command);

  // What earlier ones have put in place, and nobody has changed since.
  Products products() const;

  // Each answer is delivered once, apart from the paths that other points are known to write too.
  // Gives a note on the files that stay behind. Throws InputError.
  std::string deliver(std::span<const Answer> answers, const std::set<std::string>& shared) const;

 private:
  std::filesystem::path results_;
  std::filesystem::path receipts_;  // a file for each answer, which lists what it has delivered
};

}  // namespace tutti::tools
