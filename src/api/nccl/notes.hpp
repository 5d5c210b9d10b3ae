#pragma once

// What ranks tell of their NCCL calls, so that a mistake or a hang can be explained. It is all
// plain data.

#include <cstdint>
#include <string>
#include <string_view>

#include "coll/language/call.hpp"
#include "kernel/vocabulary.hpp"

namespace tutti::nccl {

enum class Kind : std::uint8_t { collective, send, receive, meeting };

// The arguments of a call, besides its size and its peer.
struct Manner {
  static constexpr std::uint8_t no_op = 7;

  std::int32_t stream = 0;  // 0 for the default one
  std::int8_t gpu = 0;
  std::uint8_t type = 0;
  std::uint8_t op = no_op;
  bool has_root = false;
};

struct CallNote {
  std::uint64_t id = 0;  // within its rank
  kernel::CallSite site;
  Kind kind = Kind::collective;
  coll::Collective collective{};
  Manner manner;
  std::uint64_t bytes = 0;
  kernel::ContextId context = 0;
  std::int32_t sequence = 0;  // among the collectives, the meetings, or the messages of one pair
  std::int32_t member = 0;
  std::int32_t members = 0;
  std::int32_t peer = 0;  // or the root
};

enum class Stage : std::uint8_t {
  queued,
  started,
  ended,
  joined,  // the rank has become that member of that communicator
};

class Listener {
 public:
  virtual ~Listener() = default;
  virtual void note_nccl_call(const CallNote& note, Stage stage) = 0;
};

// Null outside a run.
inline Listener* listener = nullptr;

// "1,024 ncclFloat32, ncclSum, root 0"
std::string describe_arguments(const Manner& manner, std::uint64_t bytes, int root);

// Such as "ncclAllReduce", for the `function` of a kernel::CallSite. CUDA's come before these.
inline constexpr std::uint32_t first_row = 1 << 13;
std::string_view function_name(std::uint32_t row);

}  // namespace tutti::nccl
