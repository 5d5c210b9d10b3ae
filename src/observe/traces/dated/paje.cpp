// The Paje format. Events, types and containers have the numbers and names that SMPI's users know.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/spool.hpp"
#include "observe/traces/dated/format.hpp"
#include "observe/traces/dated/state_table.hpp"

namespace tutti::observe {
namespace {

struct PajeEvent {
  int number;
  std::string_view name;
  std::vector<std::string_view> fields;
};

std::string paje_definitions() {
  const std::vector<PajeEvent> events = {
      {0, "DefineContainerType", {"Alias", "Type", "Name"}},
      {2, "DefineStateType", {"Alias", "Type", "Name"}},
      {4, "DefineLinkType", {"Alias", "Type", "StartContainerType", "EndContainerType", "Name"}},
      {5, "DefineEntityValue", {"Alias", "Type", "Name", "Color"}},
      {6, "CreateContainer", {"Time", "Alias", "Type", "Container", "Name"}},
      {7, "DestroyContainer", {"Time", "Type", "Name"}},
      {12, "PushState", {"Time", "Type", "Container", "Value"}},
      {13, "PopState", {"Time", "Type", "Container"}},
      {15, "StartLink", {"Time", "Type", "Container", "Value", "StartContainer", "Key", "Size"}},
      {16, "EndLink", {"Time", "Type", "Container", "Value", "EndContainer", "Key"}}};

  std::string text;
  for (const PajeEvent& event : events) {
    text += fmt::format("%EventDef Paje{} {}\n", event.name, event.number);
    for (const std::string_view field : event.fields) {
      const char* type = field == "Time" ? "date" : field == "Color" ? "color" : "string";
      text += fmt::format("%  {} {}\n", field, type);
    }
    text += "%EndEventDef\n";
  }
  return text;
}

constexpr std::string_view paje_types = R"(0 P 0 MPI
2 S P MPI_STATE
2 R P REGION
4 L 0 P P MPI_LINK
5 PTP L PTP "0.2 0.2 0.2"
)";

// The format has no way to escape a character.
std::string paje_string(std::string text) {
  std::ranges::replace(text, '"', '\'');
  std::ranges::replace_if(
      text, [](unsigned char each) { return each < ' '; }, ' ');
  return '"' + text + '"';
}

char paje_type_of(State state) {
  return state.kind == State::region ? 'R' : 'S';
}

std::string_view paje_colour_of(State state) {
  constexpr std::array colours = {"0.90 0.62 0.00", "0.34 0.71 0.91", "0.94 0.89 0.26",
                                  "0.00 0.45 0.70", "0.84 0.37 0.00", "0.80 0.47 0.65",
                                  "0.60 0.60 0.60"};
  return state.kind == State::computation ? "0.00 0.62 0.45" : colours[state.id % colours.size()];
}

class Paje final : public TraceFormat {
 public:
  Paje(const std::string& path, Legend legend) : spool_(path), legend_(std::move(legend)) {
    spool_.append("# Tutti's Paje trace, version 1\n" + paje_definitions());
    spool_.append(paje_types);
    for (kernel::Rank rank = 0; rank < legend_.ranks; ++rank)
      spool_.print("6 0 p{0} P 0 \"rank-{0}\"\n", rank);
  }

  void write(const Event& event) override {
    const Message& message = event.message;
    switch (event.kind) {
      case Event::begin: {
        const std::string& value = value_of(event.state);
        start_line(12, event.time);
        return spool_.print("{} p{} {}\n", paje_type_of(event.state), event.rank, value);
      }
      case Event::end:
        start_line(13, event.time);
        return spool_.print("{} p{}\n", paje_type_of(event.state), event.rank);
      case Event::send:
        receivers_.emplace_hint(receivers_.end(), message.serial, message.to);
        start_line(15, event.time);
        return spool_.print("L 0 PTP p{} {} {}\n", event.rank, message.serial, message.bytes);
      default:
        receivers_.erase(message.serial);
        return end_link(message.serial, event.rank, event.time);
    }
  }

  // Readers refuse a link that has no end.
  void publish(sim::Time end) override {
    for (const auto& [serial, receiver] : receivers_)
      end_link(serial, receiver, end);
    for (kernel::Rank rank = 0; rank < legend_.ranks; ++rank) {
      start_line(7, end);
      spool_.print("P p{}\n", rank);
    }
    spool_.publish();
  }

 private:
  void start_line(int event, sim::Time time) {
    spool_.print("{} {}.{:012} ", event, time / sim::second, time % sim::second);
  }

  void end_link(std::uint64_t serial, kernel::Rank receiver, sim::Time time) {
    start_line(16, time);
    spool_.print("L 0 PTP p{} {}\n", receiver, serial);
  }

  // It is defined before its first use.
  const std::string& value_of(State state) {
    return values_.find_or_make(state, [&] {
      std::string alias = fmt::format("v{}", ++defined_);
      spool_.print("5 {} {} {} \"{}\"\n", alias, paje_type_of(state),
                   paje_string(legend_.state(state)), paje_colour_of(state));
      return alias;
    });
  }

  Spool spool_;
  Legend legend_;
  StateTable<std::string> values_;
  int defined_ = 0;
  std::map<std::uint64_t, kernel::Rank> receivers_;  // of the messages that are under way
};

}  // namespace

std::unique_ptr<TraceFormat> open_paje(const std::string& path, Legend legend) {
  return std::make_unique<Paje>(path, std::move(legend));
}

}  // namespace tutti::observe
