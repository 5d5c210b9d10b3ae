#include "observe/traces/replayable/read/smpi_dialect.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "observe/traces/replayable/read/smpi_collectives.hpp"

namespace tutti::trace {
namespace {

using kernel::SendMode;

constexpr std::int64_t smpi_undefined = -333;
constexpr std::int64_t smpi_any_tag = -444;
constexpr std::int64_t smpi_any_source = -555;
constexpr std::int64_t smpi_nobody = -666;

// Of the requests of a blocking call. No line can name them.
constexpr Name own_request{0, max_int + 1};

Name request_name(std::int64_t source, std::int64_t destination, std::int64_t tag) {
  return {source * (max_int + 1) + destination, tag};
}

constexpr std::string_view older_form =
    "older traces have no tags, and need a 0 after the peer of each send and receive";

// What a trace's sends and receives have shown so far.
enum class Form : std::uint8_t { unknown, doubtful, tagged };

// One line of one rank.
class SmpiLine {
 public:
  struct RankState {
    std::int32_t collectives = 0;
    std::uint8_t default_type_bytes = 1;
  };

  SmpiLine(kernel::Rank rank, RankState& state, const Group& world, bool recorded, Form& form,
           Words words, std::vector<Action>& actions)
      : rank_(rank),
        state_(state),
        world_(world),
        recorded_(recorded),
        form_(form),
        fields_(words, static_cast<int>(world.size()), state.default_type_bytes),
        actions_(actions) {}

  const SmpiFields& fields() const { return fields_; }

  void ignore() {
    while (!fields_.empty())
      fields_.take("");
  }

  void init() {
    state_.default_type_bytes = fields_.empty() ? 1 : sizeof(double);
    ignore();
  }

  void compute() {
    actions_.emplace_back(action::Compute::of_flops(fields_.take_amount("number of flops")));
  }
  void sleep() { actions_.emplace_back(action::Sleep{fields_.take_amount("number of seconds")}); }

  template <SendMode mode, bool blocking>
  void send() {
    const std::int64_t to = peer("destination", false);
    look_for_older_form();
    const std::int64_t tag = fields_.take_integer("tag", 0, max_int);
    const std::int64_t count = fields_.elements("count");
    post_send(blocking ? own_request : request_name(rank_, to, tag), to, tag,
              count * fields_.type_bytes(count > 0 && to != smpi_nobody), mode, blocking);
    if (blocking) wait_for_own(1);
  }

  template <bool blocking>
  void receive() {
    const std::int64_t from = peer("source", true);
    look_for_older_form();
    const std::int64_t tag = fields_.take_integer("tag", smpi_any_tag, max_int);
    if (tag < 0 && tag != smpi_any_tag)
      throw InputError("the tag is {}; it must be at least 0, or {} for any", tag, smpi_any_tag);
    const std::int64_t count = fields_.take_integer("count", -max_int, max_bytes / 64);
    const std::int64_t bytes =
        std::max<std::int64_t>(count, 0) * fields_.type_bytes(count > 0 && from != smpi_nobody);
    if (count < 0 && from != smpi_nobody) actions_.emplace_back(action::Probe{pattern(from, tag)});
    post_receive(blocking ? own_request : request_name(from, rank_, tag), from, tag, bytes);
    if (blocking) wait_for_own(1);
  }

  void exchange() {
    const std::int64_t sent = fields_.elements("send count");
    const std::int64_t to = peer("destination", false);
    const std::int64_t received = fields_.elements("receive count");
    const std::int64_t from = peer("source", true);
    const std::int64_t sent_bytes = sent * fields_.type_bytes(sent > 0 && to != smpi_nobody);
    const std::int64_t received_bytes =
        received * fields_.type_bytes(received > 0 && from != smpi_nobody);
    if (to == rank_ && from == rank_) return;  // a copy, which is free
    post_send(own_request, to, 0, sent_bytes, SendMode::standard, false);
    post_receive(own_request, from, 0, received_bytes);
    wait_for_own(2);
  }

  void wait() { actions_.emplace_back(action::Wait{{named_request()}}); }
  void test() {
    actions_.emplace_back(action::Test{.names = {named_request()}, .kind = action::Test::retiring});
  }
  void wait_for_all() {
    if (!fields_.empty()) fields_.elements("number of requests");
    actions_.emplace_back(action::WaitForAll{});
  }

  template <coll::Collective which>
  void collective() {
    start_collective(which);
  }

 private:
  // Older versions of SMPI wrote "PEER COUNT [TYPE]" where it now writes "PEER TAG COUNT [TYPE]".
  void look_for_older_form() {
    constexpr double highest_older_type = 6;
    constexpr double highest_likely_tag = 255;
    if (form_ == Form::tagged) return;
    Words rest = fields_;
    if (rest.count() == 1) throw InputError("the tag or the count is missing; {}", older_form);
    const double first = parse_number(rest.take("tag")).value_or(-1);
    const double second = parse_number(rest.take("count")).value_or(-1);
    if (!rest.empty() || first < 0 || second < 0 || second > highest_older_type) {
      form_ = Form::tagged;
    } else if (first > highest_likely_tag) {
      throw InputError(
          "{} may be a count and a type's code, or a tag and a count; {}. If they are a tag and a "
          "count, add the type's code, such as 6 for bytes",
          quote(fields_.rest()), older_form);
    } else if (first > second) {
      form_ = Form::doubtful;
    }
  }

  std::int64_t peer(std::string_view what, bool receiving) {
    const std::string_view word = fields_.take(what);
    if (word == "-666" || (word == "-333" && !receiving)) return smpi_nobody;
    if (word == "-555" && receiving) return smpi_any_source;
    if (word == "-333") {
      throw InputError(
          "SMPI writes the source {} for both MPI_ANY_SOURCE and MPI_PROC_NULL; "
          "replace it by {} for the first or {} for the second, or record the run "
          "with Tutti",
          smpi_undefined, smpi_any_source, smpi_nobody);
    }
    return to_integer(word, what, 0, std::ssize(world_) - 1);
  }

  Name named_request() {
    const std::int64_t from = fields_.take_integer("source", smpi_nobody, std::ssize(world_) - 1);
    const std::int64_t to =
        fields_.take_integer("destination", smpi_nobody, std::ssize(world_) - 1);
    return request_name(from, to, fields_.take_integer("tag", -max_int, max_int));
  }

  static kernel::Envelope pattern(std::int64_t from, std::int64_t tag) {
    return {kernel::world_context, from < 0 ? kernel::any_source : static_cast<std::int32_t>(from),
            tag < 0 ? kernel::any_tag : static_cast<std::int32_t>(tag)};
  }

  void post_send(Name name, std::int64_t to, std::int64_t tag, std::uint64_t bytes, SendMode mode,
                 bool blocking) {
    if (to == smpi_nobody) return;
    actions_.emplace_back(action::Send{name,
                                       {.to = static_cast<kernel::Rank>(to),
                                        .envelope = pattern(rank_, tag),
                                        .data = {.bytes = bytes},
                                        .mode = mode,
                                        .blocking = blocking}});
  }

  void post_receive(Name name, std::int64_t from, std::int64_t tag, std::uint64_t bytes) {
    if (from == smpi_nobody) return;
    actions_.emplace_back(action::Receive{name, {pattern(from, tag), {.bytes = bytes}}});
  }

  void wait_for_own(std::size_t requests) {
    actions_.emplace_back(action::Wait{std::vector(requests, own_request)});
  }

  void start_collective(coll::Collective which) {
    auto details = std::make_shared<action::CollectiveCall>();
    details->call = {which, coll::Peers(static_cast<int>(world_.size()), rank_)};
    details->group = &world_;
    state_.collectives = (state_.collectives + 1) % max_int;
    const double flops = read_smpi_collective(fields_, recorded_, details->call);
    actions_.emplace_back(action::Collective{own_request, std::move(details), state_.collectives});
    wait_for_own(1);
    if (flops > 0) actions_.emplace_back(action::Compute::of_flops(flops, false));
  }

  kernel::Rank rank_;
  RankState& state_;
  const Group& world_;
  bool recorded_;
  Form& form_;
  SmpiFields fields_;
  std::vector<Action>& actions_;
};

struct SmpiVerb {
  std::string_view name;
  void (SmpiLine::*read)();
};

// The most frequent come first.
constexpr std::array smpi_verbs{
    SmpiVerb{"compute", &SmpiLine::compute},
    SmpiVerb{"wait", &SmpiLine::wait},
    SmpiVerb{"isend", &SmpiLine::send<SendMode::standard, false>},
    SmpiVerb{"irecv", &SmpiLine::receive<false>},
    SmpiVerb{"send", &SmpiLine::send<SendMode::standard, true>},
    SmpiVerb{"recv", &SmpiLine::receive<true>},
    SmpiVerb{"waitall", &SmpiLine::wait_for_all},
    SmpiVerb{"sendRecv", &SmpiLine::exchange},
    SmpiVerb{"test", &SmpiLine::test},
    SmpiVerb{"sleep", &SmpiLine::sleep},
    SmpiVerb{"Ssend", &SmpiLine::send<SendMode::synchronous, true>},
    SmpiVerb{"ISsend", &SmpiLine::send<SendMode::synchronous, false>},
    SmpiVerb{"bsend", &SmpiLine::send<SendMode::buffered, true>},
    SmpiVerb{"ibsend", &SmpiLine::send<SendMode::buffered, false>},
    SmpiVerb{"allgather", &SmpiLine::collective<coll::Collective::allgather>},
    SmpiVerb{"allgatherv", &SmpiLine::collective<coll::Collective::allgatherv>},
    SmpiVerb{"allreduce", &SmpiLine::collective<coll::Collective::allreduce>},
    SmpiVerb{"alltoall", &SmpiLine::collective<coll::Collective::alltoall>},
    SmpiVerb{"alltoallv", &SmpiLine::collective<coll::Collective::alltoallv>},
    SmpiVerb{"barrier", &SmpiLine::collective<coll::Collective::barrier>},
    SmpiVerb{"bcast", &SmpiLine::collective<coll::Collective::bcast>},
    SmpiVerb{"exscan", &SmpiLine::collective<coll::Collective::exscan>},
    SmpiVerb{"gather", &SmpiLine::collective<coll::Collective::gather>},
    SmpiVerb{"gatherv", &SmpiLine::collective<coll::Collective::gatherv>},
    SmpiVerb{"reduce", &SmpiLine::collective<coll::Collective::reduce>},
    SmpiVerb{"reducescatter", &SmpiLine::collective<coll::Collective::reduce_scatter>},
    SmpiVerb{"scan", &SmpiLine::collective<coll::Collective::scan>},
    SmpiVerb{"scatter", &SmpiLine::collective<coll::Collective::scatter>},
    SmpiVerb{"scatterv", &SmpiLine::collective<coll::Collective::scatterv>},
    SmpiVerb{"init", &SmpiLine::init},
    SmpiVerb{"finalize", &SmpiLine::ignore},
    SmpiVerb{"comm_size", &SmpiLine::ignore},
    SmpiVerb{"comm_split", &SmpiLine::ignore},
    SmpiVerb{"comm_dup", &SmpiLine::ignore},
    SmpiVerb{"location", &SmpiLine::ignore},
};

class SmpiDialect final : public Dialect {
 public:
  SmpiDialect(kernel::Rank ranks, bool recorded)
      : world_(ranks), states_(ranks), recorded_(recorded) {
    std::iota(world_.begin(), world_.end(), 0);
  }

  void parse(kernel::Rank rank, Words words, std::vector<Action>& actions) override {
    const std::string_view name = words.take("action");
    const auto verb = std::ranges::find(smpi_verbs, name, &SmpiVerb::name);
    if (verb == smpi_verbs.end()) refuse(name);
    SmpiLine line(rank, states_[rank], world_, recorded_, form_, words, actions);
    (line.*verb->read)();
    line.fields().expect_end();
  }

  bool has_loose_requests() const override { return true; }

  std::string remark() const override {
    if (form_ != Form::doubtful) return {};
    return fmt::format("sends and receives were read as 'PEER TAG COUNT'; {}", older_form);
  }

 private:
  [[noreturn]] void refuse(std::string_view name) const {
    if (recorded_) {
      throw InputError(
          "SMPI does not record enough to replay {}; record the run with "
          "'tutti run --trace'",
          quote(name));
    }
    std::vector<std::string> names(smpi_verbs.size());
    std::ranges::transform(smpi_verbs, names.begin(), &SmpiVerb::name);
    throw InputError("unknown action {}; {}", quote(name),
                     offer_choices(name.substr(0, 64), names));
  }

  Group world_;
  std::vector<SmpiLine::RankState> states_;
  bool recorded_;
  Form form_ = Form::unknown;
};

}  // namespace

std::unique_ptr<Dialect> smpi_dialect(kernel::Rank ranks, bool recorded) {
  return std::make_unique<SmpiDialect>(ranks, recorded);
}

}  // namespace tutti::trace
