#pragma once

// The file in memory that all processes under an overlay share with the one that made it. It
// starts with a Journal, and an Entry is appended for each thing that the run learns of the world.

#include <sys/stat.h>

#include <array>
#include <atomic>
#include <climits>
#include <cstdint>
#include <string_view>

namespace tutti::overlay {

// Holds the file's path.
inline constexpr const char* journal_variable = "TUTTI_OVERLAY";

enum class Kind : std::uint8_t { unknown, missing, file, folder, link, special };

// What the run has learnt of a path, or of the environment.
enum class Aspect : std::uint8_t {
  kind,       // whether it exists, as what, and where a link leads
  status,     // also a file's size and time of change
  contents,   // of a file
  copy,       // perhaps its contents: it has opened them for writing
  entries,    // of a folder
  variable,   // its value
  variables,  // any of them, through `environ`
  unseen,     // something that cannot be looked at again, such as a pipe
  appended,   // nothing, but it has added to the real file
};

// Followed by the name.
struct Entry {
  Aspect aspect;
  Kind kind;
  std::uint32_t name_size;
  std::int64_t changed;  // the real file's ctime
};

// A copy starts with this time of access, which shows later whether it has been read.
inline constexpr timespec never_read{1, 0};

inline Kind kind_of(mode_t mode) {
  if (S_ISREG(mode)) return Kind::file;
  if (S_ISDIR(mode)) return Kind::folder;
  return S_ISLNK(mode) ? Kind::link : Kind::special;
}

inline std::int64_t time_of_change(const struct stat& status) {
  return status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec;
}

// The marks that a name can have.
using Marks = std::uint16_t;
inline constexpr Marks kind_marks = 7;  // the Kind of the real path

// It and all below it are in the overlay. If it is not there, the run has removed it.
inline constexpr Marks own = 1 << 3;
inline constexpr Marks hidden = 1 << 4;          // the run is to find it missing
inline constexpr Marks differs_inside = 1 << 5;  // a folder with an entry that is own or hidden

constexpr Marks entered(Aspect aspect) {
  return 1 << (6 + static_cast<int>(aspect));
}

// FNV-1a, which can go on from a folder's hash to that of an entry.
constexpr std::uint64_t hash_of(std::string_view text, std::uint64_t hash = 0xcbf29ce484222325) {
  for (const char letter : text)
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return hash;
}

// The marks of names, by their hashes. It takes no lock, as any process may be killed.
class MarkTable {
 public:
  Marks marks(std::uint64_t hash) { return static_cast<Marks>(slot(hash).load()); }

  // Gives those that it had.
  Marks add(std::uint64_t hash, Marks marks) {
    return static_cast<Marks>(slot(hash).fetch_or(marks));
  }

  void set_apart(std::string_view path, Marks how) {
    add(hash_of(path.substr(0, path.rfind('/'))), differs_inside);
    add(hash_of(path), how);
  }

  bool is_full() const { return used_ > slots_.size() / 8 * 7; }

 private:
  static constexpr int index_bits = 22;

  // A slot has the hash's upper bits, and then the marks.
  std::atomic<std::uint64_t>& slot(std::uint64_t hash) {
    const std::uint64_t tag = hash >> 16 | 1;
    for (std::uint64_t at = hash * 0x9e3779b97f4a7c15 >> (64 - index_bits);; ++at) {
      std::atomic<std::uint64_t>& candidate = slots_[at % slots_.size()];
      std::uint64_t found = 0;
      if (candidate.compare_exchange_strong(found, tag << 16)) ++used_;
      if (found == 0 || found >> 16 == tag) return candidate;
    }
  }

  std::atomic<std::uint64_t> used_;
  std::array<std::atomic<std::uint64_t>, 1 << index_bits> slots_;
};

struct Journal {
  using Path = std::array<char, PATH_MAX>;

  Path folder;   // the overlay's own, in which Tutti writes freely
  Path root;     // in that: where the run's /a/b is ROOT/a/b
  Path library;  // for LD_PRELOAD
  std::atomic<bool> has_gaps;
  MarkTable table;
};

}  // namespace tutti::overlay
