#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <memory>
#include <string>

#include "base/input_error.hpp"
#include "frontends/smpi/xml/platform_file.hpp"

namespace tutti::machine {

class ScratchFile {
 public:
  explicit ScratchFile(const std::string& content) : path_(testing::TempDir() + "tutti-XXXXXX") {
    const int file = mkstemp(path_.data());
    EXPECT_EQ(write(file, content.data(), content.size()), static_cast<ssize_t>(content.size()));
    close(file);
  }
  ScratchFile(const ScratchFile&) = delete;
  ~ScratchFile() { std::remove(path_.c_str()); }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

inline std::unique_ptr<Machine> load(const std::string& path) {
  Remarks remarks;
  return PlatformFile(path).build({}, remarks);
}

inline std::unique_ptr<Machine> load_text(const std::string& text) {
  return load(ScratchFile(text).path());
}

// Hosts n0, n1, ... with cables of 1000 bytes/s and 1 s.
inline std::string cluster_xml(int hosts, const std::string& attributes = "") {
  return fmt::format(
      "<platform version='4.1'><cluster id='c' prefix='n' suffix='' radical='0-{}' speed='1Gf' "
      "bw='1kBps' lat='1s' {}/></platform>",
      hosts - 1, attributes);
}

// The message of the InputError that the action throws.
template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

}  // namespace tutti::machine
