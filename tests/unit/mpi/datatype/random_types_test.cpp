#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "api/mpi/datatype/elements.hpp"
#include "api/mpi/datatype/message_buffer.hpp"
#include "type_map.hpp"

namespace tutti::mpi::oracle {
namespace {

using Bytes = std::vector<std::byte>;

template <typename Check>
void for_random_types(unsigned seed, int types, Check check) {
  std::mt19937 random(seed);
  for (int i = 0; i < types && !testing::Test::HasFailure(); ++i) {
    const Sample sample = random_type(random, i % 4);
    SCOPED_TRACE(std::to_string(i) + ": " + sample.text);
    check(*sample.type, sample.map, random);
  }
}

Bytes random_bytes(std::size_t size, std::mt19937& random) {
  Bytes bytes(size);
  std::uint32_t state = random();
  for (std::byte& byte : bytes)
    byte = static_cast<std::byte>((state = state * 69069 + 1) >> 24);
  return bytes;
}

// Random memory that reaches exactly from the first byte of the elements to the last.
struct Elements {
  Elements(const TypeMap& map, std::mt19937& random)
      : count(random() % 4), offsets(map.offsets(count)) {
    if (offsets.empty()) return;
    const auto [least, most] = std::ranges::minmax(offsets);
    lowest = least;
    memory = random_bytes(most - least + 1, random);
  }

  std::byte* buffer() const { return displaced(memory.data(), -lowest); }

  Bytes packed() const {
    Bytes bytes;
    for (const std::int64_t offset : offsets)
      bytes.push_back(memory[offset - lowest]);
    return bytes;
  }

  Bytes memory_after_receiving(const Bytes& message) const {
    Bytes after = memory;
    for (std::size_t i = 0; i < message.size(); ++i)
      after[offsets[i] - lowest] = message[i];
    return after;
  }

  std::int64_t count;
  std::vector<std::int64_t> offsets;
  std::int64_t lowest = 0;
  Bytes memory;
};

std::byte& byte_of(const kernel::Region& region, std::int64_t i) {
  const std::int64_t offset = region.run ? i / region.run * region.stride + i % region.run : i;
  return *reinterpret_cast<std::byte*>(region.address + offset);
}

TEST(RandomTypes, HaveTheBoundsOfTheirTypeMaps) {
  for_random_types(1, 1500, [](const Datatype& type, const TypeMap& map, std::mt19937&) {
    const std::vector<std::int64_t> offsets = map.offsets(1);
    EXPECT_EQ(type.size(), std::ssize(offsets));
    EXPECT_EQ(type.lower_bound(), map.lower);
    EXPECT_EQ(type.extent(), map.extent());
    const auto [least, most] = std::ranges::minmax_element(offsets);
    EXPECT_EQ(type.true_lower_bound(), offsets.empty() ? 0 : *least);
    EXPECT_EQ(type.true_extent(), offsets.empty() ? 0 : *most + 1 - *least);
  });
}

TEST(RandomTypes, AreSentInTheOrderOfTheirTypeMaps) {
  for_random_types(2, 600, [](const Datatype& type, const TypeMap& map, std::mt19937& random) {
    const Elements elements(map, random);
    const Bytes expected = elements.packed();
    Bytes packed(expected.size());
    type.pack(elements.buffer(), elements.count, packed.data());
    EXPECT_EQ(packed, expected);

    const SendBuffer send(elements.buffer(), elements.count, type);
    Bytes sent;
    for (std::uint64_t i = 0; i < send.region().bytes; ++i)
      sent.push_back(byte_of(send.region(), i));
    EXPECT_EQ(sent, expected);
  });
}

TEST(RandomTypes, ReceivePartOfAMessageAndLeaveTheRestAlone) {
  for_random_types(3, 600, [](const Datatype& type, const TypeMap& map, std::mt19937& random) {
    const Elements elements(map, random);
    const Bytes message = random_bytes(random() % (elements.offsets.size() + 1), random);
    const Bytes expected = elements.memory_after_receiving(message);
    type.unpack(message.data(), std::ssize(message), elements.buffer(), elements.count);
    EXPECT_EQ(elements.memory, expected);

    const Bytes second = random_bytes(message.size(), random);
    const ReceiveBuffer receive(elements.buffer(), elements.count, type);
    for (std::size_t i = 0; i < second.size(); ++i)
      byte_of(receive.region(), i) = second[i];
    receive.deliver(second.size());
    EXPECT_EQ(elements.memory, elements.memory_after_receiving(second));
  });
}

TEST(RandomTypes, AreInOnePieceExactlyWhenTheirBytesFollowEachOther) {
  for_random_types(4, 1000, [](const Datatype& type, const TypeMap& map, std::mt19937& random) {
    const std::int64_t count = 1 + random() % 2;
    const std::vector<std::int64_t> offsets = map.offsets(count);
    if (offsets.empty()) return;
    const auto jumps = [](std::int64_t one, std::int64_t next) { return next != one + 1; };
    const bool follow = std::ranges::adjacent_find(offsets, jumps) == offsets.end();
    EXPECT_EQ(type.offset_if_in_one_piece(count),
              follow ? std::optional(offsets.front()) : std::nullopt);
  });
}

TEST(RandomTypes, CountTheRunsThatTheirBytesForm) {
  for_random_types(6, 1000, [](const Datatype& type, const TypeMap& map, std::mt19937& random) {
    const std::int64_t count = 1 + random() % 3;
    const std::vector<std::int64_t> offsets = map.offsets(count);
    std::int64_t runs = 0;
    for (std::size_t i = 0; i < offsets.size(); ++i)
      runs += i == 0 || offsets[i] != offsets[i - 1] + 1 ? 1 : 0;
    EXPECT_EQ(count_runs(type.pattern(count)), runs);
  });
}

TEST(RandomTypes, CountTheBasicElementsOfAPartialMessage) {
  for_random_types(5, 600, [](const Datatype& type, const TypeMap& map, std::mt19937& random) {
    if (map.entries.empty()) return;
    const std::int64_t elements = random() % (3 * map.entries.size());
    std::int64_t bytes = 0;
    for (std::int64_t i = 0; i < elements; ++i)
      bytes += map.entries[i % map.entries.size()].size;
    EXPECT_EQ(elements_in(bytes, type), elements);
    EXPECT_EQ(bytes_of_elements(elements, type), bytes);
    if (map.entries[elements % map.entries.size()].size == 1) return;
    EXPECT_EQ(elements_in(bytes + 1, type), std::nullopt);
  });
}

}  // namespace
}  // namespace tutti::mpi::oracle
