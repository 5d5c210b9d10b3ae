#include "observe/traces/replayable/trace.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "kernel/kernel.hpp"
#include "observe/traces/replayable/format.hpp"
#include "observe/traces/replayable/packed/packed_source.hpp"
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
  if (const auto* join = std::get_if<action::Join>(&action))
    return std::ranges::count(join->parts, request) > 0;
  const auto* const freeing = std::get_if<action::Free>(&action);
  return freeing && freeing->name == request;
}

// SMPI names its files STAMP_rank-K.txt.
bool is_recorded_by_smpi(std::string_view path) {
  return path.substr(path.rfind('/') + 1).find("_rank-") != std::string_view::npos;
}

}  // namespace

Trace::Trace(const std::string& path, kernel::Rank ranks) : recorded_{path} {
  constexpr std::size_t bytes_of_a_line = 24;
  TraceFile file(path);
  const std::string_view text = without_byte_order_mark(file.map());
  recorded_.actions = text.size() / bytes_of_a_line;
  if (is_packed(text))
    open_packed(path);
  else if (const Content content = content_of(path, text); content == Content::own_trace)
    open_own(path);
  else
    open_smpi(content == Content::list ? read_file_list(path, text) : std::vector{path}, ranks);

  if (backlogs_.empty()) throw InputError("{}: the trace has no actions", path);
  if (ranks != 0 && ranks != this->ranks()) {
    throw InputError("{}: the trace is of {} ranks, not {}; leave the number of ranks out", path,
                     this->ranks(), ranks);
  }
  recorded_.course = course().value_or(Course());
  recorded_.is_real = definitions().is_of_real_run();
  recorded_.notes = definitions().notes();
  recorded_.is_in_flops = definitions().version() < 2;
}

void Trace::open_packed(const std::string& path) {
  auto dialect = std::make_unique<OwnDialect>(format_version);
  auto source = std::make_unique<PackedSource>(path, *dialect);
  recorded_.actions = source->actions();
  source_ = std::move(source);
  adopt(std::move(dialect));
}

void Trace::open_own(const std::string& path) {
  auto dialect = std::make_unique<OwnDialect>(0);
  auto lines = std::make_unique<SharedFile>(path, 0, [&](Words words) {
    dialect->definitions().define(words);
    return dialect->definitions().ranks();
  });
  source_ = text_source(std::move(lines), *dialect);
  adopt(std::move(dialect));
}

void Trace::adopt(std::unique_ptr<OwnDialect> dialect) {
  definitions_ = &dialect->definitions();
  definitions_->require_end(recorded_.path);
  backlogs_.resize(definitions_->ranks());
  dialect_ = std::move(dialect);
}

void Trace::open_smpi(std::vector<std::string> files, kernel::Rank ranks) {
  const bool recorded = is_recorded_by_smpi(files.front());
  std::unique_ptr<Lines> lines;
  if (std::ranges::count(files, files.front()) == std::ssize(files))
    lines = std::make_unique<SharedFile>(files.front(), ranks, nullptr);
  else
    lines = std::make_unique<SeparateFiles>(std::move(files));
  backlogs_.resize(lines->ranks());
  dialect_ = smpi_dialect(lines->ranks(), recorded);
  source_ = text_source(std::move(lines), *dialect_);
}

const Definitions& Trace::definitions() const {
  static const Definitions none;
  return definitions_ ? *definitions_ : none;
}

// Shows `visit` the rank's coming actions in turn, until it gives true. False if it never does.
bool Trace::look_ahead(kernel::Rank rank, auto visit) {
  Backlog& backlog = backlogs_[rank];
  auto& actions = backlog.actions;
  if (backlog.given > actions.size() / 2)
    actions.erase(actions.begin(), actions.begin() + std::exchange(backlog.given, 0));
  for (std::size_t at = backlog.given; at < actions.size() || source_->read(rank, actions); ++at) {
    if (visit(actions[at].action)) return true;
  }
  return false;
}

// SMPI does not record which requests MPI_Waitall was given. Those that the rank goes on to wait
// for, with only computation between, were not among them.
void Trace::fill_in(kernel::Rank rank, action::WaitForAll& all) {
  std::size_t left = 4096;
  look_ahead(rank, [&](const Action& coming) {
    const auto* const wait = std::get_if<action::Wait>(&coming);
    if (wait) all.except.insert(all.except.end(), wait->names.begin(), wait->names.end());
    return --left == 0 || !(wait || std::holds_alternative<action::Compute>(coming));
  });
}

// What a rank does next may depend on the sender, so a wildcard meets the same one as in the run.
// The trace names it when the request ends, or in a definition if that is much later.
void Trace::fill_in(kernel::Rank rank, action::Receive& receive) {
  std::int32_t& source = receive.message.envelope.source;
  if (source != kernel::any_source || !definitions_) return;
  if (const auto sender = definitions_->sender(rank, ++backlogs_[rank].wildcards)) {
    source = *sender;
    return;
  }
  look_ahead(rank, [&](const Action& coming) {
    const auto* const matched = std::get_if<action::Matched>(&coming);
    if (matched && matched->name == receive.name) source = matched->source;
    return source != kernel::any_source || retires(coming, receive.name);
  });
}

void Trace::fill_in(kernel::Rank rank, action::Collective& collective) {
  if (!definitions_) return;
  std::int64_t& next = sequences_[{rank, collective.details->context}];
  if (collective.sequence == action::Collective::next_in_sequence)
    collective.sequence = static_cast<std::int32_t>(next % (max_int + 1));
  next = std::int64_t{collective.sequence} + 1;
}

void Trace::fill_in(kernel::Rank rank, action::Join& join) {
  const auto take_step = [&](Action& coming) {
    auto* const deferred = std::get_if<action::Deferred>(&coming);
    if (!deferred || deferred->join != join.name) return false;
    deferred->join.reset();
    if (deferred->step) join.steps.push_back(*deferred->step);
    return !deferred->step;
  };
  if (join.has_steps && !look_ahead(rank, take_step))
    throw InputError("{}: no line 'for {} end' follows", place(rank), join.name.first);
}

void Trace::fill_in(kernel::Rank rank, action::Deferred& deferred) {
  if (deferred.join)
    throw InputError("{}: no request {} has been deferred", place(rank), deferred.join->first);
}

const Action* Trace::next(kernel::Rank rank) {
  Backlog& backlog = backlogs_[rank];
  if (backlog.given == backlog.actions.size()) {
    backlog.actions.clear();
    backlog.given = 0;
    if (!source_->read(rank, backlog.actions)) return nullptr;
  }
  backlog.current = std::move(backlog.actions[backlog.given++]);
  std::visit([&](auto& action) { fill_in(rank, action); }, backlog.current.action);
  return &backlog.current.action;
}

std::string Trace::place(kernel::Rank rank) const {
  return source_->place(rank, backlogs_[rank].current.number);
}

}  // namespace tutti::trace
