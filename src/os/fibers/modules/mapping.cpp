#include "os/fibers/modules/mapping.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <vector>

#include "os/processes/file.hpp"

namespace tutti::os {
namespace {

// Neighbouring read-only segments that one mapping of the file can serve.
struct FilePart {
  Range pages;
  std::uint64_t offset;
  int protection;
};

// Nothing unless all that the loader changes is in plain writable segments.
std::optional<std::vector<FilePart>> read_only_parts(const Module& module) {
  const ElfFile& file = module.file();
  if (module.bias() == 0 || file.has_text_relocations()) return std::nullopt;
  std::vector<FilePart> parts;
  bool follows_part = false;
  for (const Elf64_Phdr& segment : file.segments()) {
    if (segment.p_type != PT_LOAD) continue;
    const bool is_code = (segment.p_flags & PF_X) != 0;
    const bool is_writable = (segment.p_flags & PF_W) != 0;
    if (is_writable ? is_code : segment.p_filesz != segment.p_memsz) return std::nullopt;
    const bool may_join = std::exchange(follows_part, !is_writable);
    if (is_writable) continue;

    const FilePart part{Range{module.bias() + segment.p_vaddr, segment.p_memsz}.pages(),
                        round_down(segment.p_offset, page_size),
                        is_code ? PROT_READ | PROT_EXEC : PROT_READ};
    if (may_join &&
        part.pages.begin - part.offset == parts.back().pages.begin - parts.back().offset) {
      parts.back().pages.size = part.pages.end() - parts.back().pages.begin;
      parts.back().protection |= part.protection;
    } else {
      parts.push_back(part);
    }
  }
  return parts;
}

// Each part is one, and so are the zeros after it.
std::uint64_t count_mappings(const std::vector<FilePart>& parts) {
  std::uint64_t count = 0;
  for (std::size_t at = 0; at < parts.size(); ++at)
    count += at + 1 < parts.size() && parts[at + 1].pages.begin == parts[at].pages.end() ? 1 : 2;
  return count;
}

std::uint64_t alignment_of(const Module& module) {
  std::uint64_t alignment = page_size;
  for (const Elf64_Phdr& segment : module.file().segments()) {
    if (segment.p_type == PT_LOAD) alignment = std::max(alignment, segment.p_align);
  }
  return alignment;
}

bool map_parts(const Module& module, const std::vector<FilePart>& parts, const Copies& copies,
               int ranks) {
  const File file(open(module.file().path().c_str(), O_RDONLY | O_CLOEXEC), "open a library");
  for (int rank = 0; rank < ranks; ++rank) {
    for (const auto& [pages, offset, protection] : parts) {
      // A small program would soon fault all of it in, and be timed for that.
      const bool is_small = pages.size <= 64 << 10 && *module.place().l_name == '\0';
      if (mmap(at_address(copies.address_for(rank, pages.begin)), pages.size, protection,
               MAP_PRIVATE | MAP_FIXED | (is_small ? MAP_POPULATE : 0), file.descriptor(),
               static_cast<off_t>(offset)) == MAP_FAILED)
        return false;
    }
  }
  return true;
}

}  // namespace

// For each rank. The rest is left for stacks and the program's own use.
bool CopyMapper::has_room_for(std::uint64_t mappings, std::uint64_t bytes) const {
  const std::uint64_t room = std::min(copies_end - copies_begin, address_space_limit() / 2);
  const std::uint64_t used = end_ - copies_begin;
  return mappings_ + mappings * ranks_ <= most_mappings() / 3 * 2 && used <= room &&
         bytes <= (room - used) / ranks_;
}

bool CopyMapper::can_map_all(std::span<const Module* const> modules) const {
  std::uint64_t mappings = 0;
  std::uint64_t bytes = 0;
  for (const Module* module : modules) {
    const std::optional parts = read_only_parts(*module);
    if (!parts) return false;
    mappings += count_mappings(*parts);
    bytes += module->image().size + 2 * alignment_of(*module);
  }
  return has_room_for(mappings, bytes);
}

std::optional<Copies> CopyMapper::map(Range variables) {
  const Copies copies{variables.begin, variables.size, round_up(end_, page_size),
                      round_up(variables.size, cache_line_size)};
  const std::uint64_t size = round_up(copies.stride * ranks_, page_size);
  if (!has_room_for(0, copies.stride) || !map_pages(copies.first, size)) return std::nullopt;
  end_ = copies.first + size;
  add_copies(copies);
  return copies;
}

std::optional<Copies> CopyMapper::map(const Module& module) {
  const std::optional parts = read_only_parts(module);
  if (!parts) return std::nullopt;

  const Range image = module.image();
  const std::uint64_t alignment = alignment_of(module);
  const Copies copies{image.begin, image.size,
                      round_up(end_, alignment) + (image.begin - module.bias()) % alignment,
                      round_up(image.size + page_size, alignment)};
  const std::uint64_t mappings = count_mappings(*parts);
  if (!has_room_for(mappings, copies.stride)) return std::nullopt;

  const std::uint64_t size = copies.stride * ranks_;
  if (!map_pages(copies.first, size)) return std::nullopt;
  if (!map_parts(module, *parts, copies, ranks_)) {
    munmap(at_address(copies.first), size);
    return std::nullopt;
  }
  mappings_ += mappings * ranks_;
  end_ = copies.first + size;
  add_copies(copies);
  return copies;
}

}  // namespace tutti::os
