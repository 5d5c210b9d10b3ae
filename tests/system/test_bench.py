"""`tutti bench` gives the times of a real program that makes the same call."""

import csv
import random
import re
import subprocess

import pytest
from conftest import BIN, execute


def rows_of(result):
    assert result.returncode == 0, result.stderr
    return list(csv.DictReader(result.stdout.splitlines()))


@pytest.mark.parametrize("collective", ["bcast", "allreduce", "alltoall", "allgather"])
def test_times_equal_those_of_a_program(build, tutti, simulate, collective):
    rows = rows_of(tutti("bench", collective, "-n", 12, "--sizes", "8,96KiB", "--csv"))
    assert len(rows) > 10
    for row in rows:
        run = simulate(12, "--algorithm", f"{collective}={row['algorithm']}", build("one_call.c"),
                       collective, row["bytes"])
        assert float(row["seconds"]) == pytest.approx(run.report["simulated_s"], abs=1e-12), row


def test_a_selector_whose_choice_falls_back_has_the_time_of_a_run(build, tutti, simulate_once):
    cluster = ("--platform", "infiniband")
    (row,) = rows_of(tutti("bench", "alltoall", "-n", 24, *cluster, "--algorithm", "selector:mpich",
                           "--sizes", "128KiB", "--csv"))
    run = simulate_once(24, *cluster, "--selector", "mpich", build("one_call.c"), "alltoall",
                        row["bytes"])
    assert "power of two" in run.report["collectives"][0]["note"]
    assert float(row["seconds"]) == pytest.approx(run.report["simulated_s"], abs=1e-12)


def test_csv_has_its_columns_and_keeps_parameters_in_one_field(tutti):
    result = tutti("bench", "bcast", "-n", 9, "--sizes", "1KiB", "--algorithm", "knomial,k=3",
                   "--csv")
    assert result.stdout.startswith("collective,algorithm,ranks,bytes,seconds\n")
    (row,) = rows_of(result)
    assert (row["algorithm"], row["ranks"], row["bytes"]) == ("knomial,k=3", "9", "1024")


def test_table_marks_the_fastest_and_explains_gaps(tutti):
    arguments = ["bench", "alltoall", "-n", 6, "--sizes", "1MiB"]
    times = {row["algorithm"]: float(row["seconds"]) for row in rows_of(tutti(*arguments, "--csv"))}
    table = tutti(*arguments)
    marked = {line.split()[0] for line in table.stdout.splitlines() if line.endswith("*")}
    assert marked == {name for name, time in times.items() if time == min(times.values())}
    assert "pairwise_xor" not in times
    assert "pairwise_xor: " in table.stderr


@pytest.mark.parametrize("arguments, word", [
    (["broadcast", "-n", 4], "bcast"),
    (["bcast", "-n", 4, "--algorithm", "binomal"], "binomial"),
    (["bcast", "-n", 4, "--sizes", "8,lots"], "lots"),
    (["bcast", "-n", 4, "--sizes", "-8"], "--sizes"),
    (["bcast", "-n", 4, "--cvs"], "--csv"),
])
def test_bad_input_is_refused(tutti, arguments, word):
    result = tutti("bench", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert word in result.stderr


def seconds_of(tutti, collective, *options):
    result = tutti("bench", collective, "--csv", *options)
    assert result.returncode == 0, result.stderr
    return float(result.stdout.split(",")[-1])


@pytest.mark.parametrize("seed", range(8))
def test_skipped_rounds_stay_near_the_exact_time(tutti, seed):
    chance = random.Random(seed)
    collective = chance.choice(["allgather", "allreduce", "reduce_scatter_block"])
    options = ["-n", chance.randrange(200, 400), "--algorithm", "ring",
               "--platform", chance.choice(["infiniband", "ethernet", "dragonfly", "torus"]),
               "--ranks-per-host", chance.choice([1, 2, 4]),
               "--sizes", chance.choice(["64", "16KiB", "1MiB"])]
    assert seconds_of(tutti, collective, *options) == pytest.approx(
        seconds_of(tutti, collective, *options, "--tolerance", 0), rel=0.005)


def test_the_first_pace_of_a_ring_of_full_nodes_is_not_taken_for_its_last(tutti):
    """That would add 30%. The length of the first phase is chaotic, which is worth 4%."""
    options = ["-n", 640, "--platform", "infiniband", "--algorithm", "ring", "--sizes", "512"]
    assert seconds_of(tutti, "allgather", *options) == pytest.approx(
        seconds_of(tutti, "allgather", *options, "--tolerance", 0), rel=0.06)


def test_a_long_bench_says_so_and_shows_rows_as_they_finish():
    command = [BIN / "tutti", "bench", "alltoall", "-n", "8192", "--sizes", "8", "--jobs", "1",
               "--algorithm", "two_level", "--algorithm", "pairwise_xor",
               "--platform", "infiniband"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as bench:
        try:
            assert bench.stderr.readline().startswith("tutti: this will take about")
            assert re.fullmatch(r"  two_level: [\d.]+ .s for 8 B\n", bench.stderr.readline())
        finally:
            bench.kill()


def test_what_would_not_fit_the_memory_is_not_started():
    result = execute("prlimit", f"--as={2 << 30}", BIN / "tutti", "bench", "alltoall", "-n", 4096,
                     "--sizes", 8, "--algorithm", "linear", "--algorithm", "mesh_3d", "--csv",
                     "--platform", "infiniband")
    assert "linear: failed at 8 B: it needs about 8.8 GiB of memory" in result.stderr
    assert "alltoall,mesh_3d,4096,8," in result.stdout
