#pragma once

// What is stored of points, as bytes. A key covers Tutti's own contents, so no build reads
// another's records, and their forms can change within a version of the results folder.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/points/points.hpp"

namespace tutti::tools {

// The share of a round that one Slurm task answers.
struct Task {
  std::string kind;
  std::string results;
  std::string working_folder;
  std::vector<std::string> variables;  // the lasting ones; empty to leave them to Slurm
  std::vector<Question> questions;
};

// The name under which the question's answer is kept.
std::string key_of(const std::string& kind, const Question& question);

std::string to_record(const Answer& answer);
std::string to_record(const Task& task);

// None if the record is damaged.
std::optional<Answer> answer_from(std::string_view record);
std::optional<Task> task_from(std::string_view record);

}  // namespace tutti::tools
