#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "tools/overlay/journal.hpp"

namespace tutti::overlay {

// Something that a run has learnt of a real path or of the environment.
struct Access {
  Aspect aspect;
  std::string name;
  bool is_outdated = false;  // the path has changed since
};

// Lets a run see the real files, while all that it writes goes to a folder of its own. It also
// records what the run reads. A library does both in each of the run's processes; see preload/.
// The functions throw InputError.
class Overlay {
 public:
  // The folder must exist. The run will find the hidden paths missing.
  Overlay(const std::filesystem::path& folder, std::set<std::string> hidden_paths);
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;
  ~Overlay();

  // The programs that this process starts or becomes will be under it. For a child of its maker.
  void enter() const;

  // Between repetitions of a run. The next one sees nothing of what has been written. Where
  // several write the same file, the first one's is kept.
  void start_again() const;

  // After the run. Gives the real paths of the files and new folders that it has left.
  std::vector<std::string> finish() const;

  // Once, before `finish`. None has the aspect `copy`.
  std::vector<Access> accesses() const;

 private:
  void prepare(const std::filesystem::path& root) const;
  void keep_repetition() const;

  std::filesystem::path folder_;
  std::set<std::string> hidden_;
  int library_ = -1;
  int file_ = -1;
  Journal* journal_ = nullptr;
  std::string journal_path_;
};

// Where the overlay in this folder has the run's version of a real path.
std::filesystem::path place_of(const std::filesystem::path& folder, const std::string& path);

// Puts that version in the real path's place, whole or not at all.
void deliver(const std::filesystem::path& folder, const std::string& path);

}  // namespace tutti::overlay
