#include "os/distributed/real_mpi.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/input_error.hpp"

namespace tutti::os {
namespace {

constexpr const char* library_variable = "TUTTI_REAL_MPI";

bool is_set(const char* variable) {
  return std::getenv(variable) != nullptr;
}

// Slurm's PMIx serves both families, so then it is the one that is found first.
std::vector<std::string> names_of_libraries() {
  if (is_set("OMPI_COMM_WORLD_SIZE")) return {"libmpi.so.40"};
  if (is_set("PMIX_RANK")) return {"libmpi.so.40", "libmpi.so.12", "libmpich.so.12"};
  if (is_set("PMI_RANK") || is_set("PMI_ID")) return {"libmpi.so.12", "libmpich.so.12"};
  if (is_set("SLURM_STEP_ID")) {
    throw InputError("--distributed needs srun to start MPI: give it --mpi=pmix or --mpi=pmi2");
  }
  throw InputError("--distributed needs a real launcher: mpiexec -n 4 tutti run --distributed ...");
}

// Tutti's own libraries have the same names. Most of them are empty.
void* open_real(const std::string& name) {
  void* const library = dlopen(name.c_str(), RTLD_LAZY | RTLD_GLOBAL);
  if (library == nullptr) return nullptr;
  if (dlsym(library, "MPI_Init") != nullptr && dlsym(library, "tutti_threading") == nullptr)
    return library;
  dlclose(library);
  return nullptr;
}

// The launcher's daemon is this process's parent, and its own library lies beside it.
void* load_real_mpi() {
  if (const char* const given = std::getenv(library_variable)) {
    if (void* const library = open_real(given)) return library;
    throw InputError("{}='{}' is no MPI library that can be loaded", library_variable, given);
  }
  const std::vector<std::string> names = names_of_libraries();
  std::error_code unknown;
  const std::filesystem::path daemon =
      std::filesystem::read_symlink(fmt::format("/proc/{}/exe", getppid()), unknown);
  for (const std::filesystem::path& folder : {daemon.parent_path().parent_path() / "lib", {}}) {
    for (const std::string& name : names) {
      if (void* const library = open_real(folder / name)) return library;
    }
  }
  throw InputError("cannot find the launcher's MPI library, {}; put its path in {}", names.front(),
                   library_variable);
}

}  // namespace

RealMpi::RealMpi() : library_(load_real_mpi()) {
  const auto address = [this](const char* name) {
    return reinterpret_cast<Handle>(dlsym(library_, name));
  };
  if (address("ompi_mpi_comm_world") == 0) return;
  world_ = address("ompi_mpi_comm_world");
  byte_ = address("ompi_mpi_byte");
  any_source_ = -1;
  source_in_status_ = 0;
}

template <class... Arguments>
void RealMpi::call(const char* name, Arguments... arguments) {
  auto known = std::ranges::find(functions_, name, &std::pair<const char*, void*>::first);
  if (known == functions_.end()) known = functions_.insert(known, {name, dlsym(library_, name)});
  reinterpret_cast<int (*)(Arguments...)>(known->second)(arguments...);
}

std::vector<std::string> RealMpi::initialise() {
  int size = 0;
  call("MPI_Init", nullptr, nullptr);
  call("MPI_Comm_rank", world_, &rank_);
  call("MPI_Comm_size", world_, &size);

  using Name = std::array<char, 256>;
  constexpr int length = sizeof(Name);
  Name own{};
  gethostname(own.data(), length - 1);
  std::vector<Name> all(size);
  call("MPI_Allgather", own.data(), length, byte_, all.data(), length, byte_, world_);
  std::vector<std::string> hosts(size);
  std::ranges::transform(all, hosts.begin(), [](const Name& name) { return name.data(); });
  return hosts;
}

void RealMpi::finalise() {
  call("MPI_Finalize");
}

void RealMpi::abort(int status) {
  call("MPI_Abort", world_, status);
  _exit(status);
}

void RealMpi::send(Message message) {
  Sending& sending = sending_.emplace_back(Sending{std::move(message.bytes)});
  call("MPI_Isend", sending.bytes.data(), static_cast<int>(sending.bytes.size()), byte_,
       message.peer, message.tag, world_, &sending.request);
}

bool RealMpi::has_sent_all() {
  sending_.remove_if([this](Sending& each) {
    int is_done = 0;
    alignas(Handle) Status status{};
    call("MPI_Test", &each.request, &is_done, status.data());
    return is_done != 0;
  });
  return sending_.empty();
}

std::optional<RealMpi::Message> RealMpi::receive() {
  constexpr int any_tag = -1;
  int has_come = 0;
  alignas(Handle) Status status{};
  call("MPI_Iprobe", any_source_, any_tag, world_, &has_come, status.data());
  if (has_come == 0) return std::nullopt;

  int size = 0;
  call("MPI_Get_count", status.data(), byte_, &size);
  Message message{status[source_in_status_], status[source_in_status_ + 1],
                  std::vector<std::byte>(size)};
  call("MPI_Recv", message.bytes.data(), size, byte_, message.peer, message.tag, world_,
       status.data());
  return message;
}

}  // namespace tutti::os
