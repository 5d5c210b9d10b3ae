#include "input_file.hpp"
#include "platform/build.hpp"
#include "platform/placement.hpp"

using namespace tutti;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  constexpr std::uint32_t ranks = 50;
  static const auto cluster = platform::default_cluster(120);
  try {
    const auto placement =
        platform::Placement::from_hostfile(*cluster, fuzz::input_file(bytes, size), ranks);
    fuzz::require(placement.rank_count() == ranks);
    for (const platform::HostId host : placement.hosts())
      fuzz::require(host < cluster->host_count());
  } catch (const InputError&) {
  }
  return 0;
}
