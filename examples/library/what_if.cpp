// Runs a program once on a simulated Ethernet cluster, and replays that run on InfiniBand.
//
//   what_if PROGRAM [ARGS...]
#include <cstdio>
#include <exception>
#include <tutti/tutti.hpp>

int main(int argc, char** argv) try {
  tutti::Options options{.ranks = 16, .platform = "ethernet", .ranks_per_host = 1};
  options.compute = "none";
  options.quiet = true;
  options.trace = "run.ti";
  const tutti::Prediction run = tutti::Scenario(options).run({argv + 1, argv + argc});
  std::printf("ethernet %.9f\n", run.seconds);

  options.platform = "infiniband";
  options.trace = "";
  const tutti::Scenario faster(options);
  std::printf("infiniband %.9f\n", faster.replay("run.ti").seconds);
  std::printf("allreduce %.9f\n", faster.time_collective("allreduce", 1 << 20, "ring"));
  return run.status;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
