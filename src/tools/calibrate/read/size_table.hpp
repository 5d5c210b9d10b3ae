#pragma once

#include "tools/calibrate/read/section.hpp"

namespace tutti::calibrate {

// A table with a row for each size, in rising order, as OSU and IMB print them. As it is, it stands
// for the lines under no heading, where only NetPIPE's rows have a meaning.
class SizeTable : public Section {
 public:
  enum class Use : std::uint8_t { no_heading, left_out, read };

  explicit SizeTable(Findings& findings, Use use = Use::no_heading, std::size_t columns = 0)
      : findings_(findings), use_(use), columns_(columns) {}

  bool read(const Row& row) final;

 protected:
  virtual void read_comment(const Row& /*row*/) {}

  // The row has the heading's columns. False if it is left out.
  virtual bool read_size(const Row& /*row*/) { return false; }

  // A line with the names of the columns starts the sizes again.
  void expect_columns(std::size_t columns);
  void leave_out();

  Findings& findings_;

 private:
  bool read_figures(const Row& row);
  [[noreturn]] void refuse_stray(const Row& row) const;

  Use use_;
  std::size_t columns_;  // 0 until the heading or the first row tells
  double last_bytes_ = -1;
};

}  // namespace tutti::calibrate
