#pragma once

#include <map>
#include <string>
#include <string_view>

namespace tutti::os {

// Merges what ranks write to one file, so that no line holds text of two ranks.
class LineMerger {
 public:
  explicit LineMerger(int descriptor) : descriptor_(descriptor) {}

  // The same file is to be reached through another descriptor.
  void use_descriptor(int descriptor) { descriptor_ = descriptor; }

  // Whether each line starts with its rank: "[3] ".
  void set_tagged(bool tagged) { tagged_ = tagged; }

  // Finished lines are written by the next `flush`, or when there are many.
  void add(int rank, std::string_view text);
  void flush();

  // Lets an unfinished line go as it is, such as a prompt.
  void release(int rank);

  // Writes all the text that there is.
  void finish(bool end_lines);

 private:
  std::string with_tags(int rank, std::string_view text);

  int descriptor_;
  bool tagged_ = false;
  std::string ready_;
  std::map<int, std::string> unfinished_;
  std::map<int, char> last_written_;  // only if it is tagged
};

// Why some of the ranks' output could not be written, where no rank could be told; or 0.
inline int lost_output_error = 0;

// False on an error, with errno set.
bool write_all(int descriptor, std::string_view text);

}  // namespace tutti::os
