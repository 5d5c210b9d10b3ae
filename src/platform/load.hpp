#pragma once

#include "platform/xml/platform_file.hpp"
