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

Name take_name(Words& words) {
  return {words.take_integer("request", 0, max_bytes), 0};
}

std::vector<Name> take_names(Words& words) {
  std::vector<Name> names;
  while (!words.empty())
    names.push_back(take_name(words));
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

[[noreturn]] void refuse_verb(std::string_view verb) {
  std::vector<std::string> verbs{
      "send",        "recv",  "wait",           "test",         "testany", "probe",
      "failed_test", "free",  "failed_testany", "failed_probe", "compute", "execute",
      "sleep",       "clock", "cancel",         "matched",      "pack"};
  for (const coll::Collective collective : coll::all_collectives())
    verbs.emplace_back(name_of(collective));
  throw InputError("unknown action {}; {}", quote(verb), offer_choices(verb.substr(0, 64), verbs));
}

}  // namespace

void OwnDialect::parse(kernel::Rank rank, Words words, std::vector<Action>& actions) {
  const std::string_view verb = words.take("action");
  if (verb == "matched") return read_sender(rank, Fields(words));
  actions.push_back(read_action(rank, verb, words));
  words.expect_end();
}

void OwnDialect::read_sender(kernel::Rank rank, Fields fields) {
  const Name receive = name_in(fields);
  senders_[{rank, receive}] = fields.integer("from", 0, definitions_.ranks() - 1);
  fields.expect_end();
}

std::optional<std::int32_t> OwnDialect::take_sender(kernel::Rank rank, Name receive) {
  const auto found = senders_.extract({rank, receive});
  return found ? std::optional(found.mapped()) : std::nullopt;
}

Action OwnDialect::read_action(kernel::Rank rank, std::string_view verb, Words& words) {
  using action::Test;
  if (verb == "wait") return action::Wait{take_names(words)};
  if (verb == "compute") return action::Compute{words.take_amount("number of flops")};
  if (verb == "execute") return action::Compute{words.take_amount("number of flops"), false};
  if (verb == "sleep") return action::Sleep{words.take_amount("number of seconds")};
  if (verb == "clock") return action::ReadClock{};
  if (verb == "cancel") return action::Cancel{take_name(words)};
  if (verb == "free") return action::Free{take_name(words)};
  const kernel::Poll poll = verb.ends_with("any") ? kernel::Poll::test_any : kernel::Poll::test;
  if (verb == "test" || verb == "testany") return Test{{}, poll, Test::keeping};
  if (verb == "failed_test" || verb == "failed_testany")
    return Test{take_names(words), poll, Test::unless_done};

  Fields fields(std::exchange(words, Words("")));
  Action action = read_with_fields(rank, verb, fields);
  fields.expect_end();
  return action;
}

Action OwnDialect::read_with_fields(kernel::Rank rank, std::string_view verb, Fields& fields) {
  if (verb == "send") return read_send(rank, fields);
  if (verb == "recv")
    return action::Receive{name_in(fields), {read_pattern(fields), size_in(fields)}};
  if (verb == "pack") {
    return action::Pack{
        {size_in(fields).bytes, static_cast<std::uint64_t>(fields.integer("runs", 0, max_bytes))}};
  }
  if (verb == "probe") return action::Probe{read_pattern(fields)};
  if (verb == "failed_probe") return action::Probe{read_pattern(fields), false};
  for (const coll::Collective collective : coll::all_collectives()) {
    if (verb == name_of(collective)) return read_collective(rank, collective, fields);
  }
  refuse_verb(verb);
}

Action OwnDialect::read_send(kernel::Rank rank, Fields& fields) const {
  const kernel::Rank last = definitions_.ranks() - 1;
  kernel::Send send;
  send.to = fields.integer("to", 0, last);
  send.envelope.context = context_in(fields);
  send.envelope.source = fields.integer("as", 0, last, rank);
  send.envelope.tag = fields.integer("tag", -max_int - 1, max_int, 0);
  send.data = size_in(fields);
  if (fields.flag("synchronous")) send.mode = kernel::SendMode::synchronous;
  if (fields.flag("buffered")) send.mode = kernel::SendMode::buffered;
  for (const SendFlag& flag : send_flags)
    send.*flag.property = fields.flag(flag.word);
  return action::Send{name_in(fields), send};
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

Action OwnDialect::read_collective(kernel::Rank rank, coll::Collective collective, Fields& fields) {
  auto details = std::make_unique<action::CollectiveCall>();
  const Group& group = definitions_.group(fields.text("group").value_or(""));
  const int size = static_cast<int>(group.size());
  const int me = fields.integer("as", 0, size - 1, rank);
  if (me >= size || group[me] != rank)
    throw InputError("rank {} is not member {} of the group; give its place as 'as='", rank, me);
  details->group = &group;
  details->context = context_in(fields);
  details->sequence = fields.integer("sequence", 0, max_int);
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
  const auto sizes = [&](std::string_view key, std::size_t neighbors) {
    return read_list(fields.text(key).value_or("0"), "size", max_bytes,
                     std::max(group.size(), neighbors));
  };
  const Sizes input = sizes("in", around.destinations.size());
  const Sizes output = sizes("out", around.sources.size());
  set_buffers(call, input, output,
              {details->boundary, around.destinations.size(), around.sources.size()});
  return action::Collective{name_in(fields), std::move(details)};
}

}  // namespace tutti::trace
