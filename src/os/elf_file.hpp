#pragma once

#include <elf.h>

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
    bool imported = false;     // otherwise the program defines it
    bool weak = false;
  };

  // Throws InputError, saying what the file is instead, or that it is damaged.
  explicit ElfFile(std::string path);

  const std::vector<Elf64_Phdr>& segments() const { return segments_; }
  const Elf64_Phdr* segment(std::uint32_t type) const;

  // The value of an entry in the dynamic section, or 0.
  std::uint64_t tag(std::int64_t type) const;

  std::vector<std::string_view> needed_libraries() const;
  std::string_view library_folders() const;  // its RUNPATH or RPATH; mostly empty
  std::vector<Symbol> symbols() const;

  // The address after the last library variable that the loader copies into the program, or 0.
  std::uint64_t end_of_copies() const;

 private:
  struct Unmap {
    std::size_t size;
    void operator()(char* bytes) const;
  };

  void map_file();
  Elf64_Ehdr read_header() const;

  template <class T>
  T read(std::uint64_t offset, std::uint64_t index = 0) const;
  std::uint64_t offset_of(std::uint64_t address) const;
  std::string_view string_at(std::uint64_t index) const;
  std::uint64_t count_symbols() const;
  std::uint64_t last_relocated_symbol() const;
  std::map<std::uint16_t, std::string_view> libraries_by_version() const;
  [[noreturn]] void damaged() const;

  std::string path_;
  std::unique_ptr<char, Unmap> mapping_{nullptr, Unmap{0}};
  std::string_view bytes_;
  std::vector<Elf64_Phdr> segments_;
  std::vector<Elf64_Dyn> dynamic_;
  std::string_view strings_;
};

}  // namespace tutti::os
