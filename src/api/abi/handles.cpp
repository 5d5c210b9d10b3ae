#include "api/abi/handles.hpp"

#include "api/abi/handle_table.hpp"

namespace tutti::abi {
namespace {

using mpi::ErrorClass;

// MPI_Type_get_contents gives a member's handle out again.
struct DatatypeEntry {
  mpi::TypeRef type;
  int times_given = 0;
};

constinit HandleTable<mpi::Ref<mpi::Communicator>> comm_table({MPI_COMM_NULL, "MPI_COMM_NULL",
                                                               "a communicator", ErrorClass::comm});
constinit HandleTable<mpi::Ref<const mpi::Group>> group_table({MPI_GROUP_NULL, "MPI_GROUP_NULL",
                                                               "a group", ErrorClass::group});
constinit HandleTable<DatatypeEntry> datatype_table({MPI_DATATYPE_NULL, "MPI_DATATYPE_NULL",
                                                     "a datatype", ErrorClass::type});
constinit HandleTable<mpi::Ref<const mpi::Op>> op_table({MPI_OP_NULL, "MPI_OP_NULL", "an op",
                                                         ErrorClass::op});
constinit HandleTable<mpi::Info> info_table({MPI_INFO_NULL, "MPI_INFO_NULL", "an info object",
                                             ErrorClass::info});

// MPICH has 2,048 contexts, and takes two for itself.
constexpr int most_communicators_in_mpich = 2046;

struct CommunicatorCount {
  int held = 0;
};

struct EnvironmentInfo {
  std::optional<mpi::Info> info;
};

}  // namespace

void refuse_handle(const HandleKind& kind, int handle, const char* parameter) {
  if (handle == kind.null) {
    mpi::fail(kind.error_class, "{} is {}: it must be {}", parameter, kind.null_name, kind.noun);
  }
  mpi::fail(kind.error_class, "{} is {:#x}, which is not {}: it was freed, or never made",
            parameter, static_cast<unsigned>(handle), kind.noun);
}

mpi::Communicator* find_comm(MPI_Comm handle) {
  if (handle == MPI_COMM_WORLD) return &process().world();
  if (handle == MPI_COMM_SELF) return &process().self();
  const auto* found = comm_table.find(handle);
  return found ? found->get() : nullptr;
}

mpi::Communicator& to_other_comm(MPI_Comm handle, const char* name) {
  return handle == MPI_COMM_SELF ? process().self() : *comm_table.at(handle, name);
}

MPI_Comm handle_of(const mpi::Communicator& comm) {
  if (&comm == &comm.process().world()) return MPI_COMM_WORLD;
  return &comm == comm.process().find_self() ? MPI_COMM_SELF : comm.handle();
}

MPI_Comm new_handle(mpi::Ref<mpi::Communicator> comm) {
  if (!comm) return MPI_COMM_NULL;
  comm->set_handle(comm_table.add(comm));
  if (process().local<CommunicatorCount>().held++ == most_communicators_in_mpich) {
    job().warn(
        fmt::format("the rank holds more than {} communicators, at which MPICH fails; "
                    "free those that it has done with",
                    most_communicators_in_mpich));
  }
  return comm->handle();
}

void check_comm_can_be_freed(MPI_Comm handle) {
  if (handle == MPI_COMM_WORLD || handle == MPI_COMM_SELF) {
    mpi::fail(ErrorClass::comm, "MPI_COMM_WORLD and MPI_COMM_SELF cannot be freed");
  }
}

void free_comm(MPI_Comm& handle) {
  comm_table.free(handle, "comm");
  --process().local<CommunicatorCount>().held;
}

const mpi::Group& to_group(MPI_Group handle, const char* name) {
  if (handle != MPI_GROUP_EMPTY) return *group_table.at(handle, name);
  static const mpi::Group* const empty = mpi::Group::of({}).detach();
  return *empty;
}

MPI_Group new_handle(mpi::Ref<const mpi::Group> group) {
  return group->size() == 0 ? MPI_GROUP_EMPTY : group_table.add(std::move(group));
}

void free_group(MPI_Group& handle) {
  if (handle == MPI_GROUP_EMPTY) {
    handle = MPI_GROUP_NULL;
  } else {
    group_table.free(handle, "group");
  }
}

const mpi::Datatype* find_other_datatype(MPI_Datatype handle) {
  if (const DatatypeEntry* derived = datatype_table.find(handle)) return derived->type.get();
  const auto id = meaning_of<mpi::Predefined>(handle);
  return id ? &mpi::Datatype::of(*id) : nullptr;
}

const mpi::Datatype& to_datatype(MPI_Datatype handle, const char* name) {
  const mpi::Datatype* type = find_datatype(handle);
  return type ? *type : *datatype_table.at(handle, name).type;
}

void refuse_uncommitted(MPI_Datatype handle, const char* name) {
  datatype_table.at(handle, name);
  mpi::fail(ErrorClass::type, "{} is not committed: call MPI_Type_commit first", name);
}

MPI_Datatype new_handle(mpi::TypeRef type) {
  if (type->is_predefined()) return value_of(*type->id());
  const DatatypeEntry* entry = datatype_table.find(type->handle());
  if (!entry || entry->type.get() != type.get()) type->set_handle(datatype_table.add({type}));
  ++datatype_table.find(type->handle())->times_given;
  return type->handle();
}

bool is_last_use(MPI_Datatype handle) {
  const DatatypeEntry* entry = datatype_table.find(handle);
  return entry && entry->times_given == 1;
}

void free_datatype(MPI_Datatype& handle) {
  const mpi::Datatype& type = to_datatype(handle, "datatype");
  if (type.is_predefined()) {
    mpi::fail(ErrorClass::type, "{} is predefined, and cannot be freed", type.name());
  }
  if (--datatype_table.find(handle)->times_given == 0) datatype_table.free(handle, "datatype");
  handle = MPI_DATATYPE_NULL;
}

const mpi::Op& to_op(MPI_Op handle, const char* name) {
  const auto builtin = meaning_of<mpi::BuiltinOp>(handle);
  return builtin ? mpi::Op::of(*builtin) : *op_table.at(handle, name);
}

MPI_Op new_handle(mpi::Ref<const mpi::Op> op) {
  // Only a program's op is ever told a datatype's handle.
  for (const auto& [handle, id] : meanings<mpi::Predefined>) {
    mpi::Datatype::of(id).set_handle(handle);
  }
  return op_table.add(std::move(op));
}

void free_op(MPI_Op& handle) {
  const mpi::Op& op = to_op(handle, "op");
  if (op.is_builtin())
    mpi::fail(ErrorClass::op, "{} is predefined, and cannot be freed", op.name());
  op_table.free(handle, "op");
}

mpi::Info& to_info(MPI_Info handle, const char* name) {
  if (handle != MPI_INFO_ENV) return info_table.at(handle, name);
  std::optional<mpi::Info>& info = process().local<EnvironmentInfo>().info;
  if (!info) info = mpi::environment_info(process());
  return *info;
}

const mpi::Info& to_hints(MPI_Info handle, const char* name) {
  static const mpi::Info none;
  return handle == MPI_INFO_NULL ? none : to_info(handle, name);
}

MPI_Info new_handle(const mpi::Info& info) {
  return info_table.add(info);
}

void free_info(MPI_Info& handle) {
  if (handle == MPI_INFO_ENV) mpi::fail(ErrorClass::info, "MPI_INFO_ENV cannot be freed");
  info_table.free(handle, "info");
}

}  // namespace tutti::abi
