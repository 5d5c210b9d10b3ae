#pragma once

// While a real program is recorded, each rank writes a part of its own, and the trace's file only
// says where those are. See docs/recording.md for their layout.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "kernel/vocabulary.hpp"

namespace tutti::trace {

// Tells the preloaded recorder the absolute path of the trace.
inline constexpr const char* path_variable = "TUTTI_RECORD";

inline constexpr std::string_view parts_first_line = "tutti-trace 2 parts\n";

// What the trace's file holds until the run ends.
struct PartsIndex {
  kernel::Rank ranks = 0;
  std::uint64_t run = 0;  // tells its parts from those of any other
  std::string folder;

  // Both take the path of the trace. `read` throws InputError.
  static PartsIndex read(const std::string& path, std::string_view text);
  static std::string folder_for(const std::string& path);

  std::string text() const;
  std::string path_of(kernel::Rank rank) const;
};

struct PartHead;

// One rank's part. New lines go to pages that are mapped from the file, so each outlasts the
// process as soon as it is added, with no system call. When those are full, they are packed into
// blocks. All throw InputError if the file cannot be written.
class Part {
 public:
  Part(const PartsIndex& index, kernel::Rank rank);
  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;
  ~Part();

  void add(std::string_view line) { append('a', line); }
  void add_burst(std::int64_t nanoseconds);
  void define(std::string_view line) { append('d', line); }

  // How far it has come. All since then can be taken back, unless it has been packed.
  std::uint64_t mark() const;
  void rewind(std::uint64_t mark);

  // Deletes the file.
  void remove() const;

 private:
  void append(char kind, std::string_view line);
  void append_blocks(std::string_view lines);
  [[noreturn]] void fail() const;

  std::string path_;
  int descriptor_ = -1;
  PartHead* head_ = nullptr;
};

// Gives each block of a part with its header, the lines at its end too. Throws InputError.
void read_part(const PartsIndex& index, kernel::Rank rank,
               const std::function<void(std::string_view block)>& take);

// Deletes the parts that an earlier run of more ranks has left, and the folder if that empties it.
void remove_stale_parts(const PartsIndex& index);

}  // namespace tutti::trace
