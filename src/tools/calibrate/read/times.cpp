// A table of collectives' times with named columns, as a script or a spreadsheet writes it.
#include <algorithm>
#include <boost/tokenizer.hpp>
#include <cctype>

#include "base/text.hpp"
#include "coll/registry/collectives.hpp"
#include "tools/calibrate/read/section.hpp"

namespace tutti::calibrate {
namespace {

// Without a separator, blanks part the cells.
std::vector<std::string> cells_of(const Row& row, std::string_view separator) {
  const std::string line(row.line());
  const boost::tokenizer tokens(line,
                                boost::escaped_list_separator<char>(
                                    "", separator.empty() ? " " : std::string(separator), "\""));
  std::vector<std::string> cells;
  for (const std::string& token : tokens) {
    if (!separator.empty() || !token.empty()) cells.emplace_back(trim(token));
  }
  return cells;
}

std::string in_lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  return text;
}

class TimesTable final : public Section {
 public:
  TimesTable(const Row& heading, std::string_view separator, std::vector<std::string> names,
             Findings& findings)
      : findings_(findings), separator_(separator), names_(std::move(names)) {
    for (const std::string_view name : {"nodes", "ranks", "bytes", "seconds"}) {
      if (std::ranges::count(names_, name) == 1) continue;
      heading.refuse(fmt::format(
          "a table of times needs one column '{}'; its columns are collective, nodes, ranks, "
          "bytes and seconds, and perhaps algorithm, selector and statistic",
          name));
    }
  }

  bool read(const Row& row) override {
    if (row[0].starts_with('#')) return true;
    cells_ = cells_of(row, separator_);
    if (std::ranges::all_of(cells_, &std::string::empty)) return true;
    while (cells_.size() > names_.size() && cells_.back().empty())
      cells_.pop_back();
    if (cells_.size() > names_.size()) {
      row.refuse(fmt::format("{} has {}, but its heading has {}", quote(row.text()),
                             counted(cells_.size(), "column"), names_.size()));
    }
    cells_.resize(names_.size());

    const Experiment experiment = experiment_of(row);
    const std::int64_t bytes = figure(row, "bytes").whole_number(0, 0, largest_message);
    const double seconds = figure(row, "seconds").number(0, 1e-12, 1e6);
    if (experiment.job.ranks == 1) return false;
    if (bytes == 0 && experiment.collective != coll::Collective::barrier) return false;
    findings_.add(row, experiment, {bytes, seconds});
    return true;
  }

 private:
  std::string_view cell(std::string_view name) const {
    const auto column = std::ranges::find(names_, name);
    return column == names_.end() ? std::string_view() : cells_[column - names_.begin()];
  }

  Row figure(const Row& row, std::string_view name) const {
    Row one(cell(name), fmt::format("{}: {}", row.place(), name));
    if (one.size() != 1) one.refuse(quote(one.text()) + " must be one number");
    return one;
  }

  Experiment experiment_of(const Row& row) const {
    const auto ranks = static_cast<int>(figure(row, "ranks").whole_number(0, 1, most_ranks));
    const auto nodes = static_cast<int>(figure(row, "nodes").whole_number(0, 1, ranks));
    if (ranks % nodes != 0)
      row.refuse(fmt::format("{} ranks cannot be shared equally by {} nodes", ranks, nodes));
    Experiment experiment{Pattern::collective, {ranks, ranks / nodes}};
    experiment.job.on_gpus = in_lower_case(std::string(cell("selector"))) == "nccl";
    try {
      experiment.collective =
          coll::parse_collective(in_lower_case(std::string(cell("collective"))));
    } catch (const InputError& error) {
      row.refuse(error.what());
    }
    if (cell("algorithm") != "-") experiment.algorithm = cell("algorithm");
    const std::string statistic = in_lower_case(std::string(cell("statistic")));
    if (!statistic.empty() && statistic != "max" && statistic != "mean")
      row.refuse(fmt::format("the statistic {} must be 'max' or 'mean'", quote(statistic)));
    experiment.takes_mean = statistic.empty() ? experiment.job.on_gpus : statistic == "mean";
    return experiment;
  }

  Findings& findings_;
  std::string_view separator_;
  std::vector<std::string> names_;
  std::vector<std::string> cells_;  // of the row that is being read
};

}  // namespace

std::unique_ptr<Section> open_times(const Row& row, Findings& findings) {
  if (row[0].starts_with('#') || row.is_of_figures()) return nullptr;
  for (const std::string_view separator : {"\t", ",", ";", ""}) {
    std::vector<std::string> names = cells_of(row, separator);
    std::ranges::transform(names, names.begin(), in_lower_case);
    const auto has = [&](std::string_view name) { return std::ranges::count(names, name) > 0; };
    if (has("collective") && (has("bytes") || has("seconds")))
      return std::make_unique<TimesTable>(row, separator, std::move(names), findings);
  }
  return nullptr;
}

}  // namespace tutti::calibrate
