#include <array>
#include <nlohmann/json.hpp>

#include "observe/summary.hpp"

namespace tutti::observe {
namespace {

nlohmann::ordered_json sizes_as_json(const CallSizes& sizes) {
  auto list = nlohmann::ordered_json::array();
  for (const SimilarCalls& some : sizes.classes()) {
    list.push_back({{"ranks", some.ranks},
                    {"bytes", some.mean_bytes()},
                    {"blocking", some.blocking},
                    {"commutative", some.commutative},
                    {"calls", some.calls}});
  }
  return list;
}

nlohmann::ordered_json trust_as_json(const std::optional<model::Trust>& trust) {
  if (!trust) return nullptr;
  nlohmann::ordered_json json{{"median", nullptr}, {"source", trust->source}};
  if (trust->median_error) json["median"] = *trust->median_error;
  return json;
}

nlohmann::ordered_json split_as_json(const Split& split) {
  return {{"computing_s", split.computing},
          {"transferring_s", split.transferring},
          {"waiting_s", split.waiting}};
}

void add_breakdown(const Breakdown& breakdown, nlohmann::ordered_json& json) {
  json["split"] = split_as_json(breakdown.mean);
  json["timed_s"] = breakdown.timed;
  nlohmann::ordered_json& regions = json["regions"] = nlohmann::ordered_json::object();
  for (const RegionProfile& region : breakdown.regions)
    regions[region.name] = {{"simulated_s", region.longest}, {"split", split_as_json(region.mean)}};
}

}  // namespace

std::string to_json(const Summary& summary) {
  using Json = nlohmann::ordered_json;
  constexpr int schema = 1;
  constexpr std::array endings{"finished", "failed",     "aborted",     "misuse",
                               "deadlock", "time_limit", "interrupted", "refused"};

  Json collectives = Json::array();
  for (const CollectiveUse& use : summary.collectives) {
    collectives.push_back({{"collective", use.collective},
                           {"algorithm", use.algorithm},
                           {"parameters", use.parameters},
                           {"asked_for", use.asked_for},
                           {"note", use.note},
                           {"calls", use.calls},
                           {"sizes", sizes_as_json(use.sizes)}});
  }
  Json parameters = Json::object();
  for (const auto& [name, value] : summary.parameters)
    parameters[name] = value;

  Json json{{"schema", schema},
            {"ending", endings[static_cast<std::size_t>(summary.ending)]},
            {"status", summary.status},
            {"ranks", summary.ranks},
            {"ranks_as", summary.ranks_as},
            {"workers", summary.workers},
            {"threads", summary.threads.threads},
            {"simulated_s", sim::to_seconds(summary.simulated)},
            {"messages", summary.traffic.messages},
            {"bytes", summary.traffic.bytes},
            {"collectives", collectives},
            {"platform", summary.platform},
            {"compute", summary.compute_measured ? "measured" : "none"},
            {"core_speed", summary.core_speed},
            {"model", summary.model},
            {"tolerance", summary.tolerance},
            {"parameters", parameters},
            {"notes", summary.notes},
            {"expected_error", trust_as_json(summary.trust)}};
  for (const KernelUse& use : summary.kernels) {
    json["kernels"].push_back(
        {{"name", use.name},
         {"launches", use.launches},
         {"duration_s", use.duration ? Json(sim::to_seconds(*use.duration)) : Json()},
         {"skipped", use.is_skipped}});
  }
  if (summary.joules) json["joules"] = *summary.joules;
  if (summary.breakdown) add_breakdown(*summary.breakdown, json);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace tutti::observe
