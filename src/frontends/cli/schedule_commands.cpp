#include <memory>

#include "base/output.hpp"
#include "base/shell.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "coll/stored/files.hpp"
#include "coll/stored/stored_algorithm.hpp"
#include "frontends/cli/commands.hpp"
#include "frontends/loader/load.hpp"
#include "os/heap.hpp"
#include "tools/sample_call.hpp"
#include "tools/synthesize/synthesize.hpp"

namespace tutti::cli {
namespace {

using coll::stored::StoredSchedule;

constexpr const char* schedule_examples = R"(Examples:
  tutti schedule allreduce=ring -n 8 -o ring.schedule
  tutti schedule bcast=binomial -n 64 --size 1MiB -o binomial.goal
  tutti schedule allpairs.xml -o allpairs.schedule)";

constexpr const char* synthesize_examples = R"(Examples:
  tutti synthesize allgather -n 16 --platform mesh.toml --size 4MiB -o mesh.schedule
  tutti run -n 16 --platform mesh.toml --plugin mesh.schedule --algorithm allgather=synthesized ./app)";

struct ScheduleOptions {
  scenario::Options scenario;
  std::string subject;
  std::string output;
  std::string name;
  coll::Count bytes = 0;
  int root = 0;
};

CLI::Option* add_block_size(CLI::App& command, coll::Count& bytes, const std::string& help) {
  return command.add_option("--size", bytes, help)
      ->type_name("BYTES")
      ->transform(CLI::AsSizeValue(true).description(""))
      ->check(number_between(1, coll::stored::most_chunks));
}

CLI::Option* add_root(CLI::App& command, int& root) {
  return command.add_option("--root", root, "The root that it is for [0]")
      ->type_name("RANK")
      ->transform(without_leading_zeros)
      ->check(number_between(0, coll::stored::most_ranks - 1));
}

CLI::Option* add_schedule_output(CLI::App& command, std::string& path) {
  return command
      .add_option("-o", path, "Writes FILE.schedule, MSCCL's FILE.xml or LogGOPSim's FILE.goal")
      ->type_name("FILE");
}

// A vector divides evenly by the ranks and by powers of two, so that few chunks describe it.
coll::Count usual_size(coll::Collective collective, int ranks) {
  constexpr coll::Count least = 64 << 10;
  const coll::Traits& traits = traits_of(collective);
  const bool is_vector =
      traits.input != coll::Extent::each_rank && !traits.has(coll::Traits::uneven) &&
      (traits.has(coll::Traits::reduces) || collective == coll::Collective::bcast);
  const coll::Count step = is_vector ? coll::Count{8} * ranks * coll::ceil_power_of_two(ranks) : 1;
  return coll::ceil_div(least, step) * step;
}

StoredSchedule record_algorithm(const ScheduleOptions& options) {
  if (options.scenario.ranks > coll::stored::most_ranks)
    throw InputError("-n {}: a schedule has at most {} ranks", options.scenario.ranks,
                     coll::stored::most_ranks);
  const std::size_t sign = options.subject.find('=');
  const coll::Collective collective = coll::parse_collective(options.subject.substr(0, sign));
  const scenario::Scenario scenario = loader::load(options.scenario);
  coll::Chooser chooser = scenario.new_chooser();
  const coll::Count bytes =
      options.bytes > 0 ? options.bytes : usual_size(collective, scenario.ranks());
  const tools::SampleCall call(scenario, chooser, collective, bytes, options.root);
  const std::string algorithm = options.subject.substr(sign + 1);
  StoredSchedule schedule = call.record(algorithm);
  schedule.name = fmt::format("{}_{}_ranks", call.plan(algorithm).algorithm, scenario.ranks());
  return schedule;
}

std::string summary_of(const StoredSchedule& schedule) {
  const coll::Algorithm entry = coll::StoredAlgorithm::entry_for(
      {std::shared_ptr<const StoredSchedule>(&schedule, [](const StoredSchedule*) {})});
  std::string text = fmt::format("{}={} is verified: {}, with {} in a block.\nIt needs ",
                                 name_of(schedule.collective), schedule.name, entry.cost,
                                 counted(schedule.chunks, "chunk"));
  for (const coll::Restriction& restriction : entry.restrictions)
    text.append(restriction.what).append(&restriction == &entry.restrictions.back() ? "" : "; ");
  return text + ". Other calls fall back.\n";
}

// `collective` is as the user has named it.
void write_and_sum_up(const StoredSchedule& schedule, std::string_view collective,
                      const std::string& path, const OutputFile& file, const std::string& before) {
  const coll::stored::Written written = write_schedule(schedule, path);
  file.write(written.text);
  write_output(fmt::format("{}{}Use it with: --plugin {} --algorithm {}={}\n", before,
                           summary_of(schedule), shell_word(path), collective, schedule.name));
  if (!written.notes.empty()) write_error(fmt::format("tutti: {}: {}", path, written.notes));
}

void convert(const ScheduleOptions& options, const CLI::App& command) {
  const bool is_file = options.subject.find('=') == std::string::npos ||
                       coll::stored::is_schedule_file(options.subject);
  if (!is_file && (command.count("-n") == 0 || options.output.empty()))
    throw InputError("to write an algorithm, give -n N and -o FILE too");
  if (is_file && command.count("-n") + command.count("--root") > 0)
    throw InputError("a file has its own ranks and root; -n and --root are for COLLECTIVE=NAME");
  const std::optional<OutputFile> file =
      options.output.empty() ? std::nullopt : std::optional(OutputFile(options.output));

  StoredSchedule schedule =
      is_file ? *coll::stored::read_schedule(options.subject) : record_algorithm(options);
  if (options.bytes > 0 && schedule.collective != coll::Collective::barrier)
    schedule.bytes = options.bytes;
  if (!options.name.empty())
    tools::check_new_name(schedule.collective, schedule.name = options.name);
  if (file)
    write_and_sum_up(schedule, name_of(schedule.collective), options.output, *file, "");
  else
    write_output(summary_of(schedule));
}

}  // namespace

void add_schedule_command(CLI::App& tutti) {
  CLI::App& command = *tutti.add_subcommand(
      "schedule", "Writes an algorithm to a file, or checks and converts one");
  const auto options = std::make_shared<ScheduleOptions>();
  command.add_option("source", options->subject, "An algorithm, or a schedule file")
      ->type_name("COLLECTIVE=NAME[,KEY=VALUE...]|FILE")
      ->required();
  add_schedule_output(command, options->output);
  add_block_size(command, options->bytes, "The count times the type's size [about 64KiB]");
  add_root(command, options->root);
  command
      .add_option("--name", options->name, "Its name under --plugin [NAME_N_ranks, or the file's]")
      ->type_name("NAME");
  add_options(command, options->scenario, {scenario::Group::cluster, scenario::Group::library});
  command.get_option("-n")->required(false);
  command.get_option("--selector")->description("Chooses the parts of compositions [the model's]");
  command.footer(schedule_examples);
  command.callback([options, &command] { convert(*options, command); });
}

void add_synthesize_command(CLI::App& tutti) {
  CLI::App& command =
      *tutti.add_subcommand("synthesize", "Makes a collective's schedule for a platform");
  const auto options = std::make_shared<tools::SynthesisOptions>();
  const auto path = std::make_shared<std::string>();
  command
      .add_option("collective", options->collective,
                  "allgather, allreduce, alltoall, bcast, reduce_scatter or reduce_scatter_block")
      ->type_name("")
      ->required();
  add_block_size(command, options->bytes, "The count times the type's size")->required();
  add_schedule_output(command, *path)->required();
  add_root(command, options->root);
  command.add_option("--name", options->name, "Its name under --plugin [synthesized]")
      ->type_name("NAME");
  add_options(command, options->scenario, {scenario::Group::cluster});
  command.footer(synthesize_examples);
  command.callback([options, path] {
    os::prepare_heap();
    const OutputFile file(*path);
    const tools::Synthesis synthesis = tools::synthesize(*options);
    write_and_sum_up(synthesis.schedule, options->collective, *path, file,
                     to_table(synthesis) + "\n");
  });
}

}  // namespace tutti::cli
