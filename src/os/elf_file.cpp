#include "os/elf_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "base/input_error.hpp"

namespace tutti::os {
namespace {

constexpr std::uint16_t version_mask = 0x7fff;
constexpr std::size_t longest_name = 1 << 16;

struct GnuHashHeader {
  std::uint32_t buckets;
  std::uint32_t first_hashed;
  std::uint32_t bloom_words;
  std::uint32_t bloom_shift;
};

}  // namespace

template <class T>
T ElfFile::read(std::uint64_t offset, std::uint64_t index) const {
  if (offset > bytes_.size() || index >= (bytes_.size() - offset) / sizeof(T)) damaged();
  T value;
  std::memcpy(&value, bytes_.data() + offset + index * sizeof(T), sizeof(T));
  return value;
}

ElfFile::ElfFile(std::string path) : path_(std::move(path)) {
  map_file();
  const Elf64_Ehdr header = read_header();
  for (int index = 0; index < header.e_phnum; ++index) {
    const auto entry = read<Elf64_Phdr>(header.e_phoff, index);
    const bool in_file =
        entry.p_offset <= bytes_.size() && entry.p_filesz <= bytes_.size() - entry.p_offset;
    if (entry.p_type == PT_LOAD && entry.p_filesz > 0 && !in_file) damaged();
    segments_.push_back(entry);
  }

  const Elf64_Phdr* const dynamic = segment(PT_DYNAMIC);
  if (dynamic == nullptr) return;
  for (std::uint64_t index = 0;; ++index) {
    const auto entry = read<Elf64_Dyn>(dynamic->p_offset, index);
    if (entry.d_tag == DT_NULL) break;
    dynamic_.push_back(entry);
  }
  strings_ = bytes_.substr(offset_of(tag(DT_STRTAB)), tag(DT_STRSZ));
}

void ElfFile::Unmap::operator()(char* bytes) const {
  munmap(bytes, size);
}

ElfFile::Identity ElfFile::identity_of(const struct stat& status) {
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_mtim.tv_sec,
          status.st_mtim.tv_nsec};
}

bool ElfFile::has_changed() const {
  struct stat status {};
  return stat(path_.c_str(), &status) == 0 && identity_of(status) != identity_;
}

void ElfFile::map_file() {
  struct stat status {};
  if (stat(path_.c_str(), &status) != 0)
    throw InputError("cannot read '{}': {}", path_, std::strerror(errno));
  if (S_ISDIR(status.st_mode)) throw InputError("'{}' is a folder, not a program", path_);
  if (!S_ISREG(status.st_mode)) throw InputError("'{}' is not a program", path_);
  if (status.st_size == 0) throw InputError("'{}' is empty, not a program", path_);
  identity_ = identity_of(status);

  const int file = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) throw InputError("cannot read '{}': {}", path_, std::strerror(errno));
  const auto size = static_cast<std::size_t>(status.st_size);
  void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  const int error = errno;
  close(file);
  if (start == MAP_FAILED) throw InputError("cannot read '{}': {}", path_, std::strerror(error));
  mapping_ = {static_cast<char*>(start), Unmap{size}};
  bytes_ = {mapping_.get(), size};
}

Elf64_Ehdr ElfFile::read_header() const {
  if (!bytes_.starts_with(ELFMAG)) {
    throw InputError(
        "'{}' is not a Linux program; if it is source code, compile it with tutti-mpicc or "
        "tutti-mpicxx; if it is a script, name its interpreter first",
        path_);
  }
  if (read<char>(EI_CLASS) == ELFCLASS32)
    throw InputError("'{}' is a 32-bit program; build it for x86-64", path_);

  const auto header = read<Elf64_Ehdr>(0);
  if (header.e_machine != EM_X86_64)
    throw InputError("'{}' is built for another processor; build it for x86-64", path_);
  if (header.e_type == ET_REL)
    throw InputError("'{}' is an object file; link it with tutti-mpicc or tutti-mpicxx", path_);
  if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
    throw InputError("'{}' is not a program", path_);
  if (header.e_phentsize != sizeof(Elf64_Phdr)) damaged();
  return header;
}

bool ElfFile::has_constant(std::string_view text) const {
  return std::ranges::any_of(segments_, [&](const Elf64_Phdr& each) {
    if (each.p_type != PT_LOAD || (each.p_flags & PF_W) != 0 || each.p_offset > bytes_.size())
      return false;
    const std::string_view content = bytes_.substr(each.p_offset, each.p_filesz);
    return memmem(content.data(), content.size(), text.data(), text.size()) != nullptr;
  });
}

const Elf64_Phdr* ElfFile::segment(std::uint32_t type) const {
  const auto found = std::ranges::find(segments_, type, &Elf64_Phdr::p_type);
  return found == segments_.end() ? nullptr : &*found;
}

std::uint64_t ElfFile::tag(std::int64_t type) const {
  const auto found = std::ranges::find(dynamic_, type, &Elf64_Dyn::d_tag);
  return found == dynamic_.end() ? 0 : found->d_un.d_val;
}

std::vector<std::string_view> ElfFile::needed_libraries() const {
  std::vector<std::string_view> libraries;
  for (const Elf64_Dyn& entry : dynamic_) {
    if (entry.d_tag == DT_NEEDED) libraries.push_back(string_at(entry.d_un.d_val));
  }
  return libraries;
}

std::string_view ElfFile::library_folders() const {
  const std::uint64_t index = tag(DT_RUNPATH) != 0 ? tag(DT_RUNPATH) : tag(DT_RPATH);
  return index == 0 ? "" : string_at(index);
}

ElfFile::Symbol ElfFile::symbol_at(std::uint64_t index, const Versions& versions) const {
  const auto entry = read<Elf64_Sym>(offset_of(tag(DT_SYMTAB)), index);
  Symbol symbol{.name = string_at(entry.st_name), .size = entry.st_size};
  if (!versions.empty()) {
    const auto number = read<Elf64_Versym>(offset_of(tag(DT_VERSYM)), index);
    if (const auto found = versions.find(number & version_mask); found != versions.end()) {
      symbol.library = found->second.library;
      symbol.version = found->second.name;
    }
  }
  // A copied variable is defined in the program, but keeps its library's version.
  symbol.imported = entry.st_shndx == SHN_UNDEF || !symbol.library.empty();
  symbol.weak = entry.st_shndx == SHN_UNDEF && ELF64_ST_BIND(entry.st_info) == STB_WEAK;
  symbol.is_function = ELF64_ST_TYPE(entry.st_info) == STT_FUNC;
  symbol.unique = ELF64_ST_BIND(entry.st_info) == STB_GNU_UNIQUE;
  return symbol;
}

std::vector<ElfFile::Symbol> ElfFile::symbols() const {
  if (tag(DT_SYMTAB) == 0) return {};
  const Versions versions = needed_versions();
  const std::uint64_t count = count_symbols();
  std::vector<Symbol> result;
  for (std::uint64_t index = 1; index < count; ++index)
    result.push_back(symbol_at(index, versions));
  return result;
}

// The linker puts the relative ones first, and counts them.
void ElfFile::visit_relocations(bool with_relative, auto visit) const {
  for (const auto& [start, size] : {std::pair{DT_RELA, DT_RELASZ}, {DT_JMPREL, DT_PLTRELSZ}}) {
    const std::uint64_t count = tag(size) / sizeof(Elf64_Rela);
    const std::uint64_t table = count == 0 ? 0 : offset_of(tag(start));
    const std::uint64_t first = start == DT_RELA && !with_relative ? tag(DT_RELACOUNT) : 0;
    for (std::uint64_t index = first; index < count; ++index)
      visit(read<Elf64_Rela>(table, index));
  }
}

std::vector<ElfFile::Relocation> ElfFile::named_relocations() const {
  const Versions versions = needed_versions();
  std::vector<Relocation> all;
  visit_relocations(false, [&](const Elf64_Rela& each) {
    if (ELF64_R_SYM(each.r_info) == 0) return;
    all.push_back({each.r_offset, static_cast<std::uint32_t>(ELF64_R_TYPE(each.r_info)),
                   each.r_addend, symbol_at(ELF64_R_SYM(each.r_info), versions)});
  });
  return all;
}

// In the packed table, an even entry is an address. Each bit of an odd one but the lowest stands
// for one of the next 63 words.
std::vector<std::uint64_t> ElfFile::relative_relocations() const {
  std::vector<std::uint64_t> all;
  visit_relocations(true, [&](const Elf64_Rela& each) {
    if (ELF64_R_TYPE(each.r_info) == R_X86_64_RELATIVE) all.push_back(each.r_offset);
  });

  constexpr std::int64_t packed_size = 35;  // DT_RELRSZ and DT_RELR, which older headers lack
  constexpr std::int64_t packed = 36;
  constexpr std::uint64_t word = sizeof(std::uint64_t);
  std::uint64_t next = 0;
  for (std::uint64_t index = 0; index < tag(packed_size) / word; ++index) {
    const auto entry = read<std::uint64_t>(offset_of(tag(packed)), index);
    if (entry % 2 == 0) {
      next = all.emplace_back(entry) + word;
      continue;
    }
    for (int bit = 1; bit < 64; ++bit, next += word) {
      if ((entry >> bit) % 2 != 0) all.push_back(next);
    }
  }
  return all;
}

std::vector<std::uint64_t> ElfFile::indirect_relocations() const {
  std::vector<std::uint64_t> all;
  visit_relocations(false, [&](const Elf64_Rela& each) {
    if (ELF64_R_TYPE(each.r_info) == R_X86_64_IRELATIVE) all.push_back(each.r_offset);
  });
  return all;
}

bool ElfFile::has_text_relocations() const {
  return (tag(DT_FLAGS) & DF_TEXTREL) != 0 ||
         std::ranges::count(dynamic_, DT_TEXTREL, &Elf64_Dyn::d_tag) > 0;
}

std::uint64_t ElfFile::end_of_copies(std::uint64_t from, std::uint64_t to) const {
  std::uint64_t end = 0;
  visit_relocations(false, [&](const Elf64_Rela& each) {
    if (ELF64_R_TYPE(each.r_info) == R_X86_64_COPY && each.r_offset >= from && each.r_offset < to)
      end = std::max(end, each.r_offset + symbol_at(ELF64_R_SYM(each.r_info), {}).size);
  });
  return end;
}

std::uint64_t ElfFile::offset_of(std::uint64_t address) const {
  for (const Elf64_Phdr& entry : segments_) {
    if (entry.p_type == PT_LOAD && address - entry.p_vaddr < entry.p_filesz)
      return entry.p_offset + (address - entry.p_vaddr);
  }
  damaged();
}

std::string_view ElfFile::string_at(std::uint64_t index) const {
  if (index >= strings_.size()) damaged();
  const std::string_view rest = strings_.substr(index, longest_name);
  return rest.substr(0, rest.find('\0'));
}

// The table has no stated size. It ends with the last symbol that is hashed or, in a program that
// defines none, with the last that a relocation names.
std::uint64_t ElfFile::count_symbols() const {
  if (tag(DT_HASH) != 0) return read<std::uint32_t>(offset_of(tag(DT_HASH)), 1);

  const std::uint64_t table = offset_of(tag(DT_GNU_HASH));
  const auto header = read<GnuHashHeader>(table);
  const std::uint64_t buckets = table + sizeof header + header.bloom_words * sizeof(std::uint64_t);
  std::uint64_t last = 0;
  for (std::uint32_t bucket = 0; bucket < header.buckets; ++bucket)
    last = std::max<std::uint64_t>(last, read<std::uint32_t>(buckets, bucket));
  if (last == 0) return last_relocated_symbol() + 1;

  const std::uint64_t chains = buckets + header.buckets * sizeof(std::uint32_t);
  while ((read<std::uint32_t>(chains, last - header.first_hashed) & 1) == 0)
    ++last;
  return last + 1;
}

std::uint64_t ElfFile::last_relocated_symbol() const {
  std::uint64_t last = 0;
  visit_relocations(
      false, [&](const Elf64_Rela& each) { last = std::max(last, ELF64_R_SYM(each.r_info)); });
  return last;
}

ElfFile::Versions ElfFile::needed_versions() const {
  Versions versions;
  if (tag(DT_VERNEED) == 0) return versions;
  for (std::uint64_t offset = offset_of(tag(DT_VERNEED));;) {
    const auto need = read<Elf64_Verneed>(offset);
    std::uint64_t version_offset = offset + need.vn_aux;
    for (int index = 0; index < need.vn_cnt; ++index) {
      const auto version = read<Elf64_Vernaux>(version_offset);
      const Version names{string_at(need.vn_file), string_at(version.vna_name)};
      if (!versions.emplace(version.vna_other & version_mask, names).second) damaged();
      version_offset += version.vna_next;
    }
    if (need.vn_next == 0) return versions;
    offset += need.vn_next;
  }
}

void ElfFile::damaged() const {
  throw InputError("'{}' is damaged or cut short; build or copy it again", path_);
}

}  // namespace tutti::os
