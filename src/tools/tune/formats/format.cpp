#include "tools/tune/formats/format.hpp"

#include <algorithm>

#include "base/input_error.hpp"

namespace tutti::tools::tune {

std::unique_ptr<Format> make_format(const Terms& terms) {
  if (terms.format == "tutti") return tutti_format(terms);
  if (terms.format == "openmpi") return openmpi_format(terms);
  if (terms.format == "mpich") return mpich_format();
  if (terms.format == "nccl") return nccl_format(terms);
  throw InputError("unknown format '{}'; {}", terms.format,
                   offer_choices(terms.format, {"tutti", "openmpi", "mpich", "nccl"}));
}

std::string provenance(const Tuning& tuning) {
  std::string text =
      fmt::format("# From `tutti tune`, with a margin of {:g}%, on:\n", tuning.margin * 100);
  for (std::string platform : tuning.platforms) {
    // A platform's name is its author's text, and must not end the comment.
    std::ranges::replace_if(
        platform, [](unsigned char letter) { return letter < ' '; }, ' ');
    text += fmt::format("#   {}\n", platform);
  }
  return text;
}

bool changes_anything(const Outcome& outcome) {
  return std::ranges::any_of(outcome.ranges,
                             [](const Range& range) { return !range.algorithm.empty(); });
}

}  // namespace tutti::tools::tune
