#pragma once

#include "observe/history/listener.hpp"

namespace tutti::observe {

// One line of a trace with dates.
struct Event {
  enum Kind : std::uint8_t {
    begin,
    end,
    send,
    arrival,
    // The rest of a request's life, for the formats that have requests.
    receive,
    completion,
    cancellation,
  };

  sim::Time time = 0;
  kernel::Rank rank = 0;
  Kind kind = begin;
  State state;                  // that begins or ends
  Message message;              // that is sent or arrives
  kernel::RequestId request{};  // of the rank; another may have it once this one is complete
};

}  // namespace tutti::observe
