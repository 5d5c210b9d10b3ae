#include "coll/stored/formats/statements.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "coll/stored/formats/formats.hpp"

namespace tutti::coll::stored {
namespace {

constexpr std::string_view format_version = "1";
constexpr Count most_padding = Count{1} << 44;

Count read_size(std::string_view text) {
  try {
    return std::min(parse_bytes(text), most_bytes);
  } catch (const InputError& error) {
    throw InputError("{}: {}", quote(text), error.what());
  }
}

Buffer area_named(std::string_view name, const StoredSchedule& schedule, int rank) {
  if (name == "out") return schedule.whole(rank, Area::output);
  if (name == "in") {
    if (!traits_of(schedule.collective).has(Traits::works_in_output))
      return schedule.whole(rank, Area::input);
    throw InputError("{} has no 'in': a rank's own data are in 'out' from the start",
                     name_of(schedule.collective));
  }
  const Buffers areas = schedule.ranks[rank].scratch();
  const auto number = name.starts_with('s') ? parse_whole_number(name.substr(1)) : std::nullopt;
  if (number && *number < areas.size()) return areas[*number];
  throw InputError("there is no buffer {}; give in, out, or one that a 'scratch' above has made",
                   quote(name));
}

Buffer read_buffer(std::string_view word, const StoredSchedule& schedule, int rank) {
  const std::size_t open = word.find('[');
  if (open == std::string_view::npos) return area_named(word, schedule, rank);
  const Buffer area = area_named(word.substr(0, open), schedule, rank);
  const std::string_view range = word.substr(open + 1, word.size() - open - 2);
  const std::size_t colon = range.find(':');
  const auto first = parse_whole_number(range.substr(0, colon));
  const auto end = colon == std::string_view::npos ? std::optional(first.value_or(0) + 1)
                                                   : parse_whole_number(range.substr(colon + 1));
  if (!word.ends_with(']') || !first || !end || *end <= *first)
    throw InputError("{} is not a range of chunks, such as out[3] or out[4:8]", quote(word));
  if (*end > static_cast<std::uint64_t>(area.count)) {
    throw InputError("{} is outside the buffer, which has {} at rank {}", quote(word),
                     counted(area.count, "chunk"), rank);
  }
  return area.slice(static_cast<Count>(*first), static_cast<Count>(*end - *first));
}

Pieces read_buffers(Words words, const StoredSchedule& schedule, int rank) {
  if (words.size() > 2 * most_ranks)
    throw InputError("a step may list at most {} buffers in a row", 2 * most_ranks);
  Pieces pieces;
  for (const std::string_view word : words) {
    pieces += read_buffer(word, schedule, rank);
    if (pieces.count() > most_bytes) throw InputError("the step has too many chunks");
  }
  return pieces;
}

std::string buffers_text(Buffers buffers) {
  std::string text;
  for (const auto [area, offset, count] : buffers) {
    text += area == Area::input    ? " in"
            : area == Area::output ? " out"
                                   : fmt::format(" s{}", scratch_number(area));
    text +=
        count == 1 ? fmt::format("[{}]", offset) : fmt::format("[{}:{}]", offset, offset + count);
  }
  return text;
}

}  // namespace

Count read_number(std::string_view text, std::string_view what, Count least, Count most) {
  const bool is_negative = text.starts_with('-');
  const auto size = parse_whole_number(text.substr(is_negative ? 1 : 0));
  if (size && *size <= static_cast<std::uint64_t>(most_bytes)) {
    const Count number = is_negative ? -static_cast<Count>(*size) : static_cast<Count>(*size);
    if (number >= least && number <= most) return number;
  }
  throw InputError("{} is {}, but must be a number from {} to {}", what, quote(text), least, most);
}

void HeadingReader::read(Words words) {
  const std::string key(words.front());
  if (seen_.empty() != (key == native_mark))
    throw InputError("a schedule file starts with '{} {}', once", native_mark, format_version);
  const std::vector<std::string> keys{"name",   "collective", "ranks", "root",
                                      "chunks", "size",       "sizes"};
  if (key != native_mark && std::ranges::count(keys, key) == 0) {
    throw InputError("{} cannot stand before the first 'rank'; {}", quote(key),
                     offer_choices(key, keys));
  }
  if (std::ranges::count(seen_, key) > 0) throw InputError("'{}' is given twice", key);
  seen_.push_back(key);
  if (words.size() != (key == "sizes" ? 3 : 2))
    throw InputError("'{}' takes {}", key, key == "sizes" ? "the least and the most" : "one value");

  const std::string_view value = words[1];
  if (key == native_mark && value != format_version)
    throw InputError("its version is {}, and this Tutti reads {}", quote(value), format_version);
  if (key == "name" && name_from(value) != value)
    throw InputError("{} is no name; use lower-case letters, digits and '_'", quote(value));
  if (key == "name") schedule_.name = value;
  if (key == "collective") schedule_.collective = storable_form(parse_collective(value));
  if (key == "ranks") schedule_.ranks.resize(read_number(value, key, 1, most_ranks));
  if (key == "root") schedule_.root = static_cast<int>(read_number(value, key, 0, most_ranks - 1));
  if (key == "chunks") schedule_.chunks = read_number(value, key, 1, most_chunks);
  if (key == "size") schedule_.bytes = read_size(value);
  if (key == "sizes") {
    schedule_.least_bytes = read_size(value);
    schedule_.most_bytes = read_size(words[2]);
    if (schedule_.least_bytes > schedule_.most_bytes) throw InputError("the least comes first");
  }
}

void HeadingReader::finish() const {
  if (seen_.empty())
    throw InputError("a schedule file starts with '{} {}'", native_mark, format_version);
  for (const char* key : {"collective", "ranks"}) {
    if (std::ranges::count(seen_, key) == 0)
      throw InputError("'{}' must be given before the first 'rank'", key);
  }
  if (schedule_.root >= schedule_.size())
    throw InputError("the root is {}, but there are {} ranks", schedule_.root, schedule_.size());
  if (schedule_.collective == Collective::barrier && schedule_.chunks != 1)
    throw InputError("a barrier has no chunks");
}

std::optional<Action> read_action(Words words, StoredSchedule& schedule, int rank,
                                  std::uint32_t line) {
  const std::string_view verb = words.front();
  if (verb == "scratch") {
    RankSteps& steps = schedule.ranks[rank];
    const std::string name = fmt::format("s{}", steps.scratch().size());
    if (words.size() != 3 || words[1] != name)
      throw InputError("this rank's next scratch area is made by 'scratch {} CHUNKS'", name);
    steps.add_scratch(read_number(words[2], "its size", 0, most_chunks * most_ranks), line);
    return std::nullopt;
  }

  struct Form {
    std::string_view verb;
    Step::Kind kind;
    std::string_view preposition;
    std::string_view end;
  };
  constexpr Form forms[] = {{"send", Step::Kind::send, "to", "RANK [pad CHUNKS]"},
                            {"receive", Step::Kind::receive, "from", "RANK [pad CHUNKS]"},
                            {"copy", Step::Kind::copy, "to", "BUFFER..."},
                            {"reduce", Step::Kind::reduce, "into", "BUFFER... [right]"}};
  const Form* const form = std::ranges::find(forms, verb, &Form::verb);
  if (form == std::end(forms)) {
    throw InputError("unknown step {}; {}", quote(verb),
                     offer_choices(verb, {"send", "receive", "wait", "copy", "reduce", "scratch",
                                          "fork", "next", "join", "rank"}));
  }
  const auto misspelt = [&] {
    return InputError("write it as '{} BUFFER... {} {}'", verb, form->preposition, form->end);
  };
  const auto middle = std::ranges::find(words, form->preposition);
  if (middle == words.end()) throw misspelt();
  Action action{{.kind = form->kind, .line = line}};
  Pieces& before = form->kind == Step::Kind::receive ? action.targets : action.sources;
  before = read_buffers({words.begin() + 1, middle}, schedule, rank);
  Words after{middle + 1, words.end()};

  if (action.step.is_message()) {
    if (after.size() != 1 && (after.size() != 3 || after[1] != "pad")) throw misspelt();
    action.step.peer = static_cast<int>(read_number(after[0], "the rank", 0, schedule.size() - 1));
    if (after.size() == 3)
      action.step.padding = read_number(after[2], "the padding", -most_padding, most_padding);
    return action;
  }
  if (form->kind == Step::Kind::reduce && !after.empty() && after.back() == "right") {
    action.step.side = Side::right;
    after = after.first(after.size() - 1);
  }
  action.targets = read_buffers(after, schedule, rank);
  if (action.sources.count() != action.targets.count()) {
    throw InputError("it takes {} into a buffer of {}", counted(action.sources.count(), "chunk"),
                     action.targets.count());
  }
  return action;
}

std::string heading_of(const StoredSchedule& schedule, std::string_view prefix) {
  std::string text;
  const auto add = [&](std::string_view key, const auto& value) {
    text += fmt::format("{}{} {}\n", prefix, key, value);
  };
  add(native_mark, format_version);
  add("name", schedule.name);
  add("collective", name_of(schedule.collective));
  add("ranks", schedule.size());
  if (traits_of(schedule.collective).has(Traits::rooted)) add("root", schedule.root);
  add("chunks", schedule.chunks);
  if (schedule.bytes > 0) add("size", format_bytes(schedule.bytes));
  if (schedule.least_bytes > 0 || schedule.most_bytes < most_bytes)
    add("sizes", format_bytes(schedule.least_bytes) + " " + format_bytes(schedule.most_bytes));
  return text;
}

std::string text_of(const RankSteps& rank, const Step& step) {
  const std::string sources = buffers_text(rank.sources(step));
  const std::string targets = buffers_text(rank.targets(step));
  const std::string padding = step.padding == 0 ? "" : fmt::format(" pad {}", step.padding);
  switch (step.kind) {
    case Step::Kind::send:
      return fmt::format("send{} to {}{}", sources, step.peer, padding);
    case Step::Kind::receive:
      return fmt::format("receive{} from {}{}", targets, step.peer, padding);
    case Step::Kind::copy:
      return fmt::format("copy{} to{}", sources, targets);
    case Step::Kind::reduce:
      return fmt::format("reduce{} into{}{}", sources, targets,
                         step.side == Side::right ? " right" : "");
    default:
      const Buffer area = rank.targets(step).front();
      return fmt::format("scratch s{} {}", scratch_number(area.area), area.count);
  }
}

}  // namespace tutti::coll::stored
