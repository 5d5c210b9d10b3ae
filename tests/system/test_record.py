"""Traces of real runs, against the simulated run of the same program."""

import json
import re

import pytest

from conftest import BIN, execute, output_of

LAUNCHERS = {"openmpi": ["mpiexec.openmpi", "--allow-run-as-root", "--oversubscribe",
                         "--mca", "mpi_yield_when_idle", 1, "--mca", "pml", "ob1"],
             "mpich": ["mpiexec.mpich", "-genv", "UCX_TLS", "self,sm"]}


def flags_for(source, modules):
    if source.endswith(".c"):
        return ["-O0", "-pthread"]
    return ["-O0", "-fallow-argument-mismatch", f"-J{modules}"]


@pytest.fixture
def record(build, tmp_path):
    """record(mpi, ranks, source, *arguments): the finished launcher, with its `program`."""

    def run(mpi, ranks, source, *arguments):
        program = build(source, *flags_for(source, tmp_path.parent), mpi=mpi)
        result = execute(*LAUNCHERS[mpi], "-n", ranks, BIN / "tutti", "record", "-o", "t.ti",
                         program, *arguments, cwd=tmp_path)
        result.program = program
        return result

    return run


@pytest.fixture
def replay(tutti, tmp_path):
    def run(*options):
        result = tutti("replay", "t.ti", "--json", "replay.json", *options, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return json.loads((tmp_path / "replay.json").read_text())

    return run


@pytest.fixture
def lines(tmp_path):
    return lambda *options: output_of(BIN / "tutti", "trace", tmp_path / "t.ti", *options)


def computation_in(text):
    return sum(map(float, re.findall(r"^\d+ burst (\S+)", text, re.MULTILINE)))


@pytest.mark.parametrize("mpi, ranks, command", [
    ("openmpi", 5, ["recorded.c", "collectives"]),
    ("mpich", 2, ["recorded.c", "collectives"]),
    ("openmpi", 4, ["mpi/inter_collectives.c"]),
    ("openmpi", 3, ["fortran/include_file.f"]),
    ("mpich", 2, ["fortran/use_mpi.f90"])])
def test_a_replay_sends_what_the_simulated_program_sends(mpi, ranks, command, record, replay,
                                                         simulate_once, tmp_path):
    result = record(mpi, ranks, *command)
    assert result.returncode == 0, result.stdout + result.stderr
    assert f"recorded {ranks} ranks" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["t.ti"]
    replayed = replay("--compute", "none")
    simulated = simulate_once(ranks, result.program, *command[1:]).report
    for key in ("messages", "bytes"):
        assert replayed[key] == simulated[key]
    assert sorted(map(str, replayed["collectives"])) == sorted(map(str, simulated["collectives"]))


def test_computation_is_what_the_program_does_between_its_calls(record, replay, lines):
    worked = dict(map(str.split, record("openmpi", 2, "recorded.c", "waits").stdout.splitlines()))
    total = sum(map(float, worked.values()))
    assert computation_in(lines()) >= 0.999 * total
    assert replay()["simulated_s"] >= 0.999 * total
    calibrated = replay("--platform", "ethernet", "--set", "nodes.core_speed=3", "--core-speed", 2)
    assert calibrated["simulated_s"] == pytest.approx(replay()["simulated_s"] / 2, rel=0.01)
    assert replay("--compute", "none")["simulated_s"] < 1e-3
    assert re.search(r'site \d+ MPI_Bcast \d+ "waits \(recorded.c:\d+\)"', lines())


def test_a_loop_of_polls_becomes_a_wait_for_the_sender_that_it_met(record, replay, lines):
    assert record("mpich", 2, "recorded.c", "polls").returncode == 0
    text = lines("--rank", 1)
    assert "1 matched request=1 from=0\n1 wait 1\n" in text and "course wildcards polls" in text
    assert text.count("\n") < 5000
    assert replay()["simulated_s"] >= 0.0999


def test_work_between_polls_is_kept_unless_the_loop_waits_for_those(record, lines):
    assert record("mpich", 1, "recorded.c", "works_between_polls").returncode == 0
    assert computation_in(lines()) >= 0.9 * 50000 * 1e-6


@pytest.mark.parametrize("mpi", LAUNCHERS)
def test_a_killed_run_leaves_all_its_calls(mpi, record, replay, lines, tutti, tmp_path):
    assert record(mpi, 2, "recorded.c", "killed").returncode != 0
    assert lines().count(" bcast ") == 2 * 5000
    summary = replay()
    assert {each["collective"]: each["calls"] for each in summary["collectives"]} == {
        "bcast": 2 * 5000, "allreduce": 3}
    assert "did not finish" in summary["notes"][-1]

    (tmp_path / "t.ti.parts" / "rank-1").rename(tmp_path / "t.ti.parts" / "rank-2")
    refused = tutti("replay", tmp_path / "t.ti")
    assert refused.returncode == 2 and "rank-1' is missing" in refused.stderr
    if mpi == "mpich":
        assert record(mpi, 2, "recorded.c", "nothing").returncode == 0
        assert not (tmp_path / "t.ti.parts").exists()


def test_ranks_that_wait_where_an_unfinished_trace_ends_are_no_deadlock(tutti, tmp_path):
    trace = "tutti-trace 2\nranks 2\n0 sleep 1\n0 recv from=1 bytes=8 request=1\n0 wait 1\n{}end\n"
    for word, status in (("", 3), ("unfinished\n", 0)):
        (tmp_path / "t.ti").write_text(trace.format(word))
        assert tutti("replay", tmp_path / "t.ti").returncode == status


def test_what_is_not_recorded_is_said_then_and_in_each_replay(record, replay):
    said = record("mpich", 2, "recorded.c", "window").stderr
    summary = replay()
    for text in (said, "\n".join(summary["notes"])):
        assert "MPI_Put, MPI_Win_create, MPI_Win_fence, MPI_Win_free" in text
        assert "MPI_Send has returned an error" in text
    assert summary["messages"] == 0


def test_threads_may_call_at_once(record, replay):
    assert record("openmpi", 3, "recorded.c", "threads").returncode == 0
    assert replay()["messages"] == 3 * 2 * 10


@pytest.mark.parametrize("output, message", [
    ("nowhere/t.ti", "cannot write"), ("t.otf2", "only in Tutti's format"),
    ("/dev/stdout", "plain file"), (None, "it is a program")])
def test_a_bad_output_is_refused_before_the_run(output, message, build, tutti, tmp_path):
    program = build("recorded.c", *flags_for("recorded.c", None), mpi="mpich")
    result = tutti("record", "-o", output or program, program, "waits", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr
