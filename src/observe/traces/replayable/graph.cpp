#include "observe/traces/replayable/graph.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/units.hpp"
#include "coll/registry/collectives.hpp"

namespace tutti::trace {

std::string Graphs::show(const Node& node) const {
  const std::string& name = names[node.name];
  return fmt::format("node {}{}", node.id, name.empty() ? "" : " " + quote(name));
}

std::string Graphs::describe(const Node& node) const {
  if (node.kind == Node::work) return "computation";
  if (node.kind == Node::send) return fmt::format("a send to rank {}", node.peer);
  if (node.kind == Node::receive) return fmt::format("a receive from rank {}", node.peer);
  const std::string_view operation = name_of(node.operation);
  const std::string& group = groups[node.peer].name;
  return fmt::format("{} {} of {}{}", operation.starts_with('a') ? "an" : "a", operation,
                     show_bytes(node.bytes), group.empty() ? "" : " in group " + quote(group));
}

}  // namespace tutti::trace
