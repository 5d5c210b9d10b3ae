#include "api/mpi/process.hpp"

namespace tutti::mpi {
namespace {

struct CallHistory {
  kernel::CallSite latest;
  std::uint64_t count = 0;
};

struct Universe {
  Ref<Communicator> comm;
};

}  // namespace

Process::Process(Job& job, kernel::Rank rank)
    : job_(job),
      port_(job.port()),
      rank_(rank),
      world_(make_ref<Communicator>(*this, job.world_group(), rank - job.world().first,
                                    job.world().context)) {}

Process::~Process() = default;

void Process::note_call(kernel::CallSite site) {
  auto& history = local<CallHistory>();
  history = {{site.function, job_.portable(site.return_address)}, history.count + 1};
}

Culprit Process::current_call() {
  return {rank_, local<CallHistory>().latest};
}

std::uint64_t Process::calls_made() {
  return local<CallHistory>().count;
}

Ref<Communicator> Process::new_universe() {
  const Ref<const Group> all = job_.most_ranks() == job_.world().size
                                   ? job_.world_group()
                                   : Group::progression(0, job_.most_ranks());
  return make_ref<Communicator>(*this, all, rank_, kernel::world_context);
}

Communicator& Process::universe() {
  Ref<Communicator>& comm = local<Universe>().comm;
  if (!comm) comm = new_universe();
  return *comm;
}

Communicator& Process::self() {
  if (!self_) {
    self_ = make_ref<Communicator>(*this, Group::progression(rank_, 1), 0, kernel::self_context);
  }
  return *self_;
}

}  // namespace tutti::mpi
