#include "frontends/smpi/wires.hpp"

#include "frontends/smpi/model.hpp"
#include "frontends/smpi/values.hpp"

namespace tutti::smpi {
namespace {

network::Model model_named(std::string_view name) {
  network::Model model = smpi_model();
  if (name == "SMPI") return model;
  if (name == "LV08") {
    model.factors = {{0, 13.01, 0.97}};
    model.weight_s = 20537;
  } else if (name == "CM02") {
    model.factors.clear();
    model.weight_s = 0;
  } else if (name == "raw") {
    model = {.envelope_bytes = model.envelope_bytes};
  } else {
    throw InputError("this model is not supported; {}",
                     offer_choices(name, {"SMPI", "LV08", "CM02", "raw"}));
  }
  return model;
}

// One of the two factors, with the keys that set it.
struct FactorKeys {
  double network::SizeFactors::*member;
  std::string_view of_smpi;
  std::string_view of_any_model;
};

// In SimGrid 3.32 the SMPI model reads only its own key, and the others only theirs, which holds
// one number. A list under the general key is the spelling of version 4, where all models read it.
FactorsBySize read_factors(GivenSettings& given, const FactorKeys& keys,
                           const network::Model& model, bool is_smpi, machine::Remarks& remarks) {
  const std::optional<machine::Setting> own = given.take(keys.of_smpi);
  const std::optional<machine::Setting> general = given.take(keys.of_any_model);
  const bool is_list = general && general->value.find(':') != std::string::npos;
  const bool general_wins = !is_smpi || (is_list && !own);
  if (const auto& loser = general_wins ? own : general) remarks.without_effect.insert(loser->key);

  if (const auto& winner = general_wins ? general : own) {
    FactorsBySize factors = parse_setting(*winner, parse_factors);
    for (const auto& [size, factor] : factors) {
      if (factor < 1e-9 && keys.member == &network::SizeFactors::bandwidth)
        refuse_setting(*winner, "a bandwidth factor must be at least 1e-9");
    }
    return factors;
  }
  FactorsBySize factors;
  for (const network::SizeFactors& entry : model.factors)
    factors[entry.above] = entry.*keys.member;
  return factors;
}

double factor_above(const FactorsBySize& factors, std::uint64_t size) {
  const auto next = factors.upper_bound(size);
  return next == factors.begin() ? 1 : std::prev(next)->second;
}

std::vector<network::SizeFactors> merge_factors(const FactorsBySize& latency,
                                                const FactorsBySize& bandwidth) {
  FactorsBySize sizes = latency;
  sizes.insert(bandwidth.begin(), bandwidth.end());
  std::vector<network::SizeFactors> merged;
  for (const auto& [size, factor] : sizes)
    merged.push_back({size, factor_above(latency, size), factor_above(bandwidth, size)});
  return merged;
}

}  // namespace

network::Model read_wires(GivenSettings& given, machine::Remarks& remarks) {
  const std::optional<machine::Setting> name = given.take("network/model");
  network::Model model = name ? parse_setting(*name, model_named) : smpi_model();
  const bool is_smpi = !name || name->value == "SMPI";

  constexpr FactorKeys latency = {&network::SizeFactors::latency, "smpi/lat-factor",
                                  "network/latency-factor"};
  constexpr FactorKeys bandwidth = {&network::SizeFactors::bandwidth, "smpi/bw-factor",
                                    "network/bandwidth-factor"};
  model.factors = merge_factors(read_factors(given, latency, model, is_smpi, remarks),
                                read_factors(given, bandwidth, model, is_smpi, remarks));

  const auto parse_amount = [](std::string_view text) { return parse_between(text, 0, 1e30); };
  given.take("network/weight-S", model.weight_s, parse_amount);
  given.take("network/TCP-gamma", model.tcp_window, parse_amount);
  given.take("network/crosstraffic", model.cross_traffic, [](std::string_view text) {
    return parse_switch(text) ? smpi_model().cross_traffic : 0;
  });
  return model;
}

}  // namespace tutti::smpi
