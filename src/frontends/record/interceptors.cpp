// Where a real program's calls come in. Most are generated from functions.txt.

#include <fmt/core.h>

#include "base/region_name.hpp"
#include "frontends/record/collectives.hpp"
#include "frontends/record/communicators.hpp"
#include "frontends/record/messages.hpp"
#include "frontends/record/session.hpp"
#include "pmpi/intercept.hpp"

namespace tutti::record {

using pmpi::CollectiveCall;

namespace {

// It is inlined, so that the return address is the program's.
[[gnu::always_inline]] inline int intercept(const char* function, const auto& pass_on,
                                            auto handle) {
  if (!Call::is_recorded()) {
    warn_if_too_early(function);
    return pass_on();
  }
  Call call(function, __builtin_return_address(0), pass_on);
  return handle(call);
}

void add_alone(const char* function, const void* return_address, std::string_view action) {
  if (!Call::is_recorded()) return;
  const auto nothing = [] { return 0; };
  Call call(function, return_address, nothing);
  call.begin();
  recorder->add(action);
}

}  // namespace

#include "record_interceptors.inc"

TUTTI_INTERCEPT(Init)(int* argc, char*** argv) {
  return start_recording(real.MPI_Init(argc, argv));
}

TUTTI_INTERCEPT(Init_thread)(int* argc, char*** argv, int wanted, int* provided) {
  return start_recording(real.MPI_Init_thread(argc, argv, wanted, provided));
}

// These four pass on outside any Call, so that what attributes' callbacks do in them is recorded.
TUTTI_INTERCEPT(Finalize)() {
  add_alone("MPI_Finalize", __builtin_return_address(0), "drain");
  return real.MPI_Finalize();
}

TUTTI_INTERCEPT(Type_free)(Handles datatype) {
  forget_type(datatype);
  return real.MPI_Type_free(datatype);
}

TUTTI_INTERCEPT(Comm_free)(Handles comm) {
  return free_communicator(comm, real.MPI_Comm_free);
}

TUTTI_INTERCEPT(Comm_disconnect)(Handles comm) {
  return free_communicator(comm, real.MPI_Comm_disconnect);
}

// The library's own does nothing.
TUTTI_ENTRY_POINTS("MPI_Pcontrol", "tutti_Pcontrol")
extern "C" [[gnu::used, gnu::visibility("hidden")]] int tutti_Pcontrol(int level,
                                                                       const char* maybe_name) {
  add_alone("MPI_Pcontrol", __builtin_return_address(0),
            fmt::format("pcontrol {} \"{}\"", level, region_name(level, maybe_name)));
  return 0;
}

}  // namespace tutti::record
