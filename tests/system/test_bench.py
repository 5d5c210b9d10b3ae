"""`tutti bench` gives the times of a real program that makes the same call."""

import csv

import pytest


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
