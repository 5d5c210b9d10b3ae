#include "api/abi/spawning.hpp"

#include <algorithm>

#include "api/abi/handles.hpp"
#include "api/mpi/comm/spawning.hpp"

namespace tutti::abi {
namespace {

struct Parent {
  mpi::Ref<mpi::Communicator> comm;
};

std::vector<mpi::Application> commands_in(const SpawnArguments& given) {
  using mpi::ErrorClass;
  if (given.count < 1)
    mpi::fail(ErrorClass::arg, "count is {}: it must be at least 1", given.count);
  if (!given.commands || !given.ranks || !given.hints)
    mpi::fail(ErrorClass::arg, "the root has passed a null pointer for an array");
  std::vector<mpi::Application> commands;
  for (int index = 0; index < given.count; ++index) {
    if (!given.commands[index]) mpi::fail(ErrorClass::arg, "a command is a null pointer");
    std::vector<std::string> words{given.commands[index]};
    for (char** word = given.arguments ? given.arguments[index] : nullptr; word && *word; ++word)
      words.emplace_back(*word);
    commands.push_back(mpi::find_program(std::move(words), given.ranks[index],
                                         to_hints(given.hints[index], "info")));
  }
  return commands;
}

}  // namespace

mpi::Ref<mpi::Communicator> spawn_ranks(const SpawnArguments& given, int root,
                                        mpi::Communicator& comm, int* error_codes) {
  if (error_codes && comm.rank() == root && given.ranks) {
    int* next = error_codes;
    for (int index = 0; index < given.count; ++index)
      next = std::fill_n(next, given.ranks[index], MPI_ERR_SPAWN);
  }
  mpi::Ref<mpi::Communicator> children = mpi::spawn(comm, root, [&] { return commands_in(given); });
  if (error_codes) std::fill_n(error_codes, children->peer_count(), MPI_SUCCESS);
  return children;
}

void join_parent() {
  const mpi::Ref<mpi::Communicator> parent = mpi::meet_parent(process());
  if (new_handle(parent) != MPI_COMM_NULL) process().local<Parent>().comm = parent;
}

MPI_Comm parent_handle() {
  const Parent* const parent = process().find_local<Parent>();
  const bool is_held = parent && find_comm(parent->comm->handle()) == parent->comm.get();
  return is_held ? parent->comm->handle() : MPI_COMM_NULL;
}

}  // namespace tutti::abi
