#include "api/mpi/datatype/names.hpp"

#include <map>
#include <string>

#include "api/mpi/datatype/derived_type.hpp"

namespace tutti::mpi {
namespace {

struct RenamedTypes {
  std::map<Predefined, std::string> names;
};

}  // namespace

std::string_view name_in(const Process& process, const Datatype& type) {
  const RenamedTypes* renamed = process.find_local<RenamedTypes>();
  if (renamed && type.is_predefined() && renamed->names.contains(*type.id()))
    return renamed->names.at(*type.id());
  return type.name();
}

void rename_in(Process& process, const Datatype& type, std::string_view name) {
  if (const DerivedType* derived = as_derived(type))
    derived->set_name(name);
  else
    process.local<RenamedTypes>().names[*type.id()] = name;
}

}  // namespace tutti::mpi
