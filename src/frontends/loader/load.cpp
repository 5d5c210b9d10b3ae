#include "frontends/loader/load.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "frontends/loader/gpu_settings.hpp"
#include "frontends/loader/native_settings.hpp"
#include "frontends/loader/place_ranks.hpp"
#include "frontends/loader/spare_ranks.hpp"
#include "frontends/smpi/model.hpp"
#include "frontends/smpi/settings.hpp"
#include "frontends/smpi/xml/platform_file.hpp"
#include "frontends/toml/machine_file.hpp"
#include "machine/binding.hpp"
#include "machine/figures.hpp"

namespace tutti::loader {
namespace {

using scenario::Options;
using scenario::Scenario;
using scenario::TraceFormat;
using SettingList = std::span<const machine::Setting>;

TraceFormat format_of(const std::string& trace) {
  if (trace.empty()) return TraceFormat::none;
  if (trace.ends_with(".json")) return TraceFormat::perfetto;
  if (trace.ends_with(".paje")) return TraceFormat::paje;
  return trace.ends_with(".otf2") ? TraceFormat::otf2 : TraceFormat::replayable;
}

// All that --set can change where there is no TOML.
struct PlainChanges {
  std::vector<machine::Setting> model;
  machine::Scaling scaling;
};

PlainChanges plain_changes(const Options& options) {
  constexpr std::string_view prefix = "model.";
  PlainChanges changes;
  const std::map<std::string, double*> factors{
      {"scale.bandwidth", &changes.scaling.links.bandwidth},
      {"scale.latency", &changes.scaling.links.latency},
      {"scale.memory", &changes.scaling.memory}};
  for (machine::Setting& change : machine::parse_changes(options.set)) {
    if (change.key.starts_with(prefix)) {
      change.key.erase(0, prefix.size());
      changes.model.push_back(change);
      continue;
    }
    if (!factors.contains(change.key)) {
      throw InputError(
          "--set: {} needs a preset or a TOML platform; 'tutti platform FILE.xml --toml' writes "
          "one",
          quote(change.key));
    }
    try {
      *factors.at(change.key) = machine::to_factor(change.value);
    } catch (const InputError& error) {
      throw InputError("--set: {} = {}: {}", change.key, quote(change.value), error.what());
    }
  }
  return changes;
}

std::unique_ptr<machine::Machine> with_scaling(std::unique_ptr<machine::Machine> platform,
                                               const machine::Scaling& scaling) {
  const bool changes_links = scaling.links.bandwidth != 1 || scaling.links.latency != 1;
  if (!changes_links && scaling.memory == 1) return platform;
  if (changes_links && !platform->changing_links().empty())
    throw InputError("--set: links that follow a profile cannot be scaled; change the profile");
  return std::make_unique<machine::Machine>(platform->scaled(scaling));
}

// Listed hosts may have one rank each.
machine::Demand demand_of(const Options& options) {
  const bool listed = !options.hostfile.empty() || !options.hosts.empty();
  return {static_cast<std::uint32_t>(options.ranks),
          static_cast<std::uint32_t>(listed ? 1 : options.ranks_per_host),
          options.gpus || options.uses_gpus};
}

class Loader {
 public:
  explicit Loader(const Options& options) : options_(options) {
    if (options.platform.empty()) {
      if (options.ranks == 0)
        throw InputError("without a platform, the number of ranks must be given");
      const PlainChanges changes = plain_changes(options);
      choose_model(options.as_smpirun, changes.model, {});
      scenario_.machine = with_scaling(machine::default_cluster(options.ranks, options.spare_ranks),
                                       changes.scaling);
    } else if (machine::is_machine_file(options.platform)) {
      build(machine::MachineFile(options.platform, machine::parse_changes(options.set)));
    } else {
      const machine::PlatformFile file(options.platform);
      const PlainChanges changes = plain_changes(options);
      choose_model(true, changes.model, file.config());
      scenario_.machine = with_scaling(file.build(smpi_.building, remarks_), changes.scaling);
    }
  }

  Loader(const Options& options, const machine::MachineFile& file) : options_(options) {
    build(file);
  }

  void place() {
    const Options& placing =
        options_.gpus || options_.uses_gpus ? on_gpus(options_, scenario_) : options_;
    scenario_.hosts = place_ranks(placing, *scenario_.machine, fills_cores_).hosts();
    if (scenario_.ranks() > scenario::most_ranks) {
      throw InputError("there is room for {} ranks, and at most {} can run; say how many",
                       scenario_.ranks(), scenario::most_ranks);
    }
    // Who says how many ranks a node gets shares its cores out among them.
    const bool shares_out =
        placing.ranks_per_host > 0 || !options_.hostfile.empty() || !options_.hosts.empty();
    const std::string_view usual = shares_out ? "spread" : "compact";
    scenario_.cores =
        bind_ranks(*scenario_.machine, scenario_.hosts,
                   options_.bind.empty() ? usual : options_.bind, placing.ranks_per_host);
    if (options_.gpus) check_gpus_suffice(scenario_);
    place_spare_ranks(scenario_);
    smpi::apply_to_ranks(smpi_, scenario_);
  }

  Scenario finish() && {
    model::Model& model = scenario_.model;
    if (!options_.compute_from.empty() && !scenario_.measures_computation)
      throw InputError("--compute-from needs measured computation, and this run counts none");
    model.protocol.core_speed = options_.core_speed;
    if (options_.seed >= 0) model.protocol.shuffle_wildcards(options_.seed);
    if (model.name == "smpi") model.parameters = smpi::describe(model);
    model.parameters.insert(
        model.parameters.end(),
        {{"storage_latency_s", fmt::to_string(sim::to_seconds(model.protocol.storage_latency))},
         {"storage_bandwidth_Bps", fmt::to_string(model.protocol.storage_bandwidth)},
         {"storage_host_bandwidth_Bps", fmt::to_string(model.protocol.storage_host_bandwidth)}});
    if (scenario_.selector.empty()) scenario_.selector = model.selector;
    if (scenario_.machine->gpus().count > 0) read_nccl_variables(scenario_);
    write_notes();
    return std::move(scenario_);
  }

 private:
  void build(const machine::MachineFile& file) {
    choose_model(options_.as_smpirun, file.model(), {}, &file);
    scenario_.machine = file.build(demand_of(options_), smpi_.building);
    fills_cores_ = true;
  }

  void choose_model(bool usually_smpis, SettingList keys, SettingList config,
                    const machine::MachineFile* file = nullptr) {
    const bool is_smpis = options_.model.empty() ? usually_smpis : options_.model == "smpi";
    if (is_smpis) {
      pass_over(keys);
    } else {
      model::NativeModel native = read_native_model(keys, file);
      if (options_.strict) native.eager_limit = native.local_eager_limit = 0;
      scenario_.model = model_of(native);
    }
    if (is_smpis || options_.as_smpirun || !options_.cfg.empty() || !config.empty())
      smpi_ = smpi::apply_settings(config, is_smpis, scenario_, remarks_);
  }

  void pass_over(SettingList native_keys) {
    for (const machine::Setting& key : native_keys) {
      if (key.place == "--set")
        throw InputError("--set: model.{} needs '--model native'; SMPI's model takes --cfg",
                         key.key);
      remarks_.without_effect.emplace("[model], in SMPI's model");
    }
  }

  void write_notes() {
    std::vector<std::string>& notes = remarks_.warnings;
    if (!remarks_.without_effect.empty()) {
      notes.insert(notes.begin(), fmt::format("no effect on the prediction: {}",
                                              fmt::join(remarks_.without_effect, ", ")));
    }
    if (scenario_.fold_from > 0) {
      notes.push_back(fmt::format(
          "allocations of {} bytes or more are folded onto shared pages: the program's results "
          "mean nothing, and only its times count",
          scenario_.fold_from));
    }
    for (const std::string& note : notes)
      scenario_.notes += fmt::format("tutti: note: {}\n", note);
  }

  const Options& options_;
  Scenario scenario_{.options = options_,
                     .selector = options_.selector,
                     .algorithms = options_.algorithms,
                     .measures_computation = options_.compute != "none",
                     .stack_size = options_.stack_size,
                     .fold_from = options_.fold_above > 0 ? options_.fold_above + 1 : 0,
                     .trace = options_.trace,
                     .trace_format = format_of(options_.trace)};
  machine::Remarks remarks_;
  smpi::Remainder smpi_;
  bool fills_cores_ = false;  // if not, ranks go round the hosts unless told otherwise
};

}  // namespace

Scenario load(const Options& options) {
  Loader loader(options);
  loader.place();
  return std::move(loader).finish();
}

Scenario load(const Options& options, const machine::MachineFile& platform) {
  Loader loader(options, platform);
  loader.place();
  return std::move(loader).finish();
}

Scenario load_without_ranks(const Options& options) {
  return Loader(options).finish();
}

}  // namespace tutti::loader
