"""Ranks that compute on several workers, against one worker and against real MPICH."""

import json
import re

import pytest
from conftest import PROGRAMS, output_of

RANKS = 8


@pytest.fixture
def play(build, tutti, tmp_path):
    """play("state", *options): the finished process, with `report` and `elsewhere`."""

    def run(scene, *options, workers=3, ranks=RANKS, flags=(), status=0):
        report = tmp_path / "report.json"
        result = tutti("run", "-n", ranks, "--workers", workers, "--json", report, *options,
                       build("workers.cpp", *flags), scene)
        assert result.returncode == status, result.stderr
        if status == 0:
            result.report = json.loads(report.read_text())
            result.elsewhere = int(re.search(r"elsewhere (\d+)", result.stderr)[1])
        return result

    return run


def lines(text):
    return sorted(text.splitlines())


@pytest.mark.parametrize("flags", [(), ("-fPIC",), ("-fno-plt", "-O2"), ("-static-libstdc++",)])
def test_ranks_keep_their_own_state(play, build, tmp_path, flags):
    output_of("mpiexec.mpich", "-outfile-pattern", tmp_path / "real.%r", "-n", 2,
              build("workers.cpp", mpi="mpich"), "state")
    real = "".join(path.read_text() for path in tmp_path.glob("real.*"))
    assert lines(play("state", ranks=2, flags=flags).stdout) == lines(real)

    alone, together = play("state", workers=1, flags=flags), play("state", flags=flags)
    assert lines(together.stdout) == lines(alone.stdout)
    assert (alone.elsewhere, alone.report["workers"], together.report["workers"]) == (0, 1, 3)
    assert together.elsewhere > 0


@pytest.mark.parametrize("options", [(), ("--model", "smpi")])
def test_a_users_op_waits_for_its_rank(play, options):
    together = play("overlap", *options)
    assert lines(together.stdout) == lines(play("overlap", *options, workers=1).stdout)
    assert together.elsewhere > 0


@pytest.mark.parametrize("scene, options", [
    ("state", ()), ("overlap", ()), ("overlap", ("--model", "smpi")), ("surprise", ())])
def test_processes_compute_side_by_side_too(play, scene, options):
    together = play(scene, "--ranks-as", "processes", *options)
    assert lines(together.stdout) == lines(play(scene, *options, workers=1).stdout)
    assert together.report["workers"] == 3


def test_a_callback_stays_on_the_main_thread(play):
    together = play("callback")
    assert lines(together.stdout) == lines(play("callback", workers=1).stdout)
    assert together.elsewhere == 0


@pytest.mark.parametrize("scene, word", [("clock", "on"), ("surprise", "short")])
def test_time_stays_true(play, scene, word):
    together = play(scene)
    assert lines(together.stdout) == [f"rank {rank} gives {word}" for rank in range(RANKS)]
    assert together.elsewhere > 0


def test_ranks_that_spin_on_all_workers_let_the_last_one_run(play):
    together = play("memory", "--platform", "infiniband", ranks=3, workers=2)
    assert together.stdout.count("released") == 3


def test_crashes_on_several_workers_give_one_report(play):
    source = (PROGRAMS / "workers.cpp").read_text().splitlines()
    line = next(number for number, text in enumerate(source, 1) if "the faulty line" in text)
    errors = play("fault", status=139).stderr
    assert len(re.findall(r"rank \d+ ", errors)) == 1
    assert f"workers.cpp:{line}" in errors


def test_an_overflow_and_an_exit_are_told_as_with_one_worker(play):
    assert "--stack-size" in play("overflow", status=139).stderr
    assert "status 7" in play("exit", status=7).stderr


def test_a_trace_replays_to_the_time_of_its_run(play, tutti, tmp_path):
    trace, replayed = tmp_path / "run.ti", tmp_path / "replay.json"
    run = play("overlap", "--platform", "infiniband", "--trace", trace)
    tutti("replay", "--platform", "infiniband", "--json", replayed, trace)
    assert run.elsewhere > 0
    assert json.loads(replayed.read_text())["simulated_s"] == pytest.approx(
        run.report["simulated_s"], rel=0.01)


def test_without_computation_their_number_changes_nothing(play):
    one, many = (play("state", "--compute", "none", workers=count) for count in (1, 4))
    assert (one.stdout, one.report) == (many.stdout, many.report)


def test_a_program_at_a_fixed_address_is_told_why_it_has_one(play):
    result = play("state", flags=("-no-pie", "-fno-pie"))
    assert "only one worker, since the program is not position-independent" in result.stderr
    assert result.report["workers"] == 1
