#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

#include "frontends/toml/value.hpp"

// A platform may leave the description of its nodes to an XML file that another tool has written.
namespace tutti::machine {

struct FoundKey {
  const char* name;
  std::string text;
  const char* table = nullptr;  // at the top of the platform; null for the one that names the file
};

using FoundKeys = std::vector<FoundKey>;

// Replaces each key `lstopo` of [nodes] and its tables, and `nccl_topology` of [gpus], by the keys
// that the file gives and the platform lacks. A path is relative to the platform's file, unless
// --set gave it. Returns whether there was such a key. Throws InputError, as the readers do.
bool expand_node_files(Value& root, const std::string& platform);

FoundKeys read_lstopo(const pugi::xml_document& document);
FoundKeys read_nccl_topology(const pugi::xml_document& document);

}  // namespace tutti::machine
