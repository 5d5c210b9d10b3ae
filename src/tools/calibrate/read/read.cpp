#include "tools/calibrate/read/read.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "tools/calibrate/read/size_table.hpp"

namespace tutti::calibrate {
namespace {

// The lines that were left out, in stretches.
class LeftOut {
 public:
  void add(int line, std::string_view text) {
    if (stretches_.empty() || stretches_.back().last != line - 1)
      stretches_.push_back({line, line, text});
    stretches_.back().last = line;
  }

  std::string notes(const std::string& path) const {
    constexpr std::size_t most_notes = 20;
    std::string notes;
    for (std::size_t index = 0; index < std::min(stretches_.size(), most_notes); ++index) {
      const auto& [first, last, text] = stretches_[index];
      notes += fmt::format("tutti: {}:{}: left out {}{}\n", path, first, quote(text),
                           last > first ? " and the next " + counted(last - first, "line") : "");
    }
    if (stretches_.size() <= most_notes) return notes;
    return notes + fmt::format("tutti: {}: left out lines in {}\n", path,
                               counted(stretches_.size() - most_notes, "more place"));
  }

 private:
  struct Stretch {
    int first;
    int last;
    std::string_view text;  // of the first
  };

  std::vector<Stretch> stretches_;
};

std::unique_ptr<Section> open_section(const Row& row, Findings& findings) {
  for (const auto open : {open_probe, open_osu, open_imb, open_hpcc, open_nccl_tests, open_times}) {
    if (std::unique_ptr<Section> section = open(row, findings)) return section;
  }
  return nullptr;
}

std::string advice_on_job(const std::string& path) {
  return fmt::format(
      "{}: it does not say where its ranks ran; for 2 nodes of 32 ranks each, give it as --on "
      "2x32 FILE",
      path);
}

}  // namespace

Source source_on(std::string_view shape, std::string path) {
  const std::vector<std::string_view> parts = split(shape, 'x');
  const std::uint64_t nodes = parse_whole_number(parts.front()).value_or(0);
  const std::uint64_t each = parse_whole_number(parts.back()).value_or(0);
  if (parts.size() != 2 || std::max(nodes, each) > most_ranks || nodes * each < 2 ||
      nodes * each > most_ranks) {
    throw InputError(
        "--on: {} must be the nodes and the ranks of each, such as 2x32, with 2 to {} ranks in all",
        quote(shape), most_ranks);
  }
  return {std::move(path), static_cast<int>(nodes), static_cast<int>(each)};
}

std::string read_measurements(const Source& source, Measurements& all) {
  const std::string& path = source.path;
  const std::string content = with_plain_blanks(read_file(path, "file of measurements"));
  Findings findings(source, all);
  std::unique_ptr<Section> section = std::make_unique<SizeTable>(findings);
  LeftOut left_out;
  std::string_view rest = content;
  for (int line = 1; !rest.empty(); ++line) {
    const Row row(take_line(rest), fmt::format("{}:{}", path, line));
    if (row.size() == 0) continue;
    if (std::unique_ptr<Section> next =
            section->is_at_home(row) ? nullptr : open_section(row, findings)) {
      if (const std::optional<std::string> reason = section->unfinished()) row.refuse(*reason);
      section = std::move(next);
    } else if (!section->read(row)) {
      left_out.add(line, row.text());
    }
    if (section->has_ended()) section = std::make_unique<SizeTable>(findings);
  }

  if (const std::optional<std::string> reason = section->unfinished())
    throw InputError("{}: {}", path, *reason);
  if (findings.is_empty() && findings.lacks_a_job()) throw InputError("{}", advice_on_job(path));
  if (findings.is_empty()) {
    throw InputError(
        "{}: there are no measurements here; give the UTF-8 output of the probe, OSU, IMB-MPI1, "
        "HPCC, NetPIPE or nccl-tests, with blanks between the columns, or a table of collectives' "
        "times",
        path);
  }
  return left_out.notes(path) +
         (findings.lacks_a_job() ? "tutti: " + advice_on_job(path) + "\n" : "");
}

}  // namespace tutti::calibrate
