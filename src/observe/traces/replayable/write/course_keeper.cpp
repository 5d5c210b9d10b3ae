#include "observe/traces/replayable/write/course_keeper.hpp"

#include <algorithm>

#include "observe/traces/replayable/write/line.hpp"

namespace tutti::trace {
namespace {

std::uint64_t mixed(std::uint64_t digest, std::uint64_t hash) {
  const std::uint64_t product = (digest ^ hash) * 0x9E3779B97F4A7C15;
  return product ^ (product >> 29);
}

// Communicators are numbered in the order in which they are made, which depends on time.
std::uint64_t hash_of(std::string_view line) {
  const std::hash<std::string_view> hash;
  const std::size_t field = line.find(" comm=");
  if (field == std::string_view::npos) return hash(line);
  const std::size_t end = std::min(line.find(' ', field + 1), line.size());
  return mixed(hash(line.substr(0, field)), 3 * hash(line.substr(end)));
}

}  // namespace

void CourseKeeper::count_clock_reading(kernel::Rank rank) {
  course_.clock_readings = std::max(course_.clock_readings, ++ranks_[rank].clock_readings);
}

void CourseKeeper::note(kernel::Rank rank, std::uint64_t hash) {
  ranks_[rank].digest = mixed(ranks_[rank].digest, hash);
}

void CourseKeeper::note(kernel::Rank rank, std::string_view line) {
  note(rank, hash_of(line));
}

void CourseKeeper::note_anywhere(kernel::Rank rank, std::string_view line) {
  course_.digest += mixed(rank, hash_of(line));
}

void CourseKeeper::note_work(kernel::Rank rank, std::string_view line) {
  course_.work_digest += mixed(rank, hash_of(line));
}

Course CourseKeeper::course() const {
  Course course = course_;
  for (const OfRank& each : ranks_)
    course.digest = mixed(course.digest, each.digest);
  course.digest >>= 1;  // A trace's numbers are signed.
  course.work_digest >>= 1;
  return course;
}

std::string CourseKeeper::definition() const {
  const Course whole = course();
  std::string line = fmt::format("course digest={} work_digest={} clock_readings={}", whole.digest,
                                 whole.work_digest, whole.clock_readings);
  for (std::size_t index = 0; index < influence_names.size(); ++index)
    add_flag(line, influence_names[index].word, whole.marks[index]);
  return line;
}

}  // namespace tutti::trace
