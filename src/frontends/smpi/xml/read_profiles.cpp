#include <sys/stat.h>

#include "base/text.hpp"
#include "base/units.hpp"
#include "frontends/smpi/xml/reading.hpp"

namespace tutti::machine::xml {
namespace {

using SharedProfile = std::shared_ptr<const Profile>;

// A file that an attribute names, or without one, the text in a <trace>.
struct ProfileSource {
  Element element;
  const char* attribute;
};

double parse_period(std::string_view text) {
  const std::optional<double> period = parse_number(text);
  if (!period) throw InputError("write a plain number of seconds, or -1 for no repetition");
  return std::max(*period, 0.0);
}

SharedProfile read_profile(const ProfileSource& source, double initial, Reading& reading) {
  const Element& element = source.element;
  const std::string origin = source.attribute
                                 ? find_file(element, source.attribute, reading.options)
                                 : fmt::format("<{}>", element.text("id"));
  SharedProfile& profile = reading.profiles[{origin, initial}];
  if (profile) return profile;

  if (source.attribute) reading.remarks.profile_files.insert(origin);
  const std::string text = source.attribute ? read_file(origin, "profile") : element.content();
  const double period = source.attribute ? 0 : element.parse_or("periodicity", parse_period, 0.0);
  return profile = element.parse(source.attribute ? source.attribute : "id", [&](std::string_view) {
    return std::make_shared<const Profile>(text, initial, period);
  });
}

[[noreturn]] void refuse_profile(const ProfileSource& source, std::string_view reason) {
  source.element.refuse(source.attribute ? source.attribute : "id", reason);
}

constexpr std::string_view failures_unsupported =
    "hosts and links that go off are not supported, and an MPI program would not survive it";

void check_state(const ProfileSource& source, Reading& reading) {
  if (read_profile(source, 1, reading)->lowest() == 0) refuse_profile(source, failures_unsupported);
}

void check_state_attributes(const Element& element, Reading& reading) {
  if (element.choose("state", {"ON", "OFF"}) == "OFF")
    element.refuse("state", failures_unsupported);
  if (element.has_text("state_file")) check_state({element, "state_file"}, reading);
}

void attach_speed(const ProfileSource& source, HostId host, Reading& reading) {
  SharedProfile& profile = reading.world.nodes.single_out(host).speed_profile;
  profile = read_profile(source, profile ? profile->initial() : 1, reading);
}

void attach_bandwidth(const ProfileSource& source, const NamedLink& named, Reading& reading) {
  const SharedProfile profile = read_profile(source, named.link.bandwidth, reading);
  if (profile->lowest() < 1 || profile->highest() > 1e30)
    refuse_profile(source, "its values are bandwidths, not fractions: from 1 to 1e30 bytes/s");
  reading.world.bandwidth_profiles[named.link.id] = profile;
  if (named.duplex) reading.world.bandwidth_profiles[named.link.id + 1] = profile;
}

void attach_latency(const ProfileSource& source, const NamedLink& named, Reading& reading) {
  const SharedProfile profile = read_profile(source, named.link.latency, reading);
  if (profile->highest() > 3600) refuse_profile(source, "its values are latencies: at most 3600 s");
  reading.world.latency_profiles[named.link.id] = profile;
  if (named.duplex) reading.world.latency_profiles[named.link.id + 1] = profile;
}

ProfileSource read_trace_reference(const Element& connection, const Reading& reading) {
  const auto found = reading.traces.find(connection.text("trace"));
  if (found == reading.traces.end()) {
    std::vector<std::string> names;
    names.reserve(reading.traces.size());
    for (const auto& [name, trace] : reading.traces)
      names.push_back(name);
    connection.refuse(
        "trace", "there is no such <trace>" + offer_near_miss(connection.text("trace"), names));
  }
  return {found->second, found->second.has_text("file") ? "file" : nullptr};
}

}  // namespace

std::string find_file(const Element& element, const char* attribute, const BuildOptions& options) {
  const std::string name(element.text(attribute));
  std::vector<std::string> candidates = {name};
  if (!name.starts_with('/')) {
    for (const std::string& folder : options.profile_folders)
      candidates.push_back(fmt::format("{}/{}", folder, name));
    const std::string& beside = element.document().path();
    candidates.push_back(beside.substr(0, beside.rfind('/') + 1) + name);
  }
  for (const std::string& path : candidates) {
    struct stat status {};
    if (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) return path;
  }
  element.refuse(
      attribute,
      "there is no such file here, beside the platform file, or under --cfg path:FOLDER");
}

void read_host_changes(const Element& element, HostId host, Reading& reading) {
  check_state_attributes(element, reading);
  if (element.has("availability")) {
    const auto parse_fraction = [](std::string_view text) {
      const std::optional<double> fraction = parse_number(text);
      if (!fraction || *fraction < 0)
        throw InputError("write a fraction of the speed, such as 0.5");
      return *fraction;
    };
    const double fraction = element.parse("availability", parse_fraction);
    if (fraction != 1)
      reading.world.nodes.single_out(host).speed_profile = std::make_shared<Profile>(fraction);
  }
  for (const char* attribute : {"availability_file", "speed_file"})
    if (element.has_text(attribute)) attach_speed({element, attribute}, host, reading);
}

void read_link_changes(const Element& element, const NamedLink& link, Reading& reading) {
  check_state_attributes(element, reading);
  if (element.has_text("bandwidth_file"))
    attach_bandwidth({element, "bandwidth_file"}, link, reading);
  if (element.has_text("latency_file")) attach_latency({element, "latency_file"}, link, reading);
}

void read_trace(const Element& trace, Zone& /*zone*/, Reading& reading) {
  trace.allow_attributes({"id", "file", "periodicity"});
  if (!reading.traces.emplace(trace.text("id"), trace).second)
    trace.refuse("id", "this trace is declared twice");
}

void read_trace_connect(const Element& connection, Zone& /*zone*/, Reading& reading) {
  connection.allow_attributes({"trace", "element", "kind"});
  connection.allow_no_children();
  const ProfileSource source = read_trace_reference(connection, reading);
  const std::string_view kind = connection.choose(
      "kind", {"HOST_AVAIL", "SPEED", "POWER", "LINK_AVAIL", "BANDWIDTH", "LATENCY"});

  if (kind == "HOST_AVAIL" || kind == "SPEED" || kind == "POWER") {
    const std::optional<HostId> host = read_reference(connection, "element", reading.world).host;
    if (!host)
      connection.refuse("element", fmt::format("a trace of the kind {} is for a host", kind));
    if (kind != "HOST_AVAIL") return attach_speed(source, *host, reading);
  } else {
    const NamedLink link = read_link_reference(connection, "element", reading.world);
    if (kind == "BANDWIDTH") return attach_bandwidth(source, link, reading);
    if (kind == "LATENCY") return attach_latency(source, link, reading);
  }
  check_state(source, reading);
}

}  // namespace tutti::machine::xml
