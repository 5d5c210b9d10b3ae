"""Replays against real SMPI's, and against the runs that were recorded."""

import json
import os
import re

import pytest

from conftest import ROOT, execute
from smpi_traces import random_trace

PLATFORMS = ROOT / "examples" / "platforms"
SEEDS = range(200 if os.environ.get("TUTTI_WIDE") else 8)

# Slow enough for the six decimals that SMPI prints.
SLOW_CLUSTER = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-3" speed="100Mf" core="2" bw="10MBps" lat="300us"
           loopback_bw="50MBps" loopback_lat="10us"/>
</platform>
"""


@pytest.fixture
def replay(tutti, tmp_path):
    def run(*arguments):
        report = tmp_path / "replay.json"
        result = tutti("replay", *arguments, "--json", report, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return json.loads(report.read_text())

    return run


@pytest.fixture
def slow_cluster(tmp_path):
    (tmp_path / "slow.xml").write_text(SLOW_CLUSTER)
    return tmp_path / "slow.xml"


def replay_in_smpi(ranks, platform, trace, *options):
    result = execute("smpirun", "-np", ranks, "-platform", platform, "-replay", trace,
                     "--cfg=network/optim:Full", *options, cwd=platform.parent)
    return float(re.search(r"Simulation time (\S+)", result.stderr)[1])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_trace_takes_the_time_that_smpi_gives(seed, replay, slow_cluster, tmp_path):
    ranks = [2, 4, 7, 13][seed // 2 % 4]
    lines = random_trace(seed, ranks)
    for rank in range(ranks):
        (tmp_path / f"{rank}.txt").write_text("\n".join(lines[rank]) + "\n")
    (tmp_path / "list").write_text("".join(f"{rank}.txt\n" for rank in range(ranks)))
    (tmp_path / "all.txt").write_text("\n".join(sum(reversed(lines), [])))
    settings = ["--cfg=smpi/simulate-computation:no"] * (seed % 5 == 4)

    ours = replay("list", "--platform", slow_cluster, "--tolerance", 0, *settings)
    theirs = replay_in_smpi(ranks, slow_cluster, "list", *settings)
    assert ours["simulated_s"] == pytest.approx(theirs, rel=1e-3)
    assert replay("all.txt", "--platform", slow_cluster, "--tolerance", 0, *settings) == ours


def test_a_trace_by_smpi_takes_the_time_of_its_run(build, replay, slow_cluster, tmp_path):
    (tmp_path / "halo.c").write_text("""#include <mpi.h>
        int main(int argc, char** argv) {
          static char in[2][9000], out[9000]; MPI_Request sends[2], receives[2]; int rank;
          MPI_Init(&argc, &argv); MPI_Comm_rank(MPI_COMM_WORLD, &rank);
          for (int i = 0; i < 2; ++i) {
            int peer = (rank + 1 + 2 * i) % 4;
            MPI_Irecv(in[i], 9000, MPI_CHAR, peer, 5, MPI_COMM_WORLD, &receives[i]);
            MPI_Isend(out, 9000, MPI_CHAR, peer, 5, MPI_COMM_WORLD, &sends[i]);
          }
          MPI_Waitall(2, sends, MPI_STATUSES_IGNORE);
          for (int i = 0; i < 2; ++i) {
            smpi_execute_flops(2e5); MPI_Wait(&receives[i], MPI_STATUS_IGNORE);
          }
          MPI_Finalize();
        }""")
    run = execute("smpirun", "-np", 4, "-platform", slow_cluster, "-trace-ti", "-trace-file", "t",
                  "--cfg=smpi/simulate-computation:no", "--cfg=smpi/display-timing:yes",
                  "--cfg=network/optim:Full", build(tmp_path / "halo.c", mpi="smpi"), cwd=tmp_path)
    theirs = float(re.search(r"Simulated time: (\S+)", run.stderr)[1])
    assert replay("t", "--platform", slow_cluster)["simulated_s"] == pytest.approx(theirs, rel=1e-3)


def test_the_slips_of_smpis_recorder_are_undone(replay, tmp_path):
    slips = ["gather 300 1 1 1", "reducescatter 0 0 0 0 0 1 ", "send -333 1 5 1"]
    meant = ["gather 300 0 1 1 1", "reducescatter 5 5 0 1"]
    for name, lines in ("1.5_rank-1.txt", slips), ("meant.txt", meant):
        (tmp_path / name).write_text("".join(f"0 {line}\n" for line in lines) +
                                     "1 gather 300 300 1 1 1\n" + f"1 {lines[1]}\n")
    recorded, expected = replay("1.5_rank-1.txt"), replay("meant.txt")
    for key in "simulated_s", "messages", "bytes":
        assert recorded[key] == expected[key]


@pytest.mark.parametrize("host, options", [
    ("fibers", ["--compute", "none"]),
    ("processes", ["--compute", "none"]),
    # With more workers, the start of a burst does not share its core: see docs/workers.md.
    ("fibers", ["--compute", "measured", "--ranks-per-host", 3, "--workers", 1]),
    ("fibers", ["--compute", "none", "--cfg", "smpi/os:0:1e-6:0,smpi/or:0:2e-6:1e-9"]),
])
def test_a_replay_repeats_the_run(host, options, build, tutti, replay, tmp_path):
    options = ["--platform", PLATFORMS / "torus.xml", *options]
    result = tutti("run", "-n", 18, *options, "--ranks-as", host, "--trace", "t.ti", "--json",
                   "run.json", build("traced.c"), "polls", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    run, replayed = json.loads((tmp_path / "run.json").read_text()), replay("t.ti", *options)
    assert replayed["simulated_s"] == pytest.approx(run["simulated_s"], rel=1e-7)
    for key in "ranks", "messages", "bytes":
        assert replayed[key] == run[key]
    assert sorted(replayed["collectives"], key=str) == sorted(run["collectives"], key=str)
    assert "from=any tag=any" in tutti("trace", tmp_path / "t.ti").stdout


@pytest.mark.parametrize("elsewhere", [
    ["--platform", PLATFORMS / "fat-tree.xml", "--selector", "openmpi"],
    ["--platform", PLATFORMS / "backbone.xml", "--ranks-per-host", 4, "--algorithm",
     "allreduce=two_level", "--algorithm", "neighbor_alltoall=node_aggregated"],
])
def test_a_replay_elsewhere_predicts_the_run_there(elsewhere, build, simulate, replay, tmp_path):
    simulate(12, "--trace", tmp_path / "t.ti", build("traced.c"))
    run = simulate(12, *elsewhere, build("traced.c")).report
    assert replay("t.ti", *elsewhere)["simulated_s"] == run["simulated_s"]


@pytest.mark.parametrize("ranks_as", ["fibers", "processes"])
def test_a_wildcard_meets_the_sender_that_it_met_in_the_run(ranks_as, build, simulate, replay,
                                                            tutti, tmp_path):
    """Were rank 2 served first, the answer to rank 1 would wait for ever."""
    (tmp_path / "farm.c").write_text("""#include <mpi.h>
        int main(void) {
          static char data[1 << 20]; int rank; MPI_Status status;
          MPI_Init(0, 0); MPI_Comm_rank(MPI_COMM_WORLD, &rank);
          for (int turn = 0; turn < 2 && rank == 0; ++turn) {
            MPI_Recv(data, sizeof data, MPI_CHAR, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
            MPI_Send(data, sizeof data, MPI_CHAR, status.MPI_SOURCE, 0, MPI_COMM_WORLD);
          }
          if (rank > 0) MPI_Send(data, sizeof data, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
          if (rank > 0) MPI_Recv(data, sizeof data, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &status);
          MPI_Finalize();
        }""")
    simulate(3, "--ranks-as", ranks_as, "--trace", tmp_path / "t.ti", build(tmp_path / "farm.c"))
    text = tutti("trace", tmp_path / "t.ti").stdout
    assert re.findall(r"0 matched request=\d+ from=(\d)", text) == ["1", "2"]
    (tmp_path / "late.ti").write_text(text.replace("ranks 3\n", "ranks 3\n1 sleep 1\n"))
    assert replay("late.ti")["simulated_s"] == pytest.approx(1, rel=0.01)


def test_what_cannot_be_recorded_says_so(build, tutti, tmp_path):
    (tmp_path / "cancel.c").write_text("""#include <mpi.h>
        int main(void) {
          static char room[1000]; MPI_Request request; MPI_Init(0, 0);
          MPI_Buffer_attach(room, sizeof room);
          MPI_Ibsend(0, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
          MPI_Cancel(&request); MPI_Wait(&request, MPI_STATUS_IGNORE); MPI_Finalize();
        }""")
    (tmp_path / "t.ti").write_text("earlier")
    result = tutti("run", "-n", 2, "--trace", "t.ti", build(tmp_path / "cancel.c"), cwd=tmp_path)
    assert result.returncode == 2
    assert "cancelled a buffered send" in result.stderr and "predicted time" in result.stderr
    assert [path.read_text() for path in tmp_path.glob("t.ti*")] == ["earlier"]


CLEAN = "0 init\n0 compute 1e9\n0 send 1 0 1000\n1 recv 0 0 1000\n"


@pytest.mark.parametrize("text", [
    "\ufeff" + CLEAN, CLEAN.replace("\n", "\r\n"), CLEAN.replace(" ", " \t"), CLEAN[:-1],
    "# title\n\n" + CLEAN.replace("\n", "  # note\n"), CLEAN.replace("1000", "1.0E+03"),
])
def test_a_trace_as_people_save_it(text, replay, tmp_path):
    (tmp_path / "clean").write_text(CLEAN)
    (tmp_path / "saved").write_bytes(text.encode())
    assert replay("saved") == replay("clean")


OWN = "tutti-trace 1\nranks 2\n"


@pytest.mark.parametrize("text, status, message", [
    (CLEAN.replace("send", "sned"), 2, "t:3: unknown action 'sned'; did you mean 'send'?"),
    (CLEAN.replace("1e9", "1,5e9"), 2, "t:2: the number of flops is '1,5e9'"),
    (CLEAN.replace("1e9", "1 000"), 2, "t:2: '000' is more than"),
    (CLEAN.replace("send 1", "send 2"), 2, "t:3: the destination is '2'; it must be a whole"),
    (CLEAN.replace("recv 0", "recv -333"), 2, "t:4: SMPI writes the source -333 for both"),
    (CLEAN.replace("\n", "\r"), 2, "t:1: lines end in a carriage return"),
    (CLEAN + "4000000000 init\n", 2, "t:5: the rank at the start of the line is '4000000000'"),
    (CLEAN + "1 recv 0 7 1\n", 3, "rank 1: in t:5, waiting for a message from rank 0 with tag 7"),
    ("0 send 1 1000000 1\n1 recv 0 1000000 1\n", 2, "t:1: '1000000 1' may be a count and a type"),
    ("0 recv 1 1e6 0\n1 send 0 1e6 0\n", 2, "t:1: '1e6 0' may be a count and a type"),
    ("0 send 1 1000\n1 recv 0 1000\n", 2, "t:1: the tag or the count is missing; older traces"),
    ("0 send 1 100 0\n1 recv 0 100 0\n", 0, "were read as 'PEER TAG COUNT'; older traces"),
    ("0 send 1 0 5 -1\n1 recv 0 0 5 -1\n", 2, "t:1: SMPI writes a derived type as -1"),
    ("0 bcast 5 0 -1\n1 bcast 5 0 -1\n", 2, "t:1: SMPI writes a derived type as -1"),
    ("0 gather 5 5 0 1 1\n1 gather 5 5 0 1 -1\n", 0, "predicted time"),
    ("", 2, "the trace is empty"),
    ("\f", 2, "t:1: the trace is empty"),
    ("gone.txt\n", 2, "t:1: there is no file 'gone.txt'"),
    ("tutti-trace 3\n", 2, "t:1: this trace has version 3"),
    ("tutti-trace 2 packed\r\n", 2, "t:1: this packed trace has been changed as a text"),
    (OWN + "0 flush comm=4\nend\n", 2, "t:3: rank 0 has no window on comm=4"),
    (OWN + "0 defer request=1\nend\n", 2, "t:3: no line 'for 1 end' follows"),
    (OWN + "0 clock\n", 2, "has been cut short"),
    (OWN + "0 wait 1\nend\n", 2, "t:3: rank 0 has no pending request 1"),
    (OWN + "0 send to=1 tga=1 bytes=1 request=1\nend\n", 2, "t:3: the field 'tga=1'"),
])
def test_a_faulty_trace_is_explained(text, status, message, tutti, tmp_path):
    (tmp_path / "t").write_bytes(text.encode())
    result = tutti("replay", "t", cwd=tmp_path)
    assert result.returncode == status
    assert message in result.stderr
