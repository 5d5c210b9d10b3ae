#include "tools/measure/real_timer.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <climits>
#include <thread>

#include "coll/registry/call_size.hpp"
#include "coll/sample.hpp"
#include "tools/measure/switches.hpp"

namespace tutti::tools {
namespace {

const pmpi::Library& real_mpi = pmpi::real;

// Links and queues are idle again by then, as they are at the start of a simulation.
constexpr double shortest_notice = 1e-3;

// A time is the median of so many calls, after one that warms up.
constexpr int fewest_repeats = 3;
constexpr int most_repeats = 15;
constexpr double seconds_of_repeats = 0.25;

double clock_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// The buffers and arrays behind the call that coll::sample_call() describes.
class SampleArguments {
 public:
  SampleArguments(coll::Collective collective, coll::Count bytes, int blocks, pmpi::Handle comm)
      : call{.collective = collective, .comm = comm, .op = real_mpi.MPI_SUM},
        types_(blocks),
        sent_(bytes * blocks_in(traits_of(collective).input, blocks, true) + 1),
        received_(bytes * blocks_in(traits_of(collective).output, blocks, true) + 1) {
    const bool of_ints = traits_of(collective).has(coll::Traits::reduces) && bytes % 4 == 0;
    const int count = static_cast<int>(of_ints ? bytes / 4 : bytes);
    const pmpi::Handle type = of_ints ? real_mpi.MPI_INT : real_mpi.MPI_UNSIGNED_CHAR;
    const pmpi::Handles types = pmpi::Handles::in(types_.data());
    for (int block = 0; block < blocks; ++block) {
      counts_.push_back(count);
      wide_offsets_.push_back(long{block} * count);
      offsets_.push_back(static_cast<int>(wide_offsets_.back()));
      types.set(block, type);
    }
    const auto data = [&](std::vector<std::byte>& buffer, coll::Extent extent) -> pmpi::Data {
      const coll::Traits& traits = traits_of(collective);
      if (!traits.has(coll::Traits::uneven) || extent == coll::Extent::one_block)
        return {buffer.data(), count, type};
      if (collective == coll::Collective::neighbor_alltoallw)
        return {buffer.data(), count, type, counts_.data(), wide_offsets_.data(), types};
      return {buffer.data(), count, type, counts_.data(), offsets_.data(), types};
    };
    call.send = data(sent_, traits_of(collective).input);
    call.receive = data(received_, traits_of(collective).output);
    if (collective == coll::Collective::reduce_scatter) {
      call.send = {sent_.data(), count, type};
      call.receive.counts = counts_.data();
    }
  }

  pmpi::CollectiveCall call;

 private:
  std::vector<int> counts_;
  std::vector<int> offsets_;
  std::vector<long> wide_offsets_;
  std::vector<pmpi::Handle> types_;
  std::vector<std::byte> sent_;
  std::vector<std::byte> received_;
};

}  // namespace

void doze_until_complete(pmpi::Handle request) {
  for (int is_complete = 0;; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    real_mpi.MPI_Test(&request, &is_complete, real_mpi.MPI_STATUS_IGNORE);
    if (is_complete) return;
  }
}

RealTimer::RealTimer(const scenario::Scenario& scenario)
    : settings_{.selector = scenario.selector,
                .plugins = scenario.options.plugins,
                .switches = switches_of(*scenario.machine)},
      rules_(settings_, scenario.model.selector),
      job_(settings_, rules_),
      ranks_(scenario.ranks()),
      notice_(shortest_notice) {
  const int rank = job_.world().rank();
  real_mpi.MPI_Comm_split(real_mpi.MPI_COMM_WORLD, rank < ranks_ ? 0 : real_mpi.MPI_UNDEFINED, rank,
                          &members_);
  if (members_ == real_mpi.MPI_COMM_NULL) return;
  const std::vector<int> sides = coll::sides_of_cube(ranks_);
  const std::vector<int> is_periodic(sides.size(), 1);
  real_mpi.MPI_Cart_create(members_, static_cast<int>(sides.size()), sides.data(),
                           is_periodic.data(), 0, &mesh_);
}

RealTimer::~RealTimer() {
  if (members_ == real_mpi.MPI_COMM_NULL) return;
  real_mpi.MPI_Comm_free(&mesh_);
  real_mpi.MPI_Comm_free(&members_);
}

// What to add to this rank's clock to get rank 0's. Each rank learns it from its parent in a
// binomial tree, by the quickest of a few round trips.
double RealTimer::clock_offset() const {
  constexpr int round_trips = 5;
  const int rank = job_.world().rank();
  const auto send = [&](double time, int to) {
    real_mpi.MPI_Send(&time, 1, real_mpi.MPI_DOUBLE, to, 0, members_);
  };
  const auto receive = [&](int from) {
    double time = 0;
    real_mpi.MPI_Recv(&time, 1, real_mpi.MPI_DOUBLE, from, 0, members_, real_mpi.MPI_STATUS_IGNORE);
    return time;
  };
  const int highest_bit = static_cast<int>(std::bit_floor(static_cast<unsigned>(rank)));
  double offset = 0;
  double quickest = std::numeric_limits<double>::infinity();
  for (int trip = 0; trip < round_trips && rank > 0; ++trip) {
    const double before = clock_now();
    send(0, rank - highest_bit);
    const double theirs = receive(rank - highest_bit);
    const double taken = clock_now() - before;
    if (taken < quickest) offset = theirs - (before + taken / 2);
    quickest = std::min(quickest, taken);
  }
  for (int step = std::max(2 * highest_bit, 1); rank + step < ranks_; step *= 2) {
    for (int trip = 0; trip < round_trips; ++trip) {
      receive(rank + step);
      send(clock_now() + offset, rank + step);
    }
  }
  return offset;
}

// Ranks leave a barrier at different times, so they agree on a moment to start at instead. Nothing
// if one heard of it too late.
std::optional<double> RealTimer::time_once(const RealTrial& trial,
                                           const pmpi::CollectiveCall& call) {
  const coll::Choice* const choice =
      trial.algorithm.empty() ? nullptr
                              : &rules_.chooser().choice(call.collective, trial.algorithm);
  const double offset = clock_offset();
  double start = clock_now() + offset + notice_;
  real_mpi.MPI_Allreduce(real_mpi.MPI_IN_PLACE, &start, 1, real_mpi.MPI_DOUBLE, real_mpi.MPI_MAX,
                         members_);
  int is_late = clock_now() + offset > start ? 1 : 0;
  while (clock_now() + offset < start)
    std::this_thread::yield();

  for (int made = 0; made < trial.calls; ++made) {
    const int error = choice ? job_.perform(call, *choice) : call_library(call);
    if (error != real_mpi.MPI_SUCCESS) real_mpi.MPI_Comm_call_errhandler(call.comm, error);
  }
  double seconds = (clock_now() + offset - start) / trial.calls;

  real_mpi.MPI_Allreduce(real_mpi.MPI_IN_PLACE, &is_late, 1, real_mpi.MPI_INT, real_mpi.MPI_MAX,
                         members_);
  real_mpi.MPI_Allreduce(real_mpi.MPI_IN_PLACE, &seconds, 1, real_mpi.MPI_DOUBLE,
                         trial.takes_mean ? real_mpi.MPI_SUM : real_mpi.MPI_MAX, members_);
  notice_ = is_late ? 2 * notice_ : std::max(0.9 * notice_, shortest_notice);
  if (is_late) return std::nullopt;
  return trial.takes_mean ? seconds / ranks_ : seconds;
}

Timing RealTimer::repeat(const RealTrial& trial, const pmpi::CollectiveCall& call) {
  time_once(trial, call);
  std::vector<double> times;
  double spent = 0;
  int goes_on = 1;
  while (goes_on) {
    if (const std::optional<double> seconds = time_once(trial, call)) {
      times.push_back(*seconds);
      spent += *seconds * trial.calls;
    }
    const auto done = std::ssize(times);
    goes_on = done < fewest_repeats || (done < most_repeats && spent < seconds_of_repeats);
    real_mpi.MPI_Bcast(&goes_on, 1, real_mpi.MPI_INT, 0, members_);
  }
  std::ranges::sort(times);
  return {sim::from_seconds(std::max(times[times.size() / 2], 0.0))};
}

Timing RealTimer::time(const RealTrial& trial) {
  const coll::Traits& traits = traits_of(trial.collective);
  const bool among_neighbors = traits.output == coll::Extent::each_neighbor;
  const int blocks = among_neighbors ? 2 * std::ssize(coll::sides_of_cube(ranks_)) : ranks_;
  const int in_longest_buffer =
      std::max(blocks_in(traits.input, blocks, true), blocks_in(traits.output, blocks, true));
  if (trial.bytes * in_longest_buffer > INT_MAX)
    return {std::nullopt, "a buffer of 2 GiB or more is not measured"};

  Timing timing;
  if (members_ != real_mpi.MPI_COMM_NULL) {
    const SampleArguments arguments(trial.collective, trial.bytes, blocks,
                                    among_neighbors ? mesh_ : members_);
    if (!trial.algorithm.empty()) {
      const coll::Choice& choice = rules_.chooser().choice(trial.collective, trial.algorithm);
      const coll::Plan& plan = job_.plan(arguments.call, choice);
      if (plan.fell_back && choice.algorithm) timing.note = "in the real job, " + plan.note;
    }
    if (timing.note.empty()) timing = repeat(trial, arguments.call);
  }
  if (ranks_ < job_.world().size()) {
    pmpi::Handle request;
    real_mpi.MPI_Ibarrier(real_mpi.MPI_COMM_WORLD, &request);
    doze_until_complete(request);
  }
  return timing;
}

}  // namespace tutti::tools
