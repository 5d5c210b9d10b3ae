#include "tools/points/slurm_queue.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/child_process.hpp"
#include "base/input_error.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "tools/points/inputs.hpp"

namespace tutti::tools {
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
  const Reply reply = reply_of({command}, true);
  std::string text(trim(reply.text));
  if (reply.status != 0) throw InputError("--slurm: {} failed: {}", command.front(), text);
  return text;
}

// From -M or --clusters, which may be shortened, or else from sbatch's variable.
std::set<std::string> clusters_in(const std::vector<std::string>& options) {
  const char* const by_default = std::getenv("SBATCH_CLUSTERS");
  std::string_view list = by_default != nullptr ? by_default : "";
  for (const std::string_view option : options) {
    if (option.starts_with("-M")) list = option.substr(2);
    if (option.starts_with("--cluster=") || option.starts_with("--clusters="))
      list = option.substr(option.find('=') + 1);
  }
  const std::vector<std::string_view> names = split_at_any(list, ",");
  return {names.begin(), names.end()};
}

// A site's defaults may choose one too. The reply ends "job 7 on cluster NAME", or is "7;NAME".
std::optional<std::string> cluster_in(std::string_view reply) {
  const std::string_view line = split(reply, '\n').back();
  const std::vector<std::string_view> parts = split(line, ';');
  if (parts.size() == 2 && parse_whole_number(parts[0])) return std::string(parts[1]);
  if (line.find(" on cluster ") != std::string_view::npos) return std::string(words(line).back());
  return std::nullopt;
}

// One message stands for all limits of an account. The reason in front of it, if there is one, is
// a word such as QOSMaxSubmitJobPerUserLimit or QOSMaxWallDurationPerJobLimit.
bool means_no_room(std::string_view reply) {
  const auto has = [reply](std::string_view text) { return reply.find(text) < reply.size(); };
  return has("MaxSubmit") || has("GrpSubmit") || has("Resource temporarily unavailable") ||
         (has("job submit limit") && !has("error: QOS") && !has("error: Assoc"));
}

std::size_t largest_array_in(std::string_view configuration) {
  constexpr std::size_t slurms_default = 1001;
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
  return largest;
}

}  // namespace

SlurmQueue::SlurmQueue(std::string job_name, std::vector<std::string> options)
    : job_name_(std::move(job_name)),
      options_(std::move(options)),
      clusters_(clusters_in(options_)) {
  // A user's own defaults for squeue could hide the tasks.
  for (const char* filter :
       {"SQUEUE_ACCOUNT", "SQUEUE_LICENSES", "SQUEUE_PARTITION", "SQUEUE_QOS", "SQUEUE_STATES"})
    unsetenv(filter);
}

// scontrol asks one cluster at a time.
std::size_t SlurmQueue::largest_array() const {
  std::set<std::size_t> sizes;
  for (const std::string& cluster : clusters_) {
    if (cluster != "all")
      sizes.insert(
          largest_array_in(checked_reply({"scontrol", "--clusters=" + cluster, "show", "config"})));
  }
  if (sizes.empty()) sizes.insert(largest_array_in(checked_reply({"scontrol", "show", "config"})));
  if (*sizes.begin() == 0) throw InputError("--slurm: this cluster allows no job arrays");
  return *sizes.begin();
}

SlurmQueue::Submission SlurmQueue::submit(const std::filesystem::path& folder, std::size_t tasks,
                                          int at_once) {
  const std::string script = folder / "task.sh";
  replace_file(script, task_script);

  const std::string limit = at_once > 0 ? fmt::format("%{}", at_once) : "";
  std::vector<std::string> command{"sbatch", "--open-mode=append",
                                   "--output=" + log_pattern(folder)};
  command.insert(command.end(), options_.begin(), options_.end());
  command.insert(command.end(),
                 {"--job-name=" + job_name_, fmt::format("--array=0-{}{}", tasks - 1, limit),
                  script, own_program(), folder});
  const Reply reply = reply_of({command}, true);
  const std::string text(trim(reply.text));
  if (reply.status != 0 && !means_no_room(text))
    throw InputError("--slurm: sbatch failed: {}", text);
  const std::optional<std::string> cluster = reply.status == 0 ? cluster_in(text) : std::nullopt;
  if (cluster && !clusters_.contains("all")) clusters_.insert(*cluster);
  return {reply.status == 0, text};
}

std::vector<std::string> SlurmQueue::for_own_jobs(std::vector<std::string> command) const {
  command.push_back(fmt::format("--user={}", getuid()));
  std::string list;
  for (const std::string& cluster : clusters_)
    list += (list.empty() ? "--clusters=" : ",") + cluster;
  if (!list.empty()) command.push_back(list);
  return command;
}

// None while the controller is away.
std::optional<std::string> SlurmQueue::ask_queue(std::vector<std::string> command) {
  constexpr int most_silences = 30;
  try {
    std::string reply = checked_reply(for_own_jobs(std::move(command)));
    has_answered_ = true;
    silences_ = 0;
    return reply;
  } catch (const InputError&) {
    if (!has_answered_ || ++silences_ > most_silences) throw;
    return std::nullopt;
  }
}

bool SlurmQueue::is_busy() {
  const std::optional<std::string> names =
      ask_queue({"squeue", "--all", "--noheader", "--format=%j", "--name=" + job_name_});
  return !names || names->find(job_name_) != std::string::npos;
}

bool SlurmQueue::has_any_job() {
  const std::optional<std::string> names =
      ask_queue({"squeue", "--all", "--noheader", "--format=%j"});
  return !names || std::ranges::any_of(split_at_any(*names, "\n"), [](std::string_view line) {
    return !line.starts_with("CLUSTER: ");
  });
}

void SlurmQueue::cancel() const {
  reply_of({for_own_jobs({"scancel", "--name=" + job_name_})}, true);
}

}  // namespace tutti::tools
