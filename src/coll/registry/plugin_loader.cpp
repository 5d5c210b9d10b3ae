#include "coll/registry/plugin_loader.hpp"

#include <dlfcn.h>

#include <algorithm>

#include "base/input_error.hpp"
#include "coll/plugin.hpp"
#include "coll/stored/files.hpp"

namespace tutti::coll {
namespace {

const Plugin& open_plugin(const std::string& path) {
  // Without a slash, dlopen would search the system's folders.
  const std::string file = path.find('/') == std::string::npos ? "./" + path : path;
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    throw InputError("cannot be loaded: {}; 'tutti-plugin FILE.cpp' builds a plugin", dlerror());
  }
  const auto* plugin = static_cast<const Plugin*>(dlsym(library, "tutti_plugin"));
  if (!plugin) throw InputError("has no TUTTI_PLUGIN, so it is not a plugin of Tutti's");
  if (std::string_view(plugin->version) != plugin_version) {
    throw InputError(
        "was built for another version of Tutti ({}, and this is {}); build it again with "
        "tutti-plugin",
        plugin->version, plugin_version);
  }
  return *plugin;
}

}  // namespace

void load_plugins(const std::vector<std::string>& paths, Registry& registry) {
  std::vector<const Plugin*> loaded;
  std::vector<std::string> schedule_files;
  for (const std::string& path : paths) {
    if (stored::is_schedule_file(path)) {
      schedule_files.push_back(path);
      continue;
    }
    try {
      const Plugin& plugin = open_plugin(path);
      if (std::ranges::count(loaded, &plugin) == 0) plugin.add(registry);
      loaded.push_back(&plugin);
    } catch (const InputError& error) {
      throw InputError("plugin {}: {}", path, error.what());
    }
  }
  stored::add_schedules(schedule_files, registry);
}

}  // namespace tutti::coll
