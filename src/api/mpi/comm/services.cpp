#include "api/mpi/comm/services.hpp"

#include <map>

#include "api/mpi/comm/control.hpp"
#include "api/mpi/error.hpp"

// Ranks may share no memory, so each change is sent to all. A rank reads its news only when it
// needs the directory.

namespace tutti::mpi {
namespace {

using ServiceDirectory = std::map<std::string, std::string, std::less<>>;

// An empty port withdraws the service.
void tell_service(Process& process, std::string_view service, std::string_view port, int rank) {
  const std::string news = std::string(service) + '\0' + std::string(port);
  ControlChannel::of_services(process.universe()).send(std::span(news), rank);
}

void announce_service(Process& process, std::string_view service, std::string_view port) {
  for (int rank = 0, ranks = process.job().ranks_so_far(); rank < ranks; ++rank)
    tell_service(process, service, port, rank);
}

const ServiceDirectory& read_news(Process& process) {
  auto& directory = process.local<ServiceDirectory>();
  const auto channel = ControlChannel::of_services(process.universe());
  while (const std::optional<kernel::Outcome> waiting = channel.probe()) {
    std::string news(waiting->bytes, '\0');
    channel.receive(std::span(news), waiting->source);
    const std::size_t end = news.find('\0');
    directory[news.substr(0, end)] = news.substr(end + 1);
  }
  return directory;
}

// Empty if it is not published.
std::string port_of_service(Process& process, std::string_view service) {
  const ServiceDirectory& directory = read_news(process);
  const auto found = directory.find(service);
  return found == directory.end() ? std::string() : found->second;
}

}  // namespace

void publish_service(Process& process, std::string_view service, std::string_view port) {
  if (port.empty()) fail(ErrorClass::port, "port_name is empty: take it from MPI_Open_port");
  if (!port_of_service(process, service).empty()) {
    fail(ErrorClass::service, "the service '{}' is published already", service);
  }
  announce_service(process, service, port);
}

void unpublish_service(Process& process, std::string_view service, std::string_view port) {
  if (port.empty() || port_of_service(process, service) != port) {
    fail(ErrorClass::service, "no service '{}' is published with the port '{}'", service, port);
  }
  announce_service(process, service, {});
}

void pass_services_on(Process& process, const World& spawned) {
  for (const auto& [service, port] : read_news(process)) {
    for (int rank = 0; rank < spawned.size; ++rank)
      tell_service(process, service, port, spawned.first + rank);
  }
}

std::string look_up_service(Process& process, std::string_view service) {
  std::string port = port_of_service(process, service);
  if (port.empty()) fail(ErrorClass::name, "no rank has published the service '{}'", service);
  return port;
}

}  // namespace tutti::mpi
