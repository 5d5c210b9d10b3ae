#include "os/memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

#include "base/input_error.hpp"
#include "base/output.hpp"
#include "os/control_group.hpp"

namespace tutti::os {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

// Empty if there is no such file.
std::string start_of_file(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  std::array<char, 2048> text;
  const ssize_t size = read(file, text.data(), text.size());
  close(file);
  return {text.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

std::string_view rest_of_line(std::string_view text, std::string_view label) {
  const std::size_t found = text.find(label);
  if (found == std::string_view::npos) return {};
  text.remove_prefix(found + label.size());
  return text.substr(0, text.find('\n'));
}

std::uint64_t parse_limit(std::string_view text, std::uint64_t unit) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  std::uint64_t count = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), count);
  return result.ec == std::errc() ? count * unit : unlimited;
}

std::uint64_t limit_of_group() {
  static const std::uint64_t at_start = control_group_limit().value_or(unlimited);
  return at_start;
}

std::uint64_t free_memory() {
  return parse_limit(rest_of_line(start_of_file("/proc/meminfo"), "MemAvailable:"), 1024);
}

}  // namespace

bool is_zero_page(std::uint64_t address) {
  static constexpr std::array<std::byte, page_size> zeros{};
  return std::memcmp(at_address(address), zeros.data(), page_size) == 0;
}

std::uint64_t address_space_limit() {
  rlimit all{};
  rlimit data{};
  getrlimit(RLIMIT_AS, &all);
  getrlimit(RLIMIT_DATA, &data);
  return std::min(all.rlim_cur, data.rlim_cur);
}

bool has_hit_address_space_limit() {
  return errno == ENOMEM && address_space_limit() != RLIM_INFINITY;
}

// A raw system call, since a rank's exit would end only that rank.
void exit_at_address_space_limit() {
  write_error(
      "tutti: the memory that `ulimit -v` or `ulimit -d` allows has run out; raise the limit, or "
      "use fewer ranks or a smaller problem\n");
  syscall(SYS_exit_group, 2);
  __builtin_unreachable();
}

bool commits_all_mappings() {
  return start_of_file("/proc/sys/vm/overcommit_memory").starts_with('2');
}

std::uint64_t machine_memory() {
  static const std::uint64_t at_start = std::min(free_memory(), limit_of_group());
  return at_start;
}

std::uint64_t available_memory() {
  return std::min(machine_memory(), address_space_limit());
}

void require_memory(int ranks, std::uint64_t bytes_per_rank) {
  const std::uint64_t available = available_memory();
  if (bytes_per_rank <= available / ranks) return;
  throw InputError(
      "{} ranks need at least {:.0f} MiB of memory ({} bytes each), but only {} MiB are available; "
      "at most {} ranks would fit",
      ranks, static_cast<double>(bytes_per_rank) * ranks / (1 << 20), bytes_per_rank,
      available >> 20, available / bytes_per_rank);
}

bool MemoryGauge::is_running_out() {
  const std::string status = start_of_file("/proc/self/status");
  const std::uint64_t resident = parse_limit(rest_of_line(status, "RssAnon:"), 1024);
  if (resident == unlimited) return false;
  const std::uint64_t growth = resident - std::min(resident, std::exchange(resident_, resident));
  const std::uint64_t margin = std::min(growth, available_memory() / 20);

  const std::string machine = start_of_file("/proc/meminfo");
  const std::uint64_t swap = parse_limit(rest_of_line(machine, "SwapFree:"), 1024);
  const bool machine_is_full = margin > swap && margin - swap > free_memory();
  return machine_is_full || resident + margin > limit_of_group();
}

bool map_pages(std::uint64_t address, std::size_t size, bool executable) {
  const int protection = PROT_READ | PROT_WRITE | (executable ? PROT_EXEC : 0);
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE | MAP_STACK;
  return mmap(at_address(address), size, protection, flags, -1, 0) == at_address(address);
}

std::uint64_t most_mappings() {
  constexpr std::uint64_t usual = 65530;
  const std::uint64_t limit = parse_limit(start_of_file("/proc/sys/vm/max_map_count"), 1);
  return limit == unlimited ? usual : limit;
}

void make_writable(Range range) {
  const Range pages = range.pages();
  mprotect(at_address(pages.begin), pages.size, PROT_READ | PROT_WRITE);
}

void populate(Range range) {
  constexpr int populate_for_writing = 23;  // MADV_POPULATE_WRITE, from Linux 5.14 on
  const Range pages = range.pages();
  if (range.size > 4 * page_size)
    madvise(at_address(pages.begin), pages.size, populate_for_writing);
}

void move_pages(std::uint64_t from, std::uint64_t to, std::size_t size) {
  const int flags = MREMAP_MAYMOVE | MREMAP_FIXED;
  if (mremap(at_address(from), size, size, flags, at_address(to)) != MAP_FAILED) return;
  throw InputError(
      "out of memory or mappings while switching ranks; use fewer ranks, or raise `ulimit -v` or "
      "vm.max_map_count");
}

}  // namespace tutti::os
