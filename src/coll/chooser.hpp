#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "coll/nccl/controls.hpp"
#include "coll/registry/library.hpp"

namespace tutti::coll {

class Selector;

// What runs for a call.
struct Plan {
  Collective collective = Collective::barrier;
  std::string algorithm;   // its own name, never an alias
  std::string parameters;  // those that are not the defaults: "k=4,segment=8KiB"
  std::string asked;       // the name that the user or the rule gave
  bool fell_back = false;  // whether that could not take the call
  std::string note;        // why not, or the algorithm's own remark; mostly empty

  const Choice* choice = nullptr;
  Planner* planner = nullptr;

  // The call need not outlive the schedule; its surroundings and the Chooser must.
  Schedule schedule(const Call& call) const;
};

// Calls on GPUs go by NCCL's choice, unless the user has named a selector.
struct GpuChoosing {
  bool by_selector = false;
  std::vector<std::string> nccl_variables;  // NAME=VALUE
  bool ll128_between_nodes = true;
};

// Picks the algorithm for each call: the one that the user forces, or else the selector's. If that
// cannot take the call, then its own fallback, the selector's next rule, or a last resort does.
class Chooser final : private Planner {
 public:
  // `selector` is a built-in one's name or a file, and `forced` has texts such as
  // "bcast=knomial,k=4". `library_selector` is the built-in one that "default" stands for. Throws
  // InputError.
  explicit Chooser(const std::string& selector, const std::vector<std::string>& forced = {},
                   const std::vector<std::string>& plugins = {},
                   std::string library_selector = "auto", const GpuChoosing& gpus = {});
  ~Chooser() override;

  // The same on all ranks. It lives as long as the Chooser, and equal decisions share it.
  const Plan& plan(const Call& call);

  // As if `choice` were forced. It must outlive the plan's use.
  const Plan& plan(const Call& call, const Choice& choice);

  // How far a search goes: to what is forced, to the selector's own rules, or on to its base.
  enum class Reach : std::uint8_t { forced, rules, base };

  // Null if nothing within reach takes the call.
  const Plan* plan_if_ruled(const Call& call, Reach reach);

  // Whether anything within reach may take a call.
  bool has_rules(Collective collective, Reach reach);

  // Parses "knomial,k=4", and keeps the result for as long as the Chooser lives.
  const Choice& choice(Collective collective, std::string_view text);

  const Library& library() const { return library_; }
  void add(Algorithm algorithm) { library_.add(std::move(algorithm)); }

 private:
  struct Decision {
    const Choice* runs = nullptr;
    const Choice* asked = nullptr;
    const Choice* refused = nullptr;  // the first that broke a restriction
    const Restriction* broken = nullptr;
    int ranks = 0;  // only if the algorithm has a note

    bool operator==(const Decision&) const = default;
  };

  struct Known {
    Decision decision;
    std::unique_ptr<Plan> plan;
  };

  Schedule schedule_part(const Call& call, const Choice* wanted, int depth) override;

  Decision decide(const Call& call, const Choice* wanted, int depth);
  bool try_choice(const Choice& choice, const Call& call, Decision& decision, int hops);
  bool try_rules(Selector& selector, const Call& call, Decision& decision, int hops);
  bool try_selector(Selector& selector, const Call& call, Decision& decision, int hops);
  std::unique_ptr<Selector> open(const std::string& selector) const;
  Selector& built_in(std::string_view name);
  const Plan& plan_of(Decision decision, const Call& call);

  template <class Item>
  using ForEachCollective = std::array<Item, collective_count>;

  Library library_;
  std::string library_selector_;
  std::unique_ptr<Selector> selector_;
  bool gpus_go_by_selector_;
  nccl::Controls nccl_controls_;
  std::map<std::string_view, std::unique_ptr<Selector>> built_in_;
  ForEachCollective<std::optional<Choice>> forced_;
  ForEachCollective<std::map<std::string, Choice, std::less<>>> parsed_;
  ForEachCollective<std::vector<Known>> known_;
};

}  // namespace tutti::coll
