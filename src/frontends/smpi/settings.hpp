#pragma once

#include <span>

#include "machine/build.hpp"
#include "scenario/scenario.hpp"

// SMPI's options, from --cfg and from a platform's <config>: see docs/settings.md. All of these
// throw InputError.
namespace tutti::smpi {

// What the options say of the steps that are still to come.
struct Remainder {
  machine::BuildOptions building;
  bool displays_map = false;
};

// The last of --cfg wins, and after it the first in `config`; Tutti's own options beat both. With
// `sets_model` the scenario gets SMPI's model, and otherwise keeps its own.
Remainder apply_settings(std::span<const machine::Setting> config, bool sets_model,
                         scenario::Scenario& scenario, machine::Remarks& remarks);

// Once the scenario's ranks have their hosts.
void apply_to_ranks(const Remainder& remainder, scenario::Scenario& scenario);

// Gives the ranks on hosts with overheads of their own those overheads.
void apply_host_settings(const machine::Machine& platform,
                         std::span<const machine::HostId> host_of_rank, kernel::Protocol& protocol);

}  // namespace tutti::smpi
