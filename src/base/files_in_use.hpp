#pragma once

// The files that this process reads and writes. Whichever of the two comes second is refused, so
// no output replaces an input or another output, under any of its names.

#include <string>
#include <string_view>
#include <vector>

namespace tutti {

// `kind` is what messages call the file. `read_file` calls this. Throws InputError.
void note_input(const std::string& path, std::string_view kind);

// The same for whatever a command's words may name: FILE, NAME=FILE, -fFILE or FILE,FILE.
void note_arguments(const std::vector<std::string>& words);

// Two options may not name one file. `OutputFile` calls this with no option. Throws InputError.
void note_output(const std::string& path, std::string_view option = {});

// Also true for a file that standard output or error goes to.
bool is_output(const std::string& path);

// While it lives, it collects the paths of the inputs that this thread notes.
class InputList {
 public:
  InputList();
  InputList(const InputList&) = delete;
  InputList& operator=(const InputList&) = delete;
  ~InputList();

  const std::vector<std::string>& paths() const { return paths_; }

 private:
  std::vector<std::string> paths_;
  std::vector<std::string>* outer_;
};

}  // namespace tutti
