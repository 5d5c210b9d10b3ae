#include "tools/points/records.hpp"

#include "tools/points/packing.hpp"

namespace tutti::tools {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputFile, path, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Question, name, request, inputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Observation, aspect, name, state)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer, value, failure, is_accident, output, observations,
                                   written, has_appended)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, kind, results, working_folder, variables, questions)

std::string key_of(const std::string& kind, const Question& question) {
  std::string material = kind + digest_of(question.request);
  for (const InputFile& input : question.inputs)
    material += ' ' + input.digest;
  return digest_of(material);
}

std::string to_record(const Answer& answer) {
  return pack(answer);
}

std::string to_record(const Task& task) {
  return pack(task);
}

std::optional<Answer> answer_from(std::string_view record) {
  return unpack<Answer>(record);
}

std::optional<Task> task_from(std::string_view record) {
  return unpack<Task>(record);
}

}  // namespace tutti::tools
