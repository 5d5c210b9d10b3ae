#include "deploy/settings.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "base/text.hpp"

namespace tutti::deploy {
namespace {

// Each value has a variable of its own, so no text needs quoting.
std::string variable(std::string_view name, std::size_t index) {
  return fmt::format("TUTTI_DEPLOY_{}_{}", name, index);
}

void put_texts(std::string_view name, const std::vector<std::string>& texts) {
  for (std::size_t index = 0; index < texts.size(); ++index)
    setenv(variable(name, index).c_str(), texts[index].c_str(), 1);
  unsetenv(variable(name, texts.size()).c_str());
}

std::vector<std::string> get_texts(std::string_view name) {
  std::vector<std::string> texts;
  while (const char* text = std::getenv(variable(name, texts.size()).c_str()))
    texts.emplace_back(text);
  return texts;
}

std::string get_text(std::string_view name) {
  const std::vector<std::string> texts = get_texts(name);
  return texts.empty() ? "" : texts.front();
}

std::vector<std::uint32_t> numbers_in(const std::string& text) {
  std::vector<std::uint32_t> numbers;
  for (const std::string_view word : words(text))
    numbers.push_back(parse_whole_number(word).value_or(0));
  return numbers;
}

}  // namespace

void put_in_environment(const Settings& settings) {
  put_texts("SELECTOR", {settings.selector});
  put_texts("ALGORITHM", settings.algorithms);
  put_texts("PLUGIN", settings.plugins);
  put_texts("DIGEST", {settings.digest});
  put_texts("QUIET", {settings.quiet ? "yes" : ""});

  // Linux limits the length of one variable.
  constexpr std::size_t longest_text = 64 << 10;
  const Switches& switches = settings.switches;
  std::vector<std::string> runs(1);
  for (const Switches::Run& run : switches.runs) {
    if (runs.back().size() > longest_text) runs.emplace_back();
    runs.back() += fmt::format("{} {} {} ", run.hosts, run.leaf, run.group);
  }
  std::string torus;
  for (const int side : switches.torus)
    torus += fmt::format("{} ", side);
  put_texts("SWITCHES", runs);
  put_texts("TORUS", {torus});
  put_texts("HOST", {switches.own_host < 0 ? "" : std::to_string(switches.own_host)});
}

Settings settings_in_environment() {
  Settings settings{.selector = get_text("SELECTOR"),
                    .algorithms = get_texts("ALGORITHM"),
                    .plugins = get_texts("PLUGIN"),
                    .digest = get_text("DIGEST"),
                    .quiet = !get_text("QUIET").empty()};
  Switches& switches = settings.switches;
  for (const std::string& text : get_texts("SWITCHES")) {
    const std::vector<std::uint32_t> numbers = numbers_in(text);
    for (std::size_t at = 0; at + 2 < numbers.size(); at += 3)
      switches.runs.push_back({numbers[at], numbers[at + 1], numbers[at + 2]});
  }
  for (const std::uint32_t side : numbers_in(get_text("TORUS")))
    switches.torus.push_back(static_cast<int>(side));
  for (const std::uint32_t host : numbers_in(get_text("HOST")))
    switches.own_host = host;
  return settings;
}

}  // namespace tutti::deploy
