#include "observe/pages/page.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/embedded_file.hpp"
#include "base/shell.hpp"

namespace tutti::pages {

std::span<const EmbeddedFile> layout_files();
std::span<const EmbeddedFile> script_files();

namespace {

// Without a '<', no text can end the script element that holds it, or open a comment there.
std::string as_script_text(std::string_view json) {
  std::string text;
  text.reserve(json.size());
  for (const char letter : json) {
    if (letter == '<')
      text += "\\u003c";
    else
      text += letter;
  }
  return text;
}

std::string as_script_data(const Json& data) {
  return as_script_text(data.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace

std::string render(std::string_view painter, const Json& data, std::string_view more,
                   const Origin& origin) {
  constexpr int schema = 1;
  const Json source{{"command", origin.command}, {"folder", origin.folder}};
  std::string scripts;
  for (const EmbeddedFile& script : script_files())
    scripts.append(script.text).append("\n");
  return fmt::format(fmt::runtime(find_file(layout_files(), "frame")->text),
                     fmt::arg("style", find_file(layout_files(), "style")->text),
                     fmt::arg("data", as_script_data(data)),
                     fmt::arg("origin", as_script_data(source)),
                     fmt::arg("more", as_script_text(more)), fmt::arg("schema", schema),
                     fmt::arg("scripts", scripts), fmt::arg("painter", painter));
}

std::string render(std::string_view painter, const Json& data) {
  return render(painter, data, "null", origin_of(own_command_line()));
}

}  // namespace tutti::pages
