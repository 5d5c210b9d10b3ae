"""One run that is spread over the job of a real MPI, against the same run on one machine."""

import contextlib
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import BIN, children_of, execute, kill_with_descendants

LAUNCHERS = {"mpich": ["mpiexec.mpich"],
             "openmpi": ["mpiexec.openmpi", "--allow-run-as-root", "--oversubscribe"]}
NODES = ["--platform", "infiniband", "--ranks-per-host", 2]


def command(*arguments, launcher="mpich", workers=3):
    return [*LAUNCHERS[launcher], "-n", workers, BIN / "tutti", "run", "--distributed", *arguments]


@pytest.mark.parametrize("launcher, scene", [
    ("mpich", "messages"), ("openmpi", "messages"), ("mpich", "file"), ("mpich", "window")])
def test_it_gives_what_one_machine_does(build, tutti, tmp_path, launcher, scene):
    def outcome(run):
        result = run("-n", 6, *NODES, "--compute", "none", "--json", "run.json", "--tag-output",
                     build("spread.c"), scene, input="41\n", cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        report = json.loads((tmp_path / "run.json").read_text())
        return result.stdout, report["simulated_s"], report["messages"]

    spread = outcome(lambda *words, **more: execute(*command(*words, launcher=launcher), **more))
    assert spread == outcome(lambda *words, **more: tutti("run", *words, **more))
    assert spread[0].count("has read 41, and is right") == 6


def test_each_worker_has_its_share_of_the_ranks(build):
    result = execute(*command("-n", 9, build("spread.c"), "parents"))
    parents = result.stdout.split()
    assert sorted(parents.count(parent) for parent in set(parents)) == [3, 3, 3]


def test_measured_computation_keeps_its_results(build, tutti):
    words = ["-n", 4, build("workers.cpp"), "state"]
    spread, alone = execute(*command(*words, workers=2)), tutti("run", "--workers", 1, *words)
    assert sorted(spread.stdout.splitlines()) == sorted(alone.stdout.splitlines()) != []


@pytest.mark.parametrize("scene, status, text", [
    ("crash", 134, "spread.c:"), ("deadlock", 3, "deadlock"), ("window", 2, "different workers")])
def test_a_bad_ending_is_told_once(build, scene, status, text):
    result = execute(*command("-n", 3, "--platform", "infiniband", build("spread.c"), scene))
    assert result.returncode == status
    assert text in result.stderr
    assert result.stderr.count("tutti: ") <= 2


def descendants(process):
    return [each for child in children_of(process) for each in (child, *descendants(child))]


def is_alive(process):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


def parent_of(process):
    return int(Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[1])


@pytest.mark.parametrize("victim", ["agent", "relay"])
def test_a_lost_worker_ends_the_run_and_leaves_nothing(build, victim):
    words = command("-n", 3, build("spread.c"), "endless", launcher="openmpi")
    with subprocess.Popen(list(map(str, words)), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True) as job:
        try:
            agent = int(job.stdout.readline())
            everyone = descendants(job.pid)
            os.kill(agent if victim == "agent" else parent_of(agent), signal.SIGKILL)
            errors = job.communicate(timeout=60)[1]
        finally:
            kill_with_descendants(job.pid)
    assert job.returncode != 0
    assert "tutti: worker 2 on " in errors and "which ends the run" in errors
    deadline = time.monotonic() + 20
    while any(map(is_alive, everyone)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_alive, everyone))


def test_it_needs_a_launcher(build, tutti):
    result = tutti("run", "--distributed", "-n", 2, build("spread.c"))
    assert result.returncode == 2
    assert "mpiexec -n 4 tutti run --distributed" in result.stderr
