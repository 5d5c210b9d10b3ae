// The JSON trace event format, which Perfetto and chrome://tracing read. A rank is a thread.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/spool.hpp"
#include "observe/traces/dated/format.hpp"
#include "observe/traces/dated/state_table.hpp"

namespace tutti::observe {
namespace {

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// Thread 0 would be taken for the idle one.
kernel::Rank thread_of(kernel::Rank rank) {
  return rank + 1;
}

class Perfetto final : public TraceFormat {
 public:
  Perfetto(const std::string& path, Legend legend) : spool_(path), legend_(std::move(legend)) {
    spool_.append(R"({"displayTimeUnit":"ns","otherData":{"tutti_trace":1},"traceEvents":[)"
                  "\n"
                  R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"MPI"}})");
    for (kernel::Rank rank = 0; rank < legend_.ranks; ++rank) {
      const std::string name = fmt::format("rank {} on {}", rank, legend_.host(rank));
      start_event('M', rank, 0);
      spool_.print(R"(,"name":"thread_name","args":{{"name":{}}}}})", json_string(name));
      start_event('M', rank, 0);
      spool_.print(R"(,"name":"thread_sort_index","args":{{"sort_index":{}}}}})", rank);
    }
  }

  void write(const Event& event) override {
    constexpr std::string_view phases = "BEsf";
    start_event(phases[event.kind], event.rank, event.time);
    const Message& message = event.message;
    switch (event.kind) {
      case Event::begin:
      case Event::end:
        return spool_.append(ending_for(event.state));
      case Event::send:
        return spool_.print(
            R"(,"cat":"message","name":"message","id":{},"args":{{"to":{},"tag":{},"bytes":{}}}}})",
            message.serial, message.to, message.tag, message.bytes);
      default:
        return spool_.print(R"(,"cat":"message","name":"message","id":{},"bp":"e"}})",
                            message.serial);
    }
  }

  void publish(sim::Time /*end*/) override {
    spool_.append("\n]}\n");
    spool_.publish();
  }

 private:
  void start_event(char phase, kernel::Rank rank, sim::Time time) {
    spool_.append(",\n");
    spool_.print(R"({{"ph":"{}","pid":1,"tid":{},"ts":{}.{:06})", phase, thread_of(rank),
                 time / sim::microsecond, time % sim::microsecond);
  }

  const std::string& ending_for(State state) {
    return endings_.find_or_make(state, [&] {
      constexpr std::array categories = {"computation", "mpi", "region"};
      return fmt::format(R"(,"cat":"{}","name":{}}})", categories[state.kind],
                         json_string(legend_.state(state)));
    });
  }

  Spool spool_;
  Legend legend_;
  StateTable<std::string> endings_;
};

}  // namespace

std::unique_ptr<TraceFormat> open_perfetto(const std::string& path, Legend legend) {
  return std::make_unique<Perfetto>(path, std::move(legend));
}

}  // namespace tutti::observe
