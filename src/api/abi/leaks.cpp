#include "api/abi/leaks.hpp"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "api/abi/handle_table.hpp"

namespace tutti::abi {
namespace {

struct UnfreedHandles {
  struct Birth {
    const char* noun;
    kernel::CallSite site;
  };

  std::map<int, Birth> births;
};

}  // namespace

void note_handle(int handle, const char* noun, std::uint32_t row, const void* frame) {
  if (!job().is_strict() || !is_from_a_table(handle)) return;
  const kernel::CallSite site{row, job().portable(return_address_in_program(frame))};
  process().local<UnfreedHandles>().births[handle] = {noun, site};
}

void forget_handle(int handle) {
  if (job().is_strict()) process().local<UnfreedHandles>().births.erase(handle);
}

void report_leaks() {
  auto* unfreed = process().find_local<UnfreedHandles>();
  if (!unfreed || process().is_open()) return;
  for (const auto& [handle, birth] : std::exchange(unfreed->births, {})) {
    const mpi::Culprit call{process().rank(), birth.site};
    job().warn_of(fmt::format("{} was leaked: this call made it, and none freed it", birth.noun),
                  {&call, 1});
  }
}

}  // namespace tutti::abi
