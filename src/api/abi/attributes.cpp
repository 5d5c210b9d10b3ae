#include "api/abi/attributes.hpp"

#include <climits>
#include <map>

#include "api/abi/error_codes.hpp"
#include "api/abi/handle_table.hpp"
#include "api/abi/handles.hpp"
#include "api/mpi/comm/details.hpp"

namespace tutti::abi {
namespace {

class ProgramKeyval;

constinit HandleTable<ProgramKeyval*> keyval_table({MPI_KEYVAL_INVALID, "MPI_KEYVAL_INVALID",
                                                    "a keyval of the program's",
                                                    mpi::ErrorClass::keyval});

// Its handle lasts as long as any attribute has it, since the callbacks are given that.
class ProgramKeyval final : public mpi::Keyval {
 public:
  ProgramKeyval(KeyvalUse use, MPI_Copy_function* on_copy, MPI_Delete_function* on_erase,
                void* state)
      : use_(use), on_copy_(on_copy), on_erase_(on_erase), state_(state) {
    set_handle(keyval_table.add(this));
    retain();
  }
  ~ProgramKeyval() override { keyval_table.remove(handle()); }

  KeyvalUse use() const { return use_; }

  void free() {
    if (!std::exchange(freed_, true)) drop();
  }

  std::optional<void*> copy(mpi::OwnerHandle owner, void* value) const override {
    if (!on_copy_) return std::nullopt;
    void* copied = nullptr;
    int keep = 0;
    check(on_copy_(owner, handle(), state_, value, &copied, &keep), "copy");
    return keep ? std::optional(copied) : std::nullopt;
  }

  void erase(mpi::OwnerHandle owner, void* value) const override {
    if (on_erase_) check(on_erase_(owner, handle(), value, state_), "delete");
  }

 private:
  static void check(int code, const char* callback) {
    if (code == MPI_SUCCESS) return;
    throw CodedError(code, fmt::format("an attribute's {} function returned {}", callback, code));
  }

  KeyvalUse use_;
  bool freed_ = false;
  MPI_Copy_function* on_copy_;
  MPI_Delete_function* on_erase_;
  void* state_;
};

ProgramKeyval& checked_keyval(int handle, KeyvalUse use) {
  ProgramKeyval& keyval = *keyval_table.at(handle, "keyval");
  if (keyval.use() != use) {
    constexpr std::array nouns{"communicators", "datatypes", "windows"};
    mpi::fail(mpi::ErrorClass::keyval, "keyval is for {}, not {}",
              nouns[static_cast<int>(keyval.use())], nouns[static_cast<int>(use)]);
  }
  return keyval;
}

std::optional<int> predefined_value(int keyval) {
  switch (keyval) {
    case MPI_TAG_UB:
      return INT_MAX;
    case MPI_HOST:
      return MPI_PROC_NULL;
    case MPI_IO:
      return MPI_ANY_SOURCE;
    case MPI_WTIME_IS_GLOBAL:
      return 1;
    case MPI_UNIVERSE_SIZE:
      return job().universe_size();
    case MPI_APPNUM:
      return job().app_number(process().rank());
    case MPI_LASTUSEDCODE:
      return last_error_code();
    default:
      return std::nullopt;
  }
}

struct PredefinedValues {
  std::map<int, int> by_keyval;
};

// Ranks share the predefined types, so each keeps its own attributes apart from them.
struct DatatypeAttributes {
  std::map<MPI_Datatype, mpi::Attributes> by_type;
};

mpi::Attributes* find_datatype_attributes(MPI_Datatype type) {
  auto* all = process().find_local<DatatypeAttributes>();
  return all && all->by_type.contains(type) ? &all->by_type.at(type) : nullptr;
}

// Gives the error of a callback that fails, so that others can run once it has been caught.
std::optional<CodedError> try_to_copy(const mpi::Attributes& from, int owner, mpi::Attributes& to) {
  try {
    from.copy_to(to, owner);
    return std::nullopt;
  } catch (const CodedError& error) {
    return error;
  }
}

}  // namespace

int create_keyval(KeyvalUse use, MPI_Copy_function* copy, MPI_Delete_function* erase, void* state) {
  return mpi::make_ref<ProgramKeyval>(use, copy, erase, state)->handle();
}

const mpi::Keyval& to_keyval(int handle, KeyvalUse use) {
  return checked_keyval(handle, use);
}

void free_keyval(int& handle, KeyvalUse use) {
  checked_keyval(handle, use).free();
  handle = MPI_KEYVAL_INVALID;
}

std::optional<void*> comm_attribute(const mpi::Communicator& comm, int keyval) {
  if (const std::optional<int> value = predefined_value(keyval)) {
    return &(process().local<PredefinedValues>().by_keyval[keyval] = *value);
  }
  const mpi::Keyval& key = to_keyval(keyval, KeyvalUse::communicator);
  return comm.find_details() ? comm.find_details()->attributes.find(key) : std::nullopt;
}

mpi::Attributes& datatype_attributes(MPI_Datatype type) {
  return process().local<DatatypeAttributes>().by_type[type];
}

void copy_comm_attributes(const mpi::Communicator& comm, MPI_Comm& duplicate) {
  if (!comm.find_details()) return;
  mpi::Communicator& copy = to_comm(duplicate, "newcomm");
  const auto error =
      try_to_copy(comm.find_details()->attributes, handle_of(comm), copy.details().attributes);
  if (!error) return;
  delete_comm_attributes(copy);
  free_comm(duplicate);
  throw CodedError(*error);
}

void copy_datatype_attributes(MPI_Datatype type, MPI_Datatype& duplicate) {
  const mpi::Attributes* attributes = find_datatype_attributes(type);
  if (!attributes) return;
  const auto error = try_to_copy(*attributes, type, datatype_attributes(duplicate));
  if (!error) return;
  delete_datatype_attributes(duplicate);
  free_datatype(duplicate);
  throw CodedError(*error);
}

void delete_comm_attributes(mpi::Communicator& comm) {
  if (comm.find_details()) mpi::Ref(comm)->details().attributes.clear(handle_of(comm));
}

void delete_datatype_attributes(MPI_Datatype type) {
  mpi::Attributes* attributes = find_datatype_attributes(type);
  if (!attributes || !is_last_use(type)) return;
  attributes->clear(type);
  process().local<DatatypeAttributes>().by_type.erase(type);
}

void delete_predefined_attributes() {
  if (mpi::Communicator* self = process().find_self()) delete_comm_attributes(*self);
  delete_comm_attributes(process().world());
}

}  // namespace tutti::abi
