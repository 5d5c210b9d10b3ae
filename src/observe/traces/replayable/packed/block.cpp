#include "observe/traces/replayable/packed/block.hpp"

#include <zstd.h>

#include <bit>
#include <cstring>
#include <memory>
#include <new>

#include "base/input_error.hpp"

namespace tutti::trace {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t most_unpacked_bytes = 64 << 20;

std::size_t shift_of(std::size_t plane) {
  return 56 - 8 * (plane % Block::bytes_of_a_number);
}

std::string compress(std::string_view content) {
  static const auto context = [] {
    ZSTD_CCtx* const made = ZSTD_createCCtx();
    if (!made) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(made, ZSTD_c_checksumFlag, 1);
    return made;
  }();
  std::string frame(ZSTD_compressBound(content.size()), '\0');
  const std::size_t bytes =
      ZSTD_compress2(context, frame.data(), frame.size(), content.data(), content.size());
  if (ZSTD_isError(bytes)) throw std::bad_alloc();
  frame.resize(bytes);
  return frame;
}

std::string decompress(std::string_view frame) {
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > most_unpacked_bytes)
    throw InputError("it must be a Zstandard frame of at most {} MiB", most_unpacked_bytes >> 20);
  std::string content(size, '\0');
  const std::size_t bytes = ZSTD_decompress(content.data(), size, frame.data(), frame.size());
  if (ZSTD_isError(bytes)) throw InputError("{}", ZSTD_getErrorName(bytes));
  return content;
}

}  // namespace

void Block::add_burst(const BurstNumbers& numbers) {
  for (std::size_t plane = 0; plane < planes.size(); ++plane) {
    const auto bits = std::bit_cast<std::uint64_t>(numbers[plane / bytes_of_a_number]);
    planes[plane].push_back(static_cast<char>(bits >> shift_of(plane)));
  }
}

BurstNumbers Block::burst(std::size_t index) const {
  std::array<std::uint64_t, BurstNumbers().size()> bits{};
  for (std::size_t plane = 0; plane < planes.size(); ++plane) {
    const std::uint64_t byte = static_cast<std::uint8_t>(planes[plane][index]);
    bits[plane / bytes_of_a_number] |= byte << shift_of(plane);
  }
  return std::bit_cast<BurstNumbers>(bits);
}

std::string pack(kernel::Rank rank, const Block& block) {
  std::string content = block.lines + '\0';
  content.append(reinterpret_cast<const char*>(block.order.data()), 2 * block.order.size());
  for (const std::string& plane : block.planes)
    content += plane;
  const std::string frame = compress(content);

  BlockHeader header{rank, static_cast<std::uint32_t>(block.order.size()),
                     static_cast<std::uint32_t>(frame.size())};
  header.check = header.expected_check();
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) + frame;
}

Block unpack(const BlockHeader& header, std::string_view frame) {
  const std::string content = decompress(frame);
  const std::size_t text_bytes = std::strlen(content.c_str());
  const std::size_t first_plane = text_bytes + 1 + std::size_t{2} * header.actions;
  if (first_plane > content.size() || (content.size() - first_plane) % Block::bytes_of_a_burst != 0)
    throw InputError("its size does not fit its {} actions", header.actions);

  Block block{content.substr(0, text_bytes), std::vector<std::uint16_t>(header.actions)};
  content.copy(reinterpret_cast<char*>(block.order.data()), 2 * block.order.size(), text_bytes + 1);
  const std::size_t bursts = (content.size() - first_plane) / Block::bytes_of_a_burst;
  for (std::size_t plane = 0; plane < block.planes.size(); ++plane)
    block.planes[plane] = content.substr(first_plane + plane * bursts, bursts);
  return block;
}

}  // namespace tutti::trace
