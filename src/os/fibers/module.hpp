#pragma once

#include <link.h>

#include <cstdint>
#include <string>
#include <vector>

#include "os/elf_file.hpp"
#include "os/fibers/globals.hpp"

namespace tutti::os {

// The executable or a shared library, as it is loaded in this process.
class Module {
 public:
  // The executable comes first, and has no name.
  static std::vector<dl_phdr_info> loaded();
  static Module executable() { return {"/proc/self/exe", loaded().front()}; }

  Module(std::string path, const dl_phdr_info& place);

  const ElfFile& file() const { return file_; }
  bool holds(const void* address) const { return image_.holds(address_of(address)); }

  // The writable segments and the thread-locals.
  std::vector<Variables> variables() const;

  void construct(int argc, char** argv) const;
  void destruct() const;

 private:
  using Constructor = void (*)(int, char**, char**);
  using Destructor = void (*)();

  template <class Function>
  std::vector<Function> functions(std::int64_t single, std::int64_t array, std::int64_t size) const;
  Variables variables_of(const Elf64_Phdr& segment) const;

  ElfFile file_;
  std::uint64_t bias_;  // from an address in the file to the one in memory
  std::uint64_t thread_locals_;
  Range image_;
  std::vector<Constructor> constructors_;
  std::vector<Destructor> destructors_;  // in the order in which they run
};

}  // namespace tutti::os
