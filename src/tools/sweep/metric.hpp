#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct pcre2_real_code_8;

namespace tutti::tools {

// Finds a program's own figure of merit in its output.
class Metric {
 public:
  // A regular expression as Perl has them, with at least one group. Throws InputError.
  explicit Metric(const std::string& pattern);

  // The first group of the last match. Throws InputError if the search takes too many steps.
  std::optional<std::string> find(std::string_view output) const;

 private:
  std::shared_ptr<pcre2_real_code_8> code_;
};

// The number that a metric's text stands for, if any. It may be Fortran's, such as 1.5D+03.
std::optional<double> number_in(std::string metric);

}  // namespace tutti::tools
