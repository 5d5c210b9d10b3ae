#include "tools/measure/real_job.hpp"

#include <algorithm>
#include <numeric>
#include <sstream>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "exec/executor.hpp"
#include "frontends/loader/load.hpp"
#include "pmpi/intercept.hpp"
#include "tools/measure/real_timer.hpp"

namespace tutti::tools {
namespace {

// Gives every rank the leader's text.
std::string share_order(std::string text) {
  using pmpi::real;
  int length = static_cast<int>(text.size());
  pmpi::Handle request;
  real.MPI_Ibcast(&length, 1, real.MPI_INT, 0, real.MPI_COMM_WORLD, &request);
  doze_until_complete(request);
  text.resize(length);
  real.MPI_Bcast(text.data(), length, real.MPI_BYTE, 0, real.MPI_COMM_WORLD);
  return text;
}

// A trial on each line.
std::string write_trials(std::span<const RealTrial> trials) {
  std::string text;
  for (const RealTrial& trial : trials) {
    text += fmt::format("{} {} {:d} {} {}\n", name_of(trial.collective), trial.bytes,
                        trial.takes_mean, trial.calls, trial.algorithm);
  }
  return text;
}

std::vector<RealTrial> read_trials(const std::string& text) {
  std::vector<RealTrial> trials;
  std::istringstream lines(text);
  for (std::string collective; lines >> collective;) {
    RealTrial& trial = trials.emplace_back(RealTrial{{coll::parse_collective(collective)}});
    std::getline(lines >> trial.bytes >> trial.takes_mean >> trial.calls, trial.algorithm);
    trial.algorithm = trim(trial.algorithm);
  }
  return trials;
}

// A rank that gave up alone would leave the others waiting.
std::vector<Timing> time_on_all_ranks(const std::string& options, const std::string& trials) try {
  RealTimer timer(loader::load(scenario::decode(options)));
  std::vector<Timing> timings;
  for (const RealTrial& trial : read_trials(trials))
    timings.push_back(timer.time(trial));
  return timings;
} catch (const std::bad_alloc&) {
  pmpi::end_job("there is not enough memory to measure this");
} catch (const InputError& error) {
  pmpi::end_job(error.what());
}

std::vector<int> first_ranks(int count) {
  std::vector<int> ranks(count);
  std::iota(ranks.begin(), ranks.end(), 0);
  return ranks;
}

std::vector<int> nodes_by_rank(const coll::Layout& layout, int ranks) {
  std::vector<int> nodes = first_ranks(ranks);
  for (int& rank : nodes)
    rank = layout.nodes().part_of(rank);
  return nodes;
}

}  // namespace

RealJob::RealJob(std::string_view example) {
  pmpi::use_launchers_library("--measure", example);
  pmpi::real.MPI_Init(nullptr, nullptr);
  const deploy::World world({}, {});
  rank_ = world.rank();
  size_ = world.size();
  nodes_ = nodes_by_rank(world.lay_out(first_ranks(size_)), size_);
}

RealJob::~RealJob() {
  if (leads()) share_order("");
  pmpi::real.MPI_Finalize();
}

void RealJob::follow() {
  for (std::string options; !(options = share_order("")).empty();)
    time_on_all_ranks(options, share_order(""));
}

std::string RealJob::library() const {
  return pmpi::version();
}

std::string RealJob::selector() const {
  return deploy::librarys_selector();
}

void RealJob::fit(scenario::Options& options, int ranks) const {
  if (options.gpus) throw InputError("--measure times a real MPI, and so does not go with GPUs");
  if (ranks > size_)
    throw InputError("-n {} cannot be measured in a job of {}", ranks, counted(size_, "rank"));
  const bool is_placed = !options.hostfile.empty() || !options.hosts.empty() ||
                         !options.placement.empty() || options.ranks_per_host > 0;
  if (!is_placed) options.ranks_per_host = static_cast<int>(std::ranges::count(nodes_, 0));
}

std::string RealJob::notes_on(const scenario::Scenario& scenario) const {
  const int ranks = scenario.ranks();
  const std::vector<int> simulated =
      nodes_by_rank(exec::lay_out(*scenario.machine, scenario.hosts, first_ranks(ranks)), ranks);
  if (std::ranges::equal(simulated, std::span(nodes_).first(ranks))) return "";
  return fmt::format(
      "tutti: warning: the job's ranks share its {} otherwise than the simulated ones share their "
      "{}; place them alike with --hostfile\n",
      counted(std::ranges::max(std::span(nodes_).first(ranks)) + 1, "node"),
      std::ranges::max(simulated) + 1);
}

std::vector<Timing> RealJob::time(const scenario::Options& options,
                                  std::span<const RealTrial> trials) {
  const std::string encoded = share_order(scenario::encode(options));
  return time_on_all_ranks(encoded, share_order(write_trials(trials)));
}

}  // namespace tutti::tools
