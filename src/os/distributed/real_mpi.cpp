#include "os/distributed/real_mpi.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "pmpi/library.hpp"

namespace tutti::os {
namespace {

const pmpi::Library& carrier = pmpi::real;

}  // namespace

RealMpi::RealMpi() {
  pmpi::use_launchers_library("--distributed", "tutti run --distributed ...");
}

std::vector<std::string> RealMpi::initialise() {
  int size = 0;
  carrier.MPI_Init(nullptr, nullptr);
  carrier.MPI_Comm_rank(carrier.MPI_COMM_WORLD, &rank_);
  carrier.MPI_Comm_size(carrier.MPI_COMM_WORLD, &size);

  using Name = std::array<char, 256>;
  constexpr int length = sizeof(Name);
  Name own{};
  gethostname(own.data(), length - 1);
  std::vector<Name> all(size);
  carrier.MPI_Allgather(own.data(), length, carrier.MPI_BYTE, all.data(), length, carrier.MPI_BYTE,
                        carrier.MPI_COMM_WORLD);
  std::vector<std::string> hosts(size);
  std::ranges::transform(all, hosts.begin(), [](const Name& name) { return name.data(); });
  return hosts;
}

void RealMpi::finalise() {
  carrier.MPI_Finalize();
}

void RealMpi::abort(int status) {
  carrier.MPI_Abort(carrier.MPI_COMM_WORLD, status);
  _exit(status);
}

void RealMpi::send(Message message) {
  Sending& sending = sending_.emplace_back(Sending{std::move(message.bytes)});
  carrier.MPI_Isend(sending.bytes.data(), static_cast<int>(sending.bytes.size()), carrier.MPI_BYTE,
                    message.peer, message.tag, carrier.MPI_COMM_WORLD, &sending.request);
}

bool RealMpi::has_sent_all() {
  sending_.remove_if([](Sending& each) {
    int is_done = 0;
    carrier.MPI_Test(&each.request, &is_done, carrier.MPI_STATUS_IGNORE);
    return is_done != 0;
  });
  return sending_.empty();
}

std::optional<RealMpi::Message> RealMpi::receive() {
  int has_come = 0;
  pmpi::Status room;
  const pmpi::Statuses status = &room;
  carrier.MPI_Iprobe(carrier.MPI_ANY_SOURCE, carrier.MPI_ANY_TAG, carrier.MPI_COMM_WORLD, &has_come,
                     status);
  if (has_come == 0) return std::nullopt;

  int size = 0;
  carrier.MPI_Get_count(status, carrier.MPI_BYTE, &size);
  Message message{status.source(), status.tag(), std::vector<std::byte>(size)};
  carrier.MPI_Recv(message.bytes.data(), size, carrier.MPI_BYTE, message.peer, message.tag,
                   carrier.MPI_COMM_WORLD, status);
  return message;
}

}  // namespace tutti::os
