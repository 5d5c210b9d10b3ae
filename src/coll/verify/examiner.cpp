#include "coll/verify/examiner.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "coll/registry/launch.hpp"
#include "coll/stored/stored_algorithm.hpp"
#include "coll/verify/definition.hpp"
#include "coll/verify/variants.hpp"

namespace tutti::coll::verify {
namespace {

Count rounded_bytes(const Case& one) {
  return static_cast<Count>(std::bit_floor(std::uint64_t(one.count * one.unit_bytes)));
}

}  // namespace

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
  return std::min(6.0, 160.0 / ranks / ranks) / (subject_.thorough ? 1 : 16);
}

void Examiner::examine(int ranks) {
  const Choice& choice = chooser_.choice(subject_.collective, subject_.choice);
  if (choice.algorithm && choice.algorithm->stored) {
    for (const auto& schedule : choice.algorithm->stored->schedules()) {
      if (schedule->size() == ranks) try_stored(*schedule);
    }
    return;
  }
  Coverage coverage(subject_.collective, ranks, density(ranks));
  for (const Case& one : coverage.all_cases(sizes_in(choice)))
    try_within_reach(subject_.choice, one, coverage);
  if (subject_.with_variants && choice.algorithm) try_variants(*choice.algorithm, ranks, coverage);
}

// Few of the usual cases would fit it, so each is moved to one that does.
void Examiner::try_stored(const stored::StoredSchedule& schedule) {
  constexpr std::size_t messages_in_all = 1 << 19;
  Coverage coverage(subject_.collective, schedule.size(), 1);
  std::vector<Case> cases = coverage.all_cases({});
  Dice(schedule.size()).shuffle(cases);
  cases.resize(
      std::clamp<std::size_t>(messages_in_all / (schedule.messages() + 1), 2, cases.size()));
  const Count multiple = schedule.properties.takes_any_count ? 1 : schedule.chunks;
  for (Case& one : cases) {
    if (&one == &cases.front()) one.op = Case::Op::on_integers;
    if (&one == &cases.front() || one.unit_bytes > schedule.most_bytes / multiple)
      one.unit_bytes = 1;
    const Count each = multiple * one.unit_bytes;
    const Count least = ceil_div(schedule.least_bytes, each);
    const Count choices = std::max<Count>(1, schedule.most_bytes / each - least + 1);
    one.count = (least + ceil_div(one.count, multiple) % choices) * multiple;
    one.root = schedule.root;
    one.sizes = Case::Sizes::equal;
    try_case(subject_.choice, one, std::numeric_limits<std::uint64_t>::max());
  }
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
  Reach& reach = reaches_.try_emplace(text, Reach{usual_steps_}).first->second;
  reach.steps = std::max(reach.steps, reaches_.at(subject_.choice).steps);
  const auto try_short = [&](const Case& some) {
    if (try_case(text, some) == Outcome::proved)
      reach.steps = std::max(reach.steps, 2 * machine_.steps());
  };
  if (one.count <= coverage.longest_short()) return try_short(one);
  if (one.count >= reach.count && rounded_bytes(one) >= reach.bytes) {
    if (subject_.thorough && text == subject_.choice) try_beyond(reach, one);
    return;
  }
  if (try_case(text, one, reach.steps) != Outcome::too_long) return;

  // It may be as long with any count.
  Case shorter = one;
  shorter.count = coverage.longest_short();
  const std::uint64_t exceeded = reach.steps;
  try_short(shorter);
  if (reach.steps > exceeded && try_case(text, one, reach.steps) != Outcome::too_long) return;

  // A schedule that grows with the count still ends at the first count that makes it too long. An
  // endless one does not.
  while (shorter.count < one.count) {
    shorter.count = std::min(2 * shorter.count, one.count);
    if (try_case(text, shorter) == Outcome::declined || machine_.steps() <= reach.steps) continue;
    reach.count = std::min(reach.count, shorter.count);
    reach.bytes = std::min(reach.bytes, rounded_bytes(shorter));
    if (text == subject_.choice) record_.cut_short = reach.bytes;
    return;
  }
}

// One case for each of the next few doublings.
void Examiner::try_beyond(const Reach& reach, const Case& one) {
  constexpr int further = 32;
  const Count bytes = rounded_bytes(one);
  if (one.ranks <= 8 && bytes <= further * reach.bytes &&
      tried_beyond_.emplace(one.ranks, bytes).second)
    try_case(subject_.choice, one, 2 * further * reach.steps);
}

Examiner::Outcome Examiner::try_case(const std::string& text, const Case& one,
                                     std::optional<std::uint64_t> most_steps) {
  record_.note(text + " on " + describe(one));
  const Choice& choice = chooser_.choice(one.collective, text);
  std::vector<Call> calls = calls_of(one);
  for (Call& call : calls)
    call.on_gpus =
        choice.selector == "nccl" || (choice.algorithm && choice.algorithm->needs_gpus());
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
  // An alias may leave an empty call out altogether, even on ranks that it could not serve.
  if (!choice.alias || one.count > 0) ++record_.proved;
  return Outcome::proved;
}

}  // namespace tutti::coll::verify
