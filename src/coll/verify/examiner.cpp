#include "coll/verify/examiner.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "coll/registry/launch.hpp"
#include "coll/verify/definition.hpp"
#include "coll/verify/variants.hpp"

namespace tutti::coll::verify {

Examiner::Examiner(const Subject& subject, Chooser& chooser, const Library& parts, Record& record)
    : subject_(subject),
      chooser_(chooser),
      parts_(parts),
      record_(record),
      usual_steps_(subject.thorough ? 8192 : 2048),
      machine_(&record.pulse) {}

// A case costs more with more ranks, and a slip that does not depend on their number shows with
// few.
double Examiner::density(int ranks) const {
  const double share = 32.0 / ranks;
  return std::min({6.0, share, share * share}) / (subject_.thorough ? 1 : 24);
}

void Examiner::examine(int ranks) {
  Coverage coverage(subject_.collective, ranks, density(ranks));
  const Choice& choice = chooser_.choice(subject_.collective, subject_.choice);
  for (const Case& one : coverage.all_cases(sizes_in(choice)))
    try_within_reach(subject_.choice, one, coverage);
  if (subject_.with_variants && choice.algorithm) try_variants(*choice.algorithm, ranks, coverage);
}

void Examiner::try_variants(const Algorithm& algorithm, int ranks, Coverage& coverage) {
  Dice dice(~ranks);
  auto [texts, drawn] = variants_of(algorithm, subject_.collective, ranks, parts_, dice);
  const double each = 4 * density(ranks);
  const auto kept = static_cast<std::size_t>(std::max(4.0, each * drawn.size()));
  texts.insert(texts.end(), drawn.begin(), drawn.begin() + std::min(kept, drawn.size()));

  const Count messages = coverage.has_vector() ? ranks : ranks * ranks;
  const auto most_segments = static_cast<Count>(usual_steps_ / 16 / messages);
  for (const std::string& text : texts) {
    record_.note(text);
    const std::vector<Count> sizes = sizes_in(chooser_.choice(subject_.collective, text));
    for (auto left = static_cast<int>(std::ceil(each)); left > 0; --left)
      try_within_reach(text, coverage.some_case(sizes, most_segments), coverage);
  }
}

void Examiner::try_within_reach(const std::string& text, const Case& one,
                                const Coverage& coverage) {
  constexpr Count any = std::numeric_limits<Count>::max();
  Reach& reach = reaches_.try_emplace(text, Reach{usual_steps_, any}).first->second;
  const auto try_in_full = [&](const Case& some) {
    if (try_case(text, some) != Outcome::proved) return true;
    if (coverage.is_short(some)) reach.steps = std::max(reach.steps, 2 * machine_.steps());
    return machine_.steps() <= reach.steps;
  };
  if (coverage.is_short(one)) {
    try_in_full(one);
    return;
  }
  if (one.count * one.unit_bytes >= reach.bytes) return;
  if (try_case(text, one, reach.steps) != Outcome::too_long) return;

  // A long schedule grows with the count, and so ends at the first count that makes it too long. An
  // endless one does not.
  Case shorter = one;
  for (int halvings = std::bit_width(std::uint64_t(one.count)) - 1; halvings >= 0; --halvings) {
    shorter.count = one.count >> halvings;
    if (try_in_full(shorter)) continue;
    reach.bytes = std::bit_floor(std::uint64_t(shorter.count * shorter.unit_bytes));
    if (text == subject_.choice) record_.cut_short = reach.bytes;
    return;
  }
}

Examiner::Outcome Examiner::try_case(const std::string& text, const Case& one,
                                     std::optional<std::uint64_t> most_steps) {
  record_.note(text + " on " + describe(one));
  const Choice& choice = chooser_.choice(one.collective, text);
  const std::vector<Call> calls = calls_of(one);
  const Plan& plan = chooser_.plan(calls.front(), choice);
  for (const Call& call : std::span(calls).subspan(1)) {
    if (&chooser_.plan(call, choice) != &plan)
      throw Fault("its restrictions hold for some ranks but not for all");
  }
  if (plan.fell_back && choice.algorithm) return Outcome::declined;

  const auto start = [&](const Call& call) {
    return launch(*plan.choice, call, *plan.planner, one.as_part ? 1 : 0);
  };
  if (!machine_.run(calls, start, most_steps)) return Outcome::too_long;
  check_result(machine_, calls);
  ++record_.proved;
  return Outcome::proved;
}

}  // namespace tutti::coll::verify
