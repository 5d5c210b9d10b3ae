#include "input_file.hpp"
#include "machine/build.hpp"
#include "machine/placement.hpp"

using namespace tutti;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  constexpr std::uint32_t ranks = 50;
  static const auto cluster = machine::default_cluster(120);
  try {
    const auto placement =
        machine::Placement::from_hostfile(*cluster, fuzz::input_file(bytes, size), ranks);
    fuzz::require(placement.rank_count() == ranks);
    for (const machine::HostId host : placement.hosts())
      fuzz::require(host < cluster->host_count());
  } catch (const InputError&) {
  }
  return 0;
}
