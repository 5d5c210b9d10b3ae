#include "observe/traces/replayable/read/own_dialect.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "coll/inter/schedules.hpp"
#include "coll/registry/collectives.hpp"
#include "kernel/kernel.hpp"
#include "observe/traces/replayable/format.hpp"
#include "observe/traces/replayable/lists.hpp"
#include "observe/traces/replayable/read/buffers.hpp"

namespace tutti::trace {
namespace {

constexpr std::size_t most_parts = 1 << 22;

Name take_name(Words& words) {
  return {words.take_integer("request", 0, max_bytes), 0};
}

std::vector<Name> take_names(Words& words) {
  std::vector<Name> names;
  while (!words.empty())
    names.push_back(take_name(words));
  return names;
}

// A part of a request is written REQUEST/PART.
std::vector<Name> take_polled(Words& words) {
  std::vector<Name> names;
  while (!words.empty()) {
    const std::string_view word = words.take("request");
    const std::size_t slash = word.find('/');
    names.emplace_back(
        to_integer(word.substr(0, slash), "request", 0, max_bytes),
        slash == word.npos ? 0 : to_integer(word.substr(slash + 1), "part", 1, max_int));
  }
  return names;
}

Name name_in(Fields& fields) {
  return {fields.integer("request", 0, max_bytes), 0};
}

kernel::ContextId context_in(Fields& fields) {
  return fields.integer("comm", 0, max_int, kernel::world_context);
}

kernel::Region size_in(Fields& fields) {
  return {.bytes = static_cast<std::uint64_t>(fields.integer("bytes", 0, max_bytes))};
}

std::optional<Name> optional_name_in(Fields& fields) {
  const std::int64_t number = fields.integer("request", 0, max_bytes, -1);
  return number < 0 ? std::nullopt : std::optional(Name{number, 0});
}

std::int64_t buffer_in(Fields& fields) {
  return fields.integer("buffer", 0, max_bytes, 0);
}

kernel::Packing packing_in(Fields& fields) {
  return {size_in(fields).bytes, static_cast<std::uint64_t>(fields.integer("runs", 0, max_bytes))};
}

action::Compute read_burst(Words& words) {
  kernel::Work work{words.take_amount("number of seconds")};
  if (words.empty()) return {work};
  work.memory_seconds = words.take_amount("number of seconds for memory");
  work.memory_bytes = words.take_amount("number of bytes");
  return {work};
}

action::Free read_free(Words& words) {
  const Name name = take_name(words);
  Fields fields(std::exchange(words, Words("")));
  const action::Free freeing{name, fields.flag("sending"), buffer_in(fields)};
  fields.expect_end();
  return freeing;
}

action::Join read_join(Fields& fields, bool has_steps) {
  action::Join join{name_in(fields), {}, has_steps};
  const std::string_view parts = fields.text("parts").value_or("");
  for (const std::int64_t part : read_list(parts, "request", max_bytes, most_parts))
    join.parts.emplace_back(part, 0);
  return join;
}

[[noreturn]] void refuse_verb(std::string_view verb) {
  std::vector<std::string> verbs;
  for (const std::string_view each :
       split("send recv wait await test testany probe failed_test failed_testany failed_probe free "
             "drain cancel matched compute burst sleep clock pack call pcontrol join defer for "
             "window close_window date_locks flush",
             ' '))
    verbs.emplace_back(each);
  for (const WorkVerb& each : work_verbs)
    verbs.emplace_back(each.word);
  for (const CommandVerb& each : command_verbs)
    verbs.emplace_back(each.word);
  for (const coll::Collective collective : coll::all_collectives())
    verbs.emplace_back(name_of(collective));
  throw InputError("unknown action {}; {}", quote(verb), offer_choices(verb.substr(0, 64), verbs));
}

}  // namespace

Action OwnDialect::read_line(kernel::Rank rank, Words words) {
  const std::string_view verb = words.take("action");
  Action action = read_action(rank, verb, words);
  words.expect_end();
  return action;
}

Action OwnDialect::read_action(kernel::Rank rank, std::string_view verb, Words& words) {
  using action::Test;
  if (verb == "wait") return action::Wait{take_names(words)};
  if (verb == "call") {
    const std::int64_t last = std::ssize(definitions_.sites()) - 1;
    return action::Enter{static_cast<std::uint32_t>(words.take_integer("site", 0, last))};
  }
  if (verb == "burst") return read_burst(words);
  if (verb == "compute") return action::Compute::of_flops(words.take_amount("number of flops"));
  for (const auto& [word, unit] : work_verbs) {
    if (verb == word) return action::Compute{{words.take_amount("amount of work"), unit}, false};
  }
  if (verb == "sleep") return action::Sleep{words.take_amount("number of seconds")};
  if (verb == "clock") return action::ReadClock{};
  if (verb == "await") return action::Await{take_name(words)};
  if (verb == "cancel") return action::Cancel{take_name(words)};
  if (verb == "free") return read_free(words);
  if (verb == "for") return read_deferred(rank, words);
  if (verb == "pcontrol") {
    const int level = words.take_integer("level", -max_int - 1, max_int);
    return action::Control{level, std::string(words.take_quoted("name"))};
  }
  const kernel::Poll poll = verb.ends_with("any") ? kernel::Poll::test_any : kernel::Poll::test;
  if (verb == "test" || verb == "testany") return Test{take_polled(words), poll, Test::keeping};
  if (verb == "failed_test" || verb == "failed_testany")
    return Test{take_polled(words), poll, Test::unless_done};

  Fields fields(std::exchange(words, Words("")));
  Action action = read_with_fields(rank, verb, fields);
  fields.expect_end();
  return action;
}

Action OwnDialect::read_with_fields(kernel::Rank rank, std::string_view verb, Fields& fields) {
  if (verb == "send") return action::Send{name_in(fields), read_send(rank, fields)};
  if (verb == "recv") return action::Receive{name_in(fields), read_receive(fields)};
  if (verb == "pack") return action::Pack{packing_in(fields)};
  if (verb == "probe") return action::Probe{read_pattern(fields)};
  if (verb == "failed_probe") return action::Probe{read_pattern(fields), false};
  if (verb == "matched") return action::Matched{name_in(fields), read_rank(fields, "from")};
  if (verb == "join" || verb == "defer") return read_join(fields, verb == "defer");
  if (verb == "drain") return action::Drain{optional_name_in(fields), buffer_in(fields)};
  for (const coll::Collective collective : coll::all_collectives()) {
    if (verb == name_of(collective)) return read_collective(rank, collective, fields);
  }
  return read_one_sided(rank, verb, fields);
}

Action OwnDialect::read_one_sided(kernel::Rank rank, std::string_view verb, Fields& fields) {
  const kernel::ContextId context = context_in(fields);
  if (verb == "window") {
    const auto [group, member] = read_membership(rank, fields);
    return action::OpenWindow{context, group, member};
  }
  if (verb == "close_window") return action::CloseWindow{context};
  if (verb == "date_locks") return action::DateLocks{context};
  if (verb == "flush")
    return action::Flush{context, read_rank(fields, "to", exec::all_targets), fields.flag("local")};

  const auto* const known = std::ranges::find(command_verbs, verb, &CommandVerb::word);
  if (known == command_verbs.end()) refuse_verb(verb);
  auto packings = std::make_shared<action::AccessPackings>();
  for (const auto& [key, packing] : packing_fields) {
    const auto pair = read_list(fields.text(key).value_or("0,0"), "size", max_bytes, 2);
    if (pair.size() != 2) throw InputError("'{}=' takes two numbers: BYTES,RUNS", key);
    (*packings).*
        packing = {static_cast<std::uint64_t>(pair[0]), static_cast<std::uint64_t>(pair[1])};
  }
  return action::Access{
      context,
      read_rank(fields, "to"),
      {known->kind, fields.integer("put", 0, max_bytes, 0), fields.integer("get", 0, max_bytes, 0)},
      std::move(packings),
      optional_name_in(fields)};
}

action::Deferred OwnDialect::read_deferred(kernel::Rank rank, Words& words) const {
  action::Deferred deferred{take_name(words)};
  const std::string_view verb = words.take("step");
  Fields fields(std::exchange(words, Words("")));
  if (verb == "send")
    deferred.step = read_send(rank, fields);
  else if (verb == "recv")
    deferred.step = read_receive(fields);
  else if (verb == "pack")
    deferred.step = packing_in(fields);
  else if (verb != "end")
    throw InputError("the step is {}; it must be send, recv, pack or end", quote(verb));
  fields.expect_end();
  return deferred;
}

kernel::Rank OwnDialect::read_rank(Fields& fields, std::string_view key,
                                   std::optional<kernel::Rank> by_default) const {
  return fields.integer(key, 0, definitions_.ranks() - 1, by_default);
}

kernel::Send OwnDialect::read_send(kernel::Rank rank, Fields& fields) const {
  kernel::Send send;
  send.to = read_rank(fields, "to");
  send.envelope.context = context_in(fields);
  send.envelope.source = read_rank(fields, "as", rank);
  send.envelope.tag = fields.integer("tag", -max_int - 1, max_int, 0);
  send.data = size_in(fields);
  if (fields.flag("synchronous")) send.mode = kernel::SendMode::synchronous;
  if (fields.flag("buffered")) send.mode = kernel::SendMode::buffered;
  for (const SendFlag& flag : send_flags)
    send.*flag.property = fields.flag(flag.word);
  return send;
}

kernel::Receive OwnDialect::read_receive(Fields& fields) const {
  return {.envelope = read_pattern(fields),
          .data = size_in(fields),
          .offloaded = fields.flag("offloaded")};
}

kernel::Envelope OwnDialect::read_pattern(Fields& fields) const {
  kernel::Envelope pattern{context_in(fields), kernel::any_source, kernel::any_tag};
  const std::optional<std::string_view> from = fields.text("from");
  if (!from) throw InputError("the field 'from=' is missing");
  if (from != "any") pattern.source = to_integer(*from, "source", 0, definitions_.ranks() - 1);
  const std::string_view tag = fields.text("tag").value_or("0");
  if (tag != "any") pattern.tag = to_integer(tag, "tag", -max_int - 1, max_int);
  return pattern;
}

std::pair<const Group*, int> OwnDialect::read_membership(kernel::Rank rank, Fields& fields) {
  const Group& group = definitions_.group(fields.text("group").value_or(""));
  const int me = fields.integer("as", 0, std::ssize(group) - 1, rank);
  if (me >= std::ssize(group) || group[me] != rank)
    throw InputError("rank {} is not member {} of the group; give its place as 'as='", rank, me);
  return {&group, me};
}

Action OwnDialect::read_collective(kernel::Rank rank, coll::Collective collective, Fields& fields) {
  auto details = std::make_shared<action::CollectiveCall>();
  const auto [group, me] = read_membership(rank, fields);
  const int size = static_cast<int>(group->size());
  details->group = group;
  details->context = context_in(fields);
  details->control = fields.flag("control");
  details->algorithm = fields.text("algorithm").value_or("");

  const coll::Traits& traits = traits_of(collective);
  const bool with_neighbors = traits.output == coll::Extent::each_neighbor;
  if (!with_neighbors) details->boundary = fields.integer("boundary", 0, size - 1, 0);
  coll::Call& call = details->call;
  call = {collective, coll::Peers(size, me)};
  if (traits.has(coll::Traits::rooted))
    call.root =
        fields.integer("root", details->boundary > 0 ? coll::root_is_a_neighbor : 0, size - 1, 0);
  if (traits.has(coll::Traits::reduces)) call.unit_bytes = fields.integer("unit", 0, max_bytes, 1);
  for (const CallFlag& flag : call_flags) {
    if (fields.flag(flag.word)) call.*flag.property = flag.value;
  }

  const Neighbors nobody;
  if (with_neighbors) details->topology = &definitions_.topology(details->context, size);
  const Neighbors& around = details->topology ? details->topology->of_rank[me] : nobody;
  const std::size_t longest = std::max<std::size_t>(
      {details->group->size(), around.destinations.size(), around.sources.size()});
  const auto sizes = [&](std::string_view key, std::string_view by_default) {
    return read_list(fields.text(key).value_or(by_default), "size", max_bytes, longest);
  };
  const Sizes input = sizes("in", "0");
  const Sizes output = sizes("out", "0");
  set_buffers(call, input, output,
              {details->boundary, around.destinations.size(), around.sources.size()});
  set_offsets(call.input, sizes("in_at", ""));
  set_offsets(call.output, sizes("out_at", ""));
  const std::int32_t sequence =
      fields.integer("sequence", 0, max_int, action::Collective::next_in_sequence);
  return action::Collective{name_in(fields), std::move(details), sequence};
}

}  // namespace tutti::trace
