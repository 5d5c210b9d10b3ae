#pragma once

#include <memory>
#include <string>
#include <vector>

#include "machine/build.hpp"

namespace tutti::machine {

namespace xml {
class Document;
}

// A SimGrid platform file, of version 3 to 4.1. Its settings come first, since they bear on how it
// is built. Each step throws InputError.
class PlatformFile {
 public:
  explicit PlatformFile(const std::string& path);
  ~PlatformFile();

  std::vector<Setting> config() const;
  std::unique_ptr<Machine> build(const BuildOptions& options, Remarks& remarks) const;

 private:
  std::unique_ptr<xml::Document> document_;
};

}  // namespace tutti::machine
