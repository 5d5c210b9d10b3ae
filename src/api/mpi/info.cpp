#include "api/mpi/info.hpp"

#include <algorithm>

#include "api/mpi/error.hpp"
#include "api/mpi/process.hpp"

namespace tutti::mpi {
namespace {

auto has_key(std::string_view key) {
  return [key](const auto& entry) { return entry.first == key; };
}

}  // namespace

void Info::set(std::string_view key, std::string_view value) {
  const auto found = std::ranges::find_if(entries_, has_key(key));
  if (found == entries_.end()) {
    entries_.emplace_back(key, value);
  } else {
    found->second = value;
  }
}

void Info::update(const Info& other) {
  for (const auto& [key, value] : other.entries_) {
    set(key, value);
  }
}

void Info::erase(std::string_view key) {
  if (std::erase_if(entries_, has_key(key)) == 0) {
    fail(ErrorClass::info_nokey, "the info object has no key '{}'", key);
  }
}

const std::string* Info::find(std::string_view key) const {
  const auto found = std::ranges::find_if(entries_, has_key(key));
  return found == entries_.end() ? nullptr : &found->second;
}

const std::string& Info::key(int index) const {
  if (index < 0 || index >= size()) {
    fail(ErrorClass::arg, "there is no key number {}: the info object has {} keys", index, size());
  }
  return entries_[index].first;
}

void add_memory_kinds(Info& info) {
  info.set("mpi_memory_alloc_kinds", "mpi,system");
}

Info environment_info(const Process& process) {
  Info info;
  info.set("maxprocs", std::to_string(process.job().world().size));
  info.set("host", process.job().host_name(process.rank()));
  add_memory_kinds(info);
  return info;
}

}  // namespace tutti::mpi
