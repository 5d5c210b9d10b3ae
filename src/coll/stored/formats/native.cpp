// Tutti's own format: a heading, and then a line for each step of each rank.

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "coll/stored/formats/formats.hpp"
#include "coll/stored/formats/statements.hpp"
#include "coll/stored/proof.hpp"

namespace tutti::coll::stored {
namespace {

class NativeReader {
 public:
  explicit NativeReader(StoredSchedule& schedule) : schedule_(schedule), heading_(schedule) {}

  void read(Words words, std::uint32_t line) {
    if (words.front() == "rank") return open_rank(words);
    if (rank_ < 0) return heading_.read(words);
    if (++steps_ > most_steps)
      throw InputError("a schedule may have at most {} steps", show_count(most_steps));
    if (words.front() == "wait") return read_wait(words.subspan(1));
    if (words.front() == "fork" || words.front() == "next" || words.front() == "join")
      return read_fork(words, line);
    read_step(words, line);
  }

  void finish() {
    if (rank_ < 0) heading_.finish();
    if (branches_.size() > 1) throw InputError("the last 'fork' of rank {} has no 'join'", rank_);
  }

 private:
  static constexpr Count most_label = Count{1} << 40;

  struct Label {
    Count number;
    StepId id;
  };

  struct Branch {
    int place = 1;  // in its fork
    std::vector<Label> labels;
    std::size_t scratch_before = 0;
  };

  RankSteps& steps() { return schedule_.ranks[rank_]; }

  void open_rank(Words words) {
    finish();
    if (words.size() != 2) throw InputError("write it as 'rank NUMBER'");
    rank_ = static_cast<int>(read_number(words[1], "the rank", 0, schedule_.size() - 1));
    opened_.resize(schedule_.size());
    if (opened_[rank_]) throw InputError("rank {} is given twice", rank_);
    opened_[rank_] = true;
    branches_.assign(1, {});
    hidden_.clear();
  }

  void read_step(Words words, std::uint32_t line) {
    std::vector<Label>& labels = branches_.back().labels;
    std::optional<Count> label;
    if (const std::string_view first = words.front(); first.ends_with(':') && words.size() > 1) {
      label = read_number(first.substr(0, first.size() - 1), "this label",
                          labels.empty() ? 0 : labels.back().number + 1, most_label);
      words = words.subspan(1);
    }
    std::optional<Action> action = read_action(words, schedule_, rank_, line);
    if (label && (!action || !action->step.is_message()))
      throw InputError("only a send or a receive can have a label");
    if (!action) return;
    for (const Pieces* pieces : {&action->sources, &action->targets})
      check_visible(pieces->buffers());
    action->step.blocking = action->step.is_message() && !label;
    const StepId id =
        steps().add(action->step, action->sources.buffers(), action->targets.buffers());
    if (label) labels.push_back({*label, id});
  }

  // Another branch may not have made it yet.
  void check_visible(Buffers buffers) const {
    for (const Buffer buffer : buffers) {
      if (buffer.area < Area::first_scratch) continue;
      const std::size_t number = scratch_number(buffer.area);
      if (number < hidden_.size() && hidden_[number])
        throw InputError("s{} was made in a branch that has ended", number);
    }
  }

  void read_wait(Words ranges) {
    if (ranges.empty()) throw InputError("write it as 'wait LABEL' or 'wait FIRST-LAST'");
    const std::vector<Label>& labels = branches_.back().labels;
    const auto step_of = [&](std::string_view text) {
      const Count number = read_number(text, "the label", 0, most_label);
      const auto found = std::ranges::lower_bound(labels, number, {}, &Label::number);
      if (found != labels.end() && found->number == number) return found->id;
      throw InputError("no message above it in this rank and branch has the label {}", number);
    };
    for (const std::string_view range : ranges) {
      const std::size_t dash = range.find('-');
      const StepId first = step_of(range.substr(0, dash));
      const StepId last = step_of(range.substr(dash + 1));
      if (last < first) throw InputError("in {}, the lower label comes first", quote(range));
      steps().add({.kind = Step::Kind::wait, .first = first, .last = last});
    }
  }

  void read_fork(Words words, std::uint32_t line) {
    constexpr std::size_t deepest = 2;
    constexpr int most_branches = 16;
    const std::string_view word = words.front();
    if (words.size() > 1) throw InputError("'{}' stands alone in its line", word);
    int place = 1;
    if (word != "fork") {
      if (branches_.size() == 1) throw InputError("'{}' has no 'fork' above it", word);
      hidden_.resize(branches_.back().scratch_before);
      hidden_.resize(steps().scratch().size(), true);
      place += branches_.back().place;
      branches_.pop_back();
    }
    if (word != "join") {
      if (branches_.size() > deepest || place > most_branches)
        throw InputError("a fork has at most {} branches, and nests {} deep", most_branches,
                         deepest);
      branches_.push_back({.place = place, .scratch_before = steps().scratch().size()});
    }
    using enum Step::Kind;
    steps().add({.kind = word == "fork" ? fork : word == "next" ? next : join, .line = line});
  }

  StoredSchedule& schedule_;
  HeadingReader heading_;
  int rank_ = -1;
  std::size_t steps_ = 0;
  std::vector<bool> opened_;      // by rank
  std::vector<Branch> branches_;  // from the rank's own to the innermost
  std::vector<bool> hidden_;      // by scratch area
};

void write_rank(const RankSteps& rank, std::string& text) {
  using enum Step::Kind;
  const std::span<const Step> steps = rank.steps();
  std::vector<std::uint32_t> labels(steps.size());
  std::uint32_t posted = 0;
  int depth = 1;
  for (StepId id = 0; id < steps.size(); ++id) {
    const Step& step = steps[id];
    if (step.kind == next || step.kind == join) --depth;
    if (step.kind == wait && steps[id - 1].kind == wait)
      text.pop_back();
    else
      text.append(2 * depth, ' ').append(step.kind == wait ? "wait" : "");
    if (step.kind == fork || step.kind == next) ++depth;

    if (step.is_message() && !step.blocking) text += fmt::format("{}: ", labels[id] = posted++);
    if (step.kind == wait) {
      text += fmt::format(" {}", labels[step.first]);
      if (step.last > step.first) text += fmt::format("-{}", labels[step.last]);
    } else {
      text += step.kind == fork   ? "fork"
              : step.kind == next ? "next"
              : step.kind == join ? "join"
                                  : text_of(rank, step);
    }
    text += '\n';
  }
}

}  // namespace

StoredSchedule read_native(const std::string& path, std::string_view text) {
  StoredSchedule schedule{.path = path, .name = name_of_file(path)};
  NativeReader reader(schedule);
  std::uint32_t line = 0;
  try {
    while (!text.empty()) {
      const std::string_view whole = take_line(text);
      const std::vector<std::string_view> found = words(whole.substr(0, whole.find('#')));
      ++line;
      if (!found.empty()) reader.read(found, line);
    }
    reader.finish();
  } catch (const InputError& error) {
    throw schedule.error_at(line, error.what());
  }
  prove(schedule);
  return schedule;
}

std::string write_native(const StoredSchedule& schedule) {
  std::string text = heading_of(schedule, "");
  for (int rank = 0; rank < schedule.size(); ++rank) {
    text += fmt::format("\nrank {}\n", rank);
    write_rank(schedule.ranks[rank], text);
  }
  return text;
}

}  // namespace tutti::coll::stored
