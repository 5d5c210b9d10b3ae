#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tutti::chakra {

enum class NodeType : std::uint8_t {
  invalid,
  metadata,
  load,
  store,
  compute,
  send,
  receive,
  collective,
};

// A node as its file has it, with the attributes that matter to a replay.
struct Record {
  std::uint64_t id = 0;
  std::string_view name;
  std::uint64_t type = 0;
  std::vector<std::uint64_t> control_dependencies;
  std::vector<std::uint64_t> data_dependencies;
  std::uint64_t microseconds = 0;
  std::string_view input_values;

  std::string_view pg_name;
  bool skips_a_dimension = false;  // by its involved_dim
  std::optional<double> is_cpu_op, tid, stream, num_ops, tensor_size;
  std::optional<double> comm_type, comm_size, comm_src, comm_dst, comm_tag;

  // Null for an attribute that is no number, or does not matter.
  std::optional<double>* number(std::string_view attribute);
};

// A record lasts only as long as the call that it is given to.
using TakeRecord = std::function<void(const Record&)>;

// All throw InputError, and their caller adds the file.
void read_protobuf(const std::string& path, const TakeRecord& take);
void read_json(const std::string& path, const TakeRecord& take);

struct DeclaredGroup {
  std::string name;
  std::vector<std::int64_t> members;  // empty for all ranks
  std::int64_t size = 0;              // 0 if it is not said
};

// From the input of PyTorch's node "## process_group:init ##".
std::vector<DeclaredGroup> read_groups(std::string_view input_values);

}  // namespace tutti::chakra
