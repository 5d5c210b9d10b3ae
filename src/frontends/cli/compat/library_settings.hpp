#pragma once

// The settings by which users steer a real MPI library: Open MPI's MCA parameters, MPICH's control
// variables, and their like.

#include <map>
#include <string>
#include <vector>

namespace tutti::cli {

class LibrarySettings {
 public:
  // From `--mca NAME VALUE`, which beats the environment.
  void add_mca(const std::string& name, const std::string& value);

  struct Effect {
    std::vector<std::string> algorithms;  // as for --algorithm
    std::string rules;                    // the text of a file for --selector, or empty
    std::string notes;  // a line for each setting that would change a real run, but not this one
  };

  // Of those that were added, and those in the environment. Throws InputError.
  Effect effect() const;

 private:
  std::map<std::string, std::string> mca_;
};

}  // namespace tutti::cli
