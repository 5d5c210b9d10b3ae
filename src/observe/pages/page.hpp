#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "observe/pages/origin.hpp"

namespace tutti::pages {

using Json = nlohmann::ordered_json;

// One self-contained HTML page. `painter` names the function of scripts/ that draws the data, whose
// strings may hold any bytes. `more` is JSON too, and becomes its second argument.
std::string render(std::string_view painter, const Json& data, std::string_view more,
                   const Origin& origin);

// For the command that has started this process.
std::string render(std::string_view painter, const Json& data);

}  // namespace tutti::pages
