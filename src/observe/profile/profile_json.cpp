#include <nlohmann/json.hpp>

#include "observe/profile/profile.hpp"

namespace tutti::observe {
namespace {

using ProfileJson = nlohmann::json;

std::string in_hexadecimal(const std::vector<std::uint8_t>& shares) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  text.reserve(2 * shares.size());
  for (const std::uint8_t share : shares) {
    text += digits[share / 16];
    text += digits[share % 16];
  }
  return text;
}

// Cheaper than a list in braces, which a timeline would feel.
ProfileJson row_of(const auto&... fields) {
  ProfileJson::array_t row;
  row.reserve(sizeof...(fields));
  (row.emplace_back(fields), ...);
  return row;
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Split, computing, transferring, waiting)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryUse, seconds, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SiteProfile, function, place, calls, critical, mean, memory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SlowRanks::Rank, rank, time)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SlowRanks, usual, count, slowest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RegionProfile, name, ranks, visits, mean, longest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CollectiveProfile, collective, algorithm, ranks, bytes, calls,
                                   time, after_last)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LinkLoad, id, name, bandwidth, bytes, load)

static void to_json(ProfileJson& json, const Timeline::Span& span) {
  json = row_of(span.rank, span.begin, span.end, span.activity, span.site);
}

static void to_json(ProfileJson& json, const Timeline::Message& message) {
  json = row_of(message.from, message.to, message.sent, message.arrived, message.bytes);
}

static void to_json(ProfileJson& json, const Timeline::Visit& visit) {
  json = row_of(visit.rank, visit.begin, visit.end, visit.region, visit.depth);
}

static void to_json(ProfileJson& json, const Matrix::Cell& cell) {
  json = row_of(cell.from, cell.to, cell.messages, cell.bytes);
}

static void to_json(ProfileJson& json, const Timeline::Cells& cells) {
  json["rows"] = cells.rows;
  json["ranks_per_row"] = cells.ranks_per_row;
  json["columns"] = cells.columns;
  json["column_time"] = cells.column_time;
  json["computing"] = in_hexadecimal(cells.computing);
  json["transferring"] = in_hexadecimal(cells.transferring);
  json["waiting"] = in_hexadecimal(cells.waiting);
}

static void to_json(ProfileJson& json, const Timeline& timeline) {
  json["spans"] = timeline.spans;
  json["critical_path"] = timeline.critical_path;
  json["path_step"] = timeline.path_step;
  json["messages"] = timeline.messages;
  json["visits"] = timeline.visits;
  json["cells"] = timeline.cells;
}

static void to_json(ProfileJson& json, const Matrix& matrix) {
  json["side"] = matrix.side;
  json["ranks_per_bin"] = matrix.ranks_per_bin;
  json["cells"] = matrix.cells;
}

std::string to_json(const Profile& profile) {
  ProfileJson json;
  json["ranks"] = profile.ranks;
  json["predicted"] = profile.predicted;
  json["mean"] = profile.mean;
  json["critical"] = profile.critical;
  json["slow_ranks"] = profile.slow_ranks;
  json["sites"] = profile.sites;
  json["functions"] = profile.functions;
  json["regions"] = profile.regions;
  json["collectives"] = profile.collectives;
  json["timeline"] = profile.timeline;
  json["matrix"] = profile.matrix;
  json["links"] = ProfileJson::array();
  for (std::size_t i = 0; i < std::min(profile.links.size(), Profile::named_links); ++i)
    json["links"].push_back(profile.links[i]);
  return json.dump(-1, ' ', false, ProfileJson::error_handler_t::replace);
}

}  // namespace tutti::observe
