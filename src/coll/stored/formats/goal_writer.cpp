// Each step starts after the one before it has started, and after the messages that were waited for
// have ended. GOAL has no buffers, so comments say what the steps do with the data.

#include <set>

#include "coll/stored/formats/formats.hpp"
#include "coll/stored/formats/goal.hpp"
#include "coll/stored/formats/statements.hpp"

namespace tutti::coll::stored {
namespace {

class GoalRankWriter {
 public:
  GoalRankWriter(const StoredSchedule& schedule, int rank, const std::vector<StepId>& partners)
      : schedule_(schedule), steps_(schedule.ranks[rank]), partners_(partners) {}

  std::string text() && {
    for (StepId id = 0; id < steps_.steps().size(); ++id)
      add(id, steps_.steps()[id]);
    return std::move(text_);
  }

 private:
  // What the next operation comes after.
  struct Front {
    std::vector<StepId> started;
    std::vector<StepId> ended;
  };

  struct Branch {
    Front front;
    std::set<StepId> pending;
    std::vector<StepId> joined;  // the ends of the branches of its fork so far
  };

  void add(StepId id, const Step& step) {
    Branch& branch = branches_.back();
    switch (step.kind) {
      case Step::Kind::wait: {
        const auto first = branch.pending.lower_bound(step.first);
        const auto end = branch.pending.upper_bound(step.last);
        branch.front.ended.insert(branch.front.ended.end(), first, end);
        branch.pending.erase(first, end);
        return;
      }
      case Step::Kind::fork:
      case Step::Kind::next:
      case Step::Kind::join:
        return change_branch(step.kind);
      default:
        text_ += fmt::format("{} {}\n", goal_remark, text_of(steps_, step));
        if (step.kind != Step::Kind::scratch) add_operation(id, step, branch);
    }
  }

  void change_branch(Step::Kind kind) {
    if (kind != Step::Kind::fork) {
      const Branch done = std::move(branches_.back());
      branches_.pop_back();
      std::vector<StepId>& ends = branches_.back().joined;
      ends.insert(ends.end(), done.front.ended.begin(), done.front.ended.end());
      ends.insert(ends.end(), done.pending.begin(), done.pending.end());
    }
    Branch& parent = branches_.back();
    if (kind != Step::Kind::join) return branches_.push_back({parent.front});
    parent.front.ended.insert(parent.front.ended.end(), parent.joined.begin(), parent.joined.end());
    parent.joined.clear();
  }

  // A message's tag is the place of its send, so no two can be taken for each other.
  void add_operation(StepId id, const Step& step, Branch& branch) {
    if (step.is_message()) {
      const bool sends = step.kind == Step::Kind::send;
      const Count chunks = count_of(steps_.data(step)) + step.padding;
      text_ += fmt::format("l{}: {} {}b {} {} tag {}\n", id, sends ? "send" : "recv",
                           goal_bytes(schedule_, chunks), sends ? "to" : "from", step.peer,
                           sends ? id : partners_[id]);
    } else {
      text_ += fmt::format("l{}: calc 0\n", id);
    }
    const std::set<StepId> ended(branch.front.ended.begin(), branch.front.ended.end());
    for (const StepId earlier : ended)
      text_ += fmt::format("l{} requires l{}\n", id, earlier);
    for (const StepId earlier : branch.front.started) {
      if (!ended.contains(earlier)) text_ += fmt::format("l{} irequires l{}\n", id, earlier);
    }
    const bool goes_on = step.is_message() && !step.blocking;
    if (goes_on) branch.pending.insert(id);
    branch.front = goes_on ? Front{.started = {id}} : Front{.ended = {id}};
  }

  const StoredSchedule& schedule_;
  const RankSteps& steps_;
  const std::vector<StepId>& partners_;
  std::vector<Branch> branches_{1};
  std::string text_;
};

}  // namespace

std::string write_goal(const StoredSchedule& schedule) {
  const std::vector<std::vector<StepId>> partners = pair_messages(schedule);
  std::string text = fmt::format("num_ranks {}\n{}", schedule.size(),
                                 heading_of(schedule, std::string(goal_remark) + " "));
  for (int rank = 0; rank < schedule.size(); ++rank) {
    text += fmt::format("\nrank {} {{\n{}}}\n", rank,
                        GoalRankWriter(schedule, rank, partners[rank]).text());
  }
  return text;
}

}  // namespace tutti::coll::stored
