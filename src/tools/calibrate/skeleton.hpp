#pragma once

#include <string>
#include <vector>

#include "frontends/toml/machine_file.hpp"
#include "model/native.hpp"
#include "scenario/scenario.hpp"
#include "tools/calibrate/measurements.hpp"

namespace tutti::calibrate {

// Keys and values as --set takes them. A guess is simulated as the very file that it would become.
using Changes = std::vector<machine::Setting>;

// The platform that a calibration starts from. All steps throw InputError.
class Skeleton {
 public:
  // `name` is that of an XML file, a TOML file or a preset, and `changes` are the user's.
  Skeleton(const std::string& name, Changes changes);

  // Takes over what was measured directly. The user's changes still have the last word.
  void adopt(const Measurements& measurements);

  // Whether its bandwidths are a data sheet's, which no link exceeds. A preset is only an example.
  bool is_data_sheet() const { return !is_preset_ && !file_.technology().empty(); }

  // Whether the user or a measurement has settled this key.
  bool is_set_by_user(std::string_view key) const;
  bool is_measured(std::string_view key) const;

  const Changes& measured() const { return measured_; }
  const machine::Value& keys() const { return file_.keys(); }
  model::NativeModel model(const Changes& changes = {}) const;
  machine::Inside inside() const;

  scenario::Scenario scenario(const Job& job, const Changes& changes = {}) const;
  std::string text(const Changes& changes) const;

 private:
  bool states(std::string_view key) const;
  void take(const machine::Setting& setting);
  void adopt_inside(const Measurements& measurements);

  bool is_preset_;
  Changes users_;
  Changes measured_;
  machine::MachineFile file_;
};

}  // namespace tutti::calibrate
