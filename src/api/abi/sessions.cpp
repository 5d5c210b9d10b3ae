#include "api/abi/sessions.hpp"

#include "api/abi/error_handlers.hpp"
#include "api/abi/handle_table.hpp"
#include "api/mpi/comm/creation.hpp"

namespace tutti::abi {
namespace {

constinit HandleTable<mpi::Ref<mpi::Session>> session_table({MPI_SESSION_NULL, "MPI_SESSION_NULL",
                                                             "a session",
                                                             mpi::ErrorClass::session});

// Errors go to the handler, which is told that there is no object yet.
auto under_handler(const mpi::ErrorHandler& handler, int null_handle, auto work) {
  const mpi::Ref<mpi::Communicator> parent = mpi::parent_of_groups(process(), handler);
  parent->set_handle(null_handle);
  return blaming(*parent, [&] { return work(*parent); });
}

mpi::Ref<mpi::Communicator> from_groups(const FromGroups& call, auto make) {
  return under_handler(call.errhandler, MPI_COMM_NULL, [&](mpi::Communicator& parent) {
    const mpi::Info hints = to_hints(call.info, "info");
    const std::string_view tag = &required(call.stringtag, "stringtag");
    if (tag.size() > MPI_MAX_STRINGTAG_LEN) {
      mpi::fail(mpi::ErrorClass::arg, "stringtag has {} characters: it must have at most {}",
                tag.size(), MPI_MAX_STRINGTAG_LEN);
    }
    const mpi::Ref<mpi::Communicator> made = make(parent, tag);
    return made ? mpi::with_hints(made, hints) : made;
  });
}

}  // namespace

mpi::Session* find_session(MPI_Session handle) {
  const auto* found = session_table.find(handle);
  return found ? found->get() : nullptr;
}

mpi::Session& to_session(MPI_Session handle) {
  return *session_table.at(handle, "session");
}

MPI_Session open_session(MPI_Info info, const mpi::ErrorHandler& handler) {
  const auto session = under_handler(handler, MPI_SESSION_NULL, [&](mpi::Communicator& /*parent*/) {
    return mpi::open_session(process(), to_hints(info, "info"), handler);
  });
  session->set_handle(session_table.add(session));
  return session->handle();
}

void close_session(MPI_Session& handle) {
  mpi::close_session(to_session(handle));
  session_table.free(handle, "session");
}

mpi::Ref<mpi::Communicator> comm_from_group(MPI_Group group, const FromGroups& call) {
  return from_groups(call, [&](mpi::Communicator& parent, std::string_view tag) {
    return mpi::create_from_group(parent, to_group(group, "group"), tag);
  });
}

mpi::Ref<mpi::Communicator> intercomm_from_groups(MPI_Group local_group, int local_leader,
                                                  MPI_Group remote_group, int remote_leader,
                                                  const FromGroups& call) {
  return from_groups(call, [&](mpi::Communicator& parent, std::string_view tag) {
    const mpi::Group* remote =
        remote_group == MPI_GROUP_NULL ? nullptr : &to_group(remote_group, "remote_group");
    return mpi::link_groups(parent, to_group(local_group, "local_group"), local_leader, remote,
                            remote_leader, tag);
  });
}

}  // namespace tutti::abi
