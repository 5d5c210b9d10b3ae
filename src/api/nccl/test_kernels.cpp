#include "api/nccl/test_kernels.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>

#include "api/nccl/numbers.hpp"
#include "base/folded.hpp"
#include "base/input_error.hpp"

namespace tutti::nccl {
namespace {

// A collective that only moves its data.
constexpr ncclRedOp_t no_op = static_cast<ncclRedOp_t>(scaled_sum + 1);

// The types as C++ spells them, and the binary digits of the whole numbers that they hold exactly.
struct TestType {
  std::string_view name;
  int digits;
};
constexpr std::array<TestType, ncclNumTypes> test_types{{{"signed char", 6},
                                                         {"unsigned char", 6},
                                                         {"int", 30},
                                                         {"unsigned int", 30},
                                                         {"long", 52},
                                                         {"unsigned long", 52},
                                                         {"__half", 11},
                                                         {"float", 24},
                                                         {"double", 52},
                                                         {"__nv_bfloat16", 8},
                                                         {"__nv_fp8_e4m3", 4},
                                                         {"__nv_fp8_e5m2", 3}}};
constexpr std::array<std::string_view, no_op + 1> test_ops{
    "ReduceSum", "ReduceProd",      "ReduceMax", "ReduceMin",
    "ReduceAvg", "ReducePreMulSum", "ReduceNil"};

std::uint64_t scrambled(std::uint64_t value) {
  value = (value ^ value >> 31) * 0x9E3779B97F4A7C15;
  value = (value ^ value >> 29) * 0xBF58476D1CE4E5B9;
  return value ^ value >> 32;
}

// Whole numbers whose reduction is exact in any order, and is known without going through the
// ranks. For each element the ranks stand in a row, which starts at a rank chosen by chance.
class Samples {
 public:
  Samples(ncclDataType_t type, ncclRedOp_t op, int ranks, std::uint64_t seed)
      : op_(op),
        ranks_(ranks),
        seed_(scrambled(seed + 1)),
        digits_(test_types[type].digits),
        only_one_adds_(op == ncclAvg && !is_integer(type)),
        adders_(only_one_adds_ ? 1 : std::min(ranks, 1 << std::min(digits_ / 2, 24))),
        step_digits_(digits_ - static_cast<int>(std::bit_width(adders_ - 1U))) {}

  std::int64_t input(std::uint64_t index, int rank) const {
    const std::uint64_t key = key_of(index);
    const auto first = static_cast<int>((key & UINT32_MAX) * ranks_ >> 32);
    const int place = rank - first + (rank < first ? ranks_ : 0);
    if (op_ == no_op) return draw(key, 0, digits_);
    if (op_ == ncclProd) return place == 0 ? 1 + draw(key, 0, 2) : place < 3 ? 2 : 1;
    if (op_ == ncclMin || op_ == ncclMax) {
      const std::int64_t gap = place == 0 ? 0 : 1 + draw(key, place, digits_ - 2);
      return extreme(key) + (op_ == ncclMin ? gap : -gap);
    }
    if (place >= adders_) return 0;
    // Odd ranks scale by 2 in a pre-multiplied sum, and even ranks by 1.
    const int weight = op_ == scaled_sum && rank % 2 == 0 ? 2 : 1;
    return weight * (sum_of(key, place + 1) - sum_of(key, place));
  }

  double result(std::uint64_t index) const {
    const std::uint64_t key = key_of(index);
    if (op_ == no_op) return static_cast<double>(draw(key, 0, digits_));
    if (op_ == ncclProd)
      return static_cast<double>((1 + draw(key, 0, 2)) << std::min(ranks_ - 1, 2));
    if (op_ == ncclMin || op_ == ncclMax) return static_cast<double>(extreme(key));
    const auto sum = static_cast<double>(sum_of(key, adders_));
    return op_ == ncclAvg ? sum / ranks_ : op_ == scaled_sum ? 2 * sum : sum;
  }

 private:
  std::uint64_t key_of(std::uint64_t index) const { return scrambled(seed_ + index); }

  static std::int64_t draw(std::uint64_t key, int which, int digits) {
    return static_cast<std::int64_t>(scrambled(key + which) >> (64 - digits));
  }

  // Of the first ranks in the row. Each adds the difference between two of these.
  std::int64_t sum_of(std::uint64_t key, int count) const {
    return count == 0 ? 0 : draw(key, count, step_digits_);
  }

  std::int64_t extreme(std::uint64_t key) const {
    return (std::int64_t{1} << (digits_ - 1)) + draw(key, 0, digits_ - 2);
  }

  ncclRedOp_t op_;
  int ranks_;
  std::uint64_t seed_;
  int digits_;
  bool only_one_adds_;  // since each rank rounds its share of an average
  int adders_;
  int step_digits_;
};

template <class T>
T argument(void** arguments, int index) {
  return *static_cast<T*>(arguments[index]);
}

void* real_buffer(void** arguments, int index) {
  void* const buffer = argument<void*>(arguments, index);
  if (is_folded(reinterpret_cast<std::uintptr_t>(buffer))) {
    throw InputError(
        "nccl-tests cannot check data in folded buffers. Give it '-c 0', or leave out "
        "--fold-above");
  }
  return buffer;
}

// Its arguments: buffer, length, op, ranks, the rank if it makes an input, seed, first index.
cuda::HostVersion filler(ncclDataType_t type, ncclRedOp_t op, bool makes_input) {
  return [=](void** arguments) {
    void* const buffer = real_buffer(arguments, 0);
    const auto length = argument<std::int64_t>(arguments, 1);
    const int rank = makes_input ? argument<int>(arguments, 4) : 0;
    const Samples samples(type, op, argument<int>(arguments, 3),
                          argument<std::uint64_t>(arguments, 4 + makes_input));
    const auto first = argument<std::int64_t>(arguments, 5 + makes_input);
    return [=] {
      with_type(type, [&]<class T>(T) {
        for (std::int64_t index = 0; index < length; ++index) {
          static_cast<T*>(buffer)[index] = makes_input
                                               ? element_from<T>(samples.input(first + index, rank))
                                               : element_from<T>(samples.result(first + index));
        }
      });
    };
  };
}

// Counts the elements whose bits, read as whole numbers, are further apart than a tolerance.
template <class Bits>
std::function<void()> comparison(void** arguments) {
  const auto* const results = static_cast<const Bits*>(real_buffer(arguments, 0));
  const auto* const expected = static_cast<const Bits*>(real_buffer(arguments, 1));
  const auto length = argument<std::int64_t>(arguments, 2);
  const auto tolerance = argument<unsigned>(arguments, 3);
  auto* const wrong = argument<std::int64_t*>(arguments, 4);
  return [=] {
    std::int64_t count = 0;
    for (std::int64_t index = 0; index < length; ++index) {
      const auto [low, high] = std::minmax(results[index], expected[index]);
      count += static_cast<Bits>(high - low) > tolerance;
    }
    *wrong += count;
  };
}

}  // namespace

cuda::HostVersion host_version_of(std::string_view signature) {
  const auto compares = [&](std::string_view bits) {
    return signature ==
           fmt::format(
               "void verifyPrepared<{0}>({0} const*, {0} const*, long, unsigned int, long*)", bits);
  };
  if (compares("unsigned char")) return comparison<std::uint8_t>;
  if (compares("unsigned short")) return comparison<std::uint16_t>;
  if (compares("unsigned int")) return comparison<std::uint32_t>;
  if (compares("unsigned long")) return comparison<std::uint64_t>;

  if (!signature.starts_with("void prepare")) return nullptr;
  for (int type = 0; type < ncclNumTypes; ++type) {
    for (int op = 0; op <= no_op; ++op) {
      for (const bool makes_input : {true, false}) {
        if (signature ==
            fmt::format("void {0}<{1}, {2}>({1}*, long, {2}, {3}, unsigned long, long)",
                        makes_input ? "prepareInput2" : "prepareExpected2", test_types[type].name,
                        test_ops[op], makes_input ? "int, int" : "int"))
          return filler(static_cast<ncclDataType_t>(type), static_cast<ncclRedOp_t>(op),
                        makes_input);
      }
    }
  }
  return nullptr;
}

}  // namespace tutti::nccl
