#include "api/abi/tools.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "api/abi/arguments.hpp"
#include "api/mpi/tools/tool_interface.hpp"

namespace tutti::abi::tools {
namespace {

using Handle = mpi::ToolInterface::Handle;

constexpr std::string_view category_name = "model";

mpi::ToolInterface& interface() {
  return process().local<mpi::ToolInterface>();
}

template <class Value>
void set_if_wanted(Value* place, std::type_identity_t<Value> value) {
  if (place) *place = value;
}

int give_index(std::optional<int> found, int* index) {
  return found ? give(*found, index) : answer(MPI_T_ERR_INVALID_NAME);
}

}  // namespace

void TextOut::write(std::string_view text) const {
  if (!length) return;
  const bool only_measures = !room || *length <= 0;
  const std::size_t size =
      only_measures ? text.size() : StringOut({room, room + *length}).write(text);
  *length = static_cast<int>(size + 1);
}

int start(int wanted, int* provided) {
  interface().start(job());
  set_if_wanted(provided, wanted);
  return MPI_SUCCESS;
}

int stop() {
  if (!interface().is_started()) return MPI_T_ERR_NOT_INITIALIZED;
  interface().stop();
  return MPI_SUCCESS;
}

int answer(int code) {
  return interface().is_started() ? code : MPI_T_ERR_NOT_INITIALIZED;
}

int give(int value, int* result) {
  const int code = answer(result ? MPI_SUCCESS : MPI_T_ERR_INVALID);
  if (code == MPI_SUCCESS) *result = value;
  return code;
}

int count_variables(int* count) {
  return give(interface().variable_count(), count);
}

int find_variable(const char* name, int* index) {
  return name ? give_index(interface().index_of(name), index) : answer(MPI_T_ERR_INVALID);
}

int describe_variable(int index, TextOut name, int* verbosity, MPI_Datatype* type,
                      MPI_T_enum* enumeration, TextOut description, int* binding, int* scope) {
  const mpi::ControlVariable* variable = interface().variable(index);
  if (!variable) return answer(MPI_T_ERR_INVALID_INDEX);
  name.write(variable->name);
  description.write("A parameter of Tutti's model");
  set_if_wanted(verbosity, MPI_T_VERBOSITY_USER_BASIC);
  set_if_wanted(type, variable->number ? MPI_DOUBLE : MPI_CHAR);
  set_if_wanted(enumeration, MPI_T_ENUM_NULL);
  set_if_wanted(binding, MPI_T_BIND_NO_OBJECT);
  set_if_wanted(scope, MPI_T_SCOPE_CONSTANT);
  return MPI_SUCCESS;
}

int bind_variable(int index, MPI_T_cvar_handle* handle, int* count) {
  const mpi::ControlVariable* variable = interface().variable(index);
  if (!variable) return answer(MPI_T_ERR_INVALID_INDEX);
  if (!handle || !count) return MPI_T_ERR_INVALID;
  *handle = reinterpret_cast<MPI_T_cvar_handle>(interface().bind(index));
  *count = variable->number ? 1 : static_cast<int>(variable->text.size() + 1);
  return MPI_SUCCESS;
}

int unbind_variable(MPI_T_cvar_handle* handle) {
  if (!handle) return answer(MPI_T_ERR_INVALID);
  if (!interface().unbind(reinterpret_cast<Handle>(*handle)))
    return answer(MPI_T_ERR_INVALID_HANDLE);
  *handle = MPI_T_CVAR_HANDLE_NULL;
  return MPI_SUCCESS;
}

int read_variable(MPI_T_cvar_handle handle, void* buffer) {
  const mpi::ControlVariable* variable = interface().bound_to(reinterpret_cast<Handle>(handle));
  if (!variable) return answer(MPI_T_ERR_INVALID_HANDLE);
  if (!buffer) return MPI_T_ERR_INVALID;
  if (variable->number) {
    std::memcpy(buffer, &*variable->number, sizeof(double));
  } else {
    std::memcpy(buffer, variable->text.c_str(), variable->text.size() + 1);
  }
  return MPI_SUCCESS;
}

int write_variable(MPI_T_cvar_handle handle) {
  const bool bound = interface().bound_to(reinterpret_cast<Handle>(handle)) != nullptr;
  return answer(bound ? MPI_T_ERR_CVAR_SET_NEVER : MPI_T_ERR_INVALID_HANDLE);
}

int check_category(int index) {
  return answer(index == 0 ? MPI_SUCCESS : MPI_T_ERR_INVALID_INDEX);
}

int find_category(const char* name, int* index) {
  if (!name) return answer(MPI_T_ERR_INVALID);
  return give_index(name == category_name ? std::optional(0) : std::nullopt, index);
}

int describe_category(int index, TextOut name, TextOut description, int* control_variables,
                      int* performance_variables, int* categories) {
  if (const int code = check_category(index)) return code;
  name.write(category_name);
  description.write("The parameters from which Tutti predicts times");
  set_if_wanted(control_variables, interface().variable_count());
  set_if_wanted(performance_variables, 0);
  set_if_wanted(categories, 0);
  return MPI_SUCCESS;
}

int list_variables(int category, int room, int* indices) {
  if (const int code = check_category(category)) return code;
  if (room > 0 && !indices) return MPI_T_ERR_INVALID;
  std::iota(indices, indices + std::clamp(room, 0, interface().variable_count()), 0);
  return MPI_SUCCESS;
}

int count_events(int category, int* count) {
  if (const int code = check_category(category)) return code;
  return give(0, count);
}

int open_session(MPI_T_pvar_session* session) {
  if (const int code = answer(session ? MPI_SUCCESS : MPI_T_ERR_INVALID)) return code;
  *session = reinterpret_cast<MPI_T_pvar_session>(interface().open_session());
  return MPI_SUCCESS;
}

int close_session(MPI_T_pvar_session* session) {
  if (!session) return answer(MPI_T_ERR_INVALID);
  if (!interface().close_session(reinterpret_cast<Handle>(*session)))
    return answer(MPI_T_ERR_INVALID_SESSION);
  *session = MPI_T_PVAR_SESSION_NULL;
  return MPI_SUCCESS;
}

int in_session(MPI_T_pvar_session session, int code) {
  const bool good = interface().is_session(reinterpret_cast<Handle>(session));
  return answer(good ? code : MPI_T_ERR_INVALID_SESSION);
}

int act_on_all(MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
  return in_session(session,
                    handle == MPI_T_PVAR_ALL_HANDLES ? MPI_SUCCESS : MPI_T_ERR_INVALID_HANDLE);
}

}  // namespace tutti::abi::tools
