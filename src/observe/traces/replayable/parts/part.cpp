#include "observe/traces/replayable/parts/part.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <unordered_map>
#include <utility>

#include "base/output.hpp"
#include "base/text.hpp"
#include "kernel/kernel.hpp"
#include "observe/traces/replayable/packed/block.hpp"
#include "observe/traces/replayable/read/lines.hpp"
#include "observe/traces/replayable/read/trace_file.hpp"

namespace tutti::trace {

// Blocks follow it.
struct PartHead {
  static constexpr std::string_view first_line = "tutti-part 1\n";
  static constexpr int line_bits = 18;

  static std::uint64_t bytes_of_lines(std::uint64_t state) { return state % (1 << line_bits); }
  static std::uint64_t bytes_of_blocks(std::uint64_t state) { return state >> line_bits; }

  std::array<char, 16> format;
  std::uint64_t run;
  std::uint64_t state;  // both numbers of bytes, so that one store changes them together
  std::array<char, (1 << line_bits) - 32> lines;
};

namespace {

// Each line starts with its kind. The definitions go first, and the actions are given to rank 0.
std::string pack_lines(std::string_view lines) {
  Block definitions;
  Block actions;
  std::unordered_map<std::string_view, std::uint16_t> indices;
  while (!lines.empty()) {
    std::string_view line = take_line(lines);
    if (line.size() < 2) throw InputError("it has an empty line");
    const char kind = line.front();
    line.remove_prefix(1);
    if (kind == 'd') {
      definitions.lines.append(line).push_back('\n');
      continue;
    }
    if (kind == 'b') {
      const auto nanoseconds = to_integer(std::exchange(line, burst_verb), "burst", 0, INT64_MAX);
      actions.add_burst({static_cast<double>(nanoseconds) * 1e-9});
    }
    const auto [known, is_new] = indices.try_emplace(line, indices.size());
    if (is_new) actions.lines.append(line).push_back('\n');
    actions.order.push_back(known->second);
  }
  return (definitions.lines.empty() ? "" : pack(BlockHeader::of_definitions, definitions)) +
         (actions.order.empty() ? "" : pack(0, actions));
}

void split_blocks(std::string_view bytes, const std::function<void(std::string_view)>& take) {
  while (!bytes.empty()) {
    BlockHeader header;
    bytes.copy(reinterpret_cast<char*>(&header), sizeof header);
    const std::size_t size = sizeof header + header.bytes;
    if (size > bytes.size() || header.check != header.expected_check())
      throw InputError("a block's header fails its check");
    take(bytes.substr(0, size));
    bytes.remove_prefix(size);
  }
}

// Nothing else is ever deleted.
bool remove_if_part(const std::string& path) {
  std::array<char, PartHead::first_line.size()> start{};
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return false;
  const ssize_t bytes = read(file, start.data(), start.size());
  close(file);
  const std::string_view text(start.data(), start.size());
  const bool was_never_started = bytes >= 0 && text.find_first_not_of('\0') == text.npos;
  return (text == PartHead::first_line || was_never_started) && unlink(path.c_str()) == 0;
}

std::filesystem::path real_path(const std::string& path) {
  std::error_code unknown;
  const std::filesystem::path real = std::filesystem::weakly_canonical(path, unknown);
  return unknown ? std::filesystem::path(path) : real;
}

}  // namespace

std::string PartsIndex::folder_for(const std::string& path) {
  return real_path(path).string() + ".parts";
}

// The folder is named, so that a copy of the file beside it serves too.
std::string PartsIndex::text() const {
  return fmt::format("{}{} {} \"{}\"\n", parts_first_line, ranks, run,
                     folder.substr(folder.rfind('/') + 1));
}

PartsIndex PartsIndex::read(const std::string& path, std::string_view text) {
  text.remove_prefix(parts_first_line.size());
  Words words(take_line(text));
  return at_line(path, 2, [&] {
    PartsIndex index;
    index.ranks = words.take_integer("number of ranks", 1, kernel::max_ranks);
    index.run = words.take_integer("number of the run", 0, INT64_MAX);
    index.folder = real_path(path).parent_path() / words.take_quoted("folder");
    return index;
  });
}

std::string PartsIndex::path_of(kernel::Rank rank) const {
  return fmt::format("{}/rank-{}", folder, rank);
}

// Its pages are allocated at once, since a store to one that a full disk cannot hold would kill.
Part::Part(const PartsIndex& index, kernel::Rank rank) : path_(index.path_of(rank)) {
  if (mkdir(index.folder.c_str(), 0777) != 0 && errno != EEXIST) fail();
  remove_if_part(path_);
  descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0 || !write_all(descriptor_, std::string(sizeof(PartHead), '\0'))) fail();
  void* const pages =
      mmap(nullptr, sizeof(PartHead), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
  if (pages == MAP_FAILED) fail();
  head_ = new (pages) PartHead{.run = index.run};
  PartHead::first_line.copy(head_->format.data(), head_->format.size());
}

Part::~Part() {
  munmap(head_, sizeof(PartHead));
  close(descriptor_);
}

void Part::add_burst(std::int64_t nanoseconds) {
  std::array<char, 20> digits{};
  append('b', {digits.data(), std::to_chars(digits.begin(), digits.end(), nanoseconds).ptr});
}

void Part::append(char kind, std::string_view line) {
  const std::size_t bytes = line.size() + 2;
  if (const auto used = PartHead::bytes_of_lines(mark()); used + bytes > head_->lines.size()) {
    append_blocks({head_->lines.data(), used});
    if (bytes > head_->lines.size()) return append_blocks(kind + std::string(line));
  }
  char* const end = head_->lines.data() + PartHead::bytes_of_lines(mark());
  end[0] = kind;
  end[1 + line.copy(end + 1, line.size())] = '\n';
  std::atomic_ref(head_->state).store(mark() + bytes, std::memory_order_release);
}

void Part::append_blocks(std::string_view lines) {
  const std::string blocks = pack_lines(lines);
  if (!write_all(descriptor_, blocks)) fail();
  const std::uint64_t total = PartHead::bytes_of_blocks(mark()) + blocks.size();
  std::atomic_ref(head_->state).store(total << PartHead::line_bits);
}

std::uint64_t Part::mark() const {
  return head_->state;
}

void Part::rewind(std::uint64_t mark) {
  if (PartHead::bytes_of_blocks(mark) == PartHead::bytes_of_blocks(head_->state))
    std::atomic_ref(head_->state).store(mark);
}

// If another run has taken the name since, this file has lost it already.
void Part::remove() const {
  struct stat status {};
  if (fstat(descriptor_, &status) == 0 && status.st_nlink > 0) unlink(path_.c_str());
}

void Part::fail() const {
  throw InputError("cannot write '{}': {}", path_, std::strerror(errno));
}

void read_part(const PartsIndex& index, kernel::Rank rank,
               const std::function<void(std::string_view block)>& take) {
  const std::string path = index.path_of(rank);
  if (access(path.c_str(), F_OK) != 0) {
    throw InputError(
        "the recorded run did not finish, so its trace is in parts, and '{}' is missing. Keep the "
        "folder beside the trace, with the parts of all hosts",
        path);
  }
  TraceFile file(path);
  const std::string_view bytes = file.map();
  try {
    if (bytes.size() < sizeof(PartHead) || !bytes.starts_with(PartHead::first_line))
      throw InputError("it is no part of a trace");
    const auto& head = *reinterpret_cast<const PartHead*>(bytes.data());
    if (head.run != index.run) throw InputError("it is of another run");
    const std::uint64_t state = head.state;
    const std::string_view blocks = bytes.substr(sizeof head, PartHead::bytes_of_blocks(state));
    if (blocks.size() < PartHead::bytes_of_blocks(state) ||
        PartHead::bytes_of_lines(state) > head.lines.size())
      throw InputError("it has been cut short");
    const std::string last = pack_lines({head.lines.data(), PartHead::bytes_of_lines(state)});
    split_blocks(blocks, [&](std::string_view block) {
      take(block);
      file.count_as_read(block.size());
    });
    split_blocks(last, take);
  } catch (const InputError& error) {
    throw InputError("{}: {}", path, error.what());
  }
}

void remove_stale_parts(const PartsIndex& index) {
  for (kernel::Rank rank = index.ranks; remove_if_part(index.path_of(rank));)
    ++rank;
  rmdir(index.folder.c_str());
}

}  // namespace tutti::trace
