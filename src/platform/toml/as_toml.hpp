#pragma once

#include "platform/xml/as_toml.hpp"
