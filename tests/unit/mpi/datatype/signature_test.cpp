#include "api/mpi/datatype/signature.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "api/mpi/datatype/constructors.hpp"

namespace tutti::mpi {
namespace {

// A type, and its numbers written out one by one.
struct Spelled {
  TypeRef type;
  std::string numbers;
};

Spelled draw_spelled(std::mt19937& random, int depth) {
  using enum Predefined;
  constexpr std::pair<Predefined, const char*> leaves[] = {
      {c_int, "i"},    {f_integer, "i"},  {c_float, "f"},
      {two_int, "ii"}, {float_int, "fi"}, {c_float_complex, "ff"}};
  if (depth == 0) {
    const auto [id, numbers] = leaves[random() % std::size(leaves)];
    return {TypeRef(Datatype::of(id)), numbers};
  }
  Spelled whole;
  std::vector<std::int64_t> lengths;
  std::vector<TypeRef> members;
  for (int member = 0; member < 2; ++member) {
    const Spelled part = draw_spelled(random, depth - 1);
    members.push_back(part.type);
    lengths.push_back(static_cast<std::int64_t>(random() % 3));
    for (int copy = 0; copy < lengths.back(); ++copy)
      whole.numbers += part.numbers;
  }
  const std::vector<std::int64_t> places{0, 1000};
  whole.type = type_struct(lengths, places, members);
  return whole;
}

TEST(Signature, AMessageFitsIfItsNumbersStartThoseOfTheReceive) {
  std::mt19937 random(1);
  int fitting = 0;
  constexpr int trials = 3000;
  for (int trial = 0; trial < trials; ++trial) {
    const Spelled sent = draw_spelled(random, trial % 3);
    const Spelled received = draw_spelled(random, trial / 3 % 3);
    if (sent.numbers.empty() || received.numbers.empty()) continue;
    const std::string message = sent.numbers + sent.numbers;
    std::string room;
    while (room.size() < message.size())
      room += received.numbers;
    const bool expected = room.starts_with(message);
    ASSERT_EQ(fits(signature_of(*sent.type, 2), sent.type->bytes(2), *received.type), expected)
        << message << " into " << room;
    fitting += expected ? 1 : 0;
  }
  EXPECT_GT(fitting, trials / 10);
}

}  // namespace
}  // namespace tutti::mpi
