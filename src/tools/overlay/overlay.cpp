#include "tools/overlay/overlay.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <map>

#include "base/input_error.hpp"
#include "base/old_file.hpp"

namespace tutti::overlay {
namespace {

namespace fs = std::filesystem;

constexpr const char* first_root = "written";
constexpr const char* later_root = "written-again";

[[noreturn]] void fail(std::string_view step) {
  throw InputError("cannot keep the run's files apart: {}: {}", step, std::strerror(errno));
}

// Other processes reach it by this name, which LD_PRELOAD can hold wherever Tutti is installed.
std::string path_of(int descriptor) {
  return fmt::format("/proc/{}/fd/{}", fs::read_symlink("/proc/self").string(), descriptor);
}

void assign(Journal::Path& to, const std::string& path) {
  to[path.copy(to.data(), to.size() - 1)] = '\0';
}

void add_to_list(const char* variable, const char* library) {
  const char* const others = std::getenv(variable);
  setenv(variable, others ? fmt::format("{}:{}", others, library).c_str() : library, 1);
}

bool is_folder(const fs::path& path) {
  std::error_code unknown;
  return fs::is_directory(fs::symlink_status(path, unknown));
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code unknown;
  return {fs::directory_iterator(folder, unknown), {}};
}

void move_what_is_new(const fs::path& from, const fs::path& to) {
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(to, ignored))) {
    fs::rename(from, to, ignored);
  } else if (is_folder(from) && is_folder(to)) {
    for (const fs::path& entry : entries_of(from))
      move_what_is_new(entry, to / entry.filename());
  }
}

bool have_same_contents(const fs::path& one, const fs::path& other) {
  std::ifstream first(one, std::ios::binary);
  std::ifstream second(other, std::ios::binary);
  using Bytes = std::istreambuf_iterator<char>;
  return std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

// As when a program opens its input for writing too, which Fortran does by default.
bool is_unchanged_copy(const fs::path& copy, const fs::path& real) {
  struct stat ours {};
  struct stat theirs {};
  if (lstat(copy.c_str(), &ours) != 0 || lstat(real.c_str(), &theirs) != 0 ||
      !S_ISREG(ours.st_mode) || ours.st_size != theirs.st_size ||
      ours.st_mtim.tv_sec != theirs.st_mtim.tv_sec ||
      ours.st_mtim.tv_nsec != theirs.st_mtim.tv_nsec)
    return false;
  // The clock of a file system moves in steps, so a young file's time proves nothing.
  return theirs.st_mtim.tv_sec + 1 < ours.st_ctim.tv_sec || have_same_contents(copy, real);
}

// Drops what tells nothing: unchanged copies, and real folders with nothing in them.
void list_written(const fs::path& place, const fs::path& real, std::vector<std::string>& paths) {
  std::error_code ignored;
  if (is_folder(place)) {
    const bool is_new = !is_folder(real);
    if (is_new) paths.push_back(real);
    for (const fs::path& entry : entries_of(place))
      list_written(entry, real / entry.filename(), paths);
    if (!is_new) fs::remove(place, ignored);
  } else if (fs::is_other(fs::symlink_status(place, ignored)) || is_unchanged_copy(place, real)) {
    fs::remove(place, ignored);
  } else {
    paths.push_back(real);
  }
}

bool seems_unread(const fs::path& copy) {
  struct stat status {};
  return stat(copy.c_str(), &status) == 0 && status.st_atim.tv_sec == never_read.tv_sec;
}

// As when Fortran or MPI writes over an old result. Not every file system notes a read, so one is
// made as a test.
bool was_only_written(const fs::path& copy) {
  if (!seems_unread(copy)) return false;
  std::ifstream(copy).get();
  return !seems_unread(copy);
}

bool is_outdated(const Entry& entry, const std::string& path) {
  struct stat status {};
  const Kind kind = lstat(path.c_str(), &status) == 0 ? kind_of(status.st_mode) : Kind::missing;
  const bool time_counts = entry.aspect != Aspect::kind || kind == Kind::link;
  return kind != entry.kind || (time_counts && time_of_change(status) != entry.changed);
}

}  // namespace

Overlay::Overlay(const fs::path& folder, std::set<std::string> hidden_paths)
    : folder_(fs::canonical(folder)), hidden_(std::move(hidden_paths)) {
  const fs::path library =
      fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/libtutti-overlay.so";
  library_ = open(library.c_str(), O_RDONLY | O_CLOEXEC);
  if (library_ < 0) fail(library.string());
  file_ = memfd_create("tutti-journal", MFD_CLOEXEC);
  if (file_ < 0 || ftruncate(file_, sizeof(Journal)) != 0) fail("its journal");
  void* const memory = mmap(nullptr, sizeof(Journal), PROT_READ | PROT_WRITE, MAP_SHARED, file_, 0);
  if (memory == MAP_FAILED) fail("its journal");
  journal_ = static_cast<Journal*>(memory);
  journal_path_ = path_of(file_);
  assign(journal_->folder, folder_);
  assign(journal_->library, path_of(library_));
  prepare(folder_ / first_root);
}

Overlay::~Overlay() {
  munmap(journal_, sizeof(Journal));
  close(file_);
  close(library_);
}

void Overlay::prepare(const fs::path& root) const {
  assign(journal_->root, root);
  for (const std::string& path : hidden_)
    journal_->table.set_apart(path, hidden);
}

void Overlay::enter() const {
  setenv(journal_variable, journal_path_.c_str(), 1);
  add_to_list("LD_PRELOAD", journal_->library.data());
}

void Overlay::start_again() const {
  keep_repetition();
  if (fallocate(file_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offsetof(Journal, table),
                sizeof(MarkTable)) != 0)
    fail("its journal");
  prepare(folder_ / later_root);
}

void Overlay::keep_repetition() const {
  move_what_is_new(folder_ / later_root, folder_ / first_root);
  std::error_code error;
  fs::remove_all(folder_ / later_root, error);
  if (error) throw InputError("cannot remove the files of a repetition: {}", error.message());
}

std::vector<std::string> Overlay::finish() const {
  keep_repetition();
  std::vector<std::string> paths;
  if (is_folder(folder_ / first_root)) list_written(folder_ / first_root, "/", paths);
  return paths;
}

std::vector<Access> Overlay::accesses() const {
  std::vector<Access> all;
  if (journal_->has_gaps) all.push_back({Aspect::unseen, "a gap in the journal"});
  std::map<std::string, bool> only_written;
  std::ifstream entries(journal_path_, std::ios::binary);
  entries.seekg(sizeof(Journal));
  for (Entry entry{}; entries.read(reinterpret_cast<char*>(&entry), sizeof entry);) {
    std::string name(entry.name_size, '\0');
    entries.read(name.data(), entry.name_size);
    const bool outdated =
        entry.aspect < Aspect::variable && !hidden_.contains(name) && is_outdated(entry, name);
    if (entry.aspect == Aspect::copy) {
      const auto [known, is_new] = only_written.try_emplace(name);
      if (is_new) known->second = was_only_written(place_of(folder_, name));
      entry.aspect = known->second ? Aspect::status : Aspect::contents;
    }
    all.push_back({entry.aspect, std::move(name), outdated});
  }
  return all;
}

fs::path place_of(const fs::path& folder, const std::string& path) {
  return folder / first_root / fs::path(path).relative_path();
}

void deliver(const fs::path& folder, const std::string& path) {
  const fs::path place = place_of(folder, path);
  const fs::path draft = fs::path(path).replace_filename(fmt::format(".tutti-{}", getpid()));
  std::error_code error;
  if (is_folder(place)) {
    fs::create_directory(path, place, error);
  } else {
    fs::create_hard_link(place, draft, error);
    if (error) fs::copy(place, draft, fs::copy_options::copy_symlinks, error);
    if (!error && !fs::is_symlink(draft)) inherit_access(path, draft);
    if (!error) fs::rename(draft, path, error);
    unlink(draft.c_str());
  }
  if (error) {
    throw InputError("cannot write '{}': {}; it is in '{}'", path, error.message(), place.string());
  }
}

}  // namespace tutti::overlay
