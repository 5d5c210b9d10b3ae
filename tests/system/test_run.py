"""The command line of `tutti run`, and what it reports."""

import json
import os

import pytest


def test_report_counts_the_programs_messages_and_calls(build, simulate):
    result = simulate(6, "--model", "smpi", "--algorithm", "bcast=binomial", build("tally.c"))
    report = result.report
    assert (report["schema"], report["ranks"], report["ranks_as"]) == (1, 6, "fibers")
    # Two trees of 5 edges and 5 sends. Making the communicator does not count.
    assert (report["messages"], report["bytes"]) == (15, 2 * 5 * 100 + 5 * 4)
    assert [(use["collective"], use["algorithm"], use["calls"])
            for use in report["collectives"]] == [("bcast", "binomial", 2)]
    assert report["collectives"][0]["sizes"] == \
        [{"ranks": 6, "bytes": 100, "blocking": True, "commutative": True, "calls": 2}]
    clock_cost = float(report["parameters"]["clock_cost_s"])
    assert report["simulated_s"] == pytest.approx(float(result.stdout.split()[-1]) + clock_cost)
    assert "binomial, 2 calls" in result.stderr


def test_runs_without_computation_repeat_exactly(build, simulate):
    first, second = (simulate(50, build("tally.c")) for _ in range(2))
    assert (first.stdout, first.stderr, first.report) == (second.stdout, second.stderr,
                                                          second.report)


def test_the_programs_arguments_reach_it_as_typed(build, simulate):
    words = ["-n", "3", "--help", "two words", "", "--", "$HOME", "run", "--json=x", "[a,b]"]
    lines = simulate(1, build("tally.c"), *words).stdout.splitlines()
    assert lines[:-1] == [f"[{word}]" for word in words]


def test_a_program_is_found_in_the_working_directory(build, simulate, tmp_path):
    (tmp_path / "bench").symlink_to(build("tally.c"))
    assert simulate(2, "bench", cwd=tmp_path).stdout.startswith("from 1\n")


def test_computation_is_charged_unless_switched_off(build, tutti):
    def elapsed(*options):
        return float(tutti("run", "-n", 2, *options, build("compute.c")).stdout)

    # No processor does a million dependent additions in 100 µs.
    assert elapsed() > 1e-4
    assert elapsed("--core-speed", "1e-5") > 10
    assert elapsed("--compute", "none") == 1e-8


@pytest.mark.parametrize("options, words", [
    (["-n", "0"], ["-n", "'0'", "4194304"]),
    (["-n", "5000000"], ["4194304"]),
    (["-n", "four"], ["four"]),
    ([], ["-n"]),
    (["-n", "2", "--platfrom", "a.xml"], ["--platfrom", "did you mean '--platform'"]),
    (["-n", "2", "--compute", "fast"], ["fast", "measured", "none"]),
    (["-n", "2", "--tolerance", "nan"], ["--tolerance", "nan"]),
    (["-n", "2", "--tolerance", "-1"], ["--tolerance"]),
    (["-n", "2", "--time-limit", "5 parsecs"], ["--time-limit", "parsecs"]),
    (["-n", "2", "--stack-size", "12"], ["--stack-size"]),
    (["-n", "2", "--algorithm", "bcast=binomal"], ["binomal", "binomial"]),
    (["-n", "2", "--algorithm", "broadcast=binomial"], ["broadcast", "bcast"]),
    (["-n", "2", "--platform", "absent.xml"], ["absent.xml"]),
    (["-n", "2", "--json", "absent/run.json"], ["absent/run.json"]),
    (["-n", "2", "--json", "."], ["folder"]),
])
def test_bad_options_are_refused_before_the_program_runs(build, tutti, options, words):
    result = tutti("run", *options, build("tally.c"))
    assert (result.returncode, result.stdout) == (2, "")
    assert [word for word in words if word not in result.stderr] == []


@pytest.mark.parametrize("arguments, words", [
    ([], ["run", "bench"]),
    (["rnu"], ["rnu", "did you mean 'run'"]),
    (["run", "-n", "2"], ["no program"]),
    (["run", "-n", "2", "no-such-program"], ["no-such-program"]),
])
def test_bad_commands_are_refused(tutti, arguments, words):
    result = tutti(*arguments)
    assert result.returncode == 2
    assert [word for word in words if word not in result.stderr] == []


def test_json_goes_to_any_name_and_leaves_nothing_else(build, tutti, tmp_path):
    name = os.fsdecode(b"r\xe9sultat 1.json")
    (tmp_path / name).write_text("old")
    assert tutti("run", "-n", "010", "--json", name, build("tally.c"), cwd=tmp_path).returncode == 0
    assert os.listdir(tmp_path) == [name]
    assert json.loads((tmp_path / name).read_text())["ranks"] == 10
