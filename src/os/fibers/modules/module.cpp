#include "os/fibers/modules/module.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

extern "C" void* __tls_get_addr(const void* module_and_offset);

namespace tutti::os {
namespace {

using Constructor = void (*)(int, char**, char**);
using Destructor = void (*)();

template <class Function>
std::span<const Function> functions_in(Range array) {
  return {reinterpret_cast<const Function*>(address_in_running_copy(array.begin)),
          array.size / sizeof(Function)};
}

// Under mpiexec, standard output is a pipe, for which GNU Fortran's library keeps no buffer. For a
// file it would keep one in each rank, and lose its text if the run ended early.
std::vector<const char*> environment_for_fortran() {
  std::vector<const char*> entries{"GFORTRAN_UNBUFFERED_PRECONNECTED=y"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::string_view(*entry).starts_with("GFORTRAN_")) entries.push_back(*entry);
  }
  entries.push_back(nullptr);
  return entries;
}

}  // namespace

void add_words(Range object, std::vector<Reference>& references) {
  constexpr std::uint64_t word = sizeof(void*);
  for (std::uint64_t at = round_up(object.begin, word); at + word <= object.end(); at += word)
    references.push_back({at, word_at(at)});
}

std::vector<const link_map*> Module::loaded() {
  std::vector<const link_map*> all{_r_debug.r_map};
  for (const link_map* each = all.front()->l_next; each != nullptr; each = each->l_next) {
    if (std::string_view(each->l_name) != "linux-vdso.so.1") all.push_back(each);
  }
  return all;
}

Module::Module(const link_map& place)
    : place_(place),
      file_(*place.l_name == '\0' ? "/proc/self/exe" : place.l_name),
      early_constructors_(functions(DT_NULL, DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ)),
      constructors_(functions(DT_INIT, DT_INIT_ARRAY, DT_INIT_ARRAYSZ)),
      destructors_(functions(DT_FINI, DT_FINI_ARRAY, DT_FINI_ARRAYSZ)) {
  image_.begin = round_down(bias() + file_.segment(PT_LOAD)->p_vaddr, page_size);
  for (const Elf64_Phdr& segment : file_.segments()) {
    if (segment.p_type == PT_LOAD)
      image_.size = round_up(bias() + segment.p_vaddr + segment.p_memsz, page_size) - image_.begin;
    if (segment.p_type == PT_TLS && segment.p_memsz > 0) thread_segment_ = segment;
  }
  if (thread_segment_) dlinfo(const_cast<link_map*>(&place), RTLD_DI_TLS_MODID, &thread_module_);
  if (std::string_view(place.l_name).find("/libgfortran") != std::string_view::npos)
    environment_ = environment_for_fortran();
}

Module::Functions Module::functions(std::int64_t single, std::int64_t array,
                                    std::int64_t size) const {
  return {file_.tag(single) == 0 ? 0 : bias() + file_.tag(single),
          {bias() + file_.tag(array), file_.tag(size)}};
}

Variables Module::whole(const Elf64_Phdr& segment) const {
  const Range range{segment.p_vaddr, segment.p_memsz};
  std::uint64_t initialised = segment.p_filesz;
  if (const std::uint64_t copies = file_.end_of_copies(range.begin, range.end()); copies != 0)
    initialised = std::max(initialised, copies - range.begin);
  return {{bias() + range.begin, range.size}, initialised, true};
}

std::vector<Variables> Module::writable_segments() const {
  std::vector<Variables> all;
  for (const Elf64_Phdr& segment : file_.segments()) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0) all.push_back(whole(segment));
  }
  return all;
}

// Leaves out the start of a segment where the module never writes: what is read-only once loaded,
// and the addresses of imported functions, which are then looked up once for all.
std::vector<Variables> Module::variables() const {
  const Elf64_Phdr* const relro = file_.segment(PT_GNU_RELRO);
  const Range fixed = relro == nullptr ? Range{} : Range{bias() + relro->p_vaddr, relro->p_memsz};
  constexpr std::uint64_t reserved_entries = 3;
  const std::uint64_t entries = reserved_entries + file_.tag(DT_PLTRELSZ) / sizeof(Elf64_Rela);
  const Range imported{bias() + file_.tag(DT_PLTGOT), entries * sizeof(void*)};

  std::vector<Variables> all;
  for (const auto& [range, initialised, owns_pages] : writable_segments()) {
    std::uint64_t begin = range.begin;
    if (fixed.holds(begin)) begin = fixed.end();
    if (imported.holds(begin)) begin = imported.end();
    const std::uint64_t zero_from = std::max(begin, range.begin + initialised);
    if (begin < range.end()) all.push_back({{begin, range.end() - begin}, zero_from - begin, true});
  }
  return all;
}

std::uint64_t Module::bytes_of_variables() const {
  std::uint64_t bytes = 0;
  for (const Variables& each : variables())
    bytes += each.range.size;
  return bytes;
}

std::vector<Reference> Module::named_references() const {
  std::vector<Reference> all;
  for (const ElfFile::Relocation& each : file_.named_relocations()) {
    const std::uint64_t place = bias() + each.address;
    if (each.type == R_X86_64_COPY) add_words({place, each.symbol.size}, all);
    if (each.type == R_X86_64_64) all.push_back({place, word_at(place) - each.addend});
    if (each.type == R_X86_64_GLOB_DAT || each.type == R_X86_64_JUMP_SLOT)
      all.push_back({place, word_at(place)});
  }
  return all;
}

std::vector<Reference> Module::references() const {
  std::vector<Reference> all = named_references();
  for (const std::uint64_t address : file_.relative_relocations())
    all.push_back({bias() + address, image_.begin});
  for (const std::uint64_t address : file_.indirect_relocations())
    all.push_back({bias() + address, word_at(bias() + address)});
  return all;
}

void Module::unprotect() const {
  if (const Elf64_Phdr* const relro = file_.segment(PT_GNU_RELRO))
    make_writable({bias() + relro->p_vaddr, relro->p_memsz});
}

Range Module::thread_locals() const {
  if (!thread_segment_) return {};
  const std::array<std::size_t, 2> start{thread_module_, 0};
  return {address_of(__tls_get_addr(&start)), thread_segment_->p_memsz};
}

void Module::reset_thread_locals() const {
  if (!thread_segment_) return;
  const Range block = thread_locals();
  const std::uint64_t values = address_in_running_copy(bias() + thread_segment_->p_vaddr);
  const std::uint64_t size = thread_segment_->p_filesz;
  std::memcpy(at_address(block.begin), at_address(values), size);
  std::memset(at_address(block.begin + size), 0, block.size - size);
}

void Module::construct_early(int argc, char** argv) const {
  for (const Constructor constructor : functions_in<Constructor>(early_constructors_.array))
    constructor(argc, argv, environ);
}

void Module::construct(int argc, char** argv) const {
  char** const programs = environ;
  if (!environment_.empty()) environ = const_cast<char**>(environment_.data());
  if (const std::uint64_t single = constructors_.single; single != 0)
    reinterpret_cast<Constructor>(address_in_running_copy(single))(argc, argv, environ);
  for (const Constructor constructor : functions_in<Constructor>(constructors_.array))
    constructor(argc, argv, environ);
  if (!environment_.empty()) environ = programs;
}

void Module::destruct() const {
  const std::span array = functions_in<Destructor>(destructors_.array);
  std::for_each(array.rbegin(), array.rend(), [](Destructor destructor) { destructor(); });
  if (const std::uint64_t single = destructors_.single; single != 0)
    reinterpret_cast<Destructor>(address_in_running_copy(single))();
}

}  // namespace tutti::os
