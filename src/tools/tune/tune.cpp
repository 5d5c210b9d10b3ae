#include "tools/tune/tune.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/input_error.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "frontends/loader/load.hpp"
#include "tools/tune/contest_points.hpp"
#include "tools/tune/contests.hpp"

namespace tutti::tools::tune {
namespace {

void check_options(const TuneOptions& options) {
  const Terms& terms = options.terms;
  if (options.ranks.empty() && options.profile.empty())
    throw InputError("give the numbers of ranks with -n, or a run's JSON with --for");
  if (options.min_size && options.max_size && *options.min_size > *options.max_size)
    throw InputError("--min-size {} is above --max-size {}", *options.min_size, *options.max_size);
  if (terms.format != "tutti" && !terms.selector.empty())
    throw InputError("--selector goes only with --format tutti, not {}", terms.format);
  if (options.cluster.gpus && terms.format != "tutti" && terms.format != "nccl")
    throw InputError("--gpus goes only with --format tutti or nccl, not {}", terms.format);
}

// Loads each platform once, so that a bad one is refused before any work.
Tuning blank_tuning(const TuneOptions& options, int most_ranks) {
  const Terms& terms = options.terms;
  Tuning tuning{.format = terms.format,
                .selector = terms.format == "tutti" ? terms.selector : terms.format,
                .margin = terms.margin};
  for (const scenario::Options& one : clusters_of(options, most_ranks)) {
    const scenario::Scenario cluster = loader::load(one);
    write_error(cluster.notes);
    tuning.platforms.push_back(cluster.machine->description());
    if (tuning.selector.empty()) tuning.selector = terms.on_gpus ? "nccl" : cluster.selector;
  }
  tuning.cluster = clusters_of(options, most_ranks).front();
  return tuning;
}

// Rules serve the communicators that are nearest by ratio, and at the ends those within a factor of
// two. A program's serve just its own.
void share_out_ranks(std::vector<Outcome>& outcomes, bool are_exact) {
  Outcome* before = nullptr;
  for (Outcome& outcome : outcomes) {
    outcome.fewest_ranks = are_exact ? outcome.ranks : outcome.ranks / 2 + 1;
    outcome.most_ranks = are_exact ? outcome.ranks : 2 * outcome.ranks - 1;
    if (!are_exact && before && before->collective == outcome.collective) {
      before->most_ranks = static_cast<int>(std::sqrt(1.0 * before->ranks * outcome.ranks));
      outcome.fewest_ranks = before->most_ranks + 1;
    }
    before = &outcome;
  }
}

// Calls on parts of the ranks are taken to run side by side.
Bill whole_bill(const Profile& profile, const std::vector<Outcome>& outcomes) {
  Bill calls;
  for (const Outcome& outcome : outcomes) {
    const double share = 1.0 * outcome.ranks / profile.ranks;
    calls.as_run += share * outcome.bill.as_run;
    calls.by_default += share * outcome.bill.by_default;
    calls.tuned += share * outcome.bill.tuned;
  }
  // Calls that overlap each other can add up to more than the run.
  const double scale = calls.as_run > profile.seconds ? profile.seconds / calls.as_run : 1;
  const double rest = std::max(profile.seconds - calls.as_run, 0.0);
  return {profile.seconds, rest + scale * calls.by_default, rest + scale * calls.tuned};
}

std::string for_shell(const std::string& path) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("/._-+").find(letter) != std::string::npos;
  };
  if (std::ranges::all_of(path, is_plain)) return path;
  std::string quoted = "'";
  for (const char letter : path)
    quoted += letter == '\'' ? std::string("'\\''") : std::string{letter};
  return quoted + "'";
}

}  // namespace

std::optional<Tuning> tune(const TuneOptions& given, Runner& runner) {
  check_options(given);
  TuneOptions options = given;
  options.terms.on_gpus = options.cluster.gpus = given.cluster.gpus || given.terms.format == "nccl";
  const OutputFile file(given.output);
  const std::unique_ptr<Format> format = make_format(options.terms);
  std::optional<Profile> profile;
  if (!given.profile.empty()) profile = read_profile(given.profile);

  Tuning tuning = blank_tuning(options, profile ? profile->ranks : std::ranges::max(given.ranks));
  if (profile && std::ranges::count(tuning.platforms, profile->platform) == 0) {
    write_error(fmt::format("tutti: {} was run on another platform, so its gain is a guess\n",
                            given.profile));
  }
  options.terms.selector = tuning.selector;
  const std::vector<Contest> contests =
      profile ? contests_of(options, *format, *profile) : contests_of(options, *format);
  Standings standings = hold_all(contests, runner);
  if (!standings.failures.empty()) {
    write_error(fmt::format("{}tutti: no rules were written to {}\n", standings.failures,
                            quote(given.output)));
    return std::nullopt;
  }
  tuning.outcomes = std::move(standings.outcomes);
  share_out_ranks(tuning.outcomes, profile.has_value());
  if (profile) tuning.program = whole_bill(*profile, tuning.outcomes);

  file.write(format->write(tuning));
  const std::string path = for_shell(std::filesystem::absolute(options.output));
  tuning.instructions = format->instructions(path) + prospects_text(tuning);
  return tuning;
}

}  // namespace tutti::tools::tune
