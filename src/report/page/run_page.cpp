#include "report/page/run_page.hpp"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/shell.hpp"
#include "observe/pages/network_map.hpp"
#include "observe/pages/page.hpp"
#include "report/page/advice.hpp"
#include "report/page/bench_command.hpp"
#include "report/page/sensitivity.hpp"

namespace tutti::report {
namespace {

// For a run, these are the program's words.
std::vector<std::string> own_command(const scenario::Options& options) {
  std::vector<std::string> words = own_command_line();
  // Processes are started by `tutti` itself.
  if (!options.apps.empty()) words.erase(words.begin());
  return words;
}

pages::Origin origin_of_run(const scenario::Options& options,
                            const std::vector<std::string>& words) {
  pages::Origin origin = pages::origin_of(words);
  if (options.typed_start.empty()) return origin;
  origin.command = options.typed_start;
  for (const std::string& word : std::span(words).last(std::min(options.typed_words, words.size())))
    origin.command += " " + shell_word(word);
  return origin;
}

// For a heading.
std::vector<std::string> first_words(std::vector<std::string> words) {
  constexpr std::size_t most_bytes = 400;
  std::size_t bytes = 0;
  std::erase_if(words, [&](const std::string& word) {
    return std::exchange(bytes, bytes + word.size() + 1) >= most_bytes;
  });
  return words;
}

pages::Json advice_as_json(const std::vector<Advice>& advice) {
  pages::Json list = pages::Json::array();
  for (const Advice& one : advice) {
    list.push_back({{"option", "--algorithm " + shell_word(one.choice)},
                    {"saving", one.saving ? pages::Json(sim::to_seconds(*one.saving)) : nullptr}});
  }
  return list;
}

pages::Json sensitivity_as_json(const std::vector<Sensitivity>& sensitivity) {
  pages::Json list = pages::Json::array();
  for (const Sensitivity& one : sensitivity)
    list.push_back({{"upgrade", one.upgrade}, {"saving", sim::to_seconds(one.saving)}});
  return list;
}

pages::Json rivalries_as_json(const std::vector<Rivalry>& rivalries) {
  pages::Json list = pages::Json::array();
  for (const Rivalry& one : rivalries) {
    list.push_back({{"as_run", one.as_run ? pages::Json(sim::to_seconds(*one.as_run)) : nullptr},
                    {"best", one.best},
                    {"best_time", sim::to_seconds(one.best_time)},
                    {"rivals", one.rivals},
                    {"unjudged", one.unjudged}});
  }
  return list;
}

}  // namespace

// The program's words may be too long to go with the options, and it has them anyway.
void keep_typed_command(scenario::Options& options, const std::vector<std::string>& program) {
  if (options.report.empty()) return;
  std::vector<std::string> typed = own_command_line();
  const auto ends =
      std::mismatch(typed.rbegin(), typed.rend() - 1, program.rbegin(), program.rend());
  options.typed_words = ends.first - typed.rbegin();
  typed.resize(typed.size() - options.typed_words);
  options.typed_start = pages::origin_of(typed).command;
}

RunPage::RunPage(const scenario::Scenario& scenario)
    : file_(scenario.options.report),
      scenario_(scenario),
      command_(own_command(scenario.options)),
      origin_(origin_of_run(scenario.options, command_)),
      chooser_(scenario.new_chooser()) {}

void RunPage::write(const observe::Summary& summary, std::string_view explanation,
                    const observe::Profile& profile, const trace::Recorded& trace) const {
  std::vector<Rivalry> rivalries(profile.collectives.size());
  std::vector<Advice> advice;
  std::vector<Sensitivity> sensitivity;
  if (summary.ending == observe::Ending::finished) {
    // A replay reads the selector and the plug-ins again, and the program may have moved.
    std::error_code gone;
    std::filesystem::current_path(origin_.folder, gone);
    rivalries = time_rivals(scenario_, chooser_, profile, summary.traffic.messages);
    Replayer replayer({scenario_, profile, summary.traffic.messages, trace});
    advice = advise(replayer, rivalries);
    sensitivity = try_upgrades(replayer);
  }

  constexpr std::size_t most_benches = 3;
  std::vector<std::string> benches;
  for (std::size_t row = 0; row < rivalries.size() && benches.size() < most_benches; ++row) {
    const observe::CollectiveProfile& calls = profile.collectives[row];
    if (rivalries[row].unjudged == 0) continue;
    const std::string command =
        bench_command(calls, profile.groups[calls.group], scenario_, chooser_.library());
    if (!command.empty()) benches.push_back(command);
  }

  const pages::Json run{
      {"command", first_words(command_)},
      {"summary", pages::Json::parse(to_json(summary))},
      {"explanation", explanation},
      {"selector", scenario_.selector},
      {"network", pages::network_map(*scenario_.machine, scenario_.hosts, profile)},
      {"rivalries", rivalries_as_json(rivalries)},
      {"advice", advice_as_json(advice)},
      {"sensitivity", sensitivity_as_json(sensitivity)},
      {"reacts_to_time", trace.course.reacts_to_time()},
      {"benches", benches}};
  file_.write(pages::render("runPage", run, to_json(profile), origin_));
}

}  // namespace tutti::report
