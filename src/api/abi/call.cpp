#include "api/abi/call.hpp"

#include <cstdio>
#include <cstdlib>
#include <new>
#include <optional>
#include <set>

#include "api/abi/error_codes.hpp"
#include "api/abi/files.hpp"
#include "api/abi/handles.hpp"
#include "api/abi/meanings.hpp"
#include "api/abi/sessions.hpp"
#include "api/abi/windows.hpp"
#include "api/mpi/comm/details.hpp"

namespace tutti::abi {
namespace {

constexpr const char* no_rank_message =
    "no rank is running: start the program with 'tutti run -n RANKS PROGRAM'";

// No other rank runs between keeping a failure and handling it.
std::optional<CodedError> kept_failure;

int end_run(std::uint32_t row, int code, std::string_view message) {
  const std::string text =
      fmt::format("{}: {} ({})", function_name(row), message, name_of_error(code));
  if (!current_process) {
    fmt::print(stderr, "tutti: {}\n", text);
    std::exit(2);
  }
  job().fail(fmt::format("rank {}: {}", current_process->rank(), text));
  return code;
}

// The communicator that keeps the error handler of what a handle stands for.
mpi::Communicator& find_blamed(int handle) {
  if (mpi::Communicator* comm = find_comm(handle)) return *comm;
  if (mpi::Communicator* session = find_session(handle)) return *session;
  if (mpi::Communicator* file = find_file_holder(handle)) return *file;
  if (mpi::Communicator* window = find_window_comm(handle)) return *window;
  return mpi::error_communicator(process());
}

int raise_error(std::uint32_t row, int named, const CodedError& error, bool entered) {
  mpi::Ref<mpi::Communicator> comm = error.comm;
  if (!comm && is_running()) comm = mpi::Ref(find_blamed(named));
  const mpi::ErrorHandler* handler = comm ? mpi::error_handler_of(*comm) : nullptr;
  const bool fatal = !handler || handler->is_fatal();
  if (fatal) end_run(row, error.code, error.what());
  if (entered) leave();
  int code = error.code;
  if (!fatal) mpi::Ref(*handler)->call(*comm, code);
  return code;
}

}  // namespace

void refuse_without_rank() {
  mpi::fail(mpi::ErrorClass::other, no_rank_message);
}

void keep_failure() {
  try {
    throw;
  } catch (const CodedError& error) {
    kept_failure = error;
  } catch (const mpi::Error& error) {
    kept_failure.emplace(value_of(error.error_class()), error.what());
  } catch (const std::bad_alloc&) {
    kept_failure.emplace(MPI_ERR_NO_MEM, "out of memory");
  } catch (const std::length_error&) {
    kept_failure.emplace(MPI_ERR_NO_MEM, "out of memory");
  }
}

int handle_failure(std::uint32_t row, int blamed, bool entered) {
  return raise_error(row, blamed, *std::exchange(kept_failure, std::nullopt), entered);
}

int refuse_outside_mpi(std::uint32_t row) {
  if (!current_process) return end_run(row, MPI_ERR_OTHER, no_rank_message);
  const bool early = stage() == mpi::Process::Stage::before_init;
  return end_run(row, MPI_ERR_OTHER,
                 early ? "called before MPI_Init" : "called after MPI_Finalize");
}

int refuse_unimplemented(std::uint32_t row, int blamed) {
  const std::string_view name = function_name(row);
  const CodedError error(MPI_ERR_UNSUPPORTED_OPERATION, "Tutti does not implement this function");

  // The tool interface has no handlers, and programs do without it when it fails to start.
  const int code = name.starts_with("MPI_T_") ? error.code : raise_error(row, blamed, error, false);

  static std::set<std::uint32_t> named;
  if (named.insert(row).second) {
    fmt::print(stderr, "tutti: {} is not implemented, and returns an error\n", name);
  }
  return code;
}

}  // namespace tutti::abi
