#include "api/abi/error_codes.hpp"

#include <vector>

#include "api/abi/call.hpp"
#include "api/abi/meanings.hpp"

namespace tutti::abi {
namespace {

struct AddedError {
  int error_class;
  std::optional<std::string> text;
  int codes = 0;  // of a class: those that have been added to it
  bool removed = false;
};

// Their codes follow MPI_ERR_LASTCODE.
std::vector<AddedError>& added_errors() {
  return process().local<std::vector<AddedError>>();
}

AddedError* find_added_error(int code) {
  if (code <= MPI_ERR_LASTCODE || !current_process || code > last_error_code()) return nullptr;
  AddedError& added = added_errors()[code - MPI_ERR_LASTCODE - 1];
  return added.removed ? nullptr : &added;
}

AddedError& added_error(int code, const char* name) {
  AddedError* added = find_added_error(code);
  if (!added) {
    mpi::fail(mpi::ErrorClass::arg,
              "{} is {}: it must come from MPI_Add_error_class or MPI_Add_error_code", name, code);
  }
  return *added;
}

void remove_added_error(AddedError& added) {
  if (added.text) mpi::fail(mpi::ErrorClass::arg, "it has a string: call MPI_Remove_error_string");
  if (AddedError* its_class = find_added_error(added.error_class)) --its_class->codes;
  added.removed = true;
  while (!added_errors().empty() && added_errors().back().removed) {
    added_errors().pop_back();
  }
}

const ErrorName* find_error_name(int code) {
  for (const ErrorName& each : error_names) {
    if (each.code == code) return &each;
  }
  return nullptr;
}

}  // namespace

int class_of_error(int code) {
  if (const AddedError* added = find_added_error(code)) return added->error_class;
  return find_error_name(code) ? code : MPI_ERR_UNKNOWN;
}

std::string text_of_error(int code) {
  if (const AddedError* added = find_added_error(code)) return added->text.value_or("");
  const ErrorName& known = *find_error_name(class_of_error(code));
  return fmt::format("{}: {}", known.name, known.text);
}

std::string name_of_error(int code) {
  const ErrorName* known = find_error_name(code);
  return known ? known->name : fmt::format("error code {}", code);
}

int add_error_code(std::optional<int> error_class) {
  if (error_class && class_of_error(*error_class) != *error_class) {
    mpi::fail(mpi::ErrorClass::arg, "errorclass is {}, which is no error class", *error_class);
  }
  if (AddedError* its_class = find_added_error(error_class.value_or(0))) ++its_class->codes;
  added_errors().push_back({error_class.value_or(last_error_code() + 1)});
  return last_error_code();
}

void set_text_of_error(int code, std::string_view text) {
  added_error(code, "errorcode").text = text;
}

void remove_error_class(int error_class) {
  AddedError& added = added_error(error_class, "errorclass");
  if (added.error_class != error_class) {
    mpi::fail(mpi::ErrorClass::arg, "errorclass is {}, which is a code, not a class", error_class);
  }
  if (added.codes > 0) mpi::fail(mpi::ErrorClass::arg, "it has codes: call MPI_Remove_error_code");
  remove_added_error(added);
}

void remove_error_code(int code) {
  AddedError& added = added_error(code, "errorcode");
  if (added.error_class == code) {
    mpi::fail(mpi::ErrorClass::arg, "errorcode is {}, which is a class, not a code", code);
  }
  remove_added_error(added);
}

void remove_text_of_error(int code) {
  AddedError& added = added_error(code, "errorcode");
  if (!added.text) mpi::fail(mpi::ErrorClass::arg, "errorcode is {}, which has no string", code);
  added.text.reset();
}

int last_error_code() {
  return MPI_ERR_LASTCODE + static_cast<int>(added_errors().size());
}

}  // namespace tutti::abi
