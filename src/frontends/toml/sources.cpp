#include "frontends/toml/sources.hpp"

#include "base/text.hpp"
#include "machine/parse_setting.hpp"

namespace tutti::machine {

Value read_source(std::span<const EmbeddedFile> files, const Setting& name) {
  return parse_setting(name, [&](std::string_view text) {
    if (const EmbeddedFile* file = find_file(files, text))
      return toml::parse(file->text, fmt::format("the {} {}", name.key, quote(text)));
    std::vector<std::string> names;
    for (const EmbeddedFile& file : files)
      names.emplace_back(file.name);
    throw InputError("{}", offer_choices(text, names));
  });
}

std::vector<Setting> model_of(const Value& file) {
  std::vector<Setting> settings;
  for (const Entry& entry : Entry(file).table("model").children())
    settings.push_back({entry.key(), entry.text(), entry.place()});
  return settings;
}

}  // namespace tutti::machine
