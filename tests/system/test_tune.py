"""`tutti tune` finds what `tutti bench` would, and its gains are those of real runs."""

import csv
import json
import random
import re

import pytest
from tunings import SLOW, Tuning

from conftest import BIN, output_of

SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1}


def best_of_bench(collective, sizes, *cluster):
    table = output_of(BIN / "tutti", "bench", collective, *cluster, "--csv",
                      "--sizes", ",".join(map(str, sizes)))
    rows = list(csv.DictReader(table.splitlines()))
    return {size: min(float(row["seconds"]) for row in rows if int(row["bytes"]) == size)
            for size in sizes}


@pytest.mark.parametrize("seed, collective", enumerate(["bcast", "allreduce", "allgather",
                                                        "alltoall"]))
def test_tuned_runs_are_near_the_best_of_all_algorithms(build, simulate_once, tmp_path, seed,
                                                        collective):
    dice = random.Random(seed)
    ranks = dice.randint(5, 14)
    cluster = ("--platform", dice.choice(["ethernet", "infiniband", "torus", "dragonfly"]),
               "--ranks-per-host", dice.choice([1, 2, 4]))
    tuning = Tuning(tmp_path / "rules", collective, "-n", ranks, *cluster, "--selector", "smpi",
                    "--margin", 0.05, "--max-size", "1MiB", "--in-a-row", 1)
    sizes = [2 ** exponent for exponent in dice.sample(range(3, 21), 5)]
    for size, best in best_of_bench(collective, sizes, "-n", ranks, *cluster).items():
        run = simulate_once(ranks, *cluster, "--selector", tuning.path, build("one_call.c"),
                            collective, size)
        assert run.report["simulated_s"] <= 1.1 * best, size


def test_rules_suit_a_lone_call_or_a_loop_as_asked(build, simulate_once, tmp_path):
    rules = {calls: Tuning(tmp_path / f"{calls}.rules", "bcast", "-n", 16, *SLOW, "--margin", 0.01,
                           "--max-size", "4KiB", "--in-a-row", calls).path for calls in (1, 100)}

    def seconds(calls, tuned_for):
        return simulate_once(16, *SLOW, "--selector", rules[tuned_for], build("one_call.c"),
                             "bcast", 512, calls).report["simulated_s"]

    assert 1.2 * seconds(1, tuned_for=1) < seconds(1, tuned_for=100)
    assert 1.2 * seconds(100, tuned_for=100) < seconds(100, tuned_for=1)


def test_by_default_a_gain_for_a_lone_call_is_no_loss_in_a_loop(build, simulate_once, tmp_path):
    cluster = (*SLOW, "--set", "model.burst=8KiB")

    def seconds(*selector):
        return simulate_once(8, *cluster, "--selector", *selector, build("one_call.c"),
                             "bcast", 1024, 100).report["simulated_s"]

    def rules(name, *options):
        return Tuning(tmp_path / name, "bcast", "-n", 8, *cluster, "--selector", "openmpi",
                      "--max-size", "4KiB", *options).path

    assert seconds(rules("lone", "--in-a-row", 1)) > 1.3 * seconds("openmpi")
    assert seconds(rules("both")) <= 1.1 * seconds("openmpi")


def test_pruning_and_extrapolation_keep_the_winner_on_many_ranks(build, simulate_once, tmp_path):
    cluster = ("--platform", "torus")
    tuning = Tuning(tmp_path / "rules", "allgather", "-n", 160, *cluster, "--format", "mpich",
                    "--max-size", "16KiB")
    table = output_of(BIN / "tutti", "bench", "allgather", "-n", 160, *cluster, "--csv", "--sizes",
                      "8,512,16KiB", "--algorithm", "mpich:brucks", "--algorithm", "mpich:ring",
                      "--algorithm", "selector:mpich")
    times = {(row["algorithm"], int(row["bytes"])): float(row["seconds"])
             for row in csv.DictReader(table.splitlines())}
    for (_, size), seconds in times.items():
        chosen = tuning.algorithm("allgather", size) or "selector:mpich"
        assert times[chosen, size] <= 1.1 * seconds


def test_the_default_stays_within_the_margin_and_outside_the_sizes(tmp_path):
    def rules(*options):
        path = Tuning(tmp_path / "rules", "bcast", "-n", "4,16", *SLOW, "--selector", "smpi",
                      *options).path
        return [line for line in path.read_text().splitlines() if "->" in line]

    assert rules("--margin", 10) == []
    bounded = rules("--min-size", "1MiB", "--max-size", "1MiB")
    assert [rule.split()[:4] for rule in bounded] == \
        [["ranks>=3", "ranks<=8", "bytes>=1MiB", "bytes<2MiB"],
         ["ranks>=9", "ranks<=31", "bytes>=1MiB", "bytes<2MiB"]]


def test_a_gain_on_many_ranks_is_simulated_and_not_extrapolated(tutti, tmp_path):
    cluster = ("-n", 128, "--platform", "infiniband", "--ranks-per-host", 1,
               "--set", "scale.bandwidth=0.01")
    Tuning(tmp_path / "rules", "allgather", *cluster, "--format", "mpich", "--in-a-row", 1,
           "--min-size", "4KiB", "--max-size", "64KiB", "--report", tmp_path / "page")
    default = re.search(r'"bytes": ?65536,.*?"by_default": ?{[^}]*"seconds": ?([\d.e-]+)',
                        (tmp_path / "page").read_text())
    table = tutti("bench", "allgather", *cluster, "--csv", "--sizes", "64KiB", "--algorithm",
                  "selector:mpich").stdout
    assert float(default[1]) == pytest.approx(float(table.split(",")[-1]), rel=1e-6)


def test_a_failed_contest_leaves_the_old_files(tutti, tmp_path):
    for name in "rules", "page":
        (tmp_path / name).write_text("old")
    # The barrier can be tuned, but such a broadcast would outlast the simulated clock.
    result = tutti("tune", "barrier,bcast", "-n", 4, *SLOW, "--set", "scale.bandwidth=1e-6",
                   "--format", "mpich", "--min-size", "200GiB", "-o", "rules", "--report", "page",
                   cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    assert "bcast on 4 ranks is not tuned" in result.stderr
    assert {path.read_text() for path in tmp_path.iterdir()} == {"old"}


def test_a_tuning_resumes_from_its_results(tutti, tmp_path):
    def run(*collectives):
        result = tutti("tune", *collectives, "-n", 4, "--results", "kept", "-o", "rules",
                       cwd=tmp_path)
        return result.stdout, (tmp_path / "rules").read_text()

    run("scan")
    resumed = run("scan", "gather")
    assert resumed == (tutti("tune", "scan,gather", "-n", 4, "-o", "rules", cwd=tmp_path).stdout,
                       (tmp_path / "rules").read_text())


# A forecast adds up lone calls, and sockets' buffers would let the program's calls overlap.
UNBUFFERED = (*SLOW, "--set", "model.socket_buffer=0B")


@pytest.fixture
def solver(build, simulate_once):
    return lambda selector: simulate_once(8, *UNBUFFERED, "--selector", selector,
                                          build("solver.c")).report


def forecast_of(tuning):
    times = re.search(r"take (\S+) (\w+) by default, and (\S+) (\w+) tuned", tuning.text)
    return float(times[1]) * SECONDS[times[2]], float(times[3]) * SECONDS[times[4]]


def test_a_programs_gain_is_predicted(solver, tmp_path):
    run = tmp_path / "run.json"
    run.write_text("\ufeff" + json.dumps(solver("auto"), indent=1), newline="\r\n")
    tuning = Tuning(tmp_path / "rules", "--for", run, *UNBUFFERED, "--selector", "smpi")
    assert re.findall(r"^(\w+) on (\d+) ranks", tuning.text, re.M) == \
        [("allreduce", "4"), ("allreduce", "8"), ("bcast", "8")]

    real = solver("smpi")["simulated_s"], solver(tuning.path)["simulated_s"]
    assert real[0] > 1.5 * real[1]
    assert forecast_of(tuning) == pytest.approx(real, rel=0.1)


RUN = {"schema": 1, "ranks": 8, "simulated_s": 1, "platform": "", "collectives": []}
USE = {"collective": "bcast", "algorithm": "linear", "parameters": ""}
SIZE = {"ranks": 8, "bytes": 8, "blocking": True, "commutative": True, "calls": 1}


@pytest.mark.parametrize("content, words", [
    (b"{", "not what 'tutti run --json' writes"),
    (b"[" * 100_000, "not what"),
    (json.dumps(RUN).encode("utf-16"), "UTF-16"),
    (RUN | {"schema": 2}, "'schema' is 2"),
    (RUN | {"collectives": [USE]}, "no 'sizes'"),
    (RUN | {"collectives": [USE | {"sizes": [SIZE | {"ranks": 9}]}]}, "'ranks' is 9"),
    (RUN | {"collectives": [USE | {"sizes": [SIZE | {"bytes": -1}]}]}, "'bytes' is -1"),
    (RUN | {"collectives": [USE | {"algorithm": "mine", "sizes": [SIZE]}]}, "'mine'"),
], ids=range(8))
def test_a_bad_run_is_refused(tutti, tmp_path, content, words):
    is_raw = isinstance(content, bytes)
    (tmp_path / "run.json").write_bytes(content if is_raw else json.dumps(content).encode())
    result = tutti("tune", "--for", "run.json", "-o", "rules", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr
    assert not (tmp_path / "rules").exists()


@pytest.mark.parametrize("arguments, words", [
    ("-o rules", "-n"),
    ("-n 8,x -o rules", "'x'"),
    ("-n 4096 -o missing/rules", "missing/rules"),
    ("-n 8 -o rules bcats", "did you mean 'bcast'"),
    ("-n 8 -o rules --format openmpi gatherv", "no choice to make for gatherv"),
    ("-n 8 -o rules --format mpich --selector auto", "only with --format tutti"),
    ("-n 8 -o rules --min-size 2k --max-size 1k", "above"),
    ("-n 8 -o rules --margin nan", "'nan'"),
    ("-n 8 -o rules --platform nowhere", "nowhere"),
])
def test_bad_options_are_refused(tutti, tmp_path, arguments, words):
    result = tutti("tune", *arguments.split(), cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr
    assert list(tmp_path.iterdir()) == []
