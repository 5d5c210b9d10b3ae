#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tutti::deploy {

// A platform's hosts, as far as algorithms ask about them.
struct Switches {
  // Hosts in a row below one switch.
  struct Run {
    std::uint32_t hosts = 0;
    std::uint32_t leaf = 0;
    std::uint32_t group = 0;
  };

  std::vector<Run> runs;  // none without a platform
  std::vector<int> torus;
  std::int64_t own_host = -1;  // if the platform has this machine's name
};

// What `tutti deploy` was told.
struct Settings {
  std::string selector;  // empty for none
  std::vector<std::string> algorithms;
  std::vector<std::string> plugins;
  Switches switches;
  std::string digest;  // of the choices and their files, which all ranks must share
  bool quiet = false;
};

// They reach the preloaded library through the environment.
void put_in_environment(const Settings& settings);
Settings settings_in_environment();

}  // namespace tutti::deploy
