#include "coll/verify/verifier.hpp"

#include <algorithm>

#include "coll/verify/examiner.hpp"

namespace tutti::coll::verify {

std::vector<Finding> verify(const std::vector<Subject>& subjects, std::vector<int> rank_counts,
                            Chooser& chooser, Limits limits) {
  // A wrong name is the user's mistake, not an algorithm's.
  for (const Subject& subject : subjects)
    chooser.choice(subject.collective, subject.choice);

  std::ranges::sort(rank_counts);
  constexpr std::int64_t bytes_for_a_pair = 8192;
  if (!rank_counts.empty())
    limits.memory += bytes_for_a_pair * rank_counts.back() * rank_counts.back();

  // Only built-in algorithms serve as parts, so that none is blamed for a plugin's fault.
  const Library parts;
  const auto examine = [&](std::size_t index, Record& record) {
    Examiner examiner(subjects[index], chooser, parts, record);
    for (const int ranks : rank_counts)
      examiner.examine(ranks);
  };
  return isolate(subjects.size(), examine, limits);
}

}  // namespace tutti::coll::verify
