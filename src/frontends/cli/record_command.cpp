#include <cstdlib>
#include <filesystem>
#include <memory>

#include "base/destination.hpp"
#include "base/input_error.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "frontends/cli/commands.hpp"
#include "frontends/cli/launch.hpp"
#include "frontends/cli/program_words.hpp"
#include "observe/traces/replayable/parts/part.hpp"

namespace tutti::cli {
namespace {

constexpr const char* record_examples = R"(Examples:
  mpiexec -n 64 tutti record -o app.ti ./app input.txt
  srun -n 4096 tutti record -o app.ti ./app
  tutti replay app.ti --platform cluster.toml --set scale.bandwidth=2)";

// The program may change its folder before MPI_Init.
std::string checked_trace_path(const std::string& path) {
  namespace fs = std::filesystem;
  for (const char* other : {".json", ".otf2", ".paje", ".et", ".et.gz"}) {
    if (path.ends_with(other))
      throw InputError("-o {}: a real run is recorded only in Tutti's format, as FILE.ti",
                       quote(path));
  }
  const OutputFile can_be_written(path);
  std::error_code unknown;
  if (fs::is_other(fs::status(path, unknown)) || destination_of(path).descriptor >= 0 ||
      path.find('\n') != path.npos)
    throw InputError("-o {}: the trace must be a plain file, with its name on one line",
                     quote(path));
  return fs::absolute(path);
}

}  // namespace

void add_record_command(CLI::App& tutti) {
  CLI::App& command =
      *tutti.add_subcommand("record", "Runs a program on a real MPI, and writes a trace to replay");
  const auto path = std::make_shared<std::string>();
  command.add_option("-o,--output", *path, "The trace")->type_name("FILE.ti")->required();
  command.footer(record_examples);

  command.prefix_command();
  command.callback([&command, path] {
    const std::vector<std::string> words = program_words(command);
    setenv(trace::path_variable, checked_trace_path(*path).c_str(), 1);
    launch_intercepted("libtutti-record.so", words);
  });
}

}  // namespace tutti::cli
