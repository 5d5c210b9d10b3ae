#include "observe/traces/replayable/trace.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "kernel/kernel.hpp"
#include "observe/traces/replayable/format.hpp"
#include "observe/traces/replayable/read/own_dialect.hpp"
#include "observe/traces/replayable/read/separate_files.hpp"
#include "observe/traces/replayable/read/shared_file.hpp"
#include "observe/traces/replayable/read/smpi_dialect.hpp"

namespace tutti::trace {
namespace {

enum class Content : std::uint8_t { own_trace, actions, list };

bool exists(const std::string& path) {
  return access(path.c_str(), F_OK) == 0;
}

// As SMPI has it, a listed path starts from the working directory. A trace that has been moved is
// found beside its list.
std::optional<std::string> find_listed(const std::string& list, std::string_view entry) {
  const std::string beside = list.substr(0, list.rfind('/') + 1).append(entry);
  for (const std::string& path : {std::string(entry), beside}) {
    if (exists(path)) return path;
  }
  return std::nullopt;
}

Content content_of(const std::string& path, std::string_view text) {
  std::uint64_t number = 0;
  return at_line(path, number, [&] {
    while (!text.empty()) {
      ++number;
      Words words(take_line(text));
      if (words.empty()) continue;
      const std::string_view line = trim(words.rest());
      const std::string_view first = words.take("");
      if (first == format_name) return Content::own_trace;
      const bool starts_with_rank = parse_whole_number(first) && !words.empty();
      return starts_with_rank && !find_listed(path, line) ? Content::actions : Content::list;
    }
    number = std::max<std::uint64_t>(number, 1);
    throw InputError("the trace is empty");
  });
}

std::vector<std::string> read_file_list(const std::string& path, std::string_view text) {
  std::vector<std::string> files;
  std::uint64_t number = 0;
  at_line(path, number, [&] {
    while (!text.empty()) {
      ++number;
      const std::string_view entry = trim(Words(take_line(text)).rest());
      if (entry.empty()) continue;
      const std::optional<std::string> file = find_listed(path, entry);
      if (!file) {
        throw InputError(
            "there is no file {}. A trace is a list of files, or lines such as "
            "'0 init', or starts with '{} {}'",
            quote(entry), format_name, format_version);
      }
      if (std::ssize(files) == kernel::max_ranks)
        throw InputError("a trace may have at most {} ranks", kernel::max_ranks);
      files.push_back(*file);
    }
    if (files.empty()) throw InputError("the trace is empty");
  });
  return files;
}

bool retires(const Action& action, Name request) {
  if (const auto* wait = std::get_if<action::Wait>(&action))
    return std::ranges::count(wait->names, request) > 0;
  const auto* const freeing = std::get_if<action::Free>(&action);
  return freeing && freeing->name == request;
}

// SMPI names its files STAMP_rank-K.txt.
bool is_recorded_by_smpi(std::string_view path) {
  return path.substr(path.rfind('/') + 1).find("_rank-") != std::string_view::npos;
}

}  // namespace

Trace::Trace(const std::string& path, kernel::Rank ranks) {
  TraceFile file(path);
  const std::string_view text = without_byte_order_mark(file.map());
  const Content content = content_of(path, text);
  if (content == Content::own_trace)
    open_own(path);
  else
    open_smpi(content == Content::list ? read_file_list(path, text) : std::vector{path}, ranks);

  if (lines_->ranks() == 0) throw InputError("{}: the trace has no actions", path);
  if (ranks != 0 && ranks != lines_->ranks()) {
    throw InputError("{}: the trace is of {} ranks, not {}; leave the number of ranks out", path,
                     lines_->ranks(), ranks);
  }
  backlogs_.resize(lines_->ranks());
}

void Trace::open_own(const std::string& path) {
  auto dialect = std::make_unique<OwnDialect>();
  Definitions& definitions = dialect->definitions();
  lines_ = std::make_unique<SharedFile>(path, 0, [&](Words words) {
    definitions.define(words);
    return definitions.ranks();
  });
  if (!definitions.has_end())
    throw InputError("{}: the trace has been cut short: its last line must be 'end'", path);
  dialect_ = std::move(dialect);
}

void Trace::open_smpi(std::vector<std::string> files, kernel::Rank ranks) {
  const bool recorded = is_recorded_by_smpi(files.front());
  if (std::ranges::count(files, files.front()) == std::ssize(files)) {
    lines_ = std::make_unique<SharedFile>(files.front(), ranks, nullptr);
  } else {
    lines_ = std::make_unique<SeparateFiles>(std::move(files));
  }
  dialect_ = smpi_dialect(lines_->ranks(), recorded);
}

bool Trace::read_more(kernel::Rank rank) {
  Backlog& backlog = backlogs_[rank];
  parsed_.clear();
  while (parsed_.empty() && !backlog.has_the_last) {
    if (const std::optional<Words> words = lines_->next(rank)) {
      at_line(lines_->file(rank), lines_->line_number(rank),
              [&] { dialect_->parse(rank, *words, parsed_); });
    } else {
      backlog.has_the_last = true;
      if (dialect_->has_loose_requests()) parsed_.emplace_back(action::WaitForAll{});
    }
  }
  for (Action& action : parsed_)
    backlog.actions.emplace_back(std::move(action), lines_->line_number(rank));
  return !parsed_.empty();
}

// SMPI does not record which requests MPI_Waitall was given. Those that the rank goes on to wait
// for, with only computation between, were not among them.
std::vector<Name> Trace::awaited_next(kernel::Rank rank) {
  constexpr std::size_t farthest = 4096;
  Backlog& backlog = backlogs_[rank];
  auto& actions = backlog.actions;
  actions.erase(actions.begin(), actions.begin() + std::exchange(backlog.given, 0));
  std::vector<Name> names;
  for (std::size_t at = 0; at < farthest && (at < actions.size() || read_more(rank)); ++at) {
    if (const auto* wait = std::get_if<action::Wait>(&actions[at].first))
      names.insert(names.end(), wait->names.begin(), wait->names.end());
    else if (!std::holds_alternative<action::Compute>(actions[at].first))
      break;
  }
  return names;
}

// What a rank does next may depend on the sender, so a wildcard meets the same one as in the run.
// The trace names it when the request ends.
void Trace::pin_source(kernel::Rank rank, action::Receive& receive) {
  Backlog& backlog = backlogs_[rank];
  auto& actions = backlog.actions;
  if (backlog.given > actions.size() / 2)
    actions.erase(actions.begin(), actions.begin() + std::exchange(backlog.given, 0));
  std::optional<std::int32_t> sender = dialect_->take_sender(rank, receive.name);
  for (std::size_t at = backlog.given; !sender && (at < actions.size() || read_more(rank)); ++at) {
    sender = dialect_->take_sender(rank, receive.name);
    if (retires(actions[at].first, receive.name)) break;
  }
  if (sender) receive.message.envelope.source = *sender;
}

std::optional<Action> Trace::next(kernel::Rank rank) {
  Backlog& backlog = backlogs_[rank];
  if (backlog.given == backlog.actions.size()) {
    backlog.actions.clear();
    backlog.given = 0;
    if (!read_more(rank)) return std::nullopt;
  }
  backlog.line = backlog.actions[backlog.given].second;
  Action action = std::move(backlog.actions[backlog.given++].first);
  if (auto* wait = std::get_if<action::WaitForAll>(&action)) wait->except = awaited_next(rank);
  auto* const receive = std::get_if<action::Receive>(&action);
  if (receive && receive->message.envelope.source == kernel::any_source &&
      !dialect_->has_loose_requests())
    pin_source(rank, *receive);
  return action;
}

std::string Trace::place(kernel::Rank rank) const {
  return fmt::format("{}:{}", lines_->file(rank), backlogs_[rank].line);
}

}  // namespace tutti::trace
