#pragma once

#include <link.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/code/copies.hpp"
#include "os/elf_file.hpp"
#include "os/memory.hpp"

namespace tutti::os {

// Memory at a fixed address, of which each rank has its own version.
struct Variables {
  Range range;
  std::uint64_t initialised = 0;  // bytes from the start; the rest is zero
  bool owns_pages = false;        // whatever else is on its pages may go along
};

// A word into which the loader has put an address. `target` lies in the module that is meant, even
// if the address itself is just outside it.
struct Reference {
  std::uint64_t place;
  std::uint64_t target;
};

template <class T>
T* in_running_copy(T* original) {
  return reinterpret_cast<T*>(address_in_running_copy(reinterpret_cast<std::uint64_t>(original)));
}

// Takes each whole word of an object for an address.
void add_words(Range object, std::vector<Reference>& references);

// The executable or a shared library, as it is loaded in this process. Addresses are those of the
// original, and not of a rank's copy.
class Module {
 public:
  // The executable comes first. Linux's own module, which has no file, is left out.
  static std::vector<const link_map*> loaded();

  explicit Module(const link_map& place);

  const link_map& place() const { return place_; }
  const ElfFile& file() const { return file_; }
  std::uint64_t bias() const { return place_.l_addr; }  // from the file's addresses to memory's
  Range image() const { return image_; }

  // What it can change of its writable segments, and how many bytes those are.
  std::vector<Variables> variables() const;
  std::uint64_t bytes_of_variables() const;

  // With what is constant once it is loaded.
  std::vector<Variables> writable_segments() const;

  // To any module, or only those that the loader has looked up by name.
  std::vector<Reference> references() const;
  std::vector<Reference> named_references() const;

  // Lets Tutti write to what the loader has made read-only.
  void unprotect() const;

  // These are for the running rank, and the running thread. The block is empty if there is none.
  Range thread_locals() const;
  void reset_thread_locals() const;
  void construct_early(int argc, char** argv) const;
  void construct(int argc, char** argv) const;
  void destruct() const;

 private:
  struct Functions {
    std::uint64_t single = 0;
    Range array;
  };

  Functions functions(std::int64_t single, std::int64_t array, std::int64_t size) const;
  Variables whole(const Elf64_Phdr& segment) const;

  const link_map& place_;
  ElfFile file_;
  Range image_;
  std::optional<Elf64_Phdr> thread_segment_;
  std::size_t thread_module_ = 0;
  Functions early_constructors_;
  Functions constructors_;
  Functions destructors_;
  std::vector<const char*> environment_;  // for the constructors, unless it is empty
};

}  // namespace tutti::os
