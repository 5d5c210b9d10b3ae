#include "tools/sweep/dependencies.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <map>

#include "base/files_in_use.hpp"
#include "tools/points/digest.hpp"
#include "tools/points/environment.hpp"
#include "tools/points/results.hpp"

namespace tutti::tools {
namespace {

namespace fs = std::filesystem;
using overlay::Aspect;

constexpr std::string_view missing_state = "missing";
constexpr std::string_view unknown_state = "unknown";

// The names in a folder, each between slashes.
std::string listing_of(const std::string& folder) {
  std::set<std::string> names;
  std::error_code unknown;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unknown))
    names.insert(entry.path().filename());
  std::string listing = "/";
  for (const std::string& name : names)
    listing.append(name).append("/");
  return listing;
}

std::string state_of_path(Aspect aspect, const std::string& path) {
  if (aspect == Aspect::entries) return listing_of(path);
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return std::string(missing_state);
  std::error_code unknown;
  if (S_ISLNK(status.st_mode)) return "link " + fs::read_symlink(path, unknown).string();

  const std::string mode = fmt::format("{:o} ", status.st_mode);
  if (aspect == Aspect::contents) return mode + input_file(path).digest;
  if (aspect == Aspect::status) return mode + size_and_time_of(path);
  return S_ISDIR(status.st_mode) ? "folder" : mode;
}

// A variable may hold a secret, so only its digest is kept.
std::string state_of(Aspect aspect, const std::string& name) {
  if (aspect == Aspect::variable) {
    const char* const value = std::getenv(name.c_str());
    return value != nullptr ? digest_of(value) : "";
  }
  if (aspect != Aspect::variables) return state_of_path(aspect, name);
  std::string all;
  for (const std::string& variable : lasting_variables())
    all.append(variable).append(1, '\0');
  return digest_of(all);
}

bool is_sweeps_own(const std::string& path, const Products& products) {
  return products.contains(path) || is_output(path);
}

// Whether the sweep itself has made each entry that `listing` has and `other` lacks.
bool has_only_more(std::string_view listing, std::string_view other, const fs::path& folder,
                   const Products& products) {
  while (listing.size() > 1) {
    const std::string_view entry = listing.substr(0, listing.find('/', 1) + 1);
    listing.remove_prefix(entry.size() - 1);
    if (other.find(entry) == std::string_view::npos &&
        !is_sweeps_own(folder / entry.substr(1, entry.size() - 2), products))
      return false;
  }
  return true;
}

bool still_holds(const Observation& seen, const Products& products) {
  if (seen.state == unknown_state) return false;
  const std::string state = state_of(seen.aspect, seen.name);
  if (state == seen.state) return true;
  if (seen.aspect != Aspect::entries)
    return seen.state == missing_state && products.contains(seen.name);
  return has_only_more(state, seen.state, seen.name, products) &&
         has_only_more(seen.state, state, seen.name, products);
}

}  // namespace

std::vector<Observation> observe(const std::vector<overlay::Access>& accesses,
                                 const Products& products) {
  // Of a path's kind, status and contents, the last tells all that matters.
  std::map<std::string, overlay::Access> paths;
  std::set<std::pair<Aspect, std::string>> others;
  std::vector<Observation> observations;
  for (const overlay::Access& access : accesses) {
    if (access.aspect <= Aspect::contents || access.aspect == Aspect::appended) {
      overlay::Access& known = paths.try_emplace(access.name, access).first->second;
      known.aspect = std::max(known.aspect, access.aspect);
      known.is_outdated = known.is_outdated || access.is_outdated;
    } else if (access.is_outdated || access.aspect == Aspect::unseen) {
      observations.push_back({access.aspect, access.name, std::string(unknown_state)});
    } else if (others.emplace(access.aspect, access.name).second) {
      observations.push_back({access.aspect, access.name, state_of(access.aspect, access.name)});
    }
  }
  for (const auto& [path, access] : paths) {
    if (access.aspect == Aspect::appended) continue;
    const bool was_hidden = products.contains(path) && !size_and_time_of(path).empty();
    std::string state(was_hidden ? missing_state : unknown_state);
    if (!was_hidden && !access.is_outdated) state = state_of(access.aspect, path);
    observations.push_back({access.aspect, path, std::move(state)});
  }
  return observations;
}

bool still_hold(std::span<const Observation> observations, const Products& products) {
  return std::ranges::all_of(observations,
                             [&](const Observation& seen) { return still_holds(seen, products); });
}

std::string surroundings_of(const std::vector<std::string>& programs) {
  constexpr std::array of_the_system{"LD_",      "GLIBC_",      "MALLOC_",
                                     "LANG",     "LC_",         "TZ",
                                     "LOCPATH=", "GCONV_PATH=", "POSIXLY_CORRECT="};
  std::string code;
  for (const std::string& program : programs)
    code += contents_of(program);

  std::string surroundings = fs::current_path();
  for (const std::string& variable : lasting_variables()) {
    const auto begins = [&](const char* start) { return variable.starts_with(start); };
    const std::string_view name = std::string_view(variable).substr(0, variable.find('='));
    if (std::ranges::any_of(of_the_system, begins) || code.find(name) != std::string::npos)
      surroundings.append(1, '\0').append(variable);
  }
  return digest_of(surroundings);
}

}  // namespace tutti::tools
