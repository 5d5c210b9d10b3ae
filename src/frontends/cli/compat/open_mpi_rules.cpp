#include "frontends/cli/compat/open_mpi_rules.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>
#include <vector>

#include "base/files_in_use.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "coll/registry/notation.hpp"
#include "tools/tune/formats/openmpi_catalogue.hpp"

namespace tutti::cli {
namespace {

namespace tuned = tools::tune::openmpi;

constexpr std::size_t largest_open_mpi_file = 4 << 20;

// The algorithms that the catalogue leaves out, since `tutti tune` must not choose them.
struct FurtherAlgorithm {
  coll::Collective collective;
  int number;
  const char* name;
};

constexpr FurtherAlgorithm further_algorithms[] = {
    {coll::Collective::allgather, 6, "two_proc"},
    {coll::Collective::allgather, 7, "sparbit"},
    {coll::Collective::allgather, 8, "direct-messaging"},
    {coll::Collective::allgatherv, 1, "default"},
    {coll::Collective::allgatherv, 5, "two_proc"},
    {coll::Collective::allgatherv, 6, "sparbit"},
    {coll::Collective::allreduce, 7, "allgather_reduce"},
    {coll::Collective::alltoall, 5, "two_proc"},
    {coll::Collective::barrier, 5, "two_proc"},
    {coll::Collective::reduce, 8, "knomial"},
};

// Tutti's name for the size that picks a rule. Empty if it has none.
std::string_view size_compared(coll::Collective collective) {
  using enum coll::Collective;
  switch (collective) {
    case allgatherv:
    case allreduce:
    case bcast:
    case reduce:
      return "bytes";
    case alltoallv:
    case barrier:
    case exscan:
    case scan:
      return "";
    default:
      return "total";
  }
}

std::string read_open_mpi_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(largest_open_mpi_file + 1, '\0');
  file.read(text.data(), std::ssize(text));
  if (!file.is_open() || file.bad())
    throw InputError("cannot read Open MPI's rule file '{}': {}", path, std::strerror(errno));
  if (!file.eof()) throw InputError("{}: a rule file of Open MPI's has at most 4 MiB", path);
  text.resize(file.gcount());
  if (text.find('\0') != std::string::npos)
    throw InputError("{}: this is UTF-16 or not text at all; save it as UTF-8", path);
  note_input(path, "selector");
  return text;
}

// The file is a stream of numbers, in which line breaks mean nothing.
class RuleFileReader {
 public:
  RuleFileReader(const std::string& path, const coll::Library& library, const std::string& radix)
      : path_(path), text_(read_open_mpi_file(path)), library_(library), radix_(radix) {
    std::string_view rest = without_byte_order_mark(text_);
    for (int number = 1; !rest.empty(); ++number) {
      const std::string_view line = take_line(rest);
      for (const std::string_view word : words(line.substr(0, line.find('#'))))
        words_.push_back({word, number});
    }
  }

  TranslatedRules read() {
    if (!words_.empty() && words_.front().text.starts_with('{')) {
      note("is not followed, since it is JSON; write it as Open MPI's classic list of numbers");
      return result_;
    }
    has_fifth_column_ = !words_.empty() && words_.front().text == "rule-file-version-2";
    next_ = has_fifth_column_ ? 1 : 0;
    result_.text = "tutti-rules 1\nbase openmpi\n";
    for (std::uint64_t left = take("the number of collectives"); left > 0; --left)
      read_collective();
    if (next_ < words_.size()) {
      ++next_;
      note("and all that follows is left out, as in Open MPI: the counts above do not reach it");
    }
    return result_;
  }

 private:
  struct Word {
    std::string_view text;
    int line;
  };

  std::string place() const {
    return next_ == 0 ? path_ : fmt::format("{}:{}", path_, words_[next_ - 1].line);
  }

  void note(const std::string& text) {
    result_.notes += fmt::format("tutti: {} {}\n", place(), text);
  }

  std::uint64_t take(std::string_view what) {
    if (next_ == words_.size()) throw InputError("{}: the file ends before {}", place(), what);
    const std::string_view word = words_[next_++].text;
    if (const auto number = parse_whole_number(word)) return *number;
    throw InputError("{}: expected {}, a whole number, and found {}", place(), what, quote(word));
  }

  void read_collective() {
    constexpr std::uint64_t last_number = 21;
    const std::uint64_t number = take("a collective's number");
    if (number > last_number)
      throw InputError("{}: there is no collective {}; they are 0 to 21", place(), number);
    if (!seen_.insert(number).second)
      throw InputError("{}: collective {} has rules already", place(), number);
    const tuned::Entry* entry = nullptr;
    for (const coll::Collective collective : coll::all_collectives()) {
      const tuned::Entry* const other = tuned::entry_of(collective);
      if (other && other->number == static_cast<int>(number)) entry = other;
    }
    if (!entry)
      note(fmt::format("has no effect, as in Open MPI: it tunes no collective {}", number));

    // Open MPI takes the last rule that fits, and Tutti the first.
    std::vector<std::string> rules;
    std::uint64_t least_ranks = 0;
    const std::uint64_t blocks = take("the number of communicator sizes");
    for (std::uint64_t block = 0; block < blocks; ++block) {
      const std::uint64_t ranks = take("a communicator size");
      if (ranks < std::exchange(least_ranks, ranks))
        throw InputError("{}: the communicator sizes must ascend, but {} does not", place(), ranks);
      read_block(entry, block == 0 ? 0 : ranks, rules);
    }
    if (!entry) return;
    result_.text += fmt::format("[{}]\n", name_of(entry->collective));
    for (auto rule = rules.rbegin(); rule != rules.rend(); ++rule)
      result_.text += *rule;
  }

  void read_block(const tuned::Entry* entry, std::uint64_t ranks, std::vector<std::string>& rules) {
    const std::uint64_t count = take("the number of rules");
    if (count == 0) rules.push_back(fmt::format("ranks>={} -> selector:openmpi\n", ranks));
    std::uint64_t least_bytes = 0;
    for (std::uint64_t rule = 0; rule < count; ++rule) {
      const std::uint64_t bytes = take("a message size");
      if (rule == 0 ? bytes != 0 : bytes < least_bytes) {
        throw InputError("{}: the message sizes must start at 0 and ascend, but {} does not",
                         place(), bytes);
      }
      least_bytes = bytes;
      const std::string choice = read_choice(entry);
      if (!entry) continue;
      const std::string_view size = size_compared(entry->collective);
      if (bytes == 0) {
        rules.push_back(fmt::format("ranks>={} -> {}\n", ranks, choice));
      } else if (!size.empty()) {
        rules.push_back(fmt::format("ranks>={} {}>={} -> {}\n", ranks, size, bytes, choice));
      } else {
        note(fmt::format("is not followed: only the first rule for {} counts here",
                         name_of(entry->collective)));
      }
    }
  }

  std::string read_choice(const tuned::Entry* entry) {
    const std::uint64_t number = take("an algorithm's number");
    const std::uint64_t fanout = take("a fanout");
    const std::uint64_t segment = take("a segment size");
    const bool has_requests =
        has_fifth_column_ && next_ < words_.size() && words_[next_].line == words_[next_ - 1].line;
    const std::uint64_t requests = has_requests ? take("a number of requests") : 0;
    if (!entry || number == 0) return "selector:openmpi";

    const coll::Collective collective = entry->collective;
    const std::string name = open_mpi_algorithm(collective, std::to_string(number));
    std::string choice = "openmpi:" + name;
    const auto is_known = [&](const std::string& text) {
      try {
        coll::parse_choice(library_, collective, text);
        return true;
      } catch (const InputError&) {
        return false;
      }
    };
    if (!is_known(choice))
      throw InputError("{}: Open MPI has no algorithm {} for {}", place(), number,
                       name_of(collective));
    const auto set = [&](std::string_view key, const std::string& value) {
      if (value.empty() || value == "0") return;
      const std::string longer = fmt::format("{},{}={}", choice, key, value);
      if (is_known(longer))
        choice = longer;
      else
        note(fmt::format("is followed without its {} of {}", key, value));
    };
    const auto algorithm = std::ranges::find(entry->algorithms, name, &tuned::Algorithm::name);
    if (algorithm != entry->algorithms.end() && algorithm->has(tuned::Algorithm::segments))
      set("segment", std::to_string(segment));
    if (name == "chain") set("chains", std::to_string(fanout));
    if (name == "knomial" && collective == coll::Collective::bcast) set("k", radix_);
    if (name == "linear_sync" && collective == coll::Collective::gather)
      set("first_segment", std::to_string(segment));
    else
      set("window", std::to_string(requests));
    return choice;
  }

  std::string path_;
  std::string text_;
  const coll::Library& library_;
  std::string radix_;
  std::vector<Word> words_;
  std::size_t next_ = 0;
  bool has_fifth_column_ = false;
  std::set<std::uint64_t> seen_;
  TranslatedRules result_;
};

}  // namespace

std::string open_mpi_algorithm(coll::Collective collective, const std::string& number) {
  if (const tuned::Entry* entry = tuned::entry_of(collective)) {
    for (const tuned::Algorithm& algorithm : entry->algorithms) {
      if (std::to_string(algorithm.number) == number) return std::string(algorithm.name);
    }
  }
  for (const FurtherAlgorithm& algorithm : further_algorithms) {
    if (algorithm.collective == collective && std::to_string(algorithm.number) == number)
      return algorithm.name;
  }
  return number;
}

TranslatedRules translate_open_mpi_rules(const std::string& path, const coll::Library& library,
                                         const std::string& radix) {
  return RuleFileReader(path, library, radix).read();
}

}  // namespace tutti::cli
