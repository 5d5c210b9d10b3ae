#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "tools/calibrate/read/read.hpp"
#include "tools/calibrate/read/row.hpp"

namespace tutti::calibrate {

// Enough for a steady state, for tools that give only a mean.
inline constexpr int steady_rounds = 8;

// Collects what one file says.
class Findings {
 public:
  Findings(const Source& source, Measurements& all)
      : source_(source), all_(all), count_(all.sample_count()) {}

  const Source& source() const { return source_; }
  Measurements& all() { return all_; }
  bool is_empty() const { return series_.empty(); }

  void add(const Row& row, const Experiment& experiment, Sample sample);

  // The job of a tool that always has two ranks.
  Job pair() const;

  // The job of so many ranks, or with 0 of all that were started. Nothing if neither the file nor
  // the user tells it; the notes then say how to.
  std::optional<Job> job(const Row& row, int ranks);
  bool lacks_a_job() const { return lacks_a_job_; }

 private:
  const Source& source_;
  Measurements& all_;
  std::size_t count_;
  std::map<Experiment, std::size_t> series_;  // their places among all
  bool lacks_a_job_ = false;
};

// Saved output has a job's other messages around its table, and several tables may follow one
// another. So each heading opens a section, which reads the lines up to the next heading.
class Section {
 public:
  virtual ~Section() = default;

  // False if the line has figures, and they are left out.
  virtual bool read(const Row& row) = 0;

  // Whether the line belongs here, even if it could open a section of its own.
  virtual bool is_at_home(const Row& /*row*/) const { return false; }

  // Why the section cannot stop here, if it cannot.
  virtual std::optional<std::string> unfinished() const { return std::nullopt; }
  virtual bool has_ended() const { return false; }
};

// Each gives null unless the row is a heading of its format.
std::unique_ptr<Section> open_hpcc(const Row& row, Findings& findings);
std::unique_ptr<Section> open_imb(const Row& row, Findings& findings);
std::unique_ptr<Section> open_nccl_tests(const Row& row, Findings& findings);
std::unique_ptr<Section> open_osu(const Row& row, Findings& findings);
std::unique_ptr<Section> open_probe(const Row& row, Findings& findings);
std::unique_ptr<Section> open_times(const Row& row, Findings& findings);

// NetPIPE has no heading. False if the row is not one of its.
bool read_netpipe(const Row& row, Findings& findings);

}  // namespace tutti::calibrate
