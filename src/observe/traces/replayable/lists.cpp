#include "observe/traces/replayable/lists.hpp"

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "observe/traces/replayable/read/words.hpp"

namespace tutti::trace {
namespace {

struct Progression {
  std::int64_t first = 0;
  std::int64_t step = 0;
  std::int64_t length = 1;
};

Progression leading_progression(std::span<const std::int64_t> numbers) {
  if (numbers.size() < 3 || numbers[0] < 0) return {numbers[0]};
  Progression run{numbers[0], numbers[1] - numbers[0]};
  while (run.length < std::ssize(numbers) && numbers[run.length] >= 0 &&
         numbers[run.length] == numbers[run.length - 1] + run.step)
    ++run.length;
  return run.length < 3 ? Progression{numbers[0]} : run;
}

std::string write_progression(const Progression& run) {
  if (run.first < 0) return "none";
  if (run.length == 1) return std::to_string(run.first);
  if (run.step == 0) return fmt::format("{}x{}", run.first, run.length);
  const std::string range =
      fmt::format("{}-{}", run.first, run.first + (run.length - 1) * run.step);
  return std::abs(run.step) == 1 ? range : fmt::format("{}/{}", range, std::abs(run.step));
}

Progression read_progression(std::string_view item, std::string_view what, std::int64_t most) {
  const std::size_t mark = item.find_first_of("x-", 1);
  const std::int64_t first = to_integer(item.substr(0, mark), what, 0, most);
  if (mark == std::string_view::npos) return {first};
  const std::string_view rest = item.substr(mark + 1);
  if (item[mark] == 'x') return {first, 0, to_integer(rest, "number after 'x'", 1, max_int)};

  const std::size_t slash = rest.find('/');
  const std::int64_t last = to_integer(rest.substr(0, slash), what, 0, most);
  const std::int64_t step = slash == std::string_view::npos
                                ? 1
                                : to_integer(rest.substr(slash + 1), "step", 1, max_bytes);
  return {first, last < first ? -step : step, std::abs(last - first) / step + 1};
}

}  // namespace

std::string write_list(std::span<const std::int64_t> numbers) {
  std::string word;
  while (!numbers.empty()) {
    const Progression run = leading_progression(numbers);
    word.append(word.empty() ? "" : ",").append(write_progression(run));
    numbers = numbers.subspan(run.length);
  }
  return word;
}

std::vector<std::int64_t> read_list(std::string_view word, std::string_view what, std::int64_t most,
                                    std::size_t longest, bool may_have_none) {
  std::vector<std::int64_t> numbers;
  if (word.empty()) return numbers;
  for (const std::string_view item : split(word, ',')) {
    const Progression run =
        may_have_none && item == "none" ? Progression{-1} : read_progression(item, what, most);
    if (numbers.size() + run.length > longest)
      throw InputError("the list {} may have at most {} numbers", quote(word), longest);
    for (std::int64_t index = 0; index < run.length; ++index)
      numbers.push_back(run.first + index * run.step);
  }
  return numbers;
}

}  // namespace tutti::trace
