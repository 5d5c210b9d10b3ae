#include "api/abi/extensions/streams.hpp"

#include <algorithm>
#include <vector>

#include "api/abi/handle_table.hpp"
#include "api/mpi/collective/internal.hpp"
#include "api/mpi/comm/creation.hpp"
#include "api/mpi/comm/details.hpp"

namespace tutti::abi {
namespace {

// The number of communicators that use each.
constinit HandleTable<int> stream_table({MPIX_STREAM_NULL, "MPIX_STREAM_NULL", "a stream",
                                         mpi::ErrorClass::arg});

class AttachedStreams final : public mpi::Object {
 public:
  explicit AttachedStreams(std::span<const MPIX_Stream> given)
      : streams(given.begin(), given.end()) {
    for (const MPIX_Stream stream : streams)
      checked_stream(stream, "a stream");
    count_uses(1);
  }
  ~AttachedStreams() override { count_uses(-1); }

  std::vector<MPIX_Stream> streams;
  std::vector<mpi::Ref<mpi::Communicator>> lanes;  // none, unless it is for multiplexing

 private:
  void count_uses(int change) {
    for (const MPIX_Stream stream : streams) {
      if (int* uses = stream_table.find(stream)) *uses += change;
    }
  }
};

const AttachedStreams* find_streams(const mpi::Communicator& comm) {
  if (!comm.find_details()) return nullptr;
  return static_cast<const AttachedStreams*>(comm.find_details()->streams.get());
}

int largest_among(mpi::Communicator& comm, int own) {
  std::vector<int> all(comm.rank() == 0 ? comm.size() : 1);
  mpi::gather_bytes(comm, &own, all.data(), sizeof own, 0);
  int largest = std::ranges::max(all);
  mpi::bcast_bytes(comm, &largest, sizeof largest, 0);
  return largest;
}

}  // namespace

MPIX_Stream create_stream(const mpi::Info& hints) {
  const std::string* type = hints.find("type");
  if (type && (*type == "cudaStream_t" || *type == "hipStream_t")) refuse_gpu_stream();
  return stream_table.add(0);
}

void free_stream(MPIX_Stream& handle) {
  if (stream_table.at(handle, "stream") > 0)
    mpi::fail(mpi::ErrorClass::other, "a communicator still uses the stream: free that first");
  stream_table.free(handle, "stream");
}

MPIX_Stream checked_stream(MPIX_Stream handle, const char* name) {
  if (handle != MPIX_STREAM_NULL) stream_table.at(handle, name);
  return handle;
}

mpi::Ref<mpi::Communicator> stream_comm(mpi::Communicator& comm, MPIX_Stream stream) {
  mpi::Ref<mpi::Communicator> made = mpi::duplicate(comm);
  made->details().streams = mpi::make_ref<AttachedStreams>(std::span(&stream, 1));
  return made;
}

mpi::Ref<mpi::Communicator> multiplex_comm(mpi::Communicator& comm,
                                           std::span<const MPIX_Stream> streams) {
  if (comm.is_inter()) mpi::fail(mpi::ErrorClass::comm, "comm is an intercommunicator");
  const MPIX_Stream none = MPIX_STREAM_NULL;
  const auto attached =
      mpi::make_ref<AttachedStreams>(streams.empty() ? std::span(&none, 1) : streams);
  attached->lanes.resize(largest_among(comm, static_cast<int>(attached->streams.size())));
  for (mpi::Ref<mpi::Communicator>& lane : attached->lanes)
    lane = mpi::duplicate(comm);
  mpi::Ref<mpi::Communicator> made = mpi::duplicate(comm);
  made->details().streams = attached;
  return made;
}

MPIX_Stream stream_of(const mpi::Communicator& comm, int index) {
  const AttachedStreams* attached = find_streams(comm);
  const bool has_it = attached && index >= 0 && index < std::ssize(attached->streams);
  return has_it ? attached->streams[index] : MPIX_STREAM_NULL;
}

mpi::Communicator& lane_of(mpi::Communicator& comm, int index) {
  const AttachedStreams* attached = find_streams(comm);
  if (!attached || attached->lanes.empty())
    mpi::fail(mpi::ErrorClass::other, "comm must come from MPIX_Stream_comm_create_multiplex");
  if (index < 0 || index >= std::ssize(attached->lanes)) {
    mpi::fail(mpi::ErrorClass::other, "dest_stream_index is {}: it must be 0 to {}", index,
              attached->lanes.size() - 1);
  }
  return *attached->lanes[index];
}

void refuse_gpu_stream() {
  mpi::fail(mpi::ErrorClass::other,
            "it needs a GPU's stream, and Tutti's MPI is like an MPICH that is built without GPUs");
}

}  // namespace tutti::abi
