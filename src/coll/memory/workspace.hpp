#pragma once

#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <optional>

#include "base/block_pool.hpp"
#include "coll/language/steps.hpp"
#include "coll/memory/locator.hpp"
#include "coll/memory/reducer.hpp"

namespace tutti::coll {

// Where a collective's input and output really are.
struct Operands {
  std::uint64_t input = 0;
  std::uint64_t output = 0;
  const Reducer* reducer = nullptr;
  bool output_is_final = false;  // as at the root of a broadcast, where it may be read-only
};

// Real memory behind a schedule's symbolic buffers. Without operands there is none: steps on memory
// do nothing, and messages carry no data.
class Workspace {
 public:
  // Without a locator, the operands stay at their addresses.
  Workspace(BlockPool& pool, const Locator* locator, const Operands* operands, Count unit_bytes,
            bool commutative);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  bool has_data() const { return operands_.has_value(); }
  std::uint64_t bytes(Count units) const { return units * unit_bytes_; }

  std::uint64_t address_of(Buffer buffer) const {
    const std::uint64_t offset = bytes(buffer.offset);
    if (buffer.area == Area::input) return operands_->input + offset;
    if (buffer.area == Area::output) return operands_->output + offset;
    return reinterpret_cast<std::uint64_t>(scratch_[scratch_index(buffer.area)].data) + offset;
  }

  // Whether it holds its result already, and must not be written.
  bool is_final(Buffer buffer) const {
    return has_data() && buffer.area == Area::output && operands_->output_is_final;
  }

  void prefetch() const;

  Buffer allocate(Count count);
  void free(Buffer scratch);

  void copy(const Pieces& from, const Pieces& to);
  void combine(const step::Combine& step);

 private:
  struct Scratch {
    std::byte* data;
    std::size_t bytes;
  };

  static std::size_t scratch_index(Area area) {
    return static_cast<std::size_t>(area) - static_cast<std::size_t>(Area::first_scratch);
  }

  std::byte* at(Buffer buffer) const;
  void combine(Buffer operand, Buffer result, Side side);

  BlockPool& pool_;
  const Locator* locator_;
  std::optional<Operands> operands_;
  Count unit_bytes_;
  bool commutative_;
  boost::container::small_vector<Scratch, 1> scratch_;
};

}  // namespace tutti::coll
