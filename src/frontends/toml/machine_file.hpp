#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "frontends/toml/value.hpp"
#include "machine/build.hpp"

namespace tutti::machine {

// What a platform that leaves its size open must hold.
struct Demand {
  std::uint32_t ranks = 1;
  std::uint32_t ranks_per_node = 0;  // 0 for one on each core, or on each GPU
  bool on_gpus = false;
};

bool is_preset(const std::string& name);

// Whether this names a preset or a TOML file, and so no XML file. Throws InputError for a bare word
// that is neither a preset nor a file.
bool is_machine_file(const std::string& name);

// "a, b, c"
std::string preset_list();

// The text of a preset or TOML file, with what it takes from other files. Throws InputError.
std::string machine_text(const std::string& name);

// KEY=VALUE, as given to --set. Throws InputError.
std::vector<Setting> parse_changes(std::span<const std::string> texts);

// A TOML platform or a preset: see docs/machines.md. Each step throws InputError.
class MachineFile {
 public:
  // A change with an empty value removes its key.
  explicit MachineFile(const std::string& name, std::span<const Setting> changes = {});
  MachineFile(std::string name, Value keys, std::span<const Setting> changes);

  MachineFile with(std::span<const Setting> changes) const { return {name_, root_, changes}; }

  // The keys of [model].
  std::vector<Setting> model() const;

  // The name under [network], or "", and the keys of [model] that this technology supplies.
  std::string technology() const;
  std::vector<Setting> model_of_technology() const;

  // Likewise for the model of [gpus].
  std::string gpu_model() const;
  std::vector<Setting> model_of_gpus() const;

  std::unique_ptr<Machine> build(Demand demand = {}, const BuildOptions& options = {}) const;

  // With those of [network] that the technology supplies.
  const Value& keys() const { return root_; }

 private:
  std::string name_;
  Value root_;
  Value technology_;
};

}  // namespace tutti::machine
