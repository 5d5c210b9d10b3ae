"""`tutti sweep` gives the times of single runs, and keeps them through kills and changes."""

import contextlib
import itertools
import os
import pty
import random
import shutil
import signal

import pytest

from conftest import ROOT
from sweeps import AWKWARD_WORDS, SweepRig, rows_of, wait_until

PLATFORMS = ROOT / "examples" / "platforms"
HALF_HELD_UP = ["-n", "2,4,8,9,10", "--jobs", 2]


@pytest.fixture
def rig(build, tmp_path):
    return SweepRig(tmp_path, shutil.copy(build("swept.c"), tmp_path))


def test_every_combination_has_the_time_of_a_single_run(rig, simulate):
    rows = rows_of(rig.sweep("-n", "8,2", "--platform", "ethernet,infiniband",
                             "--set", "scale.bandwidth=1,2", "--set", "nodes.cores=1",
                             "--algorithm", "bcast=binomial,knomial,k=8", "--placement", "random"))
    points = list(itertools.product(["ethernet", "infiniband"], ["1", "2"],
                                    ["binomial", "knomial,k=8"], ["2", "8"]))
    assert [(row["platform"], row["scale.bandwidth"], row["bcast"], row["ranks"])
            for row in rows] == points

    times = [simulate(int(ranks), "--platform", platform, "--set", f"scale.bandwidth={scale}",
                      "--set", "nodes.cores=1", "--algorithm", f"bcast={algorithm}",
                      "--placement", "random", rig.program, rig.log, rig.gate).report["simulated_s"]
             for platform, scale, algorithm, ranks in points]
    for index, row in enumerate(rows):
        speedup = times[index - index % 2] / times[index]
        assert float(row["seconds"]) == pytest.approx(times[index], abs=1e-12)
        assert float(row["speedup"]) == pytest.approx(speedup, rel=1e-5)
        assert float(row["efficiency"]) == pytest.approx(speedup * 2 / int(row["ranks"]), rel=1e-5)
        assert float(row["gain"]) == pytest.approx(times[index % 2] / times[index], rel=1e-5)


@pytest.mark.parametrize("host", ["fibers", "processes"])
def test_arguments_reach_the_program_as_typed(rig, host):
    assert rig.sweep("-n", 2, "--ranks-as", host, words=AWKWARD_WORDS).returncode == 0
    (output,) = rig.outputs()
    assert (output / "stdout").read_text() == "|".join(AWKWARD_WORDS) + "|"
    assert f'"{host}"' in (output / "summary.json").read_text()


def test_failed_points_are_reported_and_kept(rig):
    options = ["-n", "1,2,3,4", "--platform", "ethernet", "--set", "nodes.cores=1",
               "--set", "scale.node-1.speed=0.5"]
    first = rig.sweep(*options)
    assert first.returncode == 1
    assert [bool(row["seconds"]) for row in rows_of(first)] == [False, True, False, True]
    assert "node-1" in rows_of(first)[0]["failure"]
    assert "status 7" in rows_of(first)[2]["failure"]
    assert f"{rig.outputs()[2].name}/stderr" in first.stderr

    assert rig.sweep(*options).stdout == first.stdout
    assert rig.noted("start") == [2, 3, 4]
    rig.sweep(*options, "--rerun", "failed")
    assert rig.noted("start") == [2, 3, 3, 4]
    rig.sweep(*options, "--rerun", "all")
    assert rig.noted("start") == [2, 2, 3, 3, 3, 4, 4]


def test_points_under_way_outlive_a_killed_sweep_and_do_not_run_again(rig):
    table = rig.undisturbed(*HALF_HELD_UP)
    with contextlib.ExitStack() as sweeps:
        with rig.closed_gate():
            killed = sweeps.enter_context(rig.started(*HALF_HELD_UP))
            wait_until(lambda: rig.noted("start") == [2, 4, 8, 9])
            killed.kill()
            resumed = sweeps.enter_context(rig.started(*HALF_HELD_UP))
            wait_until(lambda: 10 in rig.noted("start"))
        assert resumed.communicate()[0] == table
    assert rig.noted("start") == rig.noted("end") == [2, 4, 8, 9, 10]


@pytest.mark.parametrize("send, number", [(os.killpg, signal.SIGKILL), (os.kill, signal.SIGTERM)])
def test_a_sweep_stopped_with_its_points_resumes(rig, send, number):
    table = rig.undisturbed(*HALF_HELD_UP)
    with rig.closed_gate(), rig.started(*HALF_HELD_UP) as sweep:
        wait_until(lambda: rig.noted("start") == [2, 4, 8, 9])
        send(sweep.pid, number)
        assert sweep.communicate()[0] == ""
        assert sweep.returncode == -number
    assert rig.sweep(*HALF_HELD_UP).stdout == table
    assert rig.noted("end") == [2, 4, 8, 9, 10]


def test_overlapping_sweeps_on_one_folder_run_each_point_once(rig):
    chance = random.Random(1)
    lists = [sorted(chance.sample(range(4, 20), 10)) for _ in range(4)]
    with contextlib.ExitStack() as stack:
        sweeps = [stack.enter_context(rig.started("-n", ",".join(map(str, ranks))))
                  for ranks in lists]
        assert [len(sweep.communicate()[0].splitlines()) for sweep in sweeps] == [11] * 4
        assert [sweep.returncode for sweep in sweeps] == [0] * 4
    assert rig.noted("start") == sorted(set().union(*lists))


def test_a_changed_input_is_not_answered_from_kept_results(rig):
    files = {"net.xml": """<platform version="4.1"><zone id="z" routing="Full">
                             <host id="a" speed="1Gf" speed_file="load"/></zone></platform>""",
             "load": "0 1\n", "hosts": "a\n",
             "my.rules": "tutti-rules 1\n[bcast]\notherwise -> binomial\n",
             "declared": ""}
    for name, text in files.items():
        (rig.folder / name).write_text(text)

    def runs_again(**variables):
        before = len(rig.noted("start"))
        result = rig.sweep("-n", 2, "--platform", "net.xml", "--hostfile", "hosts",
                           "--selector", "my.rules", "--input", "declared",
                           env={**os.environ, **variables})
        assert result.returncode == 0, result.stderr
        return len(rig.noted("start")) > before

    assert runs_again()
    for name in [*files, rig.program]:
        (rig.folder / name).touch()
        assert not runs_again(), name
        with (rig.folder / name).open("a") as file:
            file.write("\n")
        assert runs_again(), name
    assert runs_again(SWEPT_SHARE="8")
    assert not runs_again(READ_BY_NOBODY="1")


def test_a_damaged_answer_is_worked_out_again(rig):
    table = rig.sweep("-n", 2).stdout
    (answer,) = (rig.folder / "tutti-results" / "answers").glob("?" * 32)
    answer.write_bytes(answer.read_bytes()[:-9])
    assert rig.sweep("-n", 2).stdout == table
    assert rig.noted("end") == [2, 2]


def test_text_stays_text_in_csv(rig):
    name = '=SUM(1,2)"x.toml'
    shutil.copy(PLATFORMS / "fat-tree.toml", rig.folder / name)
    (row,) = rows_of(rig.sweep("-n", 2, "--platform", name))
    assert row["platform"] == "'" + name


def test_a_value_with_commas_stands_in_brackets(rig):
    rows = rows_of(rig.sweep("-n", 8, "--platform", "torus", "--set", "nodes.cores=1",
                             "--set", "network.dimensions=", "--set", "network.sides=[2,4],[8]",
                             "--algorithm", "bcast=binomial"))
    assert [row["network.sides"] for row in rows] == ["2,4", "8"]
    assert rows[0]["seconds"] != rows[1]["seconds"]


def test_progress_is_shown_only_on_a_terminal(rig):
    screen, terminal = pty.openpty()
    with rig.closed_gate(), rig.started("-n", "2,8", stderr=terminal):
        shown = b""
        while b"] 1/2" not in shown:
            shown += os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)
    assert "\033" not in rig.sweep("-n", "2,8").stderr


@pytest.mark.parametrize("options, word", [
    (["-n", "2,,4"], "-n"),
    (["-n", 2, "--platform", "ethernet,nowhere.toml"], "nowhere.toml"),
    (["-n", 2, "--algorithm", "bcast=binomial,knomal"], "knomial"),
    (["-n", 2, "--set", "scale.bandwidth"], "scale.bandwidth"),
    (["-n", 2, "--input", "absent"], "absent"),
    (["-n", 2, "--results", "log/results"], "log/results"),
    (["-n", 2, "--results", "newer"], "tutti-results 2"),
    (["-n", 2, "--sbatch=--time=1"], "--slurm"),
])
def test_bad_input_is_refused_before_any_run(rig, options, word):
    (rig.folder / "newer").mkdir()
    (rig.folder / "newer" / "tutti-results.version").write_text("tutti-results 2\n")
    result = rig.sweep(*options)
    assert (result.returncode, result.stdout, rig.noted("start")) == (2, "", [])
    assert word in result.stderr


def test_bench_reuses_its_points_until_the_platform_changes(tutti, tmp_path):
    platform = tmp_path / "net.xml"
    shutil.copy(PLATFORMS / "flat.xml", platform)
    bench = ["bench", "alltoall", "-n", 6, "--csv", "--platform", platform]
    kept = [*bench, "--results", tmp_path / "results"]
    first = tutti(*kept, "--sizes", 8)
    more = tutti(*kept, "--sizes", "8,64")
    assert more.stdout == tutti(*bench, "--sizes", "8,64").stdout
    assert "came from" in more.stderr and "came from" not in first.stderr

    platform.write_text(platform.read_text().replace(' lat="', ' lat="9'))
    assert tutti(*kept, "--sizes", 8).stdout == tutti(*bench, "--sizes", 8).stdout != first.stdout
