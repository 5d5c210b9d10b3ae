// tutti-otf2 ARCHIVE.otf2 < DRAFT. Only Tutti runs it; see ../otf2.cpp.

#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <stdexcept>
#include <utility>
#include <vector>

#include "base/old_file.hpp"
#include "base/output.hpp"
#include "observe/traces/dated/otf2_program/archive.hpp"

namespace tutti::observe::otf2 {
namespace {

namespace fs = std::filesystem;

// Where the archive is made, so that a failure leaves nothing of it.
class Workshop {
 public:
  explicit Workshop(const fs::path& anchor) : folder_(anchor.string() + ".XXXXXX") {
    if (!mkdtemp(folder_.data())) throw std::runtime_error(std::strerror(errno));
  }
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;
  ~Workshop() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  const std::string& folder() const { return folder_; }

 private:
  std::string folder_;
};

using Moves = std::vector<std::pair<fs::path, fs::path>>;

void move_all_or_none(const Moves& moves) {
  for (std::size_t done = 0; done < moves.size(); ++done) {
    std::error_code error;
    fs::rename(moves[done].first, moves[done].second, error);
    if (!error) continue;
    for (std::error_code ignored; done-- > 0;)
      fs::rename(moves[done].second, moves[done].first, ignored);
    throw std::runtime_error(error.message());
  }
}

void publish_archive(const fs::path& anchor) {
  Draft draft(STDIN_FILENO);
  const Workshop workshop(anchor);
  const std::string name = anchor.stem();
  write_archive(draft, workshop.folder(), name);

  // Readers start from the anchor, so it goes first and comes last.
  const fs::path here = anchor.parent_path();
  const fs::path made = workshop.folder();
  const fs::path old = made / (name + ".old");
  fs::create_directory(old);
  const std::array parts{name + ".otf2", name + ".def", name};
  Moves moves;
  for (const std::string& part : parts) {
    inherit_access(here / part, made / part);
    if (fs::exists(fs::symlink_status(here / part))) moves.emplace_back(here / part, old / part);
  }
  for (auto part = parts.rbegin(); part != parts.rend(); ++part)
    moves.emplace_back(made / *part, here / *part);
  move_all_or_none(moves);
}

}  // namespace
}  // namespace tutti::observe::otf2

int main(int argc, char** argv) {
  using namespace tutti::observe;
  // It may be at work because the run has been told to stop, and must get to clean up.
  for (const int signal : {SIGINT, SIGTERM, SIGPIPE, SIGXFSZ})
    std::signal(signal, SIG_IGN);
  try {
    if (argc != 2) throw std::runtime_error("this program is for 'tutti run --trace FILE.otf2'\n");
    otf2::publish_archive(argv[1]);
  } catch (const std::exception& error) {
    tutti::write_all(STDOUT_FILENO, error.what());
    return EXIT_FAILURE;
  }
  return tutti::write_all(STDOUT_FILENO, otf2::success) ? EXIT_SUCCESS : EXIT_FAILURE;
}
