"""Tutti's own traces: what they say of a program, their packing, and the reuse of bursts."""

import json
import os
import random
import re

import pytest

from test_profile import read_profile

SEEDS = range(100 if os.environ.get("TUTTI_WIDE") else 12)


@pytest.fixture
def predict(tutti, tmp_path):
    """predict("run" or "replay", ...): the summary, with the program's output."""

    def run(command, *arguments):
        result = tutti(command, "--json", "summary.json", *arguments, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return {**json.loads((tmp_path / "summary.json").read_text()), "output": result.stdout}

    return run


def random_machine(draw):
    options = ["--platform", draw.choice(["ethernet", "infiniband", "torus", "dragonfly"]),
               "--ranks-per-host", draw.choice([1, 2, 4]),
               "--placement", draw.choice(["block", "round-robin", "random:3"]),
               "--selector", draw.choice(["mpich", "openmpi", "auto"]),
               "--core-speed", draw.choice([0.5, 1, 3]),
               "--set", f"nodes.core_speed={draw.choice([0.7, 2])}",
               "--set", f"nodes.cores={draw.choice([2, 8])}"]
    return options + draw.choice([["--model", "smpi"], ["--set", "model.eager_limit=1KiB"], []])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_replay_anywhere_is_the_run_there(seed, build, predict, tmp_path):
    draw = random.Random(seed)
    program = ["-n", draw.choice([2, 5, 8]), "--compute", "none", build("random_calls.c"), seed, 20]
    host = ["--ranks-as", "processes" if seed % 3 == 2 else "fibers"]
    predict("run", "--trace", "t.ti", *host, *random_machine(draw), *program)

    there = random_machine(draw)
    run = predict("run", "--report", "run.html", "--trace", "there.ti", *there, *program)
    replay = predict("replay", "t.ti", "--report", "replay.html", *there)
    for key in "simulated_s", "messages", "bytes", "collectives":
        assert replay[key] == run[key]
    ran, replayed = (read_profile(tmp_path / f"{each}.html") for each in ("run", "replay"))
    for key in "mean", "critical", "regions", "sites":
        assert replayed[key] == ran[key]


@pytest.mark.parametrize("program", ["mpi/partitioned.c", "mpi/files.c", "mpi/windows.c"])
def test_a_replay_repeats_a_run_that_spins(program, build, predict):
    run = predict("run", "-n", 4, "--compute", "none", "--trace", "t.ti", build(program))
    assert predict("replay", "t.ti")["simulated_s"] == run["simulated_s"]


# Each step computes for a time that the argument and the step decide, and polls for a message.
STEPS = """#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char** argv) {
  static char data[1 << 16]; int rank; MPI_Request request;
  MPI_Init(&argc, &argv); MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int step = 0; step < 20; ++step) {
    double start = MPI_Wtime();
    for (volatile long left = atol(argv[1]) * (1 + step % 3); left > 0; --left) {}
    double end = MPI_Wtime();
    if (rank == 1) printf("%.9f\\n", end - start);
    MPI_Ibcast(data, sizeof data, MPI_CHAR, 0, MPI_COMM_WORLD, &request);
    for (int done = argc == 2; !done;) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
}"""


@pytest.fixture(scope="module")
def steps(build, tmp_path_factory):
    source = tmp_path_factory.mktemp("steps") / "steps.c"
    source.write_text(STEPS)
    return build(source)


@pytest.mark.parametrize("host", ["fibers", "processes"])
def test_measured_bursts_are_the_same_in_a_replay_and_in_a_later_run(host, steps, predict, tutti,
                                                                     tmp_path):
    here = ["-n", 2, "--ranks-per-host", 1, "--platform", "infiniband", "--core-speed", 2]
    there = ["-n", 2, "--ranks-per-host", 1, "--platform", "torus", "--set", "nodes.core_speed=3"]
    first = predict("run", *here, "--ranks-as", host, "--trace", "t.ti", steps, 100_000)
    assert predict("replay", "t.ti", *here)["simulated_s"] == first["simulated_s"]

    again = predict("run", *there, "--ranks-as", host, "--compute-from", "t.ti", steps, 0)
    (tmp_path / "t.txt").write_text(tutti("trace", tmp_path / "t.ti").stdout)
    for trace in "t.ti", "t.txt":
        assert predict("replay", trace, *there)["simulated_s"] == again["simulated_s"]


def test_other_polls_shift_no_bursts(steps, predict):
    def times(platform, *options):
        run = predict("run", "-n", 2, "--ranks-per-host", 1, "--platform", platform, *options,
                      "poll")
        return [float(each) for each in run["output"].split()]

    first = times("infiniband", "--trace", "t.ti", steps, 100_000)
    assert times("ethernet", "--compute-from", "t.ti", steps, 0) == pytest.approx(first, abs=2e-6)


@pytest.mark.parametrize("calls, marks", [
    ("MPI_Recv(0, 0, MPI_INT, peer, MPI_ANY_TAG, all, &status); MPI_Wtime()", "clock_readings=1"),
    ("MPI_Recv(0, 0, MPI_INT, MPI_ANY_SOURCE, 0, all, &status)", "wildcards"),
    ("MPI_Iprobe(peer, 9, all, &flag, &status)", "polls"),
    ("MPI_Waitany(1, &request, &flag, &status)", "first_of_several"),
    ("MPI_Comm_split_type(all, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &all)", "host_groups"),
    ("MPI_Get_processor_name(name, &flag)", "host_names"),
    ("gethostname(name, sizeof name)", "host_names"),
    ("MPI_Win_create(name, 1, 1, MPI_INFO_NULL, all, &window); MPI_Win_lock_all(0, window);"
     "MPI_Win_unlock_all(window); MPI_Win_free(&window)", "remote_memory"),
])
def test_a_trace_says_what_may_have_steered_the_program(calls, marks, build, predict, tutti,
                                                        tmp_path):
    (tmp_path / "course.c").write_text(f"""#include <mpi.h>
        #include <unistd.h>
        int main(void) {{
          int peer, flag; char name[MPI_MAX_PROCESSOR_NAME]; MPI_Comm all = MPI_COMM_WORLD;
          MPI_Request request; MPI_Status status; MPI_Win window;
          MPI_Init(0, 0); MPI_Comm_rank(all, &peer); peer = 1 - peer;
          MPI_Isend(0, 0, MPI_INT, peer, 0, all, &request);
          {calls};
          MPI_Wait(&request, &status); MPI_Finalize();
        }}""")
    program = build(tmp_path / "course.c")
    courses = set()
    for host, platform in ("fibers", "torus"), ("processes", "ethernet"):
        predict("run", "-n", 2, "--ranks-as", host, "--platform", platform, "--trace", "t.ti",
                program)
        courses.update(re.findall("^course .*", tutti("trace", tmp_path / "t.ti").stdout, re.M))
    [course] = courses
    assert course.replace(" clock_readings=0", "").split()[3:] == [marks]


def test_a_long_trace_takes_few_bytes_for_a_call(build, predict, tutti, tmp_path):
    (tmp_path / "long.c").write_text("""#include <mpi.h>
        int main(void) {
          int rank; MPI_Request last;
          MPI_Init(0, 0); MPI_Comm_rank(MPI_COMM_WORLD, &rank);
          MPI_Irecv(0, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &last);
          for (int step = 0; step < 50000; ++step) MPI_Barrier(MPI_COMM_WORLD);
          MPI_Send(0, 0, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
          MPI_Wait(&last, MPI_STATUS_IGNORE); MPI_Finalize();
        }""")
    run = predict("run", "-n", 2, "--compute", "none", "--trace", "t.ti",
                  build(tmp_path / "long.c"))
    assert (tmp_path / "t.ti").stat().st_size < 3000
    assert predict("replay", "t.ti")["simulated_s"] == run["simulated_s"]
    text = tutti("trace", tmp_path / "t.ti", "--rank", 1).stdout
    assert text.count("\n1 barrier") == 50000 and "\n0 " not in text
    assert "sender rank=0 wildcard=1 from=1" in text


@pytest.mark.parametrize("options, message", [
    (["-n", 3, "--compute-from", "t.ti"], "'t.ti' is of 2 ranks, not 3"),
    (["-n", 2, "--compute-from", "none.ti"], "'none.ti' has no bursts"),
    (["-n", 2, "--compute-from", "t.ti", "--compute", "none"], "needs measured computation"),
])
def test_bursts_that_do_not_fit_are_refused(options, message, steps, predict, tutti, tmp_path):
    predict("run", "-n", 2, "--trace", "t.ti", steps, 0)
    predict("run", "-n", 2, "--trace", "none.ti", "--compute", "none", steps, 0)
    result = tutti("run", *options, steps, 0, cwd=tmp_path)
    assert result.returncode == 2 and message in result.stderr
