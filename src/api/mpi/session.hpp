#pragma once

// A session has what a communicator of one rank has: an error handler, hints and a buffer. So that
// is what stands for it.

#include <string_view>

#include "api/mpi/communicator.hpp"
#include "api/mpi/error_handler.hpp"
#include "api/mpi/info.hpp"

namespace tutti::mpi {

using Session = Communicator;

Ref<Session> open_session(Process& process, const Info& hints, const ErrorHandler& handler);
void close_session(Session& session);

inline constexpr int process_set_count = 2;
std::string_view process_set_name(int index);

// Null if no set has that name.
Ref<const Group> find_process_set(Process& process, std::string_view name);

Ref<const Group> group_of_process_set(Session& session, std::string_view name);
Info describe_process_set(const Session& session, std::string_view name);

// What a communicator that is made from groups inherits from: all the run's ranks, with this
// handler. Ranks share groups, so a group cannot name its session: it is the last to have given
// one.
Ref<Communicator> parent_of_groups(Process& process, const ErrorHandler& handler);

// Only the members call these. An empty group gives a null Ref.
Ref<Communicator> create_from_group(Communicator& parent, const Group& group, std::string_view tag);
Ref<Communicator> link_groups(Communicator& parent, const Group& local, int leader,
                              const Group* remote, int remote_leader, std::string_view tag);

}  // namespace tutti::mpi
