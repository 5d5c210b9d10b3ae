#pragma once

#include <functional>
#include <memory>
#include <string>

#include "observe/traces/dated/event.hpp"

namespace tutti::observe {

// What a trace calls the things in it. Any of the texts may be a user's.
struct Legend {
  kernel::Rank ranks = 0;
  std::function<std::string(kernel::Rank)> host;
  std::function<std::string(State)> state;
};

// Writes events to a file that appears, whole, when it is published.
class TraceFormat {
 public:
  virtual ~TraceFormat() = default;

  // If not, it gets only states and messages.
  virtual bool has_requests() const { return false; }

  // In the order of their times.
  virtual void write(const Event& event) = 0;

  // Throws InputError.
  virtual void publish(sim::Time end) = 0;
};

// Each throws InputError if it could not write there.
std::unique_ptr<TraceFormat> open_perfetto(const std::string& path, Legend legend);
std::unique_ptr<TraceFormat> open_paje(const std::string& path, Legend legend);
std::unique_ptr<TraceFormat> open_otf2(const std::string& path, Legend legend);

}  // namespace tutti::observe
