#include "frontends/record/session.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <random>

#include "base/input_error.hpp"
#include "base/spool.hpp"
#include "base/text.hpp"
#include "frontends/record/communicators.hpp"
#include "frontends/record/requests.hpp"
#include "observe/traces/replayable/parts/assembler.hpp"
#include "pmpi/intercept.hpp"

namespace tutti::record {
namespace {

struct Session {
  std::string path;
  trace::PartsIndex index;
  Handle comm;  // so that the recorder's messages never meet the program's
  int rank = 0;
};

Session* session = nullptr;

void say(std::string_view text) {
  write_error(fmt::format("tutti: {}\n", text));
}

// A run that is killed from now on has a trace.
void open_parts() try {
  int threads = 0;
  real.MPI_Query_thread(&threads);
  trace::PartsIndex& index = session->index;
  index.folder = trace::PartsIndex::folder_for(session->path);
  index.run = std::random_device()();
  real.MPI_Bcast(&index.run, sizeof index.run, real.MPI_BYTE, 0, session->comm);
  recorder = new Recorder(index, session->rank, threads == real.MPI_THREAD_MULTIPLE);
  real.MPI_Barrier(session->comm);
  if (session->rank != 0) return;
  OutputFile(session->path).write(index.text());
  remove_stale_parts(index);
} catch (const InputError& error) {
  pmpi::end_job(error.what());
}

// Parts travel by MPI, so hosts need not share their files. The last message is empty, and its tag
// says whether the part was whole.
void send_part() {
  real.MPI_Recv(nullptr, 0, real.MPI_BYTE, 0, 0, session->comm, real.MPI_STATUS_IGNORE);
  int has_failed = 0;
  try {
    read_part(session->index, session->rank, [](std::string_view block) {
      real.MPI_Ssend(block.data(), static_cast<int>(block.size()), real.MPI_BYTE, 0, 0,
                     session->comm);
    });
  } catch (const InputError& error) {
    say(error.what());
    has_failed = 1;
  }
  real.MPI_Send(nullptr, 0, real.MPI_BYTE, 0, has_failed, session->comm);
}

// False if the rank could not read it.
bool receive_part(int rank, const std::function<void(std::string_view)>& take) {
  real.MPI_Send(nullptr, 0, real.MPI_BYTE, rank, 0, session->comm);
  for (std::string block;; take(block)) {
    pmpi::Status room;
    const Statuses status = &room;
    int bytes = 0;
    real.MPI_Probe(rank, real.MPI_ANY_TAG, session->comm, status);
    real.MPI_Get_count(status, real.MPI_BYTE, &bytes);
    block.resize(bytes);
    real.MPI_Recv(block.data(), bytes, real.MPI_BYTE, rank, status.tag(), session->comm, status);
    if (bytes == 0) return status.tag() == 0;
  }
}

// After a failure it still takes all parts, since their ranks wait for that.
bool write_trace() {
  bool is_whole = true;
  const auto attempt = [&](auto step) {
    try {
      if (is_whole) step();
    } catch (const InputError& error) {
      say(error.what());
      is_whole = false;
    }
  };
  const int ranks = session->index.ranks;
  std::optional<Spool> file;
  std::optional<trace::Assembler> assembler;
  attempt([&] {
    file.emplace(session->path);
    assembler.emplace(ranks, [&](std::string_view bytes) { file->append(bytes); });
    read_part(session->index, 0, [&](std::string_view block) { assembler->add(0, block); });
  });
  for (int rank = 1; rank < ranks; ++rank) {
    const auto take = [&](std::string_view block) {
      attempt([&] { assembler->add(rank, block); });
    };
    if (!receive_part(rank, take)) is_whole = false;
  }
  attempt([&] {
    const std::vector<std::string> notes = assembler->finish();
    file->publish();
    std::string text = fmt::format("recorded {} in '{}'", counted(ranks, "rank"), session->path);
    for (const std::string& note : notes)
      text += "\n  " + note;
    say(text);
  });
  if (!is_whole) say(fmt::format("the trace stays in its parts, in '{}'", session->index.folder));
  return is_whole;
}

// MPI_Finalize first deletes the attributes of MPI_COMM_SELF, the oldest last. So this comes after
// the program's own callbacks, which may still communicate.
int finish_recording(Handle /*comm*/, int /*key*/, void* /*value*/, void* /*state*/) {
  recorder->finish();
  std::unique_ptr<Recorder> finished(std::exchange(recorder, nullptr));
  int is_written = session->rank == 0 && write_trace();
  if (session->rank != 0) send_part();
  real.MPI_Bcast(&is_written, 1, real.MPI_INT, 0, session->comm);
  if (is_written) finished->part().remove();
  finished.reset();  // a network file system keeps a file that is open
  rmdir(session->index.folder.c_str());
  return real.MPI_Comm_free(&session->comm);
}

void poll_nothing() {
  const auto nothing = [] { return real.MPI_SUCCESS; };
  const int flag = 0;
  Handle request;
  Statuses status = real.MPI_STATUS_IGNORE;
  Call call("MPI_Test", nullptr, nothing);
  complete(call, 1, &request, status, {.flag = &flag, .polls = true});
}

int copy_nothing(Handle /*comm*/, int /*key*/, void* /*state*/, void* /*value*/, void* /*copy*/,
                 int* is_copied) {
  *is_copied = 0;
  return real.MPI_SUCCESS;
}

}  // namespace

// The variable is removed, so that no program which this one starts writes over its trace.
int start_recording(int result) {
  const char* const path = std::getenv(trace::path_variable);
  if (result != real.MPI_SUCCESS || !path) return result;
  auto started = std::make_unique<Session>(Session{path});
  unsetenv(trace::path_variable);
  Handle parent;
  real.MPI_Comm_get_parent(&parent);
  if (parent != real.MPI_COMM_NULL) return result;

  session = started.release();
  real.MPI_Comm_rank(real.MPI_COMM_WORLD, &session->rank);
  real.MPI_Comm_size(real.MPI_COMM_WORLD, &session->index.ranks);
  real.MPI_Comm_dup(real.MPI_COMM_WORLD, &session->comm);
  open_parts();
  add_predefined_communicators();
  recorder->measure_overhead(poll_nothing);
  int key = 0;
  real.MPI_Comm_create_keyval(reinterpret_cast<void*>(copy_nothing),
                              reinterpret_cast<void*>(finish_recording), &key, nullptr);
  real.MPI_Comm_set_attr(real.MPI_COMM_SELF, key, nullptr);
  real.MPI_Comm_free_keyval(&key);
  real.MPI_Barrier(session->comm);
  recorder->start_clock();
  return result;
}

void warn_if_too_early(const char* function) {
  static std::atomic_flag has_warned;
  if (session || !std::getenv(trace::path_variable) || has_warned.test_and_set()) return;
  say(fmt::format("{} is not recorded: a trace starts with MPI_Init", function));
}

}  // namespace tutti::record
