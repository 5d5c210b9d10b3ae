#include "tools/calibrate/read/size_table.hpp"

#include "base/text.hpp"

namespace tutti::calibrate {

bool SizeTable::read(const Row& row) {
  if (row[0].starts_with('#')) {
    if (use_ == Use::read) read_comment(row);
    return true;
  }
  const bool is_lone_figure = columns_ == 1 && row.size() == 1 && parse_number(row[0]);
  return row.is_of_figures() || is_lone_figure ? read_figures(row) : !row.has_digits();
}

void SizeTable::expect_columns(std::size_t columns) {
  columns_ = columns;
  last_bytes_ = -1;
}

void SizeTable::leave_out() {
  use_ = Use::left_out;
  expect_columns(0);
}

bool SizeTable::read_figures(const Row& row) {
  const double bytes = parse_number(row[0]).value_or(last_bytes_ + 1);
  const bool fits_heading = columns_ == 0 || row.size() == columns_;
  if (use_ == Use::no_heading || !fits_heading || bytes <= last_bytes_) {
    if (read_netpipe(row, findings_)) {
      use_ = Use::no_heading;
      return true;
    }
    if (use_ != Use::left_out) refuse_stray(row);
  }
  columns_ = row.size();
  last_bytes_ = bytes;
  return use_ == Use::read && read_size(row);
}

void SizeTable::refuse_stray(const Row& row) const {
  const std::string text = quote(row.text());
  if (use_ == Use::no_heading)
    row.refuse(text + " has no heading above it, and is not a row of NetPIPE's");
  if (row.size() != columns_) {
    row.refuse(fmt::format("{} has {}, but its heading has {}; columns are parted by blanks", text,
                           counted(row.size(), "column"), columns_));
  }
  row.refuse(text +
             " is not of a larger size than the row before it; if it starts another table, that "
             "needs its own heading");
}

}  // namespace tutti::calibrate
