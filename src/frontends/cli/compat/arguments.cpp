#include "frontends/cli/compat/arguments.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "base/output.hpp"
#include "base/text.hpp"

namespace tutti::cli {

bool Arguments::read_flags(const std::function<void()>& read_flag) {
  while (at_flag() && !answered_)
    read_flag();
  return !answered_;
}

void Arguments::answer(std::string_view text) {
  write_output(text);
  answered_ = true;
}

bool Arguments::take_flag(std::string_view names) {
  const std::string word = words_[next_];
  const std::size_t equals = word.find('=');
  const std::string flag = word.substr(0, equals);
  for (const std::string_view name : split(names, ' ')) {
    const std::string spelling = "-" + std::string(name);
    if (std::ranges::count(known_, spelling) == 0) known_.push_back(spelling);
    if (flag != spelling && flag != "-" + spelling) continue;
    flag_ = flag;
    if (equals == std::string::npos)
      ++next_;
    else
      words_[next_] = word.substr(equals + 1);
    return true;
  }
  return false;
}

std::string Arguments::take_value() {
  if (at_end()) throw InputError("{} needs a value", flag_);
  return take_word();
}

int Arguments::take_count() {
  const std::string text = take_value();
  const std::uint64_t count = parse_whole_number(text).value_or(0);
  if (count >= 1 && count <= scenario::most_ranks) return static_cast<int>(count);
  throw InputError("{}: {} is not a number from 1 to {}", flag_, quote(text), scenario::most_ranks);
}

void Arguments::refuse_flag() const {
  const std::string& word = words_[next_];
  throw InputError("unknown option {}; {}", quote(word),
                   offer_choices(word.substr(word.starts_with("--") ? 1 : 0, 64), known_));
}

}  // namespace tutti::cli
