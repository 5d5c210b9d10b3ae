#pragma once

#include "platform/draw.hpp"

namespace tutti::platform::toml {
using platform::draw;
}
