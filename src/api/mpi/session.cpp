#include "api/mpi/session.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include "api/mpi/comm/creation.hpp"
#include "api/mpi/comm/details.hpp"
#include "api/mpi/comm/linking.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/p2p/freed_requests.hpp"
#include "api/mpi/process.hpp"

namespace tutti::mpi {
namespace {

constexpr std::string_view world_set = "mpi://WORLD";
constexpr std::string_view self_set = "mpi://SELF";

constexpr std::string_view thread_level_names[] = {"MPI_THREAD_SINGLE", "MPI_THREAD_FUNNELED",
                                                   "MPI_THREAD_SERIALIZED", "MPI_THREAD_MULTIPLE"};

struct SessionState {
  int open = 0;
  Ref<Session> last_to_give_a_group;
};

std::string_view granted_thread_level(const std::string* wanted) {
  if (!wanted) return "MPI_THREAD_MULTIPLE";
  if (std::ranges::count(thread_level_names, *wanted) == 0) {
    fail(ErrorClass::arg, "thread_level is '{}': it must be one such as MPI_THREAD_SINGLE",
         *wanted);
  }
  return *wanted;
}

bool same_but_for_case(std::string_view left, std::string_view right) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return std::ranges::equal(left, right, {}, lower, lower);
}

Ref<const Group> process_set(const Session& session, std::string_view name) {
  Ref<const Group> set = find_process_set(session.process(), name);
  if (!set) {
    fail(ErrorClass::arg, "there is no process set '{}': there are {} and {}", name, world_set,
         self_set);
  }
  return set;
}

std::uint32_t number_of_tag(std::string_view tag) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>()(tag));
}

}  // namespace

Ref<Session> open_session(Process& process, const Info& hints, const ErrorHandler& handler) {
  auto session = make_ref<Session>(process, process.self().group(), 0, kernel::self_context);
  CommunicatorDetails& details = session->details();
  details.error_handler = Ref(handler);
  details.hints.set("thread_level", granted_thread_level(hints.find("thread_level")));
  add_memory_kinds(details.hints);
  process.open();
  ++process.local<SessionState>().open;
  return session;
}

void close_session(Session& session) {
  Process& process = session.process();
  detach_buffer(session);
  auto& state = process.local<SessionState>();
  if (state.last_to_give_a_group.get() == &session) state.last_to_give_a_group = {};
  if (--state.open == 0 && process.stage() != Process::Stage::running) {
    wait_for_freed_sends(process);
  }
  process.close();
}

std::string_view process_set_name(int index) {
  if (index < 0 || index >= process_set_count) {
    fail(ErrorClass::arg, "n is {}: it must be from 0 to {}", index, process_set_count - 1);
  }
  return index == 0 ? world_set : self_set;
}

Ref<const Group> find_process_set(Process& process, std::string_view name) {
  if (same_but_for_case(name, world_set)) return process.job().world_group();
  return same_but_for_case(name, self_set) ? process.self().group() : Ref<const Group>();
}

Ref<const Group> group_of_process_set(Session& session, std::string_view name) {
  session.process().local<SessionState>().last_to_give_a_group = Ref(session);
  return process_set(session, name);
}

Info describe_process_set(const Session& session, std::string_view name) {
  Info info;
  info.set("mpi_size", std::to_string(process_set(session, name)->size()));
  return info;
}

Ref<Communicator> parent_of_groups(Process& process, const ErrorHandler& handler) {
  Ref<Communicator> parent = process.new_universe();
  parent->details().error_handler = Ref(handler);
  parent->details().session = process.local<SessionState>().last_to_give_a_group;
  return parent;
}

Ref<Communicator> create_from_group(Communicator& parent, const Group& group,
                                    std::string_view tag) {
  if (group.size() > 0 && !group.rank_of(parent.rank())) {
    fail(ErrorClass::group, "this rank is not in the group: only its members make this call");
  }
  return create_among(parent, group, number_of_tag(tag));
}

Ref<Communicator> link_groups(Communicator& parent, const Group& local, int leader,
                              const Group* remote, int remote_leader, std::string_view tag) {
  if (local.size() == 0 || (remote && remote->size() == 0)) return {};
  const auto find_remote = [&] {
    if (!remote) fail(ErrorClass::arg, "remote_group is MPI_GROUP_NULL at the local leader");
    check_member(*remote, remote_leader);
    return RemoteLeader{parent, remote->world_rank(remote_leader)};
  };
  return link(*create_from_group(parent, local, tag), leader, find_remote, number_of_tag(tag));
}

}  // namespace tutti::mpi
