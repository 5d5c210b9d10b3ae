// MSCCL's XML: each GPU has thread blocks, and each of those takes its steps in order.

#include <pugixml.hpp>

#include <set>

#include "base/text.hpp"
#include "coll/stored/formats/formats.hpp"
#include "coll/stored/formats/graph.hpp"
#include "coll/stored/formats/msccl.hpp"
#include "coll/stored/proof.hpp"

namespace tutti::coll::stored {
namespace {

class MscclFile {
 public:
  MscclFile(const std::string& path, std::string_view text) : heading_{.path = path} {
    for (std::string_view rest = text; !rest.empty(); take_line(rest))
      line_starts_.push_back(rest.data() - text.data());
    const pugi::xml_parse_result parsed = document_.load_buffer(text.data(), text.size());
    if (!parsed) heading_.refuse(line_at(parsed.offset), "it is not XML: {}", parsed.description());
    if (!algo()) refuse(document_.document_element(), "an MSCCL file starts with <algo>");
    read_heading();
  }

  // A schedule with no steps yet.
  const StoredSchedule& heading() const { return heading_; }
  pugi::xml_node algo() const { return document_.child("algo"); }
  std::uint32_t line_of(pugi::xml_node node) const { return line_at(node.offset_debug()); }

  [[noreturn]] void refuse(pugi::xml_node node, std::string_view cause) const {
    throw heading_.error_at(line_of(node), cause);
  }

  std::string_view text(pugi::xml_node node, const char* key) const {
    if (!node.attribute(key)) refuse(node, fmt::format("<{}> lacks '{}'", node.name(), key));
    return trim(node.attribute(key).value());
  }

  Count number(pugi::xml_node node, const char* key, Count least, Count most,
               std::optional<Count> usual = {}) const {
    if (usual && !node.attribute(key)) return *usual;
    const std::string_view value = text(node, key);
    try {
      return read_number(value, fmt::format("'{}'", key), least, most);
    } catch (const InputError& error) {
      refuse(node, error.what());
    }
  }

  // In the order of `key`, which must count from 0.
  std::vector<pugi::xml_node> children(pugi::xml_node parent, const char* name,
                                       const char* key) const {
    const auto all = parent.children(name);
    std::vector<pugi::xml_node> nodes(std::distance(all.begin(), all.end()));
    for (const pugi::xml_node node : all) {
      pugi::xml_node& place = nodes[number(node, key, 0, std::ssize(nodes) - 1)];
      if (place) refuse(node, fmt::format("line {} has the same '{}'", line_of(place), key));
      place = node;
    }
    return nodes;
  }

 private:
  std::uint32_t line_at(std::ptrdiff_t offset) const {
    return std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
  }

  void read_heading() {
    const std::string_view coll = text(algo(), "coll");
    const MscclName* const known = std::ranges::find(msccl_names, coll, &MscclName::name);
    if (known == std::end(msccl_names)) {
      std::vector<std::string> names;
      for (const MscclName& one : msccl_names)
        names.emplace_back(one.name);
      refuse(algo(), fmt::format("nothing says what the collective {} must give; {}", quote(coll),
                                 offer_choices(coll, names)));
    }
    heading_.collective = known->collective;
    heading_.name = name_from(algo().attribute("name").value());
    if (heading_.name.empty()) heading_.name = name_of_file(heading_.path);
    heading_.ranks.resize(number(algo(), "ngpus", 1, most_ranks));
    if (std::ssize(children(algo(), "gpu", "id")) != heading_.size())
      refuse(algo(), "'ngpus' is not the number of its <gpu> elements");
    if (traits_of(heading_.collective).has(Traits::rooted))
      heading_.root = static_cast<int>(number(algo(), "root", 0, heading_.size() - 1, find_root()));

    const Count chunks = number(algo(), "nchunksperloop", 1, most_chunks);
    if (chunks % loop_blocks(heading_) != 0)
      refuse(algo(), "'nchunksperloop' must be a multiple of 'ngpus' in this collective");
    heading_.chunks = chunks / loop_blocks(heading_);
    heading_.least_bytes =
        ceil_div(number(algo(), "minBytes", 0, most_bytes, 0), sized_blocks(heading_));
    if (const Count most = number(algo(), "maxBytes", 0, most_bytes, 0); most > 0)
      heading_.most_bytes = most / sized_blocks(heading_);
  }

  // MSCCL's own files do not say: it is the GPU that only sends, or only receives.
  Count find_root() const {
    const bool spreads =
        heading_.collective == Collective::bcast || heading_.collective == Collective::scatter;
    const auto has_peer = [&](pugi::xml_node block) {
      return block.attribute(spreads ? "recv" : "send").as_int(-1) >= 0;
    };
    for (const pugi::xml_node gpu : algo().children("gpu")) {
      if (!gpu.find_child(has_peer)) return gpu.attribute("id").as_int();
    }
    return 0;
  }

  StoredSchedule heading_;
  std::vector<std::ptrdiff_t> line_starts_;
  pugi::xml_document document_;
};

// Makes a schedule of the file, for calls in place or for the others.
class MscclTranslation {
 public:
  MscclTranslation(const MscclFile& file, bool in_place)
      : file_(file), in_place_(in_place), schedule_(file.heading()) {}

  StoredSchedule run() && {
    for (const pugi::xml_node gpu : file_.children(file_.algo(), "gpu", "id")) {
      place_buffers(gpu);
      read_gpu(gpu);
      ++rank_;
    }
    graph_.connect(channels_, "channel");
    graph_.check_races();
    graph_.sequence(sequencer_);
    for (const auto& [rank, from, line] : results_)
      sequencer_.copy(rank, from, schedule_.whole(rank, Area::output), line);
    prove(schedule_);
    return std::move(schedule_);
  }

 private:
  // A thread block's step is up to three operations.
  struct Span {
    OperationId first;
    OperationId last;
  };

  struct Result {
    int rank;
    Buffer from;
    std::uint32_t line;
  };

  // The smaller buffer of a call in place is the rank's own part of the larger.
  Buffer own_part(Buffer larger, int blocks) const {
    const Count count = blocks * schedule_.chunks;
    return larger.slice(count < larger.count ? rank_ * count : 0, count);
  }

  // A GPU may write its input. In Tutti that is either read-only or already in the output.
  void place_buffers(pugi::xml_node gpu) {
    RankSteps& steps = schedule_.ranks[rank_];
    const std::uint32_t line = file_.line_of(gpu);
    const Count chunks = schedule_.chunks;
    const Buffer input = schedule_.whole(rank_, Area::input);
    const Buffer output = schedule_.whole(rank_, Area::output);
    if (traits_of(schedule_.collective).has(Traits::works_in_output)) {
      input_ = own_part(output, 1);
      output_ = in_place_ ? output : steps.add_scratch(output.count, line);
    } else if (in_place_) {
      const Buffer both = steps.add_scratch(loop_blocks(schedule_) * chunks, line);
      input_ = own_part(both, input_blocks(schedule_));
      output_ = own_part(both, output_blocks(schedule_));
    } else {
      const bool is_lent = !input.empty() && !gpu.find_node(writes_input);
      input_ = is_lent ? input : steps.add_scratch(input_blocks(schedule_) * chunks, line);
      output_ =
          output.empty() ? steps.add_scratch(output_blocks(schedule_) * chunks, line) : output;
    }
    if (input_.area >= Area::first_scratch && !input.empty())
      sequencer_.copy(rank_, input, input_, line);
    if (output_.area != Area::output && !output.empty()) results_.push_back({rank_, output_, line});
    const Count scratch = file_.number(gpu, "s_chunks", 0, most_chunks, 0);
    scratch_ = scratch > 0 ? steps.add_scratch(scratch, line) : Buffer{};
  }

  static bool writes_input(pugi::xml_node step) {
    const std::string_view type = trim(step.attribute("type").value());
    return trim(step.attribute("dstbuf").value()) == "i" && type != "s" && type != "rrs" &&
           type != "nop";
  }

  void read_gpu(pugi::xml_node gpu) {
    std::vector<std::vector<pugi::xml_node>> steps;
    std::vector<std::vector<Span>> spans;
    std::set<std::tuple<std::string_view, Count, Count>> connections;
    for (const pugi::xml_node block : file_.children(gpu, "tb", "id")) {
      thread_ = static_cast<int>(steps.size());
      channel_ = file_.number(block, "chan", 0, most_chunks);
      last_.reset();
      for (const char* way : {"send", "recv"}) {
        const Count peer = file_.number(block, way, -1, schedule_.size() - 1);
        if (peer == rank_) file_.refuse(block, "a GPU cannot be its own peer");
        if (peer >= 0 && !connections.emplace(way, peer, channel_).second)
          file_.refuse(block, fmt::format("another <tb> has the same '{}' and 'chan'", way));
      }
      spans.emplace_back();
      for (const pugi::xml_node step : steps.emplace_back(file_.children(block, "step", "s"))) {
        const auto first = static_cast<OperationId>(graph_.operations().size());
        read_step(step);
        spans.back().push_back({first, *last_});
      }
    }
    add_dependencies(steps, spans);
  }

  // A block tells the others how far it is only after a step that has `hasdep`.
  void add_dependencies(const std::vector<std::vector<pugi::xml_node>>& steps,
                        const std::vector<std::vector<Span>>& spans) {
    std::vector<std::vector<Count>> signals(steps.size());
    for (std::size_t block = 0; block < steps.size(); ++block) {
      for (Count at = 0; at < std::ssize(steps[block]); ++at) {
        if (file_.number(steps[block][at], "hasdep", 0, 1) == 1) signals[block].push_back(at);
      }
    }
    for (std::size_t block = 0; block < steps.size(); ++block) {
      for (std::size_t at = 0; at < steps[block].size(); ++at) {
        const pugi::xml_node step = steps[block][at];
        const Count other = file_.number(step, "depid", -1, std::ssize(steps) - 1);
        if (other < 0) continue;
        const Count wanted = file_.number(step, "deps", 0, std::ssize(steps[other]) - 1);
        const auto signal = std::ranges::lower_bound(signals[other], wanted);
        if (signal == signals[other].end()) {
          file_.refuse(step, fmt::format("it would wait for ever, since line {} lacks hasdep=\"1\"",
                                         file_.line_of(steps[other][wanted])));
        }
        graph_[spans[block][at].first].after.push_back(spans[other][*signal].last);
      }
    }
  }

  Buffer buffer_of(pugi::xml_node step, const char* name_key, const char* offset_key) const {
    const std::string_view name = file_.text(step, name_key);
    if (name != "i" && name != "o" && name != "s")
      file_.refuse(step, fmt::format("'{}' is {}, but must be i, o or s", name_key, quote(name)));
    const Buffer whole = name == "i" ? input_ : name == "o" ? output_ : scratch_;
    const Count offset = file_.number(step, offset_key, 0, most_chunks);
    const Count count = file_.number(step, "cnt", 1, most_chunks);
    if (offset + count > whole.count) {
      file_.refuse(step, fmt::format("it uses chunk {} of '{}', which has {}", offset + count - 1,
                                     name, counted(whole.count, "chunk")));
    }
    return whole.slice(offset, count);
  }

  void read_step(pugi::xml_node step) {
    using enum Step::Kind;
    const auto source = [&] { return buffer_of(step, "srcbuf", "srcoff"); };
    const auto target = [&] { return buffer_of(step, "dstbuf", "dstoff"); };
    const std::string_view type = file_.text(step, "type");
    if (type == "nop") return add(step, wait);
    if (type == "s") return add(step, send, source());
    if (type == "re") return add(step, reduce, source(), target());
    if (type == "cpy") {
      return is_same(source(), target()) ? add(step, wait) : add(step, copy, source(), target());
    }
    if (type == "r" || type == "rcs") {
      add(step, receive, {}, target());
      if (type == "rcs") add(step, send, target());
      return;
    }
    if (type != "rrs" && type != "rrc" && type != "rrcs") {
      file_.refuse(step, fmt::format("unknown type {}; {}", quote(type),
                                     offer_choices(type, {"s", "r", "rcs", "rrs", "rrc", "rrcs",
                                                          "cpy", "re", "nop"})));
    }
    const bool keeps = type != "rrs";
    const bool in_place = keeps && is_same(source(), target());
    const Buffer landing = keeps && !in_place ? target()
                                              : schedule_.ranks[rank_].add_scratch(
                                                    source().count, file_.line_of(step));
    add(step, receive, {}, landing);
    add(step, reduce, in_place ? landing : source(), in_place ? target() : landing);
    if (type != "rrc") add(step, send, keeps ? target() : landing);
  }

  static bool is_same(Buffer one, Buffer other) {
    return one.area == other.area && one.offset == other.offset;
  }

  void add(pugi::xml_node node, Step::Kind kind, Buffer source = {}, Buffer target = {}) {
    Step step{.kind = kind, .line = file_.line_of(node)};
    if (step.is_message()) {
      const char* const way = kind == Step::Kind::send ? "send" : "recv";
      step.peer = node.parent().attribute(way).as_int();
      if (step.peer < 0) file_.refuse(node, fmt::format("its <tb> has no peer in '{}'", way));
    }
    Operation operation{.rank = rank_, .action = {step, source, target}, .thread = thread_};
    if (last_) operation.after.push_back(*last_);
    last_ = graph_.add(std::move(operation));
    channels_.push_back(channel_);
  }

  const MscclFile& file_;
  bool in_place_;
  StoredSchedule schedule_;
  OperationGraph graph_{schedule_};
  Sequencer sequencer_{schedule_};
  std::vector<Count> channels_;  // by operation
  std::vector<Result> results_;  // that are not yet in the output

  int rank_ = 0;
  Buffer input_;
  Buffer output_;
  Buffer scratch_;
  int thread_ = 0;
  Count channel_ = 0;
  std::optional<OperationId> last_;  // of the thread
};

}  // namespace

// Each way of calling that the file claims is proved. The one with fewer copies then serves all.
StoredSchedule read_msccl(const std::string& path, std::string_view text) {
  const MscclFile file(path, text);
  const bool in_place = file.number(file.algo(), "inplace", 0, 1, 0) == 1;
  const bool apart = file.number(file.algo(), "outofplace", 0, 1, 0) == 1 || !in_place;
  const bool prefers_in_place = traits_of(file.heading().collective).has(Traits::works_in_output);
  if (!apart) return MscclTranslation(file, true).run();

  StoredSchedule schedule = MscclTranslation(file, false).run();
  if (!in_place && !prefers_in_place) return schedule;
  try {
    StoredSchedule other = MscclTranslation(file, true).run();
    if (prefers_in_place) return other;
  } catch (const InputError& error) {
    if (in_place) throw InputError("{}; this is only when it is called in place", error.what());
  }
  return schedule;
}

}  // namespace tutti::coll::stored
