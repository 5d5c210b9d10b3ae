#include "tools/sweep/program_points.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <functional>

#include "base/child_process.hpp"
#include "base/input_error.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "tools/points/packing.hpp"
#include "tools/points/results.hpp"
#include "tools/replay.hpp"
#include "tools/sweep/delivery.hpp"

namespace tutti::tools {

void to_json(nlohmann::json& json, const ProgramRun& run) {
  json = {{"options", scenario::encode(run.options)},
          {"command", run.command},
          {"typed_command", run.typed_command},
          {"repeats", run.repeats},
          {"way", run.way},
          {"surroundings", run.surroundings}};
}

void from_json(const nlohmann::json& json, ProgramRun& run) {
  run.options = scenario::decode(json.at("options").get<std::string>());
  json.at("command").get_to(run.command);
  json.at("typed_command").get_to(run.typed_command);
  run.repeats = json.at("repeats");
  json.at("way").get_to(run.way);
}

namespace {

namespace fs = std::filesystem;

constexpr int status_of_bad_input = 2;
constexpr int status_of_no_program = 127;
constexpr int status_of_signals = 128;

void redirect(int stream, const fs::path& file, int flags) {
  const int descriptor = open(file.c_str(), flags, 0666);
  if (descriptor < 0 || dup2(descriptor, stream) < 0)
    throw InputError("cannot open '{}': {}", file.string(), std::strerror(errno));
  if (descriptor != stream) close(descriptor);
}

// Carries the run out in a process of its own, and gives its status. It must not outlive the claim
// that this process holds.
int status_in_child(ProgramRun run, const fs::path& output,
                    const std::function<int(const ProgramRun&)>& carry_out) {
  const pid_t child = fork_bound_child(SIGKILL);
  if (child > 0) return wait_for(child);
  try {
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    if (run.way != Way::replay)
      redirect(STDOUT_FILENO, output / "stdout", O_WRONLY | O_CREAT | O_APPEND);
    redirect(STDERR_FILENO, output / "stderr", O_WRONLY | O_CREAT | O_APPEND);
    run.options.json = output / "summary.json";
    if (run.way == Way::record) run.options.trace = recording_name;
    if (!run.options.trace.empty())
      run.options.trace = output / fs::path(run.options.trace).filename();
    _exit(carry_out(run));
  } catch (const std::exception& error) {
    write_error(fmt::format("tutti: {}\n", error.what()));
    _exit(status_of_bad_input);
  }
}

int replay_point(const ProgramRun& run) {
  write_error(fmt::format("tutti: no program runs for this point, which replays '{}'\n",
                          run.command.front()));
  return replay(run.command.front(), run.options);
}

// By a person, by Slurm, or for want of memory.
bool was_stopped_from_outside(int status) {
  const int signal = status - status_of_signals;
  return signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
}

// Of a run that wrote no summary, most likely because Tutti refused it.
std::string last_words(const fs::path& output) {
  constexpr std::string_view speaker = "tutti: ";
  const std::string errors = contents_of(output / "stderr");
  const std::size_t at = errors.rfind(speaker);
  if (at == std::string::npos) return "no summary";
  std::string_view rest = std::string_view(errors).substr(at + speaker.size());
  return std::string(take_line(rest));
}

// The user has not asked for the trace, so a run that could not be recorded has not failed.
bool lacks_only_trace(int status, const fs::path& output) {
  return status == status_of_bad_input &&
         last_words(output).find(recording_name) != std::string::npos;
}

Answer answer_of(int status, const fs::path& output) {
  const std::string summary = contents_of(output / "summary.json");
  const auto fields = nlohmann::json::parse(summary, nullptr, false);
  const std::string ending = fields.is_object() ? fields.value("ending", "") : "";
  if (status == 0 && ending == "finished") return {summary};

  std::string failure = fmt::format("status {}", status);
  if (status > status_of_signals && status - status_of_signals < SIGRTMIN)
    failure += fmt::format(" ({})", strsignal(status - status_of_signals));
  else if (ending.empty())
    failure += fmt::format(" ({})", last_words(output));
  else if (ending != "failed" && ending != "finished")
    failure += fmt::format(" ({})", ending);
  // A run that Tutti or the loader has refused has not shown all that it depends on.
  const bool was_refused =
      (status == status_of_bad_input && ending != "failed") || status == status_of_no_program;
  return {.failure = failure, .is_accident = was_refused || was_stopped_from_outside(status)};
}

// Points share a file that they only add to, so one that reads it too would see the others' lines.
std::optional<std::string> log_that_was_read(const std::vector<overlay::Access>& accesses) {
  std::set<std::string> logs;
  for (const overlay::Access& access : accesses) {
    if (access.aspect == overlay::Aspect::appended) logs.insert(access.name);
    if (access.aspect == overlay::Aspect::contents && logs.contains(access.name))
      return access.name;
  }
  return std::nullopt;
}

// A short way to what the point has written in the working folder.
void link_to_files(const fs::path& output) {
  const fs::path files = overlay::place_of(output, fs::current_path());
  std::error_code ignored;
  if (fs::exists(files, ignored))
    fs::create_directory_symlink(files.lexically_relative(output), output / "files", ignored);
}

}  // namespace

std::string request_for(const ProgramRun& run) {
  return pack(run);
}

ProgramPoints::ProgramPoints(std::vector<Question> questions, Launcher launcher,
                             const std::string& results)
    : questions_(std::move(questions)), launcher_(launcher) {
  if (questions_.empty()) return;
  const ProgramRun run = unpack<ProgramRun>(questions_.front().request).value();
  products_ = Deliveries(results, run.typed_command).products();
}

bool ProgramPoints::is_current(const Answer& answer) const {
  return still_hold(answer.observations, products_);
}

Answer ProgramPoints::answer(std::size_t point, const Desk& desk) try {
  const Question& question = questions_[point];
  const ProgramRun run = unpack<ProgramRun>(question.request).value();
  Answer answer = run.way == Way::replay
                      ? answer_of(status_in_child(run, desk.output, replay_point), desk.output)
                      : run_program(run, desk.output);
  if (const InputFile* changed = first_changed(question.inputs))
    return accident(fmt::format("'{}' changed during the sweep", changed->path));
  return answer;
} catch (const InputError& error) {
  return accident(error.what());
}

Answer ProgramPoints::run_program(const ProgramRun& run, const fs::path& output) const {
  Products files = products_;
  std::erase_if(files, [](const std::string& path) { return size_and_time_of(path).empty(); });
  const overlay::Overlay overlay(output, std::move(files));
  int status = status_in_child(run, output,
                               [&](const ProgramRun& given) { return launcher_(given, overlay); });

  std::vector<overlay::Access> accesses = overlay.accesses();
  if (const std::optional<std::string> log = log_that_was_read(accesses)) {
    return accident(
        fmt::format("it read '{}', which all points append to; have it start that "
                    "file afresh, and it gets its own",
                    *log));
  }
  const bool is_recorded = run.way == Way::record && fs::exists(output / recording_name);
  if (is_recorded) accesses.push_back({overlay::Aspect::status, output / recording_name});
  if (run.way == Way::record && !is_recorded && lacks_only_trace(status, output)) status = 0;

  Answer answer = answer_of(status, output);
  answer.observations = observe(accesses, products_);
  answer.has_appended =
      std::ranges::count(accesses, overlay::Aspect::appended, &overlay::Access::aspect) > 0;
  for (const std::string& path : overlay.finish())
    answer.written.push_back({path, size_and_time_of(overlay::place_of(output, path))});
  link_to_files(output);
  return answer;
}

}  // namespace tutti::tools
