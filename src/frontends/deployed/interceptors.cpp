// The functions of MPI that `tutti deploy` takes from a real program.

#include <cstdlib>

#include "base/output.hpp"
#include "deploy/job.hpp"
#include "pmpi/intercept.hpp"

namespace tutti::deploy {

using pmpi::Handles;
using pmpi::Statuses;

namespace {

// It is never destroyed, since the library may call back as long as it has a communicator.
struct Deployment {
  Settings settings = settings_in_environment();
  Rules rules{settings, librarys_selector()};
  std::optional<Job> job;
};

Deployment* deployment;

// Null before MPI_Init, after MPI_Finalize, and in a program that has only sessions.
Job* job;

// No exception may reach the program.
auto or_end_job(auto work) noexcept try { return work(); } catch (const std::bad_alloc&) {
  pmpi::end_job("there is not enough memory for a collective");
} catch (const std::exception& error) {
  pmpi::end_job(error.what());
}

int on_finalize(Handle /*self*/, int /*keyval*/, void* /*attribute*/, void* /*state*/) {
  job->progress().stop();
  write_error(or_end_job([] {
    const std::string summary = job->summary().gather(job->world());
    return deployment->settings.quiet ? "" : summary;
  }));
  job = nullptr;
  return real.MPI_SUCCESS;
}

// MPI_Finalize first deletes the attributes of MPI_COMM_SELF, the oldest last. So the program's
// callbacks there still find Tutti at work.
void watch_for_finalize() {
  int keyval = 0;
  real.MPI_Comm_create_keyval(reinterpret_cast<void*>(copy_no_attribute),
                              reinterpret_cast<void*>(on_finalize), &keyval, nullptr);
  real.MPI_Comm_set_attr(real.MPI_COMM_SELF, keyval, nullptr);
  real.MPI_Comm_free_keyval(&keyval);
}

int initialise(int* argc, char*** argv, int* provided, auto as_asked) {
  if (deployment) return as_asked();
  return or_end_job([&] {
    deployment = new Deployment;
    const int error = needs_thread(deployment->rules)
                          ? real.MPI_Init_thread(argc, argv, real.MPI_THREAD_MULTIPLE, provided)
                          : as_asked();
    if (error != real.MPI_SUCCESS) return error;
    job = &deployment->job.emplace(deployment->settings, deployment->rules);
    watch_for_finalize();
    return error;
  });
}

int on_collective(const CollectiveCall& call, auto pass_on) {
  const std::optional<int> error = job ? or_end_job([&] { return job->take(call); }) : std::nullopt;
  return error ? *error : pass_on();
}

// Whether any collective of Tutti's was under way.
bool poll() {
  if (!job || !job->progress().has_work()) return false;
  job->progress().poll();
  return true;
}

// While there are such collectives, a wait is a loop of tests.
int wait(auto test, auto block) {
  while (poll()) {
    int is_over = 0;
    if (const int error = test(&is_over); error != real.MPI_SUCCESS || is_over) return error;
  }
  return block();
}

int free_unless_held(Handles handle, Handle null, Holds::Free free) {
  if (!job || !handle.data() || !job->holds().free_later(handle[0], free)) return free(handle);
  handle.set(0, null);
  return real.MPI_SUCCESS;
}

int note_starts(int error, int count, Handles requests) {
  for (int index = 0; index < count && job && error == real.MPI_SUCCESS; ++index)
    or_end_job([&] { job->note_start(requests[index]); });
  return error;
}

}  // namespace

#include "collective_interceptors.inc"

TUTTI_INTERCEPT(Init)(int* argc, char*** argv) {
  int provided = 0;
  return initialise(argc, argv, &provided, [&] { return real.MPI_Init(argc, argv); });
}

TUTTI_INTERCEPT(Init_thread)(int* argc, char*** argv, int level, int* provided) {
  return initialise(argc, argv, provided,
                    [&] { return real.MPI_Init_thread(argc, argv, level, provided); });
}

TUTTI_INTERCEPT(Wait)(Handles request, Statuses status) {
  return wait([&](int* is_over) { return real.MPI_Test(request, is_over, status); },
              [&] { return real.MPI_Wait(request, status); });
}

TUTTI_INTERCEPT(Waitall)(int count, Handles requests, Statuses statuses) {
  return wait([&](int* is_over) { return real.MPI_Testall(count, requests, is_over, statuses); },
              [&] { return real.MPI_Waitall(count, requests, statuses); });
}

TUTTI_INTERCEPT(Waitany)(int count, Handles requests, int* index, Statuses status) {
  return wait(
      [&](int* is_over) { return real.MPI_Testany(count, requests, index, is_over, status); },
      [&] { return real.MPI_Waitany(count, requests, index, status); });
}

TUTTI_INTERCEPT(Waitsome)(int count, Handles requests, int* done, int* indices, Statuses statuses) {
  const auto test = [&](int* is_over) {
    const int error = real.MPI_Testsome(count, requests, done, indices, statuses);
    *is_over = error == real.MPI_SUCCESS && *done != 0;
    return error;
  };
  return wait(test, [&] { return real.MPI_Waitsome(count, requests, done, indices, statuses); });
}

TUTTI_INTERCEPT(Test)(Handles request, int* flag, Statuses status) {
  poll();
  return real.MPI_Test(request, flag, status);
}

TUTTI_INTERCEPT(Testall)(int count, Handles requests, int* flag, Statuses statuses) {
  poll();
  return real.MPI_Testall(count, requests, flag, statuses);
}

TUTTI_INTERCEPT(Testany)(int count, Handles requests, int* index, int* flag, Statuses status) {
  poll();
  return real.MPI_Testany(count, requests, index, flag, status);
}

TUTTI_INTERCEPT(Testsome)(int count, Handles requests, int* done, int* indices, Statuses statuses) {
  poll();
  return real.MPI_Testsome(count, requests, done, indices, statuses);
}

TUTTI_INTERCEPT(Request_get_status)(Handle request, int* flag, Statuses status) {
  poll();
  return real.MPI_Request_get_status(request, flag, status);
}

TUTTI_INTERCEPT(Start)(Handles request) {
  return note_starts(real.MPI_Start(request), 1, request);
}

TUTTI_INTERCEPT(Startall)(int count, Handles requests) {
  return note_starts(real.MPI_Startall(count, requests), count, requests);
}

TUTTI_INTERCEPT(Request_free)(Handles request) {
  if (job && request.data()) job->note_free(request[0]);
  return real.MPI_Request_free(request);
}

TUTTI_INTERCEPT(Type_free)(Handles type) {
  return free_unless_held(type, real.MPI_DATATYPE_NULL, real.MPI_Type_free);
}

TUTTI_INTERCEPT(Op_free)(Handles op) {
  return free_unless_held(op, real.MPI_OP_NULL, real.MPI_Op_free);
}

}  // namespace tutti::deploy
