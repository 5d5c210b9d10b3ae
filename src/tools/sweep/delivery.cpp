#include "tools/sweep/delivery.hpp"

#include <fmt/core.h>

#include <map>

#include "base/files_in_use.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "tools/points/packing.hpp"
#include "tools/points/results.hpp"

namespace tutti::tools {
namespace {

namespace fs = std::filesystem;

// Each path, with its size and time; those are empty for a folder.
using Receipt = std::map<std::string, std::string>;

std::map<std::string, int> writers_of(std::span<const Answer> answers) {
  std::map<std::string, int> writers;
  for (const Answer& answer : answers) {
    for (const InputFile& file : answer.written)
      ++writers[file.path];
  }
  return writers;
}

std::set<std::string> files_read_by(std::span<const Answer> answers) {
  std::set<std::string> paths;
  for (const Answer& answer : answers) {
    for (const Observation& seen : answer.observations) {
      if (seen.aspect == overlay::Aspect::contents) paths.insert(seen.name);
    }
  }
  return paths;
}

std::string note_on(const std::map<std::string, fs::path>& left) {
  if (left.empty()) return "";
  const auto& [path, place] = *left.begin();
  const std::string more =
      left.size() > 1 ? fmt::format(" and {}", counted(left.size() - 1, "other file")) : "";
  return fmt::format(
      "tutti: '{}'{} stayed in the points' folders, since other points write or read there too; "
      "see '{}'\n",
      fs::proximate(path).string(), more, fs::proximate(place).string());
}

}  // namespace

Deliveries::Deliveries(fs::path results, const std::vector<std::string>& command)
    : results_(std::move(results)),
      receipts_(results_ / "delivered" / digest_of(fs::current_path().string() + pack(command))) {}

Products Deliveries::products() const {
  Products paths;
  std::error_code unknown;
  for (const fs::directory_entry& entry : fs::directory_iterator(receipts_, unknown)) {
    for (const auto& [path, stamp] : unpack<Receipt>(contents_of(entry)).value_or(Receipt())) {
      if (size_and_time_of(path) == stamp) paths.insert(path);
    }
  }
  return paths;
}

std::string Deliveries::deliver(std::span<const Answer> answers,
                                const std::set<std::string>& shared) const {
  const std::map<std::string, int> writers = writers_of(answers);
  const std::set<std::string> inputs = files_read_by(answers);
  std::map<std::string, fs::path> left;
  for (const Answer& answer : answers) {
    if (answer.written.empty() || !answer.failure.empty()) continue;
    std::string version = answer.output;
    for (const InputFile& file : answer.written)
      version += file.digest;
    const fs::path receipt_file = receipts_ / digest_of(version);
    const bool is_due = !fs::exists(receipt_file);

    Receipt receipt;
    for (const InputFile& file : answer.written) {
      const fs::path place = overlay::place_of(results_ / answer.output, file.path);
      std::error_code unknown;
      const fs::file_status status = fs::symlink_status(place, unknown);
      const bool is_shared = writers.at(file.path) > 1 || shared.contains(file.path) ||
                             inputs.contains(file.path) || is_output(file.path);
      if (is_shared && !fs::is_directory(status)) {
        if (!file.path.ends_with(".pyc")) left.try_emplace(file.path, place);
      } else if (is_due && fs::exists(status)) {
        overlay::deliver(results_ / answer.output, file.path);
        receipt[file.path] = size_and_time_of(file.path);
      }
    }
    if (!is_due) continue;
    make_folder(receipts_);
    replace_file(receipt_file, pack(receipt));
  }
  return note_on(left);
}

}  // namespace tutti::tools
