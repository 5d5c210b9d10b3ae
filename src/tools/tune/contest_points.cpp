#include "tools/tune/contest_points.hpp"

#include <fmt/core.h>

#include "coll/registry/collectives.hpp"
#include "scenario/option_table.hpp"
#include "tools/points/inputs.hpp"
#include "tools/points/packing.hpp"
#include "tools/tune/tune.hpp"

namespace tutti::scenario {

void to_json(nlohmann::json& json, const Options& options) {
  json = encode(options);
}

void from_json(const nlohmann::json& json, Options& options) {
  options = decode(json.get<std::string>());
}

}  // namespace tutti::scenario

namespace tutti::tools::tune {

// A field that is not listed here is no part of a key, and is lost on the way to or from a point.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Terms, format, selector, plugins, margin, most_messages,
                                   calls_in_a_row, assume_commutative, assume_valid_types,
                                   assume_same_types, on_gpus)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Use, bytes, calls, algorithm)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Contest, collective, clusters, terms, sizes, open_below,
                                   open_above, uses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finisher, algorithm, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Heat, bytes, by_default, chosen, finishers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, from, to, algorithm)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Bill, as_run, by_default, tuned)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Prospect, option, gain)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, collective, ranks, heats, ranges, bill, prospects)

namespace {

std::string title_of(const Contest& contest) {
  return fmt::format("{} on {} ranks", name_of(contest.collective), contest.ranks());
}

std::vector<InputFile> inputs_of(const Contest& contest) {
  std::vector<std::string> paths;
  for (scenario::Options options : contest.clusters) {
    options.selector = contest.terms.selector;
    options.plugins = contest.terms.plugins;
    const std::vector<std::string> more = files_behind(options);
    paths.insert(paths.end(), more.begin(), more.end());
  }
  return input_files(paths);
}

class ContestPoints final : public Points {
 public:
  explicit ContestPoints(std::vector<Contest> contests) : contests_(std::move(contests)) {}

  std::string kind() const override { return contest_kind; }
  bool are_programs() const override { return false; }
  std::size_t size() const override { return contests_.size(); }

  Question question(std::size_t point) override {
    const Contest& contest = contests_[point];
    // All contests of a tuning read the same files.
    if (inputs_.empty()) inputs_ = inputs_of(contest);
    return {title_of(contest), pack(contest), inputs_};
  }

  Effort effort(std::size_t point) override try {
    return effort_of(contests_[point]);
  } catch (const std::exception&) {
    return {};  // It fails again when it is answered.
  }

  std::string news_of(std::size_t /*point*/, const Answer& answer) override {
    const std::optional<Outcome> outcome = unpack<Outcome>(answer.value);
    return outcome ? to_text(*outcome) : "";
  }

  Answer answer(std::size_t point, const Desk& /*desk*/) override {
    return {pack(hold(contests_[point]))};
  }

 private:
  std::vector<Contest> contests_;
  std::vector<InputFile> inputs_;
};

}  // namespace

Standings hold_all(const std::vector<Contest>& contests, Runner& runner) {
  ContestPoints points(contests);
  const std::vector<Answer> answers = runner.run(points);
  Standings standings;
  for (std::size_t at = 0; at < contests.size(); ++at) {
    if (const std::optional<Outcome> outcome = unpack<Outcome>(answers[at].value)) {
      standings.outcomes.push_back(*outcome);
    } else {
      standings.failures +=
          fmt::format("tutti: {} is not tuned: {}\n", title_of(contests[at]), answers[at].failure);
    }
  }
  return standings;
}

std::unique_ptr<Points> contests_from(const std::vector<Question>& questions) {
  std::vector<Contest> contests;
  contests.reserve(questions.size());
  for (const Question& question : questions)
    contests.push_back(unpack<Contest>(question.request).value());
  return std::make_unique<ContestPoints>(std::move(contests));
}

}  // namespace tutti::tools::tune
