#include "frontends/toml/node_file.hpp"

#include <filesystem>

#include "base/text.hpp"

namespace tutti::machine {
namespace {

struct NodeFile {
  const char* key;
  const char* full_key;
  const char* command;  // that writes one
  FoundKeys (*read)(const pugi::xml_document& document);
};

constexpr NodeFile of_hwloc{"lstopo", "nodes.lstopo", "lstopo node.xml", read_lstopo};
constexpr NodeFile of_nccl{"nccl_topology", "gpus.nccl_topology", "NCCL_TOPO_DUMP_FILE=node.xml",
                           read_nccl_topology};

FoundKeys read_node_file(const NodeFile& kind, const std::string& path) {
  const std::string text = read_file(path, "XML file");
  pugi::xml_document document;
  if (const auto parsed = document.load_buffer(text.data(), text.size()); !parsed)
    throw InputError("it is not XML ({}); write it with: {}", parsed.description(), kind.command);
  return kind.read(document);
}

// The tables at the top that it may add to must be there, or `table` could move.
bool expand_table(const NodeFile& kind, Value& root, Value& table,
                  const std::filesystem::path& folder) {
  const Value* key = table.find(kind.key);
  if (key == nullptr || key->kind == Value::Kind::table) return false;
  const std::string place = key->place;
  const FoundKeys found = Entry(*key, kind.full_key).parse([&](const std::string& path) {
    return read_node_file(kind, place == "--set" ? path : (folder / path).string());
  });
  table.erase(kind.key);
  for (const auto& [name, text, top] : found) {
    Value& target = top != nullptr ? root[top] : table;
    const auto form = parse_number(text) ? Value::Kind::literal : Value::Kind::string;
    if (!target.find(name))
      target[name] = {.kind = form, .key = name, .text = text, .place = place};
  }
  return true;
}

}  // namespace

bool expand_node_files(Value& root, const std::string& platform) {
  const std::filesystem::path folder = std::filesystem::path(platform).parent_path();
  bool expanded = false;
  if (root.find("nodes")) {
    expanded |= expand_table(of_hwloc, root, root["nodes"], folder);
    for (Value& table : root["nodes"].items)
      expanded |= expand_table(of_hwloc, root, table, folder);
  }
  if (const Value* gpus = root.find("gpus"); gpus && gpus->find(of_nccl.key)) {
    const std::string place = gpus->place;
    for (const char* name : {"nodes", "network"}) {
      if (!root.find(name)) root[name].place = place;
    }
    expanded |= expand_table(of_nccl, root, root["gpus"], folder);
  }
  return expanded;
}

}  // namespace tutti::machine
