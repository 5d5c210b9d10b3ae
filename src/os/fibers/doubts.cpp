#include "os/fibers/doubts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <string_view>

#include "os/elf_file.hpp"
#include "os/fibers/needs.hpp"
#include "os/name_list.hpp"

namespace tutti::os {
namespace {

// Linux knows a rank on a fiber by another id than getpid gives.
constexpr std::string_view asking_for_ids = "getpid gettid _gfortran_getpid";
constexpr std::string_view running_commands =
    "system popen _gfortran_system* _gfortran_execute_command_line*";

constexpr std::string_view talking_to_children =
    "pipe pipe2 socketpair eventfd kill signal __sysv_signal sigaction";

// Whether `matches` is true of what follows `start`, somewhere in the file's code or data.
bool has_text(const std::string& path, const ElfFile& file, std::string_view start, auto matches) {
  std::ifstream stream(path, std::ios::binary);
  for (const Elf64_Phdr& segment : file.segments()) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) != 0) continue;
    if (segment.p_offset + segment.p_filesz > std::filesystem::file_size(path)) continue;
    std::string bytes(segment.p_filesz, '\0');
    stream.seekg(static_cast<std::streamoff>(segment.p_offset));
    stream.read(bytes.data(), std::ssize(bytes));
    for (std::size_t at = bytes.find(start); at < bytes.size(); at = bytes.find(start, at + 1)) {
      if (matches(std::string_view(bytes).substr(at + start.size()), (segment.p_flags & PF_X) != 0))
        return true;
    }
  }
  return false;
}

// "/proc/%d/status" does, and "/proc/self/status" does not. A compiler cuts a short text up, and
// puts its pieces into instructions.
bool may_name_process(std::string_view after_pro, bool in_code) {
  if (after_pro.starts_with("c/") && after_pro.size() > 2)
    return std::isalpha(static_cast<unsigned char>(after_pro[2])) == 0;
  return in_code || after_pro.starts_with(std::string_view("c\0", 2));
}

std::optional<std::string> doubt_about_file(const std::string& path) {
  const ElfFile file(path);
  const std::vector<ElfFile::Symbol> symbols = file.symbols();
  const auto import_of = [&](std::string_view names) -> std::optional<std::string_view> {
    const auto found = std::ranges::find_if(symbols, [=](const ElfFile::Symbol& symbol) {
      return symbol.imported && !symbol.weak && is_listed(names, symbol.name);
    });
    return found == symbols.end() ? std::nullopt : std::optional(found->name);
  };

  for (const Need& need : needs()) {
    const auto name = need.is_likely ? import_of(need.names) : std::nullopt;
    if (name) return fmt::format("{} ({})", need.what, *name);
  }
  // A child would hold other ranks' pipes open, and its signals would go to the whole run.
  const bool forks = import_of("fork vfork").has_value();
  if (const auto name = import_of(forks ? talking_to_children : "execl* execv* fexecve"))
    return fmt::format("{} ({})", forks ? "may talk to a child" : "replaces its program", *name);
  const auto runner = import_of(running_commands);
  const auto is_word = [](std::string_view /*after*/, bool /*in_code*/) { return true; };
  if (runner &&
      (has_text(path, file, "mkfifo ", is_word) || has_text(path, file, "flock ", is_word)))
    return fmt::format("runs a command that may wait for another rank ({})", *runner);
  if (!import_of(asking_for_ids)) return std::nullopt;
  if (const auto name = import_of("kill _gfortran_kill*"))
    return fmt::format("may send a signal to another rank ({})", *name);
  if (runner) return fmt::format("may give its process id to a command ({})", *runner);
  if (has_text(path, file, "/pro", may_name_process)) return "may look its process id up in /proc";
  return std::nullopt;
}

// One that the shell has made for <(...) leads to a command, and not to a rank.
std::optional<std::string> named_pipe_near(const std::vector<std::string>& command) {
  namespace fs = std::filesystem;
  std::error_code unknown;
  for (const std::string& word : command) {
    const std::string path = word.substr(word.find('=') + 1);
    if (!path.starts_with("/dev/") && fs::is_fifo(path, unknown)) return path;
  }
  for (fs::directory_iterator entry(".", unknown), end; entry != end; entry.increment(unknown)) {
    if (entry->is_fifo(unknown)) return entry->path().filename();
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> doubt_about_fibers(const std::string& path,
                                              const std::vector<std::string>& command) {
  if (const auto doubt = doubt_about_file(path)) return "it " + *doubt;
  if (const auto pipe = named_pipe_near(command))
    return fmt::format("they may wait for each other at the named pipe '{}'", *pipe);
  return std::nullopt;
}

}  // namespace tutti::os
