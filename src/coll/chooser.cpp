#include "coll/chooser.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "coll/nccl/tuning.hpp"
#include "coll/registry/launch.hpp"
#include "coll/registry/notation.hpp"
#include "coll/selectors/selector.hpp"

namespace tutti::coll {
namespace {

// Fallbacks, selectors and parts may refer to each other in circles.
constexpr int most_hops = 8;
constexpr int deepest_selected_part = 3;

// These have no restrictions and no parts.
std::string_view last_resort(Collective collective) {
  switch (collective) {
    case Collective::allgather:
    case Collective::allgatherv:
      return "ring";
    case Collective::allreduce:
    case Collective::exscan:
    case Collective::reduce_scatter:
    case Collective::reduce_scatter_block:
    case Collective::scan:
      return "recursive_doubling";
    case Collective::barrier:
      return "dissemination";
    case Collective::bcast:
      return "binomial";
    default:
      return traits_of(collective).output == Extent::each_neighbor ? "direct" : "linear";
  }
}

const Restriction* first_broken(const Choice& choice, const Call& call) {
  for (const Restriction& restriction : choice.algorithm->restrictions) {
    if (!restriction.holds(call, choice)) return &restriction;
  }
  const Restriction* more = choice.alias ? choice.alias->restriction : nullptr;
  return more && !more->holds(call, choice) ? more : nullptr;
}

}  // namespace

// An alias stands for what its library does.
Schedule Plan::schedule(const Call& call) const {
  return launch(*choice, call, *planner)
      .with(choice->alias ? Posting::receives_first : Posting::as_written);
}

Chooser::Chooser(const std::string& selector, const std::vector<std::string>& forced,
                 const std::vector<std::string>& plugins, std::string library_selector,
                 const GpuChoosing& gpus)
    : library_(plugins),
      library_selector_(std::move(library_selector)),
      selector_(open(selector)),
      gpus_go_by_selector_(gpus.by_selector),
      nccl_controls_(gpus.nccl_variables, gpus.ll128_between_nodes) {
  for (const std::string& text : forced) {
    Choice choice = parse_forced_choice(library_, text);
    // The last one wins, as with other options.
    forced_[static_cast<int>(choice.collective)] = std::move(choice);
  }
}

Chooser::~Chooser() = default;

const Choice& Chooser::choice(Collective collective, std::string_view text) {
  auto& parsed = parsed_[static_cast<int>(collective)];
  if (const auto found = parsed.find(text); found != parsed.end()) return found->second;
  return parsed.emplace(text, parse_choice(library_, collective, text)).first->second;
}

std::unique_ptr<Selector> Chooser::open(const std::string& selector) const {
  return Selector::open(library_, selector == "default" ? library_selector_ : selector);
}

Selector& Chooser::built_in(std::string_view name) {
  std::unique_ptr<Selector>& selector = built_in_[name];
  if (!selector) selector = open(std::string(name));
  return *selector;
}

bool Chooser::try_choice(const Choice& wanted, const Call& call, Decision& decision, int hops) {
  if (hops > most_hops) return false;
  if (!decision.asked) decision.asked = &wanted;
  if (!wanted.algorithm) {
    const bool is_nccl = call.on_gpus && wanted.selector == "default";
    return try_selector(built_in(is_nccl ? "nccl" : wanted.selector), call, decision, hops + 1);
  }

  const Restriction* broken = first_broken(wanted, call);
  if (!broken || skips(wanted, call)) {
    decision.runs = &wanted;
    return true;
  }
  if (!decision.broken) {
    decision.refused = &wanted;
    decision.broken = broken;
  }
  const bool alias_says = wanted.alias && !wanted.alias->fallback.empty();
  const std::string_view next = alias_says ? wanted.alias->fallback : wanted.algorithm->fallback;
  return !next.empty() && try_choice(choice(call.collective, next), call, decision, hops + 1);
}

bool Chooser::try_rules(Selector& selector, const Call& call, Decision& decision, int hops) {
  if (selector.is_nccl() && call.on_gpus &&
      std::ranges::count(nccl::tuned_collectives, call.collective) > 0 &&
      try_choice(choice(call.collective, nccl::choose(call, nccl_controls_)), call, decision, hops))
    return true;
  for (const Rule& rule : selector.rules(call.collective)) {
    if (rule.matches(call) && try_choice(rule.choice, call, decision, hops)) return true;
  }
  return false;
}

bool Chooser::try_selector(Selector& selector, const Call& call, Decision& decision, int hops) {
  if (try_rules(selector, call, decision, hops)) return true;
  return hops < most_hops && try_selector(built_in(selector.base()), call, decision, hops + 1);
}

Chooser::Decision Chooser::decide(const Call& call, const Choice* wanted, int depth) {
  Decision decision;
  const std::optional<Choice>& forced = forced_[static_cast<int>(call.collective)];
  const bool may_select = depth <= deepest_selected_part;
  if (!wanted && forced && may_select) wanted = &*forced;
  if (wanted && depth <= 2 * most_hops && try_choice(*wanted, call, decision, 0)) return decision;
  Selector& selector = call.on_gpus && !gpus_go_by_selector_ ? built_in("nccl") : *selector_;
  if (may_select && try_selector(selector, call, decision, 0)) return decision;
  decision.runs = &choice(call.collective, last_resort(call.collective));
  if (!decision.asked) decision.asked = decision.runs;
  return decision;
}

const Plan& Chooser::plan(const Call& call) {
  return plan_of(decide(call, nullptr, 0), call);
}

const Plan& Chooser::plan(const Call& call, const Choice& choice) {
  return plan_of(decide(call, &choice, 0), call);
}

const Plan* Chooser::plan_if_ruled(const Call& call, Reach reach) {
  if (reach == Reach::base) return &plan(call);
  Decision decision;
  const std::optional<Choice>& forced = forced_[static_cast<int>(call.collective)];
  const bool is_taken = (forced && try_choice(*forced, call, decision, 0)) ||
                        (reach == Reach::rules && try_rules(*selector_, call, decision, 0));
  return is_taken ? &plan_of(decision, call) : nullptr;
}

bool Chooser::has_rules(Collective collective, Reach reach) {
  return reach == Reach::base || forced_[static_cast<int>(collective)] ||
         (reach == Reach::rules && !selector_->rules(collective).empty());
}

const Plan& Chooser::plan_of(Decision decision, const Call& call) {
  const Algorithm& algorithm = *decision.runs->algorithm;
  if (algorithm.note) decision.ranks = call.peers.size();
  std::vector<Known>& known = known_[static_cast<int>(call.collective)];
  const auto found = std::find_if(known.rbegin(), known.rend(),
                                  [&](const Known& one) { return one.decision == decision; });
  if (found != known.rend()) return *found->plan;

  Plan plan{.collective = call.collective,
            .algorithm = std::string(algorithm.name),
            .parameters = parameters_of(library_, *decision.runs),
            .asked = decision.asked->name,
            .fell_back = decision.broken != nullptr,
            .choice = decision.runs,
            .planner = this};
  if (decision.broken)
    plan.note = fmt::format("{} needs {}", decision.refused->name, decision.broken->what);
  if (algorithm.note) {
    const std::string remark = algorithm.note(decision.ranks, *decision.runs);
    plan.note.append(plan.note.empty() || remark.empty() ? "" : "; ").append(remark);
  }
  known.push_back({decision, std::make_unique<Plan>(std::move(plan))});
  return *known.back().plan;
}

Schedule Chooser::schedule_part(const Call& call, const Choice* wanted, int depth) {
  const Choice& part = *decide(call, wanted, depth).runs;
  return launch(part, call, *this, depth)
      .with(part.alias ? Posting::receives_first : Posting::as_caller);
}

}  // namespace tutti::coll
