#pragma once

#include <elf.h>
#include <sys/stat.h>

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tutti::os {

// What the dynamic loader reads of an x86-64 executable. Section headers are not needed.
class ElfFile {
 public:
  struct Symbol {
    std::string_view name;
    std::string_view library;  // known only if the symbol has a version
    std::string_view version;
    std::uint64_t size = 0;
    bool imported = false;  // otherwise the program defines it
    bool weak = false;
    bool is_function = false;
    bool unique = false;  // the process has one, even among libraries that cannot see each other
  };

  struct Relocation {
    std::uint64_t address;
    std::uint32_t type;
    std::int64_t addend;
    Symbol symbol;
  };

  // Throws InputError, saying what the file is instead, or that it is damaged.
  explicit ElfFile(std::string path);

  const std::string& path() const { return path_; }

  // Whether its path now leads to another file, or to a newer one.
  bool has_changed() const;

  const std::vector<Elf64_Phdr>& segments() const { return segments_; }
  const Elf64_Phdr* segment(std::uint32_t type) const;

  // The value of an entry in the dynamic section, or 0.
  std::uint64_t tag(std::int64_t type) const;

  std::vector<std::string_view> needed_libraries() const;
  std::string_view library_folders() const;  // its RUNPATH or RPATH; mostly empty
  std::vector<Symbol> symbols() const;

  // Whether the text is among its read-only data.
  bool has_constant(std::string_view text) const;

  // Where the loader writes the address of a symbol; an address in this file; and one that a
  // function of this file chooses.
  std::vector<Relocation> named_relocations() const;
  std::vector<std::uint64_t> relative_relocations() const;
  std::vector<std::uint64_t> indirect_relocations() const;
  bool has_text_relocations() const;

  // The address after the last library variable that the loader copies between these two, or 0.
  std::uint64_t end_of_copies(std::uint64_t from, std::uint64_t to) const;

 private:
  struct Unmap {
    std::size_t size;
    void operator()(char* bytes) const;
  };

  struct Version {
    std::string_view library;
    std::string_view name;
  };
  using Versions = std::map<std::uint16_t, Version>;
  using Identity = std::array<std::int64_t, 4>;

  static Identity identity_of(const struct stat& status);
  void map_file();
  Elf64_Ehdr read_header() const;

  template <class T>
  T read(std::uint64_t offset, std::uint64_t index = 0) const;
  std::uint64_t offset_of(std::uint64_t address) const;
  std::string_view string_at(std::uint64_t index) const;
  std::uint64_t count_symbols() const;
  std::uint64_t last_relocated_symbol() const;
  Symbol symbol_at(std::uint64_t index, const Versions& versions) const;
  Versions needed_versions() const;
  void visit_relocations(bool with_relative, auto visit) const;
  [[noreturn]] void damaged() const;

  std::string path_;
  Identity identity_{};
  std::unique_ptr<char, Unmap> mapping_{nullptr, Unmap{0}};
  std::string_view bytes_;
  std::vector<Elf64_Phdr> segments_;
  std::vector<Elf64_Dyn> dynamic_;
  std::string_view strings_;
};

}  // namespace tutti::os
