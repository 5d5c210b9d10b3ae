#include "frontends/cli/compat/library_settings.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "coll/registry/notation.hpp"
#include "frontends/cli/compat/open_mpi_rules.hpp"

namespace tutti::cli {
namespace {

// By the name of the environment variable.
using Variables = std::map<std::string, std::string>;

constexpr std::string_view mca_prefix = "OMPI_MCA_";
constexpr std::string_view tuned_prefix = "OMPI_MCA_coll_tuned_";
constexpr std::string_view library_prefixes =
    "OMPI_MCA_ PRTE_MCA_ MPIR_CVAR_ MPIR_PARAM_ MPICH_ HYDRA_ I_MPI_ MV2_ MVP_ UCX_";

// Parts of the names of settings, and what takes their place.
struct Topic {
  std::string_view parts;
  std::string_view advice;
};

constexpr Topic topics[] = {
    {"RULES_FILENAME TUNING",
     "write rules with 'tutti tune --format tutti', and put --selector FILE in TUTTI_OPTIONS"},
    {"EAGER RNDV RENDEZVOUS", "the platform's model says which messages are eager"},
    {"RMAPS HOSTFILE HOST_FILE PERHOST", "place ranks with -ppn, -hosts or -hostfile"},
    {"COLL ADJUST ALGORITHM BARRIER BCAST GATHER SCATTER REDUCE ALLTOALL SCAN",
     "put --algorithm or --selector in TUTTI_OPTIONS"},
};

std::string in_capitals(std::string_view text) {
  std::string capitals(text);
  std::ranges::transform(capitals, capitals.begin(),
                         [](unsigned char letter) { return std::toupper(letter); });
  return capitals;
}

Variables library_variables() {
  Variables variables;
  const std::vector<std::string_view> prefixes = words(library_prefixes);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    const auto starts = [&](std::string_view prefix) { return text.starts_with(prefix); };
    if (equals != std::string_view::npos && std::ranges::any_of(prefixes, starts))
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

bool is_off(std::string_view value) {
  const auto is_it = [&](std::string_view word) { return same_but_for_case(value, word); };
  return value.empty() || std::ranges::any_of(words("0 false f no n disabled"), is_it);
}

bool has_dynamic_rules(const Variables& variables) {
  const auto rules = variables.find(fmt::format("{}use_dynamic_rules", tuned_prefix));
  return rules != variables.end() && !is_off(rules->second);
}

// Whether it asks for what Tutti does anyway: no offloaded collectives, and any number of ranks.
bool is_met(const std::string& name, const std::string& value) {
  if (name == "OMPI_MCA_coll") return value.starts_with('^') && value.find("tuned") == value.npos;
  if (name.ends_with("_enable")) return is_off(value);
  if (name.ends_with("_algorithm")) return value == "0" || value == "ignore";
  if (name.ends_with("_ALGORITHM")) return value == "auto";
  return name.ends_with("oversubscribe") || name.ends_with("_use_dynamic_rules") ||
         name.ends_with("_DEVICE_COLLECTIVES") || value == ":oversubscribe";
}

std::string note_on(const std::string& name, const std::string& value, bool dynamic_rules) {
  if (is_met(name, value)) return "";
  const bool is_dynamic = name.find("_algorithm") != name.npos || name.ends_with("_filename");
  if (name.starts_with(tuned_prefix) && is_dynamic && !dynamic_rules) {
    return fmt::format(
        "tutti: {} has no effect, as in Open MPI, without coll_tuned_use_dynamic_rules 1\n", name);
  }
  const std::string capitals = in_capitals(name);
  const auto is_in_name = [&](std::string_view part) { return capitals.find(part) != name.npos; };
  for (const Topic& topic : topics) {
    if (std::ranges::any_of(words(topic.parts), is_in_name))
      return fmt::format("tutti: {} has no effect here; {}\n", name, topic.advice);
  }
  return "";
}

// Turns settings into choices of algorithms, and removes those that it has followed.
class Follower {
 public:
  explicit Follower(Variables& variables) : variables_(variables) {}

  // As Open MPI itself, only with its dynamic rules switched on.
  std::optional<std::string> open_mpi_choice(coll::Collective collective) {
    if (!has_dynamic_rules(variables_)) return std::nullopt;
    const std::string name = fmt::format("{}{}_algorithm", tuned_prefix, name_of(collective));
    const auto found = variables_.find(name);
    if (found == variables_.end()) return std::nullopt;

    std::string choice = fmt::format("{}=openmpi:", name_of(collective));
    if (!extend(choice, name, open_mpi_algorithm(collective, found->second))) return std::nullopt;
    const auto set = [&](std::string_view suffix, std::string_view key) {
      const std::string variable = name + std::string(suffix);
      if (variables_.contains(variable))
        extend(choice, variable, fmt::format(",{}={}", key, variables_.at(variable)));
    };
    if (choice.ends_with(":chain")) set("_chain_fanout", "chains");
    if (choice.ends_with(":knomial")) set("_knomial_radix", "k");
    set("_max_requests", "window");
    set("_segmentsize", collective == coll::Collective::gather ? "first_segment" : "segment");
    return choice;
  }

  TranslatedRules open_mpi_rules() {
    const auto file = variables_.find(fmt::format("{}dynamic_rules_filename", tuned_prefix));
    if (file == variables_.end() || !has_dynamic_rules(variables_)) return {};
    const std::string path = variables_.extract(file).mapped();
    const auto radix =
        variables_.extract(fmt::format("{}bcast_algorithm_knomial_radix", tuned_prefix));
    if (path.empty()) return {};
    return translate_open_mpi_rules(path, library(), radix ? radix.mapped() : "");
  }

  std::optional<std::string> mpich_choice(coll::Collective collective) {
    for (const std::string_view prefix : words("MPIR_CVAR_ MPIR_PARAM_ MPICH_")) {
      const std::string name =
          fmt::format("{}{}_INTRA_ALGORITHM", prefix, in_capitals(name_of(collective)));
      const auto found = variables_.find(name);
      std::string choice = fmt::format("{}=mpich:", name_of(collective));
      if (found != variables_.end() && extend(choice, name, found->second)) return choice;
    }
    return std::nullopt;
  }

 private:
  const coll::Library& library() { return library_ ? *library_ : library_.emplace(); }

  // False if Tutti has no such algorithm or parameter.
  bool extend(std::string& choice, const std::string& variable, const std::string& more) {
    try {
      coll::parse_forced_choice(library(), choice + more);
    } catch (const InputError&) {
      return false;
    }
    choice += more;
    variables_.erase(variable);
    return true;
  }

  Variables& variables_;
  std::optional<coll::Library> library_;
};

}  // namespace

void LibrarySettings::add_mca(const std::string& name, const std::string& value) {
  mca_[std::string(mca_prefix) + name] = value;
}

LibrarySettings::Effect LibrarySettings::effect() const {
  Variables variables = mca_;
  variables.merge(library_variables());
  Effect effect;
  Follower follower(variables);
  for (const coll::Collective collective : coll::all_collectives()) {
    std::optional<std::string> choice = follower.open_mpi_choice(collective);
    if (!choice) choice = follower.mpich_choice(collective);
    if (choice) effect.algorithms.push_back(*choice);
  }
  const TranslatedRules rules = follower.open_mpi_rules();
  effect.rules = rules.text;
  effect.notes = rules.notes;
  for (const auto& [name, value] : variables)
    effect.notes += note_on(name, value, has_dynamic_rules(variables));
  return effect;
}

}  // namespace tutti::cli
