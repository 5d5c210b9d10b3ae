#include "deploy/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "base/text.hpp"
#include "base/units.hpp"

namespace tutti::deploy {
namespace {

constexpr std::array<std::string_view, reason_count> remarks{
    "",
    "on one rank",
    "on an intercommunicator",
    "with ranks of another job",
    "with arguments that Tutti leaves to it",
    "not blocking, and this MPI gives Tutti no way to make progress",
    "not blocking, with arrays that Open MPI's Fortran keeps in its own requests"};

// All ranks' texts, at rank 0.
std::string concatenate(const std::string& own, const World& world) {
  const int length = static_cast<int>(own.size());
  std::vector<int> lengths(world.rank() == 0 ? world.size() : 1);
  real.MPI_Gather(&length, 1, real.MPI_INT, lengths.data(), 1, real.MPI_INT, 0,
                  real.MPI_COMM_WORLD);
  std::vector<int> starts(lengths.size());
  std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
  std::string all(starts.back() + lengths.back(), '\0');
  real.MPI_Gatherv(own.data(), length, real.MPI_BYTE, all.data(), lengths.data(), starts.data(),
                   real.MPI_BYTE, 0, real.MPI_COMM_WORLD);
  return all;
}

}  // namespace

void Summary::count(const coll::Plan& plan) {
  const auto found = std::ranges::find(usage_, &plan, &Usage::plan);
  ++(found == usage_.end() ? usage_.emplace_back(Usage{&plan, 0}) : *found).calls;
}

// Each has the calls, the collective, what ran and a remark.
std::string Summary::own_lines() const {
  std::string lines;
  for (const auto& [plan, calls] : usage_) {
    lines += fmt::format("{}\t{}\t{}{}{}\t{}\n", calls, name_of(plan->collective), plan->algorithm,
                         plan->parameters.empty() ? "" : ",", plan->parameters, plan->note);
  }
  for (const coll::Collective collective : coll::all_collectives()) {
    for (int reason = 0; reason < reason_count; ++reason) {
      if (const std::uint64_t calls = passed_on_[static_cast<int>(collective)][reason])
        lines +=
            fmt::format("{}\t{}\tthe library\t{}\n", calls, name_of(collective), remarks[reason]);
    }
  }
  return lines;
}

std::string Summary::gather(const World& world) const {
  const std::string all = concatenate(own_lines(), world);
  if (world.rank() != 0) return "";

  std::map<std::array<std::string_view, 3>, std::uint64_t> totals;
  std::size_t width = 0;
  for (std::string_view rest = all; !rest.empty();) {
    std::vector<std::string_view> fields = split(take_line(rest), '\t');
    fields.resize(4);
    totals[{fields[1], fields[2], fields[3]}] += parse_whole_number(fields[0]).value_or(0);
    width = std::max(width, fields[1].size());
  }
  std::string text =
      fmt::format("tutti: deployed on {} of {}\n", counted(world.size(), "rank"), pmpi::version());
  if (totals.empty()) text += "  no collective was called\n";
  for (const auto& [key, calls] : totals) {
    const auto& [collective, what, remark] = key;
    text += fmt::format("  {:{}}   {}, {} call{}{}{}\n", collective, width, what, show_count(calls),
                        calls == 1 ? "" : "s", remark.empty() ? "" : ": ", remark);
  }
  return text;
}

}  // namespace tutti::deploy
