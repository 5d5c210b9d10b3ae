#include "tools/points/results.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "base/files_in_use.hpp"
#include "base/input_error.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "tools/points/records.hpp"

namespace tutti::tools {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view results_version = "tutti-results 1";

void check_version(const fs::path& file) {
  const std::string text = contents_of(file);
  const std::string_view version = trim(text);
  if (version.empty()) {
    replace_file(file, fmt::format("{}\n", results_version));
  } else if (version != results_version) {
    throw InputError("{}: this Tutti reads '{}', not {}; give --results another folder",
                     file.string(), results_version, quote(version));
  }
}

// Needs no quotes in a shell.
std::string as_folder_name(const std::string& name) {
  constexpr std::size_t longest = 120;
  std::string plain = name.substr(0, longest);
  for (char& letter : plain) {
    const bool is_plain = std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
                          std::string_view("=,.+-").find(letter) != std::string_view::npos;
    if (!is_plain) letter = '_';
  }
  return plain;
}

}  // namespace

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error) {
    throw InputError("cannot keep results in '{}': {}; give --results another folder",
                     folder.string(), error.message());
  }
}

std::string contents_of(const fs::path& file) {
  std::ostringstream contents;
  contents << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(contents).str();
}

Claim::~Claim() {
  if (descriptor_ >= 0) close(descriptor_);
}

Results::Results(const std::string& folder) {
  make_folder(folder);
  folder_ = fs::canonical(folder);
  note_output(folder_, "--results");
  check_version(folder_ / "tutti-results.version");
  make_folder(folder_ / "answers");
}

std::optional<Answer> Results::find(const std::string& key) const {
  const std::string record = contents_of(folder_ / "answers" / key);
  return record.empty() ? std::nullopt : answer_from(record);
}

void Results::keep(const std::string& key, const Answer& answer) const {
  replace_file(folder_ / "answers" / key, to_record(answer));
}

void Results::forget(const std::string& key) const {
  unlink((folder_ / "answers" / key).c_str());
}

// Each key has one byte of an empty file to lock. Where the file system has no locks, a point may
// run twice at once, but its answer is still written whole.
std::optional<Claim> Results::claim(const std::string& key) const {
  const fs::path claims = folder_ / "answers" / "claims";
  const int descriptor = open(claims.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0)
    throw InputError("cannot write '{}': {}", claims.string(), std::strerror(errno));
  Claim claim(descriptor);

  constexpr std::size_t digits_in_an_offset = 15;
  const off_t offset = std::stoll(key.substr(0, digits_in_an_offset), nullptr, 16);
  struct flock byte = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
  if (fcntl(descriptor, F_OFD_SETLK, &byte) != 0 && (errno == EAGAIN || errno == EACCES))
    return std::nullopt;
  return claim;
}

std::string Results::new_output(const std::string& key, const std::string& name) const {
  std::string output = fmt::format("output/{}-{:.12}", as_folder_name(name), key);
  std::error_code ignored;
  fs::remove_all(folder_ / output, ignored);
  make_folder(folder_ / output);
  return output;
}

}  // namespace tutti::tools
