#pragma once

#include <string>

namespace tutti::machine {

// One of SMPI's options, as the user wrote it.
struct Setting {
  std::string key;
  std::string value;
  std::string place;  // for messages: "FILE:LINE" or "--cfg"
};

}  // namespace tutti::machine
