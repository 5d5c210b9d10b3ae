#pragma once

#include <memory>

#include "kernel/vocabulary.hpp"

namespace tutti::drivers {

// What a rank does in the background to complete a request. It must last until then.
class Errand {
 public:
  virtual ~Errand() = default;
};

// A request of a replay.
struct Pending {
  kernel::RequestId id{};
  std::unique_ptr<Errand> errand;  // none for a message
};

}  // namespace tutti::drivers
