#include "observe/traces/dated/otf2_program/archive.hpp"

#include <fmt/core.h>
#include <otf2/otf2.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <stdexcept>

#include "observe/traces/dated/otf2_program/events.hpp"

namespace tutti::observe::otf2 {
namespace {

// The library's first complaint. Some failures to write reach only its error callback.
OTF2_ErrorCode first_failure = OTF2_SUCCESS;

OTF2_ErrorCode note_failure(void* /*data*/, const char* /*file*/, std::uint64_t /*line*/,
                            const char* /*function*/, OTF2_ErrorCode code, const char* /*format*/,
                            va_list /*arguments*/) {
  if (first_failure == OTF2_SUCCESS && code > OTF2_SUCCESS) first_failure = code;
  return code;
}

void check(OTF2_ErrorCode code) {
  if (first_failure != OTF2_SUCCESS) code = first_failure;
  if (code != OTF2_SUCCESS) throw std::runtime_error(OTF2_Error_GetDescription(code));
}

template <class Handle>
Handle* checked(Handle* handle) {
  check(handle ? OTF2_SUCCESS : OTF2_ERROR_INVALID);
  return handle;
}

OTF2_FlushType always_flush(void* /*data*/, OTF2_FileType /*type*/, OTF2_LocationRef /*location*/,
                            void* /*caller*/, bool /*is_final*/) {
  return OTF2_FLUSH;
}

// Gives the number of each rank's events. Only one rank's buffer exists at a time.
std::vector<std::uint64_t> write_events(OTF2_Archive* archive, const Draft& draft) {
  std::vector<std::uint64_t> counts(draft.footer().ranks);
  check(OTF2_Archive_OpenEvtFiles(archive));
  for (kernel::Rank rank = 0; rank < draft.footer().ranks; ++rank) {
    OTF2_EvtWriter* const writer = checked(OTF2_Archive_GetEvtWriter(archive, rank));
    check(write_rank(writer, draft, rank));
    check(OTF2_EvtWriter_GetNumberOfEvents(writer, &counts[rank]));
    check(OTF2_Archive_CloseEvtWriter(archive, writer));
  }
  check(OTF2_Archive_CloseEvtFiles(archive));
  return counts;
}

// They are empty, but readers expect them.
void write_local_definitions(OTF2_Archive* archive, kernel::Rank ranks) {
  check(OTF2_Archive_OpenDefFiles(archive));
  for (kernel::Rank rank = 0; rank < ranks; ++rank)
    check(OTF2_Archive_CloseDefWriter(archive, checked(OTF2_Archive_GetDefWriter(archive, rank))));
  check(OTF2_Archive_CloseDefFiles(archive));
}

class Definitions {
 public:
  Definitions(OTF2_Archive* archive, const Draft& draft)
      : writer_(checked(OTF2_Archive_GetGlobalDefWriter(archive))), draft_(draft) {}

  void write(std::span<const std::uint64_t> event_counts) {
    check(OTF2_GlobalDefWriter_WriteClockProperties(writer_, sim::second, 0, draft_.footer().end,
                                                    OTF2_UNDEFINED_TIMESTAMP));
    write_regions();
    write_ranks(event_counts);
    write_communicators();
  }

 private:
  OTF2_StringRef string(const std::string& text) {
    const auto [entry, is_new] = strings_.try_emplace(text, strings_.size());
    if (is_new) check(OTF2_GlobalDefWriter_WriteString(writer_, entry->second, text.c_str()));
    return entry->second;
  }

  void write_regions() {
    OTF2_RegionRef next = 0;
    for (const Draft::Region& region : draft_.regions()) {
      const bool is_call = region.kind == State::call;
      const OTF2_StringRef name = string(region.name);
      check(OTF2_GlobalDefWriter_WriteRegion(
          writer_, next++, name, name, string(""),
          is_call ? OTF2_REGION_ROLE_FUNCTION : OTF2_REGION_ROLE_CODE,
          is_call ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER, OTF2_REGION_FLAG_NONE,
          OTF2_UNDEFINED_STRING, 0, 0));
    }
  }

  OTF2_SystemTreeNodeRef node_of(const char* host) {
    const auto [entry, is_new] = nodes_.try_emplace(host, nodes_.size() + 1);
    if (is_new) {
      const OTF2_StringRef name = string(host);
      check(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer_, entry->second, name, string("node"),
                                                     machine));
    }
    return entry->second;
  }

  void write_ranks(std::span<const std::uint64_t> event_counts) {
    const OTF2_StringRef machine_name = string("machine");
    check(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer_, machine, machine_name, machine_name,
                                                   OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    for (kernel::Rank rank = 0; rank < draft_.footer().ranks; ++rank) {
      const OTF2_StringRef name = string(fmt::format("rank {}", rank));
      check(OTF2_GlobalDefWriter_WriteLocationGroup(
          writer_, rank, name, OTF2_LOCATION_GROUP_TYPE_PROCESS, node_of(draft_.host_of(rank)),
          OTF2_UNDEFINED_LOCATION_GROUP));
      check(OTF2_GlobalDefWriter_WriteLocation(writer_, rank, name, OTF2_LOCATION_TYPE_CPU_THREAD,
                                               event_counts[rank], rank));
    }
  }

  // Each has all ranks, since peers are given as ranks of the world. They only keep messages apart.
  void write_communicators() {
    constexpr OTF2_GroupRef locations = 0;
    constexpr OTF2_GroupRef world = 1;
    std::vector<std::uint64_t> ranks(draft_.footer().ranks);
    std::iota(ranks.begin(), ranks.end(), 0);
    for (const OTF2_GroupRef group : {locations, world}) {
      check(OTF2_GlobalDefWriter_WriteGroup(
          writer_, group, string(""),
          group == world ? OTF2_GROUP_TYPE_COMM_GROUP : OTF2_GROUP_TYPE_COMM_LOCATIONS,
          OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, ranks.size(), ranks.data()));
    }
    for (OTF2_CommRef comm = 0; comm < draft_.footer().communicators; ++comm) {
      const std::string name = comm == 0 ? "MPI_COMM_WORLD" : fmt::format("context {}", comm);
      check(OTF2_GlobalDefWriter_WriteComm(writer_, comm, string(name), world, OTF2_UNDEFINED_COMM,
                                           OTF2_COMM_FLAG_NONE));
    }
  }

  static constexpr OTF2_SystemTreeNodeRef machine = 0;

  OTF2_GlobalDefWriter* writer_;
  const Draft& draft_;
  std::map<std::string, OTF2_StringRef> strings_;
  std::map<std::string, OTF2_SystemTreeNodeRef> nodes_;
};

// One chunk must hold the list of all ranks.
std::uint64_t definition_chunk_bytes(kernel::Rank ranks) {
  constexpr std::uint64_t bytes_per_rank = 10;
  return std::clamp(bytes_per_rank * ranks, OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_MAX);
}

}  // namespace

void write_archive(const Draft& draft, const std::string& folder, const std::string& name) {
  OTF2_Error_RegisterCallback(note_failure, nullptr);
  const kernel::Rank ranks = draft.footer().ranks;
  OTF2_Archive* const archive = checked(OTF2_Archive_Open(
      folder.c_str(), name.c_str(), OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
      definition_chunk_bytes(ranks), OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE));
  const OTF2_FlushCallbacks flushing{always_flush, nullptr};
  check(OTF2_Archive_SetFlushCallbacks(archive, &flushing, nullptr));
  check(OTF2_Archive_SetSerialCollectiveCallbacks(archive));
  check(OTF2_Archive_SetCreator(archive, "Tutti"));

  const std::vector<std::uint64_t> event_counts = write_events(archive, draft);
  write_local_definitions(archive, ranks);
  Definitions(archive, draft).write(event_counts);
  check(OTF2_Archive_Close(archive));
}

}  // namespace tutti::observe::otf2
