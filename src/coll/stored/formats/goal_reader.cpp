// GOAL gives messages and their dependencies, but no buffers. Those come from the comments that
// Tutti writes, or else the messages must be those of a broadcast or of a barrier.

#include <map>
#include <numeric>

#include "base/text.hpp"
#include "coll/stored/formats/formats.hpp"
#include "coll/stored/formats/goal.hpp"
#include "coll/stored/formats/graph.hpp"
#include "coll/stored/proof.hpp"

namespace tutti::coll::stored {
namespace {

class GoalReader {
 public:
  explicit GoalReader(const std::string& path)
      : schedule_{.path = path, .name = name_of_file(path)} {}

  StoredSchedule run(std::string_view text) && {
    try {
      while (!text.empty()) {
        ++line_;
        read_line(trim(take_line(text)));
      }
      if (in_comment_) throw InputError("a comment has no '*/'");
      if (rank_) throw InputError("rank {} has no '}}'", *rank_);
      if (ranks_ == 0) throw InputError("a GOAL file starts with 'num_ranks N'");
      if (opened_.empty()) finish_heading();
    } catch (const InputError& error) {
      throw schedule_.error_at(line_, error.what());
    }
    graph_.connect(tags_, "tag");
    if (!heading_.has_begun()) infer_data();
    Sequencer sequencer(schedule_);
    graph_.sequence(sequencer);
    try {
      prove(schedule_);
    } catch (const InputError& error) {
      if (heading_.has_begun()) throw;
      throw InputError(
          "{}. GOAL names no buffers, so it was tried as a {}; for other collectives, '{}' "
          "comments "
          "must say what each step does, as 'tutti schedule' writes them",
          error.what(), name_of(schedule_.collective), goal_remark);
    }
    return std::move(schedule_);
  }

 private:
  // Others may depend on its start, or on its end.
  struct Labelled {
    OperationId start;
    OperationId end;
  };

  struct Dependency {
    std::string later;
    std::string earlier;
    bool on_start;
    std::uint32_t line;
  };

  void read_line(std::string_view line) {
    if (!in_comment_ && line.starts_with(goal_remark))
      return read_remark(words(line.substr(goal_remark.size())));
    std::string code;
    for (std::size_t at = 0; at < line.size(); ++at) {
      const std::string_view rest = line.substr(at);
      if (rest.starts_with(in_comment_ ? "*/" : "/*")) {
        in_comment_ = !in_comment_;
        code += ' ';
        ++at;
      } else if (!in_comment_) {
        if (rest.starts_with("//")) break;
        const bool is_sign = rest[0] == ':' || rest[0] == '{' || rest[0] == '}';
        code += is_sign ? std::string{' ', rest[0], ' '} : std::string{rest[0]};
      }
    }
    const std::vector<std::string_view> found = words(code);
    if (!found.empty()) read_statement(found);
  }

  void read_remark(Words remark) {
    if (remark.empty()) return;
    if (opened_.empty()) return heading_.read(remark);
    if (!rank_ || !heading_.has_begun() || action_)
      throw InputError("a '{}' comment belongs to the heading, or to one operation", goal_remark);
    action_ = read_action(remark, schedule_, *rank_, line_ + 1);
  }

  void read_statement(Words words) {
    if (ranks_ == 0) {
      if (words.size() != 2 || words[0] != "num_ranks")
        throw InputError("a GOAL file starts with 'num_ranks N'");
      ranks_ = static_cast<int>(read_number(words[1], "num_ranks", 1, most_ranks));
    } else if (!rank_) {
      if (words.size() < 3 || words[0] != "rank" || words[2] != "{")
        throw InputError("here 'rank NUMBER {{' was expected");
      open_rank(static_cast<int>(read_number(words[1], "the rank", 0, ranks_ - 1)));
      if (words.size() > 3) read_statement(words.subspan(3));
    } else if (words.back() == "}") {
      if (words.size() > 1) read_inside(words.first(words.size() - 1));
      close_rank();
    } else {
      read_inside(words);
    }
  }

  void read_inside(Words words) {
    if (words.size() == 3 && (words[1] == "requires" || words[1] == "irequires")) {
      dependencies_.push_back(
          {std::string(words[0]), std::string(words[2]), words[1] == "irequires", line_});
    } else if (words.size() > 2 && words[1] == ":") {
      if (!labels_.emplace(words[0], read_operation(words.subspan(2))).second)
        throw InputError("the label {} is given twice", quote(words[0]));
    } else {
      read_operation(words);
    }
  }

  void finish_heading() {
    if (!heading_.has_begun()) return schedule_.ranks.resize(ranks_);
    heading_.finish();
    if (schedule_.size() != ranks_) throw InputError("'ranks' and 'num_ranks' differ");
  }

  void open_rank(int rank) {
    if (opened_.empty()) finish_heading();
    opened_.resize(ranks_);
    if (opened_[rank]) throw InputError("rank {} is given twice", rank);
    opened_[rank] = true;
    rank_ = rank;
  }

  void close_rank() {
    if (action_) throw InputError("no operation follows the last '{}' comment", goal_remark);
    const std::uint32_t closing_line = line_;
    for (const Dependency& dependency : dependencies_) {
      line_ = dependency.line;
      const Labelled earlier = labelled(dependency.earlier);
      graph_[labelled(dependency.later).start].after.push_back(dependency.on_start ? earlier.start
                                                                                   : earlier.end);
    }
    line_ = closing_line;
    dependencies_.clear();
    labels_.clear();
    rank_.reset();
  }

  Labelled labelled(const std::string& label) const {
    const auto found = labels_.find(label);
    if (found == labels_.end())
      throw InputError("rank {} has no operation with the label {}", *rank_, quote(label));
    return found->second;
  }

  Labelled read_operation(Words words) {
    using enum Step::Kind;
    Step step{.kind = words[0] == "send"   ? send
                      : words[0] == "recv" ? receive
                                           : wait,
              .line = line_};
    Count bytes = 0;
    Count tag = 0;
    if (step.is_message()) {
      const std::string_view way = step.kind == send ? "to" : "from";
      if (words.size() < 4 || !words[1].ends_with('b') || words[2] != way)
        throw InputError("write it as '{} BYTESb {} RANK tag TAG'", words[0], way);
      bytes = read_number(words[1].substr(0, words[1].size() - 1), "the size", 0, Count{1} << 44);
      step.peer = static_cast<int>(read_definite(words[3], "the rank", ranks_ - 1));
    } else if (words[0] == "calc" && words.size() > 1) {
      read_number(words[1], "the time", 0, most_bytes);
    } else {
      throw InputError("{} starts no statement of GOAL, such as send, recv, calc or 'A requires B'",
                       quote(words[0]));
    }
    for (Words rest = words.subspan(step.is_message() ? 4 : 2); !rest.empty();) {
      if (rest.size() < 2 || (rest[0] != "tag" && rest[0] != "cpu" && rest[0] != "nic"))
        throw InputError("{} stands where tag, cpu or nic and a number may", quote(rest[0]));
      const Count value = read_definite(rest[1], rest[0], most_bytes);
      if (rest[0] == "tag") tag = value;
      rest = rest.subspan(2);
    }

    const OperationId start = add({.rank = *rank_, .action = {{.line = line_}}}, 0, 0);
    Operation operation{*rank_, with_data(step, bytes), {start}};
    operation.is_awaited = step.kind == send;
    return {start, add(std::move(operation), tag, bytes)};
  }

  static Count read_definite(std::string_view text, std::string_view what, Count most) {
    if (text == "-1") throw InputError("a schedule cannot have a wildcard for {}", what);
    return read_number(text, what, 0, most);
  }

  Action with_data(const Step& step, Count bytes) {
    if (!heading_.has_begun() || (!action_ && !step.is_message())) return {step};
    if (!action_) throw InputError("no '{}' comment above it says what it carries", goal_remark);
    Action action = *std::exchange(action_, std::nullopt);
    action.step.line = line_;
    const bool agrees = step.is_message()
                            ? action.step.kind == step.kind && action.step.peer == step.peer
                            : !action.step.is_message();
    if (!agrees) throw InputError("the comment above it tells of another step");
    const Count chunks = action.sources.count() + action.targets.count() + action.step.padding;
    if (step.is_message() && bytes != goal_bytes(schedule_, chunks)) {
      throw InputError("it has {} bytes, but the chunks in the comment above it have {}", bytes,
                       goal_bytes(schedule_, chunks));
    }
    return action;
  }

  OperationId add(Operation operation, Count tag, Count bytes) {
    tags_.push_back(tag);
    sizes_.push_back(bytes);
    return graph_.add(std::move(operation));
  }

  // In a broadcast every rank but one gets as many bytes. Its messages fill the buffer in the order
  // of their sends' lines, which is how a segmented one is written.
  bool infer_broadcast() {
    std::vector<Count> received(ranks_);
    std::vector<std::pair<OperationId, Buffer>> messages;
    for (OperationId id = 0; id < sizes_.size(); ++id) {
      const Step& step = graph_[id].action.step;
      if (step.kind != Step::Kind::send) continue;
      messages.emplace_back(id, Buffer{Area::output, received[step.peer], sizes_[id]});
      received[step.peer] += sizes_[id];
      if (received[step.peer] > most_chunks) return false;
    }
    const Count bytes = std::ranges::max(received);
    if (std::ranges::count(received, 0) != 1 || std::ranges::count(received, bytes) != ranks_ - 1)
      return false;

    Count chunk = bytes;
    for (const auto& [id, data] : messages)
      chunk = std::gcd(chunk, data.count);
    for (const auto& [id, data] : messages) {
      graph_[id].action.sources = graph_[graph_[id].partner].action.targets =
          Buffer{data.area, data.offset / chunk, data.count / chunk};
    }
    schedule_.collective = Collective::bcast;
    schedule_.root = static_cast<int>(std::ranges::find(received, 0) - received.begin());
    schedule_.bytes = bytes;
    schedule_.chunks = bytes / chunk;
    return true;
  }

  // A barrier's messages cost their bytes, and carry nothing.
  void infer_data() {
    if (infer_broadcast()) return;
    for (OperationId id = 0; id < sizes_.size(); ++id) {
      Operation& operation = graph_[id];
      if (operation.action.step.kind != Step::Kind::send) continue;
      operation.action.step.padding = graph_[operation.partner].action.step.padding = sizes_[id];
    }
  }

  StoredSchedule schedule_;
  HeadingReader heading_{schedule_};
  OperationGraph graph_{schedule_};
  std::vector<Count> tags_;  // by operation
  std::vector<Count> sizes_;
  int ranks_ = 0;
  std::vector<bool> opened_;

  std::uint32_t line_ = 0;
  bool in_comment_ = false;
  std::optional<int> rank_;
  std::optional<Action> action_;  // of the next operation
  std::map<std::string, Labelled, std::less<>> labels_;
  std::vector<Dependency> dependencies_;
};

}  // namespace

StoredSchedule read_goal(const std::string& path, std::string_view text) {
  return GoalReader(path).run(text);
}

}  // namespace tutti::coll::stored
