#include "os/distributed/messages.hpp"

#include <algorithm>

namespace tutti::os {

void put_launch(Packet& packet, const Launch& launch) {
  packet.put(launch.rank, launch.stack_size, std::span(launch.path), std::span(launch.directory),
             launch.arguments.size());
  for (const std::string& argument : launch.arguments)
    packet.put_text(argument);
  for (const auto* const settings : {&launch.variables, &launch.defaults}) {
    packet.put(settings->size());
    for (const auto& [name, value] : *settings)
      packet.put(std::span(name), std::span(value));
  }
}

Launch get_launch(Packet& packet) {
  Launch launch{.rank = packet.get<int>(), .stack_size = packet.get<std::uint64_t>()};
  launch.path = packet.get_text();
  launch.directory = packet.get_text();
  launch.arguments.resize(packet.get<std::size_t>());
  std::ranges::generate(launch.arguments, [&] { return packet.get_text(); });
  for (auto* const settings : {&launch.variables, &launch.defaults}) {
    for (auto left = packet.get<std::size_t>(); left > 0; --left) {
      std::string& value = (*settings)[packet.get_text()];
      value = packet.get_text();
    }
  }
  return launch;
}

void put_departure(Packet& packet, const Departure& departure) {
  packet.put(departure.rank, departure.status, departure.signal, departure.last_words,
             std::span(departure.backtrace));
}

Departure get_departure(Packet& packet) {
  return {packet.get<int>(), packet.get<int>(), packet.get<int>(), packet.get<LastWords>(),
          packet.get_text()};
}

}  // namespace tutti::os
