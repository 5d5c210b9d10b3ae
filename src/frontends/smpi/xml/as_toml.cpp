#include "frontends/smpi/xml/as_toml.hpp"

#include "frontends/toml/machine_file.hpp"

namespace tutti::machine {

std::string as_toml(const std::string& name) {
  return is_machine_file(name) ? machine_text(name) : toml::to_text(xml::write_toml(name));
}

}  // namespace tutti::machine
