#include "study/points/slurm_queue.hpp"

#include <unistd.h>

#include <cstdlib>

#include "study/points/command.hpp"
#include "study/points/inputs.hpp"
#include "support/input_error.hpp"
#include "support/output.hpp"
#include "support/text.hpp"

namespace tutti::study {
namespace {

// No text of the user's is ever part of it.
constexpr std::string_view task_script =
    "#!/bin/sh\n"
    "task=$2/$SLURM_ARRAY_TASK_ID\n"
    "exec \"$1\" task \"$task\" >>\"$task.log\" 2>&1\n";

// For Slurm's own remarks, such as that time ran out. No pattern can hold a backslash.
std::string log_pattern(const std::string& folder) {
  if (folder.find('\\') != std::string::npos) return "/dev/null";
  std::string pattern;
  for (const char letter : folder)
    pattern.append(letter == '%' ? 2 : 1, letter);
  return pattern + "/%a.log";
}

std::string checked_reply(const std::vector<std::string>& command) {
  const Reply reply = reply_of(command);
  std::string text(trim(reply.text));
  if (!reply.succeeded) throw InputError("--slurm: {} failed: {}", command.front(), text);
  return text;
}

std::string own_user_option() {
  return fmt::format("--user={}", getuid());
}

}  // namespace

SlurmQueue::SlurmQueue(std::string job_name) : job_name_(std::move(job_name)) {
  // A user's own defaults for squeue could hide the tasks.
  for (const char* filter :
       {"SQUEUE_ACCOUNT", "SQUEUE_LICENSES", "SQUEUE_PARTITION", "SQUEUE_QOS", "SQUEUE_STATES"})
    unsetenv(filter);
}

std::size_t SlurmQueue::largest_array() const {
  constexpr std::size_t slurms_default = 1001;
  const std::string configuration = checked_reply({"scontrol", "show", "config"});
  std::size_t largest = slurms_default;
  for (std::string_view rest = configuration; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (line.starts_with("MaxArraySize"))
      largest = parse_whole_number(words(line).back()).value_or(largest);

    constexpr std::string_view other_limit = "max_array_tasks=";
    if (const std::size_t at = line.find(other_limit); at != std::string_view::npos) {
      const std::string_view value = split(line.substr(at + other_limit.size()), ',')[0];
      largest = std::min(largest, parse_whole_number(value).value_or(largest));
    }
  }
  if (largest == 0) throw InputError("--slurm: this cluster allows no job arrays");
  return largest;
}

std::string SlurmQueue::submit(const std::filesystem::path& folder, std::size_t tasks, int at_once,
                               const std::vector<std::string>& options) const {
  const std::string script = folder / "task.sh";
  replace_file(script, task_script);

  const std::string limit = at_once > 0 ? fmt::format("%{}", at_once) : "";
  std::vector<std::string> command{"sbatch", "--open-mode=append",
                                   "--output=" + log_pattern(folder)};
  command.insert(command.end(), options.begin(), options.end());
  command.insert(command.end(),
                 {"--job-name=" + job_name_, fmt::format("--array=0-{}{}", tasks - 1, limit),
                  script, own_program(), folder});
  return checked_reply(command);
}

bool SlurmQueue::is_busy() {
  constexpr int most_silences = 30;
  try {
    const std::string names = checked_reply(
        {"squeue", "--all", "--noheader", "--format=%j", own_user_option(), "--name=" + job_name_});
    has_answered_ = true;
    silences_ = 0;
    return names.find(job_name_) != std::string::npos;
  } catch (const InputError&) {
    if (!has_answered_ || ++silences_ > most_silences) throw;
    return true;
  }
}

void SlurmQueue::cancel() const {
  reply_of({"scancel", own_user_option(), "--name=" + job_name_});
}

}  // namespace tutti::study
