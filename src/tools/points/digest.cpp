#include "tools/points/digest.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <array>
#include <fstream>
#include <map>
#include <mutex>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/destination.hpp"

namespace tutti::tools {
namespace {

constexpr off_t largest_digested_file = 256 << 20;

std::string in_hexadecimal(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string size_and_time(const struct stat& status) {
  return fmt::format("{} {}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

std::string digest_of_file(const std::string& path) {
  struct stat status {};
  std::ifstream file(path, std::ios::binary);
  if (!file || stat(path.c_str(), &status) != 0) return "";
  if (status.st_size > largest_digested_file)
    return digest_of(fmt::format("{} {}.{}", size_and_time(status), status.st_ctim.tv_sec,
                                 status.st_ctim.tv_nsec));

  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  std::array<char, 1 << 16> block;
  while (file.read(block.data(), block.size()).gcount() > 0)
    XXH3_128bits_update(&state, block.data(), file.gcount());
  return in_hexadecimal(XXH3_128bits_digest(&state));
}

}  // namespace

std::string digest_of(std::string_view bytes) {
  return in_hexadecimal(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string size_and_time_of(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 && !S_ISDIR(status.st_mode) ? size_and_time(status) : "";
}

InputFile input_file(const std::string& path) {
  // Most points share their files, which are read only once.
  static std::map<std::string, std::string> digests_by_stamp;
  static std::mutex mutex;

  const std::string stamp = stamp_of(path);
  if (stamp.empty()) return {path, ""};
  const std::scoped_lock lock(mutex);
  std::string& digest = digests_by_stamp[stamp];
  if (digest.empty()) digest = digest_of_file(path);
  return {path, digest};
}

const InputFile* first_changed(std::span<const InputFile> inputs) {
  for (const InputFile& input : inputs) {
    if (input_file(input.path).digest != input.digest) return &input;
  }
  return nullptr;
}

}  // namespace tutti::tools
