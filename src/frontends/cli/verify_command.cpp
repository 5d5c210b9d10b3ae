#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "base/input_error.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "coll/stored/stored_algorithm.hpp"
#include "coll/verify/verifier.hpp"
#include "frontends/cli/commands.hpp"

namespace tutti::cli {
namespace {

using coll::verify::Finding;
using coll::verify::Subject;

constexpr const char* verify_examples = R"(Examples:
  tutti verify
  tutti verify bcast=knomial,k=5 --ranks 1-40,128)";

constexpr const char* usual_ranks = "1-17,32,33,64";

struct VerifyOptions {
  std::string subject;
  std::string ranks;
  std::vector<std::string> plugins;
};

std::vector<int> parse_rank_counts(const std::string& text) {
  const auto refusal = [&] {
    return InputError("--ranks '{}': give numbers or ranges from 1 to {}, as in 1-64,100", text,
                      coll::verify::most_ranks);
  };
  std::set<int> counts;
  for (const std::string_view range : split_at_any(text, ",")) {
    const std::size_t dash = range.find('-');
    const auto first = parse_whole_number(range.substr(0, dash));
    const auto last =
        dash == std::string_view::npos ? first : parse_whole_number(range.substr(dash + 1));
    if (!first || !last || *first < 1 || *first > *last ||
        std::cmp_greater(*last, coll::verify::most_ranks))
      throw refusal();
    for (auto count = *first; count <= *last; ++count)
      counts.insert(static_cast<int>(count));
  }
  if (counts.empty()) throw refusal();
  return {counts.begin(), counts.end()};
}

std::vector<Subject> subjects_of(const std::string& text, const coll::Library& library) {
  const std::size_t sign = text.find('=');
  if (sign != std::string::npos) {
    const std::string choice = text.substr(sign + 1);
    const bool is_bare_name = choice.find_first_of(",:") == std::string::npos;
    return {{coll::parse_collective(text.substr(0, sign)), choice, is_bare_name}};
  }
  const coll::Library built_in;
  std::vector<Subject> subjects;
  for (const coll::Collective collective : collectives_named(text)) {
    for (const coll::Algorithm* algorithm : library.of(collective)) {
      const bool of_plugin =
          std::ranges::count(built_in.of(collective), algorithm->name, &coll::Algorithm::name) == 0;
      subjects.push_back({collective, std::string(algorithm->name), true, of_plugin});
    }
  }
  return subjects;
}

// A schedule file is for its own number of ranks.
void choose_ranks(const std::vector<Subject>& subjects, coll::Chooser& chooser, std::string& text,
                  std::vector<int>& counts) {
  std::set<int> own;
  bool are_all_stored = true;
  for (const Subject& subject : subjects) {
    const coll::Algorithm* algorithm = chooser.choice(subject.collective, subject.choice).algorithm;
    are_all_stored = are_all_stored && algorithm && algorithm->stored;
    if (!algorithm || !algorithm->stored) continue;
    for (const auto& schedule : algorithm->stored->schedules())
      own.insert(schedule->size());
  }
  if (!are_all_stored) counts = parse_rank_counts(text = usual_ranks);
  for (const int ranks : own) {
    if (std::ranges::count(counts, ranks) > 0) continue;
    counts.push_back(ranks);
    text += fmt::format("{}{}", text.empty() ? "" : ",", ranks);
  }
}

std::string verdict_on(const Finding& finding) {
  if (finding.fault) return "WRONG\n  " + *finding.fault;
  if (finding.proved == 0) return "not tried: it takes none of the cases on these rank counts";
  std::string verdict = "right in " + counted(finding.proved, "case");
  if (!finding.cut_short) return verdict;
  return fmt::format("{}, with fewer from {} on", verdict, format_bytes(*finding.cut_short));
}

std::string meaning_of_right(const VerifyOptions& options, const std::vector<Subject>& subjects) {
  const bool varied = std::ranges::all_of(subjects, &Subject::with_variants);
  const bool thorough = std::ranges::all_of(subjects, &Subject::thorough);
  return fmt::format(
      "Right means MPI's result, with no deadlock or race, for any data and timing in the cases "
      "tried.\nThey are a sample of counts, roots, types, ops, ways of calling{}, on {} ranks.\n"
      "Other cases are not proved.{}\n",
      varied ? ", placements and parameters" : " and placements", options.ranks,
      thorough ? "" : " Name one built-in algorithm to try it on more.");
}

void verify_and_report(VerifyOptions options, bool has_ranks) {
  std::vector<int> rank_counts;
  if (has_ranks) rank_counts = parse_rank_counts(options.ranks);
  coll::Chooser chooser("smpi", {}, options.plugins);
  const std::vector<Subject> subjects = subjects_of(options.subject, chooser.library());
  if (!has_ranks) choose_ranks(subjects, chooser, options.ranks, rank_counts);
  const std::vector<Finding> findings = coll::verify::verify(subjects, rank_counts, chooser);

  std::size_t right = 0;
  std::size_t wrong = 0;
  for (std::size_t index = 0; index < subjects.size(); ++index) {
    const Finding& finding = findings[index];
    write_output(fmt::format("{}={}: {}\n", name_of(subjects[index].collective),
                             subjects[index].choice, verdict_on(finding)));
    wrong += finding.fault ? 1 : 0;
    right += !finding.fault && finding.proved > 0 ? 1 : 0;
  }
  if (right > 0) write_output(meaning_of_right(options, subjects));
  write_output(fmt::format("{} right, {} wrong\n", right, wrong));
  if (wrong > 0) throw CLI::RuntimeError(1);
}

}  // namespace

void add_verify_command(CLI::App& tutti) {
  CLI::App& command = *tutti.add_subcommand("verify", "Proves algorithms right on symbolic data");
  const auto options = std::make_shared<VerifyOptions>();
  command.add_option("algorithm", options->subject, "What to verify [everything]")
      ->type_name("COLLECTIVE[=NAME[,KEY=VALUE...]]");
  const CLI::Option* ranks =
      command.add_option("--ranks", options->ranks, "The numbers of ranks [1-17,32,33,64]")
          ->type_name("N[-N],...");
  add_plugin_option(command, options->plugins);
  command.footer(verify_examples);
  command.callback([options, ranks] { verify_and_report(*options, ranks->count() > 0); });
}

}  // namespace tutti::cli
