#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tools/tune/contest.hpp"
#include "tools/tune/family.hpp"

namespace tutti::tools::tune {

// From this size on, the libraries' algorithms differ in where a 32-bit count overflows. So a rule
// without an end stops here, and leaves such calls to the library's own choice.
inline constexpr coll::Count huge_call = coll::Count{1} << 31;

// A kind of rule file: what it can choose, and how it is written.
class Format {
 public:
  virtual ~Format() = default;

  // Whether the file has a place for the collective, if only under an assumption.
  virtual bool covers(coll::Collective collective) const {
    return !families(collective, 2).empty();
  }

  // What may compete, under the terms.
  virtual std::vector<Family> families(coll::Collective collective, int ranks) const = 0;

  // Whether all ranks of a call are sure to find the same rule by its size.
  virtual bool can_test_size(coll::Collective collective) const = 0;

  // Whether its rules reach the non-blocking and persistent calls too.
  virtual bool serves_nonblocking() const { return false; }

  // What runs under every such file, whether or not it beats the default; mostly nothing.
  virtual std::string imposed(coll::Collective /*collective*/) const { return ""; }

  virtual bool heeds_assumptions() const { return false; }

  virtual std::string write(const Tuning& tuning) const = 0;

  // How to run with the file, whose path is ready for a shell, and which programs it suits.
  virtual std::string instructions(const std::string& path) const = 0;
};

// The one that the terms name. Throws InputError.
std::unique_ptr<Format> make_format(const Terms& terms);

std::unique_ptr<Format> tutti_format(const Terms& terms);
std::unique_ptr<Format> openmpi_format(const Terms& terms);
std::unique_ptr<Format> mpich_format();
std::unique_ptr<Format> nccl_format(const Terms& terms);

// Lines that start with `#`, on where a file comes from.
std::string provenance(const Tuning& tuning);

// Whether any range leaves the default.
bool changes_anything(const Outcome& outcome);

}  // namespace tutti::tools::tune
