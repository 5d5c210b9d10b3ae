"""Real Open MPI and real MPICH load the exported rules, obey them, and stay correct.

With NEW_MPICH or NEW_OPENMPI set to the prefix of a later release, that is tried too.
"""

import json
import os
import re
from pathlib import Path

import pytest
from real_libraries import Call, Mpich, OpenMpi, differences, tutti_messages
from tunings import SLOW, Tuning

from conftest import PROGRAMS, execute, output_of

LIBRARIES = {"openmpi": OpenMpi, "mpich": Mpich}
LATER_RELEASES = {name: prefix for name in LIBRARIES
                  if (prefix := os.environ.get(f"NEW_{name.upper()}"))}
REDUCTIONS = ("allreduce", "reduce", "reduce_scatter", "reduce_scatter_block", "scan")
TUNED_RANKS, UNTUNED_RANKS = 6, 3


def tune(folder, name, *arguments):
    return Tuning(folder / "it's tuned", *arguments, "--format", name, "-n", TUNED_RANKS, *SLOW)


def call_of(collective, size, ranks=TUNED_RANKS):
    return Call(collective, ranks, size // 4 if collective in REDUCTIONS else size)


def settings_of(library, tuning):
    return {name.removeprefix(library.prefix): value for name, value in tuning.variables().items()}


# No collective here is a part of another in the same list.
@pytest.mark.parametrize("name, collectives", [
    ("openmpi", "bcast,reduce,alltoall,scatter,scan"),
    ("openmpi", "allgather,allreduce,reduce_scatter_block"),
    ("mpich", "allgather,allreduce,alltoall,bcast,reduce,reduce_scatter_block"),
])
def test_the_chosen_algorithm_runs_on_both_sides_of_each_crossover(build, tmp_path, name,
                                                                   collectives):
    library = LIBRARIES[name](build)
    tuning = tune(tmp_path, name, collectives, "--margin", 0.02, "--assume-commutative",
                  "--assume-same-types", "--max-size", "256KiB")
    probes = sorted({(one.collective, size) for one in tuning.ranges()
                     for size in ((one.start - 4, one.start) if one.start else (24,))})
    calls = [call_of(*probe) for probe in probes]
    chosen = []
    for (collective, size), call in zip(probes, calls):
        algorithm = tuning.algorithm(collective, size)
        chosen += tutti_messages([call], name, *[f"{collective}={algorithm}"] * bool(algorithm))
    # Other communicators keep the library's own choice.
    others = [call_of(*probe, UNTUNED_RANKS) for probe in probes]

    real = library.messages(calls + others, settings_of(library, tuning))
    assert differences(calls + others, real, chosen + tutti_messages(others, name)) == []
    assert len(differences(calls, real, tutti_messages(calls, name))) >= 4


def test_mpich_does_as_before_in_all_that_was_not_tuned(build, tmp_path):
    library = Mpich(build)
    tuning = tune(tmp_path, "mpich", "bcast", "--margin", 10)
    collectives = [*REDUCTIONS, "allgather", "allgatherv", "alltoall", "alltoallv", "alltoallw",
                   "barrier", "bcast", "exscan", "gather", "gatherv", "scatter", "scatterv",
                   "neighbor_allgather", "neighbor_allgatherv", "neighbor_alltoall",
                   "neighbor_alltoallv", "neighbor_alltoallw"]
    calls = [Call(collective, ranks, count, 0, blocking) for collective in collectives
             for ranks in (5, 8) for count in (2, 1000, 70000) for blocking in (True, False)]
    with_file = library.messages(calls, settings_of(library, tuning))
    assert all(with_file)
    assert differences(calls, with_file, library.messages(calls)) == []


def run_under(tuning, launcher, *command):
    """Five ranks on what MPICH takes for two nodes: no power of two, and not the tuned count."""
    variables = {"OMPI_MCA_mpi_yield_when_idle": "1", "OMPI_MCA_btl": "self,vader",
                 "OMPI_MCA_pml": "ob1", "UCX_TLS": "self,sm", "MPIR_CVAR_NUM_CLIQUES": "2"}
    return execute(*launcher, "-n", 5, *command, env=os.environ | variables | tuning.variables())


@pytest.fixture(scope="module")
def real_run(build):
    def run(name, tuning, sources, *arguments):
        program = build(*sources, PROGRAMS / "ucx_yields.c", "-rdynamic", mpi=name)
        return run_under(tuning, LIBRARIES[name].launcher, program, *arguments)

    return run


@pytest.fixture(scope="module")
def collcheck(real_run):
    sources = sorted((PROGRAMS / "collcheck").glob("*.c"))
    return lambda name, tuning, collective: real_run(name, tuning, sources, collective)


@pytest.mark.parametrize("name, collectives", [
    ("openmpi", ["allreduce", "bcast"]),
    ("mpich", ["allreduce", "reduce_scatter"]),
])
def test_any_op_datatype_and_count_stays_right(collcheck, tmp_path, name, collectives):
    tuning = tune(tmp_path, name, *collectives, "--margin", 0.02)
    for collective in collectives:
        assert any(one.algorithm for one in tuning.ranges() if one.collective == collective)
        result = collcheck(name, tuning, collective)
        assert (result.returncode, result.stdout) == (0, "ok\n"), result.stderr


def test_assuming_commutative_ops_does_break_others(collcheck, tmp_path):
    tuning = tune(tmp_path, "openmpi", "allreduce", "--margin", 0.02, "--assume-commutative")
    assert "only if every reduction's op is commutative" in tuning.text
    assert "FAIL allreduce noncommutative" in collcheck("openmpi", tuning, "allreduce").stdout


UNTIDY = "allgather,alltoall,barrier,bcast"


@pytest.fixture(scope="module")
def default_rules(tmp_path_factory):
    return {name: tune(tmp_path_factory.mktemp(name), name, UNTIDY + more, "--margin", 0.02,
                       "--max-size", "64KiB")
            for name, more in (("openmpi", ",allgatherv,gather,scatter"), ("mpich", ""))}


@pytest.mark.parametrize("name", LIBRARIES)
def test_default_rules_keep_untidy_calls_right(real_run, default_rules, name):
    assert any(one.algorithm for one in default_rules[name].ranges() if one.collective == "bcast")
    result = real_run(name, default_rules[name], ["untidy_calls.c"])
    assert (result.returncode, result.stdout) == (0, "ok\n"), result.stderr


@pytest.mark.parametrize("name, prefix", LATER_RELEASES.items())
def test_default_rules_suit_a_later_release(default_rules, tmp_path, name, prefix):
    commands = Path(prefix) / "bin"
    launcher = [commands / "mpiexec", *LIBRARIES[name].launcher[1:]]
    for sources, arguments in (([PROGRAMS / "untidy_calls.c"], []),
                               (sorted((PROGRAMS / "collcheck").glob("*.c")), ["barrier"])):
        output_of(commands / "mpicc", *sources, PROGRAMS / "ucx_yields.c", "-rdynamic",
                  f"-Wl,-rpath,{prefix}/lib", "-o", tmp_path / "program",
                  env=os.environ | {"OMPI_CC": "cc", "MPICH_CC": "cc"})
        result = run_under(default_rules[name], launcher, tmp_path / "program", *arguments)
        assert (result.returncode, result.stdout) == (0, "ok\n"), result.stderr


# With no cases, pytest would report it as skipped.
test_default_rules_suit_a_later_release.__test__ = bool(LATER_RELEASES)


def test_mpichs_barrier_has_a_name_that_all_releases_know(default_rules):
    tree = json.loads(default_rules["mpich"].path.read_text())
    assert list(tree["collective=barrier"]) == ["algorithm=MPIR_Barrier_allcomm_nb"]


@pytest.mark.parametrize("name, versions", [("openmpi", "Open MPI 4.1 to 6.0"),
                                            ("mpich", "MPICH 3.4 to 5.0")])
def test_the_file_and_the_output_name_the_versions(default_rules, name, versions):
    assert versions in default_rules[name].text
    assert versions in default_rules[name].path.read_text()


def test_the_command_switches_off_what_outranks_the_rules(default_rules):
    assert default_rules["openmpi"].variables()["OMPI_MCA_coll"] == "^han,hcoll,ucc"


def test_assuming_valid_types_does_break_other_programs(real_run, tmp_path):
    tuning = tune(tmp_path, "openmpi", "allgatherv", "--margin", 0.02, "--max-size", "1KiB",
                  "--assume-valid-types")
    assert "right only if" in tuning.text and "right only if" in tuning.path.read_text()
    result = real_run("openmpi", tuning, ["untidy_calls.c"], "allgatherv_unset_type")
    assert "Segmentation fault" in result.stderr


def test_strict_is_the_default(tmp_path):
    usual, strict = (tune(tmp_path, "openmpi", "bcast", "--max-size", "8KiB", *more).text
                     for more in ([], ["--strict"]))
    assert usual == strict


@pytest.mark.parametrize("option, collective", [("--assume-commutative", "allreduce"),
                                                ("--assume-same-types", "bcast")])
def test_the_printed_gain_of_an_assumption_is_the_one_that_it_brings(tmp_path, option, collective):
    one_size = (collective, "--min-size", "64KiB", "--max-size", "64KiB")
    without, assumed = (tune(tmp_path, "openmpi", *one_size, *more) for more in ([], [option]))

    def gain(tuning):
        found = re.search(r"([\d.]+)x +openmpi:", tuning.text)
        return float(found[1]) if found else 1

    promised = re.search(rf"{option} would gain a further:\n  up to ([\d.]+)x for {collective}",
                         without.text)
    assert float(promised[1]) == pytest.approx(gain(assumed) / gain(without), rel=0.02)
    assert f"{option} would gain" not in assumed.text


def test_brucks_allgather_has_the_radix_two(tmp_path):
    tuning = Tuning(tmp_path / "rules", "allgather", "--format", "openmpi", "--assume-same-types",
                    "-n", 33, "--platform", "ethernet", "--ranks-per-host", 1,
                    "--min-size", "2KiB", "--max-size", "2KiB")
    rules = re.findall(r"\d+ (\d+ \d+) \d+ +# openmpi:bruck", tuning.path.read_text())
    assert set(rules) == {"2 2"}
