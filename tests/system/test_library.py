"""The library of algorithms, as `tutti algorithms` and `tutti verify` show it."""

import json

import pytest

from conftest import ROOT, execute


def test_the_manual_lists_what_the_registry_holds(tutti):
    listed = tutti("algorithms", "--json").stdout
    page = execute(ROOT / "scripts" / "list_algorithms.py", input=listed)
    assert page.stdout == (ROOT / "docs" / "algorithms.md").read_text()


def test_no_name_stands_for_two_algorithms(tutti):
    entries = json.loads(tutti("algorithms", "--json").stdout)
    names = [(entry["collective"], name) for entry in entries
             for name in [entry["name"], *entry["aliases"]]]
    assert len(names) == len(set(names))


def test_one_collective_is_shown_in_full(tutti):
    text = tutti("algorithms", "bcast").stdout
    assert "smpi:scatter_LR_allgather" in text
    assert "allreduce" not in text


def test_every_algorithm_is_proved_right(tutti):
    algorithms = len(json.loads(tutti("algorithms", "--json").stdout))
    result = tutti("verify", "--ranks", "1-33")
    assert result.stdout.endswith(f"\n{algorithms} right, 0 wrong\n"), result.stdout
    assert result.returncode == 0


def test_the_verifier_says_what_right_covers(tutti):
    text = tutti("verify", "bcast=chain,segment=1KiB", "--ranks", "3").stdout
    assert "with fewer from" in text
    assert "and placements, on 3 ranks" in text


def test_all_ranks_of_an_allreduce_get_the_same_bits(build, tutti):
    program = build("same_bits.c")
    for entry in json.loads(tutti("algorithms", "allreduce", "--json").stdout):
        result = tutti("run", "-n", 11, "--algorithm", f"allreduce={entry['name']}", program)
        assert (result.returncode, result.stdout) == (0, ""), entry["name"]
        if entry["name"] == "swing_latency":
            assert "swing_latency, 1 call" in result.stderr
            assert "floating-point" in result.stderr


def test_a_restricted_algorithm_is_not_called_right_where_it_cannot_run(tutti):
    assert "not tried" in tutti("verify", "alltoall=pairwise_xor", "--ranks", "3,5-7").stdout


@pytest.mark.parametrize("arguments, word", [
    (["algorithms", "broadcast"], "bcast"),
    (["verify", "bcast=binomal"], "binomial"),
    (["verify", "--ranks", "8-1"], "8-1"),
    (["verify", "--ranks", "1-4000000000"], "1024"),
])
def test_bad_input_is_refused(tutti, arguments, word):
    result = tutti(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert word in result.stderr
