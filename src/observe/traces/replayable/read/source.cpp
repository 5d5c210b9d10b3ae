#include "observe/traces/replayable/read/source.hpp"

namespace tutti::trace {
namespace {

class TextSource final : public Source {
 public:
  TextSource(std::unique_ptr<Lines> lines, Dialect& dialect)
      : lines_(std::move(lines)), dialect_(dialect), ended_(lines_->ranks()) {}

  bool read(kernel::Rank rank, std::vector<NumberedAction>& actions) override {
    parsed_.clear();
    while (parsed_.empty() && !ended_[rank]) {
      if (const std::optional<Words> words = lines_->next(rank)) {
        at_line(lines_->file(rank), lines_->line_number(rank),
                [&] { dialect_.parse(rank, *words, parsed_); });
      } else {
        ended_[rank] = true;
        if (dialect_.has_loose_requests()) parsed_.emplace_back(action::WaitForAll{});
      }
    }
    for (Action& action : parsed_)
      actions.push_back({std::move(action), lines_->line_number(rank)});
    return !parsed_.empty();
  }

  std::string place(kernel::Rank rank, std::uint64_t number) const override {
    return fmt::format("{}:{}", lines_->file(rank), number);
  }

 private:
  std::unique_ptr<Lines> lines_;
  Dialect& dialect_;
  std::vector<bool> ended_;
  std::vector<Action> parsed_;
};

}  // namespace

std::unique_ptr<Source> text_source(std::unique_ptr<Lines> lines, Dialect& dialect) {
  return std::make_unique<TextSource>(std::move(lines), dialect);
}

}  // namespace tutti::trace
