#include "api/mpi/process.hpp"

namespace tutti::mpi {
namespace {

struct CallHistory {
  kernel::CallSite latest;
  std::uint64_t count = 0;
};

}  // namespace

Process::Process(Job& job, kernel::Rank rank)
    : job_(job),
      port_(job.port()),
      rank_(rank),
      world_(make_ref<Communicator>(*this, job.world(), rank, kernel::world_context)) {}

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

Communicator& Process::self() {
  if (!self_) {
    self_ = make_ref<Communicator>(*this, Group::progression(rank_, 1), 0, kernel::self_context);
  }
  return *self_;
}

}  // namespace tutti::mpi
