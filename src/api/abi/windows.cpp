#include "api/abi/windows.hpp"

#include "api/abi/attributes.hpp"
#include "api/abi/handle_table.hpp"
#include "api/mpi/comm/details.hpp"

namespace tutti::abi {
namespace {

// A program is given pointers to the predefined attributes, so they are kept here.
struct WindowEntry {
  mpi::Ref<mpi::Window> window;
  MPI_Aint size = 0;
  int unit = 0;
  int flavor = 0;
  int model = MPI_WIN_UNIFIED;
};

constinit HandleTable<WindowEntry> window_table({MPI_WIN_NULL, "MPI_WIN_NULL", "a window",
                                                 mpi::ErrorClass::win});

}  // namespace

mpi::Window& to_window(MPI_Win handle) {
  return *window_table.at(handle, "win").window;
}

mpi::Communicator* find_window_comm(MPI_Win handle) {
  const WindowEntry* entry = window_table.find(handle);
  return entry ? &entry->window->comm() : nullptr;
}

void* open_window(mpi::Communicator& comm, mpi::Flavor flavor, const mpi::Segment& segment,
                  const mpi::Info& hints, MPI_Win& handle) {
  const auto window = mpi::make_ref<mpi::Window>(comm, flavor, segment, hints);
  WindowEntry entry{.window = window, .size = segment.bytes, .flavor = value_of(flavor)};
  Out(entry.unit) = segment.unit;
  handle = window_table.add(entry);
  window->comm().set_handle(handle);
  return window->memory().segment().base;
}

void free_window(MPI_Win& handle) {
  mpi::Window& window = to_window(handle);
  window.epochs().require_none();
  delete_comm_attributes(window.comm());
  window.close();
  window_table.free(handle, "win");
}

std::optional<void*> window_attribute(MPI_Win handle, int keyval) {
  WindowEntry& entry = window_table.at(handle, "win");
  switch (keyval) {
    case MPI_WIN_BASE:
      return entry.window->memory().segment().base;
    case MPI_WIN_SIZE:
      return &entry.size;
    case MPI_WIN_DISP_UNIT:
      return &entry.unit;
    case MPI_WIN_CREATE_FLAVOR:
      return &entry.flavor;
    case MPI_WIN_MODEL:
      return &entry.model;
    default:
      return entry.window->comm().details().attributes.find(to_keyval(keyval, KeyvalUse::window));
  }
}

std::int64_t to_window_size(MPI_Aint size) {
  if (size < 0) refuse_negative(mpi::ErrorClass::size, size, "size");
  return size;
}

std::int64_t to_displacement_unit(MPI_Aint unit) {
  if (unit < 1) mpi::fail(mpi::ErrorClass::disp, "disp_unit is {}: it must be at least 1", unit);
  return unit;
}

mpi::LockType to_lock_type(int lock_type) {
  if (const auto type = meaning_of<mpi::LockType>(lock_type)) return *type;
  mpi::fail(mpi::ErrorClass::locktype,
            "lock_type is {}: it must be MPI_LOCK_SHARED or MPI_LOCK_EXCLUSIVE", lock_type);
}

mpi::Assertions to_assertions(int bits) {
  constexpr int all = MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOPRECEDE |
                      MPI_MODE_NOSUCCEED;
  if ((bits & ~all) != 0) {
    mpi::fail(mpi::ErrorClass::assertion,
              "assert is {}: it must be 0, or made of MPI_MODE_NOCHECK, _NOSTORE, _NOPUT, "
              "_NOPRECEDE and _NOSUCCEED",
              bits);
  }
  return {.no_check = (bits & MPI_MODE_NOCHECK) != 0,
          .no_put = (bits & MPI_MODE_NOPUT) != 0,
          .no_precede = (bits & MPI_MODE_NOPRECEDE) != 0,
          .no_succeed = (bits & MPI_MODE_NOSUCCEED) != 0};
}

mpi::Local<const void*> to_operand(const void* buffer, std::int64_t count, MPI_Datatype type,
                                   const mpi::Op& op) {
  if (mpi::is_no_op(op)) return {nullptr, 0, mpi::Datatype::of(mpi::Predefined::byte)};
  const mpi::Datatype& checked = to_committed_datatype(type, "origin_datatype");
  return {checked_buffer(buffer, "origin_addr", to_count(count, "origin_count"), checked), count,
          checked};
}

}  // namespace tutti::abi
