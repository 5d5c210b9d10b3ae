#include "observe/traces/replayable/parts/assembler.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "base/output.hpp"
#include "base/units.hpp"
#include "observe/traces/replayable/read/lines.hpp"
#include "observe/traces/replayable/write/line.hpp"

namespace tutti::trace {
namespace {

std::string show_real_time(double seconds) {
  return show_time(sim::from_seconds(seconds), 4);
}

[[noreturn]] void fail_to_assemble() {
  throw InputError("cannot join the trace's parts in {}: {}", P_tmpdir, std::strerror(errno));
}

}  // namespace

Assembler::Assembler(kernel::Rank ranks, Packer::Sink sink)
    : ranks_(ranks), sink_(sink), definitions_(ranks, std::move(sink)) {}

void Assembler::add(kernel::Rank rank, std::string_view packed_block) {
  if (std::exchange(rank_, rank) != rank) sites_of_rank_.clear();
  BlockHeader header;
  packed_block.remove_prefix(packed_block.copy(reinterpret_cast<char*>(&header), sizeof header));
  Block block = unpack(header, packed_block);
  const std::string lines = std::exchange(block.lines, {});
  const bool has_actions = header.rank != BlockHeader::of_definitions;
  for (std::string_view rest = lines; !rest.empty();) {
    if (has_actions)
      block.lines.append(renumbered(take_line(rest))).push_back('\n');
    else
      define(take_line(rest));
  }
  if (!has_actions) return;
  definitions_.flush_definitions();
  sink_(pack(rank, block));
}

std::string Assembler::renumbered(std::string_view line) {
  if (line.starts_with("call ")) {
    const std::int64_t own = to_integer(line.substr(5), "site", 1, std::ssize(sites_of_rank_));
    return fmt::format("call {}", sites_of_rank_[own - 1]);
  }
  constexpr std::string_view key = " comm=@";
  const std::size_t start = line.starts_with("pcontrol") ? line.npos : line.find(key);
  if (start == std::string_view::npos) return std::string(line);
  const std::size_t end = std::min(line.find(' ', start + 1), line.size());
  const auto unused =
      static_cast<kernel::ContextId>(kernel::self_context + 2 + 2 * contexts_.size());
  const auto known = contexts_.try_emplace(std::string(line.substr(start, end - start)), unused);
  return fmt::format("{} comm={}{}", line.substr(0, start), known.first->second, line.substr(end));
}

void Assembler::define(std::string_view line) {
  Words words(line);
  const std::string_view keyword = words.take("keyword");
  if (keyword == "site") {
    define_site(words);
  } else if (keyword == "group") {
    if (groups_.emplace(words.take("group's name")).second) definitions_.define(line);
  } else if (keyword == "influence") {
    course_.marks.set(words.take_integer("influence", 0, influence_names.size() - 1));
  } else if (keyword == "opaque") {
    opaque_.emplace(words.take("function"));
  } else if (keyword == "remark") {
    remarks_.emplace(words.take_quoted("remark"));
  } else if (keyword == "finished") {
    ++finished_;
    for (double* most : {&seconds_, &opaque_seconds_, &polling_seconds_})
      *most = std::max(*most, words.take_amount("number of seconds"));
  } else {
    definitions_.define(renumbered(line));
  }
}

// A part gives the file of the code, whose debugging information is read only here, and once.
void Assembler::define_site(Words words) {
  const auto [known, is_new] = sites_.try_emplace(std::string(words.rest()), sites_.size() + 1);
  sites_of_rank_.push_back(known->second);
  if (!is_new) return;
  const std::string_view function = words.take("function");
  const std::int64_t offset = words.take_integer("offset", 0, (std::int64_t{1} << 47) - 1);
  const std::string module(words.take_quoted("file"));
  const std::string place =
      module.empty() ? "" : to_text(code_.locate(code_.add_file(module) + offset));
  definitions_.define(
      fmt::format("site {} {} {} \"{}\"", known->second, function, offset, on_one_line(place)));
}

std::vector<std::string> Assembler::notes() const {
  const bool has_finished = finished_ == ranks_;
  std::vector<std::string> notes{
      has_finished ? fmt::format("the recorded run took {} from MPI_Init to MPI_Finalize",
                                 show_real_time(seconds_))
                   : "the recorded run did not finish, so the trace ends where that stopped"};
  if (!opaque_.empty()) {
    std::string functions;
    for (const std::string& function : opaque_)
      functions += (functions.empty() ? "" : ", ") + function;
    notes.push_back(fmt::format(
        "only the real duration of these calls was recorded{}, and no platform changes it: {}",
        has_finished ? fmt::format(", up to {} in one rank", show_real_time(opaque_seconds_)) : "",
        functions));
  }
  if (has_finished && polling_seconds_ > seconds_ / 100) {
    notes.push_back(
        fmt::format("tight loops of polls were taken for waits, up to {} in one rank; any work in "
                    "them is missing",
                    show_real_time(polling_seconds_)));
  }
  notes.insert(notes.end(), remarks_.begin(), remarks_.end());
  return notes;
}

std::vector<std::string> Assembler::finish() {
  std::string course = "course";
  for (std::size_t index = 0; index < influence_names.size(); ++index)
    add_flag(course, influence_names[index].word, course_.marks[index]);
  definitions_.define(course);
  definitions_.define("real");
  if (finished_ != ranks_) definitions_.define("unfinished");
  std::vector<std::string> all = notes();
  for (const std::string& note : all)
    definitions_.define(fmt::format("note \"{}\"", note));
  definitions_.finish();
  return all;
}

int assemble_parts(const PartsIndex& index) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::tmpfile(), std::fclose);
  if (!file) fail_to_assemble();
  bool is_whole = true;
  Assembler assembler(index.ranks, [&](std::string_view bytes) {
    is_whole = is_whole && write_all(fileno(file.get()), bytes);
  });
  for (kernel::Rank rank = 0; rank < index.ranks && is_whole; ++rank)
    read_part(index, rank, [&](std::string_view block) { assembler.add(rank, block); });
  assembler.finish();
  const int descriptor = is_whole ? fcntl(fileno(file.get()), F_DUPFD_CLOEXEC, 0) : -1;
  if (descriptor < 0) fail_to_assemble();
  return descriptor;
}

}  // namespace tutti::trace
