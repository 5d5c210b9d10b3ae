#include "machine/hostfile.hpp"

#include <algorithm>
#include <optional>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace tutti::machine {
namespace {

std::uint32_t parse_slots(std::string_view text) {
  const std::optional<std::uint64_t> slots = parse_whole_number(text);
  if (!slots || *slots > max_hosts) {
    throw InputError("{} is not a number of ranks; write a whole number up to {}", quote(text),
                     max_hosts);
  }
  return *slots;
}

// What may follow the host on a line.
struct HostSettings {
  std::optional<std::uint32_t> slots;
  std::optional<std::uint32_t> max_slots;

  void set(std::string_view key, std::string_view value) {
    const auto is_one_of = [&](std::initializer_list<std::string_view> keys) {
      return std::ranges::find(keys, key) != keys.end();
    };
    if (is_one_of({"slots", "count", "cpu"})) {
      set_slots(value);
    } else if (is_one_of({"max_slots", "max-slots"})) {
      max_slots = parse_slots(value);
    } else if (!is_one_of({"ifhn", "binding", "user", "username", "port"})) {  // of real launchers
      throw InputError("unknown setting {}; {}", quote(key),
                       offer_choices(key, {"slots", "max_slots"}));
    }
  }

  void set_slots(std::string_view value) {
    if (slots) throw InputError("the number of ranks is given twice");
    slots = parse_slots(value);
  }
};

// Settings are taken from the right, since a host's name may have spaces or colons in it.
HostfileLine parse_host_line(const Machine& platform, std::string_view line) {
  HostSettings settings;
  for (std::size_t equals = line.rfind('='); equals != line.npos; equals = line.rfind('=')) {
    const std::string_view before = trim(line.substr(0, equals));
    const std::size_t key = before.find_last_of(" \t");
    if (key == line.npos) break;
    settings.set(before.substr(key + 1), trim(line.substr(equals + 1)));
    line = trim(before.substr(0, key));
  }
  const std::size_t colon = line.rfind(':');
  if (colon != line.npos && !platform.find_host(line)) {
    settings.set_slots(trim(line.substr(colon + 1)));
    line = trim(line.substr(0, colon));
  }
  const std::size_t at = line.find('@');
  if (at != line.npos && !platform.find_host(line)) line.remove_prefix(at + 1);  // USER@HOST
  return {known_host(platform, line), settings.slots.value_or(settings.max_slots.value_or(1))};
}

}  // namespace

HostId known_host(const Machine& platform, std::string_view name) {
  if (const std::optional<HostId> host = platform.find_host(name)) return *host;
  constexpr HostId most_compared = 20000;
  std::vector<std::string> names;
  for (HostId host = 0; host < std::min(platform.host_count(), most_compared); ++host) {
    names.push_back(platform.host_name(host));
    if (names.back().starts_with(name) && names.back()[name.size()] == '.')
      throw InputError("the platform has no host {}; write it in full: {}", quote(name),
                       quote(names.back()));
  }
  throw InputError("the platform has no host {}; its hosts are {} to {}{}", quote(name),
                   quote(names.front()), quote(platform.host_name(platform.host_count() - 1)),
                   offer_near_miss(name, names));
}

std::vector<HostfileLine> read_hostfile(const Machine& platform, const std::string& path) {
  const std::string bytes = read_file(path, "hostfile");
  if (bytes.find('\0') != std::string::npos)
    throw InputError("{}: this is UTF-16 or binary; save the hostfile as UTF-8 text", path);
  std::string_view text = without_byte_order_mark(bytes);

  std::vector<HostfileLine> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = take_line(text);
    line = trim(line.substr(0, line.find('#')));
    if (line.empty()) continue;
    try {
      const HostfileLine parsed = parse_host_line(platform, line);
      if (parsed.slots > 0) lines.push_back(parsed);
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", path, number, error.what());
    }
  }
  if (lines.empty())
    throw InputError("{}: the hostfile has no host to run on; write one name on each line", path);
  return lines;
}

}  // namespace tutti::machine
