#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include "tools/points/points.hpp"

namespace tutti::tools {

// The sole right to work on a point. A forked child shares it, and Linux takes it back when the
// last of its holders ends, however that happens.
class Claim {
 public:
  explicit Claim(int descriptor = -1) : descriptor_(descriptor) {}
  Claim(Claim&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Claim& operator=(Claim&&) = delete;
  ~Claim();

 private:
  int descriptor_;
};

// A folder of answers, which any number of threads, commands and machines may use at once. What
// writes to it throws InputError.
class Results {
 public:
  // Makes the folder if need be.
  explicit Results(const std::string& folder);

  const std::filesystem::path& folder() const { return folder_; }

  // None if it is missing or damaged.
  std::optional<Answer> find(const std::string& key) const;

  void keep(const std::string& key, const Answer& answer) const;
  void forget(const std::string& key) const;

  // None while another has it.
  std::optional<Claim> claim(const std::string& key) const;

  // Makes an empty folder for the output of a point, and gives its path from `folder()`.
  std::string new_output(const std::string& key, const std::string& name) const;

 private:
  std::filesystem::path folder_;  // absolute
};

// With its parents. Throws InputError.
void make_folder(const std::filesystem::path& folder);

// Empty if it cannot be read.
std::string contents_of(const std::filesystem::path& file);

}  // namespace tutti::tools
