#include "tools/tune/profile.hpp"

#include <nlohmann/json.hpp>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "coll/registry/library.hpp"
#include "kernel/kernel.hpp"
#include "tools/tune/tune.hpp"

namespace tutti::tools::tune {
namespace {

constexpr std::size_t most_entries = 10'000;

const nlohmann::json& field(const nlohmann::json& object, const char* name) {
  if (!object.contains(name))
    throw InputError("there is no '{}'; give a file from this version's 'tutti run --json'", name);
  return object[name];
}

double number_in(const nlohmann::json& object, const char* name, double least, double most) {
  const nlohmann::json& value = field(object, name);
  if (value.is_number() && value >= least && value <= most) return value;
  throw InputError("'{}' is {}, and should be a number from {} to {}", name,
                   value.is_number() ? value.dump() : value.type_name(), least, most);
}

// A mean of sizes need not be whole elements.
coll::Count in_whole_elements(coll::Count bytes, coll::Collective collective) {
  constexpr coll::Count element = 4;
  const bool rounds = traits_of(collective).has(coll::Traits::reduces) && bytes > 16 * element;
  return rounds ? bytes / element * element : bytes;
}

// A library's algorithm posts its messages otherwise than Tutti's own, and so keeps its alias.
std::string name_of_what_ran(const nlohmann::json& use, coll::Collective collective) {
  static const coll::Library library;
  std::string algorithm = field(use, "algorithm");
  const std::string asked = use.value("asked_for", "");
  for (const coll::Alias& alias : library.aliases(collective)) {
    if (alias.name == asked && alias.algorithm == algorithm) return alias.name;
  }
  return algorithm;
}

void add_entries(Profile& profile, const nlohmann::json& use) {
  const auto collective = coll::parse_collective(field(use, "collective").get<std::string>());
  const std::string algorithm =
      name_of_what_ran(use, collective) + "," + field(use, "parameters").get<std::string>();
  for (const nlohmann::json& size : field(use, "sizes")) {
    if (profile.entries.size() == most_entries)
      throw InputError("it lists more than {} sizes of calls", most_entries);
    const auto bytes = static_cast<coll::Count>(number_in(size, "bytes", 0, largest_size));
    const auto calls = static_cast<std::uint64_t>(number_in(size, "calls", 1, 1e18));
    profile.entries.push_back(
        {.collective = collective,
         .ranks = static_cast<int>(number_in(size, "ranks", 2, profile.ranks)),
         .blocking = field(size, "blocking"),
         .commutative = field(size, "commutative"),
         .use = {in_whole_elements(bytes, collective), calls, algorithm}});
  }
}

Profile parse_profile(const std::string& text) {
  if (text.find('\0') != std::string::npos)
    throw InputError("this is UTF-16 or not text at all; save it as UTF-8");
  const nlohmann::json run = nlohmann::json::parse(text);
  number_in(run, "schema", 1, 1);
  Profile profile{.ranks = static_cast<int>(number_in(run, "ranks", 1, scenario::most_ranks)),
                  .seconds = number_in(run, "simulated_s", 0, sim::to_seconds(sim::never)),
                  .platform = field(run, "platform")};
  for (const nlohmann::json& use : field(run, "collectives"))
    add_entries(profile, use);
  return profile;
}

}  // namespace

Profile read_profile(const std::string& path) {
  const std::string text = read_file(path, "run's JSON file");
  try {
    return parse_profile(text);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view what = error.what();
    throw InputError("{}: this is not what 'tutti run --json' writes:{:.200}", path,
                     what.substr(what.find(']') + 1));
  } catch (const InputError& error) {
    throw InputError("{}: {}", path, error.what());
  }
}

}  // namespace tutti::tools::tune
