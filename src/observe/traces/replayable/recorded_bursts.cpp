#include "observe/traces/replayable/recorded_bursts.hpp"

#include "base/input_error.hpp"

namespace tutti::trace {
namespace {

constexpr std::uint32_t unknown_site = ~std::uint32_t{0};

void add_to(kernel::Work& sum, const kernel::Work& work, double factor = 1) {
  sum.amount += factor * work.amount;
  sum.memory_seconds += factor * work.memory_seconds;
  sum.memory_bytes += factor * work.memory_bytes;
}

}  // namespace

RecordedBursts::RecordedBursts(const std::string& path, kernel::Rank ranks,
                               FunctionName function_name)
    : trace_(path, 0), function_name_(std::move(function_name)), ranks_(ranks) {
  const std::vector<Site>& sites = trace_.definitions().sites();
  if (sites.size() == 1 || !trace_.definitions().has_computation()) {
    throw InputError(
        "--compute-from: '{}' has no bursts by call site; record it with 'tutti run --trace', and "
        "with measured computation",
        path);
  }
  if (trace_.ranks() != ranks)
    throw InputError("--compute-from: '{}' is of {} ranks, not {}", path, trace_.ranks(), ranks);
  for (std::uint32_t site = 1; site < sites.size(); ++site)
    sites_[{sites[site].function, sites[site].offset}] = site;
}

std::uint32_t RecordedBursts::site_of(kernel::CallSite call) {
  if (call.function == 0 && call.return_address == 0) return outside_mpi;
  const auto [entry, is_new] = sites_by_address_.try_emplace({call.return_address, call.function});
  if (!is_new) return entry->second;
  const auto found =
      sites_.find({function_name_(call.function), CodeMap::offset_in_file(call.return_address)});
  return entry->second = found == sites_.end() ? unknown_site : found->second;
}

std::optional<std::uint32_t> RecordedBursts::read_to_next_call(kernel::Rank rank,
                                                               kernel::Work& work) {
  while (const Action* const action = trace_.next(rank)) {
    if (const auto* entry = std::get_if<action::Enter>(action)) return entry->site;
    const auto* const burst = std::get_if<action::Compute>(action);
    if (burst && burst->work.unit == kernel::Work::measured) add_to(work, burst->work);
  }
  return std::nullopt;
}

bool RecordedBursts::read_gap(kernel::Rank rank) {
  OfRank& own = ranks_[rank];
  kernel::Work work;
  const std::optional<std::uint32_t> site = read_to_next_call(rank, work);
  if (!site) return false;
  Passages& passages = own.gaps[{std::exchange(own.last_read, *site), *site}];
  if (takes_time(work)) passages.bursts.emplace_back(passages.read, work);
  add_to(passages.total, work);
  ++passages.read;
  return true;
}

std::optional<kernel::Work> RecordedBursts::take(kernel::Rank rank, kernel::CallSite call) {
  OfRank& own = ranks_[rank];
  const std::uint32_t site = site_of(call);
  if (!std::exchange(own.has_begun, true)) {
    read_gap(rank);
    own.gaps.clear();
    own.last_given = own.last_read;
    if (site == own.last_read) return kernel::Work();
  }
  const Gap gap{std::exchange(own.last_given, site), site};
  if (gap.first == unknown_site || gap.second == unknown_site) return std::nullopt;

  Passages& passages = own.gaps[gap];
  while (passages.read <= passages.given && read_gap(rank)) {
  }
  if (passages.read == 0) return std::nullopt;
  kernel::Work work;
  auto& bursts = passages.bursts;
  if (passages.read <= passages.given)
    add_to(work, passages.total, 1 / static_cast<double>(passages.read));
  else if (!bursts.empty() && bursts[passages.bursts_given].first == passages.given)
    work = bursts[passages.bursts_given++].second;
  ++passages.given;
  if (2 * passages.bursts_given >= bursts.size())
    bursts.erase(bursts.begin(), bursts.begin() + std::exchange(passages.bursts_given, 0));
  return work;
}

}  // namespace tutti::trace
