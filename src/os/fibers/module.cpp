#include "os/fibers/module.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

namespace tutti::os {

std::vector<dl_phdr_info> Module::loaded() {
  std::vector<dl_phdr_info> all;
  const auto take = [](dl_phdr_info* object, std::size_t /*size*/, void* result) {
    static_cast<std::vector<dl_phdr_info>*>(result)->push_back(*object);
    return 0;
  };
  dl_iterate_phdr(take, &all);
  return all;
}

template <class Function>
std::vector<Function> Module::functions(std::int64_t single, std::int64_t array,
                                        std::int64_t size) const {
  std::vector<Function> all;
  if (file_.tag(single) != 0) all.push_back(reinterpret_cast<Function>(bias_ + file_.tag(single)));
  const auto* const first = reinterpret_cast<const Function*>(bias_ + file_.tag(array));
  all.insert(all.end(), first, first + file_.tag(size) / sizeof(Function));
  return all;
}

Module::Module(std::string path, const dl_phdr_info& place)
    : file_(std::move(path)),
      bias_(place.dlpi_addr),
      thread_locals_(address_of(place.dlpi_tls_data)),
      constructors_(functions<Constructor>(DT_INIT, DT_INIT_ARRAY, DT_INIT_ARRAYSZ)),
      destructors_(functions<Destructor>(DT_FINI, DT_FINI_ARRAY, DT_FINI_ARRAYSZ)) {
  std::ranges::reverse(destructors_);
  image_.begin = bias_ + file_.segment(PT_LOAD)->p_vaddr;
  for (const Elf64_Phdr& segment : file_.segments()) {
    if (segment.p_type == PT_LOAD)
      image_.size = bias_ + segment.p_vaddr + segment.p_memsz - image_.begin;
  }
}

std::vector<Variables> Module::variables() const {
  std::vector<Variables> all;
  for (const Elf64_Phdr& segment : file_.segments()) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0)
      all.push_back(variables_of(segment));
    if (segment.p_type == PT_TLS) all.push_back({.range = {thread_locals_, segment.p_memsz}});
  }
  return all;
}

// Leaves out the start of the segment where it cannot differ between ranks: what is read-only once
// loaded, and the addresses of imported functions, which are then looked up once for all.
Variables Module::variables_of(const Elf64_Phdr& segment) const {
  const Range whole{segment.p_vaddr, segment.p_memsz};
  std::uint64_t begin = whole.begin;

  const Elf64_Phdr* const fixed = file_.segment(PT_GNU_RELRO);
  if (fixed != nullptr && Range{fixed->p_vaddr, fixed->p_memsz}.holds(begin))
    begin = fixed->p_vaddr + fixed->p_memsz;

  constexpr std::uint64_t reserved_entries = 3;
  const std::uint64_t entries = reserved_entries + file_.tag(DT_PLTRELSZ) / sizeof(Elf64_Rela);
  const Range imported{file_.tag(DT_PLTGOT), entries * sizeof(void*)};
  if (imported.holds(begin)) begin = imported.end();
  if (begin >= whole.end()) return {};

  std::uint64_t zero_from = std::max(begin, segment.p_vaddr + segment.p_filesz);
  if (const std::uint64_t copies = file_.end_of_copies(); whole.holds(copies - 1))
    zero_from = std::max(zero_from, copies);
  return {{bias_ + begin, whole.end() - begin}, zero_from - begin, true};
}

void Module::construct(int argc, char** argv) const {
  for (const Constructor constructor : constructors_)
    constructor(argc, argv, environ);
}

void Module::destruct() const {
  for (const Destructor destructor : destructors_)
    destructor();
}

}  // namespace tutti::os
