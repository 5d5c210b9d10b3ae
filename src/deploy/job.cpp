#include "deploy/job.hpp"

#include <algorithm>
#include <stdexcept>

#include "deploy/imports.hpp"

namespace tutti::deploy {
namespace {

bool mpi_allows_threads() {
  int level = 0;
  real.MPI_Query_thread(&level);
  return level == real.MPI_THREAD_MULTIPLE;
}

// After release 4, Open MPI's Fortran bindings write into the requests of these collectives.
Abilities own_abilities() {
  return {.progress = has_progress_hook() || mpi_allows_threads(),
          .uneven_requests = !real.MPI_Session_init || !is_loaded("libmpi_mpifh.")};
}

}  // namespace

std::string librarys_selector() {
  return real.abi == &open_mpi_abi ? "openmpi" : "mpich";
}

bool needs_thread(const Rules& rules) {
  if (has_progress_hook()) return false;
  const std::vector<std::string> named = mpi_functions_named();
  return std::ranges::any_of(coll::all_collectives(), [&](coll::Collective collective) {
    const std::string name(name_of(collective));
    return rules.may_take(collective) &&
           std::ranges::count(named, "i" + name) + std::ranges::count(named, name + "_init") > 0;
  });
}

Job::Job(const Settings& settings, Rules& rules)
    : rules_(rules),
      world_(settings, own_abilities()),
      communicators_(world_, carriers_),
      progress_(mpi_allows_threads()) {}

// Each of these holds on all ranks of a call or on none.
std::optional<Reason> Job::obstacle(const CollectiveCall& call, Communicator& comm) const {
  if (!rules_.may_take(call.collective)) return Reason::no_rule;
  if (comm.is_inter()) return Reason::intercommunicator;
  if (comm.size() == 1) return Reason::one_rank;
  if (!comm.is_within_world()) return Reason::other_job;
  if (call.form == Form::blocking) return std::nullopt;

  const Abilities& can = world_.abilities();
  const coll::Traits& traits = traits_of(call.collective);
  if (!can.progress) return Reason::no_progress;
  if (!can.uneven_requests && traits.has(coll::Traits::uneven)) return Reason::fortran_request;
  if (!call.request.data()) return Reason::arguments;
  return std::nullopt;
}

std::optional<int> Job::take(const CollectiveCall& call) {
  Communicator* const comm = communicators_.find(call.comm);
  if (!comm) return std::nullopt;
  std::optional<Reason> reason = obstacle(call, *comm);
  if (!reason && comm->refusals().has(call)) reason = Reason::no_rule;
  if (!reason) {
    Arrangement arrangement(call, *comm);
    std::unique_lock lock(progress_);
    if (!arrangement.is_understood) {
      reason = Reason::arguments;
    } else if (const coll::Plan* plan = rules_.plan(arrangement.call)) {
      const int error = run(call, std::move(arrangement), *plan, *comm);
      lock.unlock();
      if (error != real.MPI_SUCCESS) real.MPI_Comm_call_errhandler(call.comm, error);
      return error;
    } else {
      reason = Reason::no_rule;
      if (arrangement.is_lasting) comm->refusals().keep(call);
    }
  }
  if (comm->counts_calls()) summary_.count(call.collective, *reason);
  return std::nullopt;
}

Communicator& Job::own_communicator(Handle handle) {
  Communicator* const comm = communicators_.find(handle);
  if (!comm || comm->is_inter() || !comm->is_within_world())
    throw std::invalid_argument("an algorithm needs an intracommunicator of this job");
  return *comm;
}

const coll::Plan& Job::plan(const CollectiveCall& call, const coll::Choice& choice) {
  Communicator& comm = own_communicator(call.comm);
  const std::lock_guard lock(progress_);
  return rules_.chooser().plan(Arrangement(call, comm).call, choice);
}

int Job::perform(const CollectiveCall& call, const coll::Choice& choice) {
  Communicator& comm = own_communicator(call.comm);
  Arrangement arrangement(call, comm);
  if (!arrangement.is_understood) return real.MPI_ERR_ARG;
  const std::lock_guard lock(progress_);
  const coll::Plan& plan = rules_.chooser().plan(arrangement.call, choice);
  return run(call, std::move(arrangement), plan, comm);
}

int Job::run(const CollectiveCall& call, Arrangement&& arrangement, const coll::Plan& plan,
             Communicator& comm) {
  const Handle user_op = arrangement.call.builtin_op ? Handle() : call.op;
  std::shared_ptr<Channel> channel =
      call.form == Form::persistent ? std::make_shared<Channel>(carriers_, call.comm, comm.size())
                                    : comm.channel(carriers_);
  if (call.form == Form::blocking) {
    Operation operation(std::move(arrangement), call.op, plan, comm, std::move(channel),
                        carriers_.self(), pool_);
    start(operation);
    progress_.complete(operation);
    return operation.error();
  }

  auto request = std::make_shared<Request>(
      std::make_unique<Operation>(std::move(arrangement), call.op, plan, comm, std::move(channel),
                                  carriers_.self(), pool_),
      user_op, call.form, carriers_, holds_);
  call.request.set(0, request->handle());
  if (call.form == Form::persistent) {
    persistent_[request->handle().bits()] = request;
    has_persistent_ = true;
  } else {
    start(request->operation());
    progress_.add(std::move(request));
  }
  return real.MPI_SUCCESS;
}

void Job::start(Operation& operation) {
  if (operation.communicator().counts_calls()) summary_.count(operation.plan());
  operation.start();
}

void Job::note_start(Handle request) {
  if (!has_persistent_) return;
  const std::lock_guard lock(progress_);
  const auto found = persistent_.find(request.bits());
  if (found == persistent_.end()) return;
  start(found->second->operation());
  progress_.add(found->second);
}

void Job::note_free(Handle request) {
  if (!has_persistent_) return;
  std::unique_lock lock(progress_);
  const auto removed = persistent_.extract(request.bits());
  lock.unlock();  // one that was never started may have to wait as it ends
}

}  // namespace tutti::deploy
