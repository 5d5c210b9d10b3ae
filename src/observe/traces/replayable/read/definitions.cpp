#include "observe/traces/replayable/read/definitions.hpp"

#include <algorithm>
#include <cctype>
#include <limits>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "kernel/kernel.hpp"
#include "observe/traces/replayable/format.hpp"
#include "observe/traces/replayable/lists.hpp"

namespace tutti::trace {
namespace {

bool is_group_name(std::string_view word) {
  return !word.empty() && std::isalpha(static_cast<unsigned char>(word.front()));
}

}  // namespace

void Definitions::define(Words words) {
  const std::string_view keyword = words.take("keyword");
  if (ranks_ == 0) return read_header(keyword, words);
  if (keyword == "neighbors") return define_neighbors(Fields(words));
  if (keyword == "course") return define_course(Fields(words));
  if (keyword == "sender") return define_sender(Fields(words));
  if (keyword == "group") {
    const std::string_view name = words.take("group's name");
    if (!is_group_name(name) ||
        !groups_.emplace(name, read_group(words.take("list of members"))).second)
      throw InputError("the name {} must be new, and start with a letter", quote(name));
  } else if (keyword == "site") {
    define_site(words);
  } else if (keyword == "host_speed") {
    host_speed_ = words.take_amount("number of flops in a second");
  } else if (keyword == "unmeasured") {
    has_computation_ = false;
  } else if (keyword == "real") {
    is_of_real_run_ = true;
  } else if (keyword == "unfinished") {
    is_unfinished_ = true;
  } else if (keyword == "note") {
    notes_.emplace_back(words.take_quoted("note"));
  } else if (keyword == "end") {
    ended_ = true;
  } else {
    throw InputError("{} is neither a rank nor a keyword; {}", quote(keyword),
                     offer_choices(keyword.substr(0, 64),
                                   {"group", "neighbors", "site", "sender", "course", "host_speed",
                                    "unmeasured", "real", "unfinished", "note", "end"}));
  }
  words.expect_end();
}

void Definitions::read_header(std::string_view keyword, Words words) {
  const std::string_view expected = version_ > 0 ? "ranks" : format_name;
  if (keyword != expected)
    throw InputError("the line starts with {}, where '{}' must be", quote(keyword), expected);
  if (version_ > 0) {
    ranks_ = words.take_integer("number of ranks", 1, kernel::max_ranks);
  } else if ((version_ = words.take_integer("version", 1, max_int)) > format_version) {
    throw InputError("this trace has version {}, and this Tutti reads versions 1 to {}", version_,
                     format_version);
  } else if (words.rest() == "packed") {
    throw InputError("this packed trace has been changed as a text would be; copy it as it is");
  }
  words.expect_end();
}

void Definitions::require_end(const std::string& path) const {
  if (!ended_)
    throw InputError("{}: the trace has been cut short: its last line must be 'end'", path);
}

void Definitions::define_site(Words& words) {
  const auto number = std::ssize(sites_);
  words.take_integer("number of the site", number, number);
  Site site{std::string(words.take("function"))};
  site.offset = words.take_integer("offset", 0, max_bytes);
  site.place = words.take_quoted("place");
  sites_.push_back(std::move(site));
}

void Definitions::define_course(Fields fields) {
  Course course;
  course.clock_readings = fields.integer("clock_readings", 0, max_bytes, 0);
  constexpr std::int64_t any = std::numeric_limits<std::int64_t>::max();
  course.digest = fields.integer("digest", 0, any, 0);
  course.work_digest = fields.integer("work_digest", 0, any, 0);
  for (std::size_t index = 0; index < influence_names.size(); ++index)
    course.marks[index] = fields.flag(influence_names[index].word);
  fields.expect_end();
  course_ = course;
}

void Definitions::define_sender(Fields fields) {
  const kernel::Rank rank = fields.integer("rank", 0, ranks_ - 1);
  const std::int64_t wildcard = fields.integer("wildcard", 1, max_bytes);
  senders_[{rank, wildcard}] = fields.integer("from", 0, ranks_ - 1, kernel::any_source);
  fields.expect_end();
}

std::optional<std::int32_t> Definitions::sender(kernel::Rank rank, std::int64_t wildcard) const {
  const auto found = senders_.find({rank, wildcard});
  return found == senders_.end() ? std::nullopt : std::optional(found->second);
}

void Definitions::define_neighbors(Fields fields) {
  Edges& edges = edges_[fields.integer("comm", 0, max_int, 0)];
  const auto [entry, is_new] = edges.defined.try_emplace(fields.integer("as", 0, ranks_ - 1));
  if (!is_new) throw InputError("member {} already has its neighbors", entry->first);
  const auto ranks_in = [&](std::string_view key) {
    const auto list =
        read_list(fields.text(key).value_or(""), "neighbor", ranks_ - 1, kernel::max_ranks, true);
    return std::vector<int>(list.begin(), list.end());
  };
  entry->second = {ranks_in("from"), ranks_in("to")};
  edges.topology.cartesian = fields.flag("cartesian");
  edges.topology.known_to_all = !fields.flag("distributed");
  fields.expect_end();
  if (edges.topology.cartesian && (entry->second.sources != entry->second.destinations ||
                                   entry->second.sources.size() % 2 != 0))
    throw InputError(
        "in a mesh, 'from' and 'to' must list the same two neighbors for each dimension");
}

Group Definitions::read_group(std::string_view list) const {
  std::vector<std::int64_t> members = read_list(list, "member", ranks_ - 1, ranks_);
  Group group(members.begin(), members.end());
  std::ranges::sort(members);
  if (const auto twice = std::ranges::adjacent_find(members); twice != members.end())
    throw InputError("rank {} is in the group twice", *twice);
  return group;
}

const Group& Definitions::group(std::string_view word) {
  if (const auto found = groups_.find(word); found != groups_.end()) return found->second;
  if (is_group_name(word)) throw InputError("no line defines the group {}", quote(word));
  const std::string list = word.empty() ? fmt::format("0-{}", ranks_ - 1) : std::string(word);
  return groups_.emplace(word, read_group(list)).first->second;
}

const Topology& Definitions::topology(kernel::ContextId context, int members) {
  Edges& edges = edges_[context];
  std::vector<Neighbors>& of_rank = edges.topology.of_rank;
  const auto is_outside = [&](int rank) { return rank >= members; };
  for (auto& [member, neighbors] : std::exchange(edges.defined, {})) {
    if (member != std::ssize(of_rank) || std::ranges::any_of(neighbors.sources, is_outside) ||
        std::ranges::any_of(neighbors.destinations, is_outside))
      break;
    of_rank.push_back(std::move(neighbors));
  }
  if (std::ssize(of_rank) != members) {
    throw InputError(
        "each of the {} members of comm={} needs a 'neighbors' line that lists only "
        "members",
        members, context);
  }
  return edges.topology;
}

}  // namespace tutti::trace
