#include "api/mpi/comm/spawning.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "api/mpi/comm/details.hpp"
#include "api/mpi/comm/linking.hpp"
#include "api/mpi/comm/services.hpp"
#include "api/mpi/error.hpp"
#include "base/text.hpp"

namespace tutti::mpi {

kernel::Rank Job::spawn(const World& /*world*/, std::span<const Application> /*commands*/) {
  mpi::fail(ErrorClass::spawn, "ranks on fibers cannot start others; add '--ranks-as processes'");
}

Application find_program(std::vector<std::string> arguments, int ranks, const Info& hints) {
  namespace fs = std::filesystem;
  if (ranks < 1) fail(ErrorClass::arg, "maxprocs is {}: it must be at least 1", ranks);
  const auto hint = [&](const char* key) { return hints.find(key) ? *hints.find(key) : ""; };
  std::error_code unknown;
  const fs::path here = fs::current_path(unknown);
  const fs::path directory = here / hint("wdir");
  if (!fs::is_directory(directory, unknown))
    fail(ErrorClass::spawn, "the hint wdir is '{}', which is no folder", hint("wdir"));

  const std::string name = arguments.front();
  const char* const own_path = std::getenv("PATH");
  const std::string folders = name.find('/') != name.npos
                                  ? "."
                                  : fmt::format("{}:{}:.", hint("path"), own_path ? own_path : "");
  for (const std::string_view folder : tutti::split(folders, ':')) {
    for (const fs::path& path : {directory / folder / name, here / folder / name}) {
      if (!folder.empty() && fs::is_regular_file(path, unknown) && access(path.c_str(), X_OK) == 0)
        return {path, std::move(arguments), directory, ranks};
    }
  }
  fail(ErrorClass::spawn, "there is no program '{}' on the PATH or in the working directory", name);
}

Ref<Communicator> spawn(Communicator& comm, int root,
                        const std::function<std::vector<Application>()>& commands) {
  return accept_children(comm, root, [&](std::uint32_t port) {
    Process& process = comm.process();
    const std::vector<Application> all = commands();
    World world{.context = process.port().new_context(), .parent = process.rank(), .port = port};
    for (const Application& command : all)
      world.size += std::min(command.ranks, process.job().most_ranks());
    world.first = process.job().spawn(world, all);
    pass_services_on(process, world);
  });
}

Ref<Communicator> meet_parent(Process& process) {
  if (process.job().world().parent == kernel::unknown_rank) return {};
  Ref<Communicator> parent = connect_to_parent(process);
  set_name(*parent, "MPI_COMM_PARENT");
  return parent;
}

}  // namespace tutti::mpi
