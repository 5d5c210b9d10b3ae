#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace tutti::cli {

// A launcher's command line, taken word by word. Its flags start with one dash or with two. All
// throw InputError.
class Arguments {
 public:
  Arguments(int argc, char** argv) : words_(argv, argv + argc) {}

  const std::vector<std::string>& all() const { return words_; }
  std::size_t position() const { return next_; }
  bool at_end() const { return next_ >= words_.size(); }
  bool at_flag() const { return !at_end() && words_[next_].starts_with('-'); }

  // Calls `read_flag` while a flag comes next. False if one was answered, so that no run is wanted.
  bool read_flags(const std::function<void()>& read_flag);

  // Prints what a flag such as -help asks for.
  void answer(std::string_view text);

  // Takes the next word if it is one of the flags, which are parted by spaces and have no dashes.
  bool take_flag(std::string_view names);

  const std::string& last_flag() const { return flag_; }

  // Of the flag just taken: what followed its '=', or else the next word.
  std::string take_value();
  int take_count();

  std::string take_word() { return words_[next_++]; }

  // The next word is none of the flags that were asked for.
  [[noreturn]] void refuse_flag() const;

 private:
  std::vector<std::string> words_;
  std::size_t next_ = 1;
  std::string flag_;
  std::vector<std::string> known_;
  bool answered_ = false;
};

}  // namespace tutti::cli
