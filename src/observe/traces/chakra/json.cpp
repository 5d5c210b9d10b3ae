#include <nlohmann/json.hpp>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "observe/traces/chakra/record.hpp"

namespace tutti::chakra {
namespace {

using nlohmann::json;

// Without the library's number for the error.
std::string_view cause_of(const json::exception& error) {
  const std::string_view text = error.what();
  return text.substr(text.find("] ") + 2, 200);
}

Record record_of(const json& node) {
  using Numbers = std::vector<std::uint64_t>;
  Record record{.id = node.at("Id"),
                .type = node.at("NodeType"),
                .data_dependencies = node.value("data_deps", Numbers()),
                .microseconds = node.value("runtime", std::uint64_t{0})};
  for (const auto& [key, value] : node.get_ref<const json::object_t&>()) {
    if (key == "Name") record.name = value.get_ref<const std::string&>();
    if (key == "pg_name") record.pg_name = value.get_ref<const std::string&>();
    if (std::optional<double>* const known = record.number(key))
      *known = value.is_boolean() ? static_cast<double>(value.get<bool>()) : value.get<double>();
  }
  return record;
}

}  // namespace

void read_json(const std::string& path, const TakeRecord& take) try {
  const json trace = json::parse(read_file(path, "trace"));
  if (!trace.contains("workload_graph")) {
    throw InputError("it has no \"workload_graph\". {}",
                     trace.contains("nodes")
                         ? "Make a Chakra trace of PyTorch's with chakra_trace_link and "
                           "chakra_converter"
                         : "Only Chakra's traces can be replayed from JSON");
  }
  for (const json& node : trace["workload_graph"])
    take(record_of(node));
} catch (const json::exception& error) {
  throw InputError("{}", cause_of(error));
}

// The JSON is a string within a list, as Python prints that.
std::vector<DeclaredGroup> read_groups(std::string_view input_values) try {
  const std::size_t first = input_values.find("[{");
  const std::size_t last = input_values.rfind("}]");
  if (first == std::string_view::npos || last < first) return {};
  std::vector<DeclaredGroup> groups;
  for (const json& group : json::parse(input_values.substr(first, last + 2 - first))) {
    if (!group.contains("pg_name")) continue;
    groups.push_back({group["pg_name"], group.value("ranks", std::vector<std::int64_t>()),
                      group.value("group_size", std::int64_t{0})});
  }
  return groups;
} catch (const json::exception& error) {
  throw InputError("its process groups cannot be read: {}", cause_of(error));
}

}  // namespace tutti::chakra
