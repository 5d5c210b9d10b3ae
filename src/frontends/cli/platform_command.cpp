#include <memory>

#include "base/output.hpp"
#include "coll/chooser.hpp"
#include "frontends/cli/commands.hpp"
#include "frontends/loader/load.hpp"
#include "frontends/smpi/settings.hpp"
#include "frontends/smpi/xml/as_toml.hpp"
#include "frontends/toml/machine_file.hpp"
#include "machine/hostfile.hpp"
#include "machine/overview.hpp"
#include "machine/placement.hpp"

namespace tutti::cli {
namespace {

constexpr const char* platform_examples = R"(Examples:
  tutti platform site.xml
  tutti platform site.xml node-0 node-17
  tutti platform site.xml --hostfile hosts.txt
  tutti platform infiniband -n 4096
  tutti platform site.toml -n 16 --bind cyclic:numa
  tutti platform site.xml --toml > site.toml)";

struct PlatformQuery {
  scenario::Options options;
  std::string from;
  std::string to;
  bool as_toml = false;
};

void answer(const PlatformQuery& query) {
  if (query.options.platform.empty()) throw InputError("the name of the platform file is empty");
  if (query.as_toml) return write_output(machine::as_toml(query.options.platform));
  if (!query.from.empty() && query.to.empty())
    throw InputError("a route needs two hosts: FROM and TO");
  scenario::Scenario site = loader::load_without_ranks(query.options);
  const machine::Machine& platform = *site.machine;
  std::vector<machine::HostId> hosts;
  if (!query.options.hostfile.empty())
    hosts = machine::Placement::from_hostfile(platform, query.options.hostfile, {}).hosts();
  smpi::apply_host_settings(platform, platform.unlike_hosts(), site.model.protocol);
  site.new_chooser();

  std::string text = machine::overview(platform, hosts);
  if (!query.options.bind.empty() ||
      (query.options.ranks > 1 && platform.inside(0).numa_domains > 1)) {
    const scenario::Scenario placed = loader::load(query.options);
    text += machine::describe_binding(*placed.machine, placed.hosts, placed.cores);
  }
  if (!query.from.empty()) {
    const machine::HostId from = machine::known_host(platform, query.from);
    text += "\n" + machine::describe_route(platform, from, machine::known_host(platform, query.to));
  }
  write_error(site.notes);
  write_output(text);
}

}  // namespace

void add_platform_command(CLI::App& tutti) {
  CLI::App& command = *tutti.add_subcommand("platform", "Checks a platform file, and describes it");
  const auto query = std::make_shared<PlatformQuery>();
  command
      .add_option("file", query->options.platform,
                  "A TOML or XML file, or " + machine::preset_list())
      ->type_name("FILE|PRESET")
      ->required();
  command.add_option("from", query->from, "A host, to show the route from it...")->type_name("");
  command.add_option("to", query->to, "...to this one")->type_name("");
  command.add_option("--hostfile", query->options.hostfile, "Checks this too")->type_name("FILE");
  command.add_option("-n", query->options.ranks, "The ranks to make room for, and to bind [1]")
      ->type_name("N")
      ->check(number_between(1, scenario::most_ranks));
  for (const char* flag : {"--ranks-per-host", "--bind", "--set", "--cfg"})
    add_option(command, query->options, flag);
  command.add_flag("--toml", query->as_toml, "Prints it as a TOML file instead")
      ->excludes("from", "--hostfile", "-n", "--ranks-per-host", "--bind", "--set", "--cfg");
  command.footer(platform_examples);
  command.callback([query] { answer(*query); });
}

}  // namespace tutti::cli
