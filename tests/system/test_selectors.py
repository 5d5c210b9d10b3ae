"""Rule files choose algorithms, and the summary says what ran."""

import pytest
from real_libraries import Call, tutti_messages

from conftest import ROOT

RULES = """tutti-rules 1
base smpi

[bcast]
ranks<4              -> linear
bytes>=1KiB          -> knomial,k=3  # the first rule that fits
[alltoall]
otherwise            -> pairwise_xor
"""


@pytest.fixture
def choice(build, simulate, tmp_path):
    def run(rules, ranks, collective, size, *options):
        (tmp_path / "my.rules").write_bytes(rules.encode())
        result = simulate(ranks, "--selector", tmp_path / "my.rules", *options, build("one_call.c"),
                          collective, size)
        (use,) = result.report["collectives"]
        assert use["note"] in result.stderr
        return use

    return run


@pytest.mark.parametrize("rules", [
    RULES,
    "\ufeff" + RULES.replace("\n", "\r\n"),
    RULES.replace("bytes>=1KiB", "\tbytes >= 1 KiB").replace("k=3", " k = 3").rstrip(),
], ids=["clean", "windows", "typed"])
def test_the_first_rule_that_fits_wins_and_the_base_takes_the_rest(choice, rules):
    assert choice(rules, 3, "bcast", 1024)["algorithm"] == "linear"
    assert choice(rules, 4, "bcast", 1024)["parameters"] == "k=3"
    assert choice(rules, 4, "bcast", 1020)["algorithm"] == "binomial"


def test_a_forced_algorithm_beats_the_rules(choice):
    assert choice(RULES, 3, "bcast", 8, "--algorithm", "bcast=chain")["algorithm"] == "chain"


def test_an_algorithm_that_cannot_take_a_call_falls_back_and_says_so(choice):
    assert choice(RULES, 8, "alltoall", 8)["algorithm"] == "pairwise_xor"
    use = choice(RULES, 6, "alltoall", 8)
    assert use["algorithm"] != "pairwise_xor"
    assert use["asked_for"] == "pairwise_xor"
    assert "power of two" in use["note"]


def test_a_degenerate_mesh_is_named(choice):
    use = choice(RULES, 13, "alltoall", 8, "--algorithm", "alltoall=smpi:2dmesh")
    assert use["algorithm"] == "mesh_2d"
    assert "degenerate mesh of 13 × 1" in use["note"]


@pytest.mark.parametrize("selector",
                         ["auto", "basic", "smpi", "openmpi", "mpich", "ompi", "mvapich2", "impi"])
def test_built_in_selectors_are_valid_rule_files(build, simulate, selector):
    path = ROOT / "src" / "coll" / "selectors" / f"{selector}.rules"
    by_name, by_file = (simulate(7, "--selector", given, build("overlap.c"))
                        for given in (selector, path))
    assert by_name.stdout == "ok\n"
    assert by_name.report == by_file.report


def test_auto_sends_few_messages_for_each_of_many_ranks():
    ranks = 2048
    calls = [Call(collective, ranks, 1) for collective in (
        "allgather", "allreduce", "barrier", "bcast", "exscan", "gather", "reduce", "scan",
        "scatter")]
    for call, messages in zip(calls, tutti_messages(calls, "auto")):
        assert ranks - 1 <= messages.total() <= 5 * ranks * ranks.bit_length(), call


@pytest.mark.parametrize("rules, words", [
    ("", ["empty", "tutti-rules 1"]),
    ("[bcast]\n", [":1:", "tutti-rules 1"]),
    ("tutti-rules 2\n", [":1:", "version 2"]),
    ("tutti-rules 1\n[broadcast]\n", [":2:", "broadcast", "bcast"]),
    ("tutti-rules 1\n[bcast]\nrank<4 -> linear\n", [":3:", "did you mean 'ranks'"]),
    ("tutti-rules 1\n[bcast]\nbytes<4KiBs -> linear\n", [":3:", "4KiBs"]),
    ("tutti-rules 1\n[bcast]\nranks<4 linear\n", [":3:", "->"]),
    ("tutti-rules 1\n[scan]\notherwise -> chian\n", [":3:", "did you mean 'chain'"]),
    ("tutti-rules 1\n[bcast]\notherwise -> knomial,k=1\n", [":3:", "from 2"]),
    ("tutti-rules 1\n[alltoallv]\nbytes<8 -> linear\n", [":3:", "no common 'bytes'"]),
    ("tutti-rules 1\nbase mine\n", [":2:", "mine", "auto"]),
])
def test_a_bad_rule_file_is_refused_with_its_line(build, tutti, tmp_path, rules, words):
    (tmp_path / "my.rules").write_text(rules)
    result = tutti("run", "-n", 2, "--selector", tmp_path / "my.rules", build("tally.c"))
    assert (result.returncode, result.stdout) == (2, "")
    assert [word for word in ["my.rules", *words] if word not in result.stderr] == []
