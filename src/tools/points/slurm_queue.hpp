#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace tutti::tools {

// This user's Slurm jobs of one name, by way of Slurm's commands. All throw InputError.
class SlurmQueue {
 public:
  struct Submission {
    bool is_accepted = false;  // if not, there is no room for so many jobs
    std::string reply;
  };

  // `options` are the user's for sbatch.
  SlurmQueue(std::string job_name, std::vector<std::string> options);

  std::size_t largest_array() const;

  // Task i of the array runs `tutti task FOLDER/i`, and logs to FOLDER/i.log. `at_once` is 0 for no
  // limit.
  Submission submit(const std::filesystem::path& folder, std::size_t tasks, int at_once);

  // Whether any task waits or runs. It bears with a controller that is away for a while.
  bool is_busy();

  // The same for the user's jobs of any name.
  bool has_any_job();

  void cancel() const;

 private:
  std::vector<std::string> for_own_jobs(std::vector<std::string> command) const;
  std::optional<std::string> ask_queue(std::vector<std::string> command);

  std::string job_name_;
  std::vector<std::string> options_;
  std::set<std::string> clusters_;  // empty for the local one
  bool has_answered_ = false;
  int silences_ = 0;
};

}  // namespace tutti::tools
