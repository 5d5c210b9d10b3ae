#include "tools/task.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "tools/points/environment.hpp"
#include "tools/points/records.hpp"
#include "tools/trial_timer.hpp"
#include "tools/tune/contest_points.hpp"

namespace tutti::tools {
namespace {

int cores_of_task() {
  const char* const given = std::getenv("SLURM_CPUS_PER_TASK");
  return static_cast<int>(parse_whole_number(given ? given : "").value_or(1));
}

}  // namespace

void carry_out_task(const std::string& file, Launcher launcher) {
  const std::optional<Task> task = task_from(read_file(file, "task"));
  if (!task) throw InputError("'{}' is not a task that --slurm has written", file);
  if (chdir(task->working_folder.c_str()) != 0)
    throw InputError("cannot enter '{}': {}", task->working_folder, std::strerror(errno));
  for (const Question& question : task->questions) {
    if (const InputFile* changed = first_changed(question.inputs))
      throw InputError("'{}' has changed since submission, or is not on this node", changed->path);
  }

  if (!task->variables.empty()) set_lasting_variables(task->variables);
  Runner runner({.jobs = cores_of_task(), .results = task->results});
  if (task->kind == trial_kind) {
    runner.run(*trials_from(task->questions, runner.workers()));
  } else if (task->kind == tune::contest_kind) {
    runner.run(*tune::contests_from(task->questions));
  } else {
    ProgramPoints points(task->questions, launcher, task->results);
    runner.run(points);
  }
}

}  // namespace tutti::tools
