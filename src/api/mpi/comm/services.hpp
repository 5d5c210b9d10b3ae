#pragma once

// Names under which the ranks of a run publish their ports.

#include <string>
#include <string_view>

#include "api/mpi/process.hpp"

namespace tutti::mpi {

void publish_service(Process& process, std::string_view service, std::string_view port);
void unpublish_service(Process& process, std::string_view service, std::string_view port);
std::string look_up_service(Process& process, std::string_view service);

// To ranks that did not yet exist when those were published.
void pass_services_on(Process& process, const World& spawned);

}  // namespace tutti::mpi
