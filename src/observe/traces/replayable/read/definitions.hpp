#pragma once

#include <map>
#include <string>

#include "observe/traces/replayable/action.hpp"
#include "observe/traces/replayable/course.hpp"
#include "observe/traces/replayable/read/fields.hpp"

namespace tutti::trace {

// The lines of a trace of Tutti's that belong to no rank. All throw InputError.
class Definitions {
 public:
  // The version is that of the file's first line, or 0 if that line is yet to be given.
  explicit Definitions(int version = 0) : version_(version) {}

  void define(Words words);
  void require_end(const std::string& path) const;

  kernel::Rank ranks() const { return ranks_; }
  bool has_end() const { return ended_; }
  int version() const { return version_; }

  bool has_computation() const { return has_computation_; }
  bool is_of_real_run() const { return is_of_real_run_; }
  bool is_unfinished() const { return is_unfinished_; }
  const std::vector<std::string>& notes() const { return notes_; }
  double host_speed() const { return host_speed_; }
  const std::optional<Course>& course() const { return course_; }
  const std::vector<Site>& sites() const { return sites_; }

  // Whom the rank's receive from any source with this number met, if a definition says so.
  std::optional<std::int32_t> sender(kernel::Rank rank, std::int64_t wildcard) const;

  // A list of ranks, or the name of one. All ranks if it is empty.
  const Group& group(std::string_view word);

  // Of a communicator with so many members.
  const Topology& topology(kernel::ContextId context, int members);

 private:
  void read_header(std::string_view keyword, Words words);
  void define_neighbors(Fields fields);
  void define_course(Fields fields);
  void define_sender(Fields fields);
  void define_site(Words& words);
  Group read_group(std::string_view list) const;

  struct Edges {
    Topology topology;
    std::map<int, Neighbors> defined;  // until the topology is first used
  };

  int version_;
  bool ended_ = false;
  kernel::Rank ranks_ = 0;
  bool has_computation_ = true;
  bool is_of_real_run_ = false;
  bool is_unfinished_ = false;
  std::vector<std::string> notes_;
  double host_speed_ = 0;
  std::optional<Course> course_;
  std::vector<Site> sites_{1};
  std::map<std::pair<kernel::Rank, std::int64_t>, std::int32_t> senders_;
  std::map<std::string, Group, std::less<>> groups_;
  std::map<kernel::ContextId, Edges> edges_;
};

}  // namespace tutti::trace
