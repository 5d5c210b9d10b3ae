#pragma once

#include "place.hpp"

namespace tutti::overlay {

// Of a real folder, as the run sees it. For any other, Linux will tell.
bool has_entries(Place& folder);

}  // namespace tutti::overlay
