#include "observe/traces/replayable/course.hpp"

namespace tutti::trace {
namespace {

constexpr auto first_of_placement = static_cast<std::size_t>(Influence::host_groups);

struct FunctionInfluence {
  std::string_view start;  // of the name, so that the forms for large counts are included
  Influence influence;
};

constexpr FunctionInfluence function_influences[] = {
    {"MPI_Waitany", Influence::first_of_several},
    {"MPI_Waitsome", Influence::first_of_several},
    {"MPI_Testany", Influence::polls},
    {"MPI_Cancel", Influence::cancels},
    {"MPI_Win_lock", Influence::remote_memory},
    {"MPI_Win_sync", Influence::remote_memory},
    {"MPI_Fetch_and_op", Influence::remote_memory},
    {"MPI_Compare_and_swap", Influence::remote_memory},
    {"MPI_Get_accumulate", Influence::remote_memory},
    {"MPI_File_read_shared", Influence::shared_files},
    {"MPI_File_iread_shared", Influence::shared_files},
    {"MPI_File_write_shared", Influence::shared_files},
    {"MPI_File_iwrite_shared", Influence::shared_files},
};

}  // namespace

std::optional<Influence> influence_of(std::string_view function) {
  for (const FunctionInfluence& each : function_influences) {
    if (function.starts_with(each.start)) return each.influence;
  }
  return std::nullopt;
}

bool Course::depends_on_order() const {
  return (marks << (marks.size() - first_of_placement)).any();
}

bool Course::depends_on_placement() const {
  return (marks >> first_of_placement).any();
}

std::string Course::influences() const {
  std::string text;
  for (std::size_t index = 0; index < marks.size(); ++index) {
    if (marks[index]) text.append(text.empty() ? "" : ", ").append(influence_names[index].phrase);
  }
  return text;
}

}  // namespace tutti::trace
