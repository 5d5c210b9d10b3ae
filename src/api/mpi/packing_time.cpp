#include "api/mpi/packing_time.hpp"

#include "api/mpi/announcer.hpp"

namespace tutti::mpi {

void charge(Process& process, kernel::Packing packing) {
  if (packing.bytes == 0) return;
  if (trace::Announcer* const announcer = announcer_of(process)) announcer->pack(packing);
  process.port().charge(packing.handling());
}

void charge_packing(Process& process, const Datatype& type, std::int64_t bytes) {
  charge(process, type.packing(bytes));
}

void charge_explicit_packing(Process& process, const Datatype& type, std::int64_t count) {
  const std::int64_t bytes = type.bytes(count);
  charge(process, {static_cast<std::uint64_t>(bytes), type.packing(bytes).runs});
}

}  // namespace tutti::mpi
