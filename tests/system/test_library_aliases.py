"""Open MPI's and MPICH's names, and their selectors, send those libraries' very messages.

The aliases that are marked exact take turns: the commit's hash picks a tenth of them, and
TUTTI_TURN=0 to 9 picks another. With TUTTI_WIDE=1 all of them run, on more ranks and sizes, which
takes some minutes.
"""

import os
import shutil

import pytest
from conftest import ROOT, execute
from real_libraries import Call, Mpich, OpenMpi, differences, exact_aliases, tutti_messages

WIDE = bool(os.environ.get("TUTTI_WIDE"))
RANKS = (2, 3, 4, 5, 6, 7, 8, 12, 13, 16) if WIDE else (2, 4, 7, 8)
COUNTS = (0, 1, 5, 1003, 1680, 70001)
ROOTED = ("bcast", "gather", "gatherv", "reduce", "scatter", "scatterv")

TURNS = 10

# Debian 12's Open MPI 4.1 and MPICH 4.0 do not have these yet, so they take no turn.
NEWER = {
    "allgather": {"mpich:k_brucks", "mpich:recexch_doubling", "mpich:recexch_halving",
                  "openmpi:direct-messaging", "openmpi:sparbit"},
    "allgatherv": {"openmpi:sparbit"},
    "allreduce": {"mpich:k_reduce_scatter_allgather", "mpich:recexch", "mpich:ring", "mpich:tree",
                  "openmpi:allgather_reduce"},
    "alltoall": {"mpich:k_brucks"},
    "barrier": {"mpich:k_dissemination", "mpich:recexch", "mpich:tsp_k_dissemination",
                "mpich:tsp_recexch"},
    "bcast": {"mpich:pipelined_tree", "mpich:tree"},
    "reduce": {"openmpi:knomial"},
}

# An alias, Tutti's parameters, and the library's settings that mean the same.
TUNED = [
    ("bcast", "openmpi:chain", "chains=3,segment=1000",
     {"coll_tuned_bcast_algorithm_chain_fanout": 3,
      "coll_tuned_bcast_algorithm_segmentsize": 1000}),
    ("reduce", "mpich:tsp_tree", "k=3,segment=1000",
     {"IREDUCE_TREE_KVAL": 3, "IREDUCE_TREE_PIPELINE_CHUNK_SIZE": 1000}),
    ("bcast", "openmpi:split_binary_tree", "segment=400",
     {"coll_tuned_bcast_algorithm_segmentsize": 400}),
    ("bcast", "openmpi:knomial", "k=3", {"coll_tuned_bcast_algorithm_knomial_radix": 3}),
    ("reduce", "openmpi:in-order_binary", "segment=1000",
     {"coll_tuned_reduce_algorithm_segmentsize": 1000}),
    ("gather", "openmpi:linear_sync", "first_segment=1000",
     {"coll_tuned_gather_algorithm_segmentsize": 1000}),
    ("bcast", "mpich:tsp_ring", "segment=1000", {"IBCAST_RING_CHUNK_SIZE": 1000}),
    ("scatter", "mpich:tsp_tree", "k=3", {"ISCATTER_TREE_KVAL": 3}),
]

# Forced, these fail or give wrong data in the library itself on other calls.
TAKES_ONLY = {
    "openmpi:two_proc": lambda call: call.ranks == 2,
    "mpich:tsp_scatterv_recexch_allgatherv":
        lambda call: call.root == 0 or call.count % call.ranks == 0,
}

# These are marked exact, but are so only on these calls. The first three treat an empty call
# differently. The last two go on to MPICH's non-blocking defaults, where Tutti has the blocking.
EXACT_ONLY = {
    ("allreduce", "mpich:recursive_doubling"): lambda call: call.count > 0,
    ("neighbor_allgather", "openmpi:basic"): lambda call: call.count > 0,
    ("neighbor_alltoall", "openmpi:basic"): lambda call: call.count > 0,
    ("allreduce", "mpich:sched_naive"): lambda call: call.count <= 512,
    ("reduce_scatter_block", "mpich:sched_noncommutative"): lambda call: call.ranks in (2, 4, 8),
}

SELECTED = ("allgather", "allgatherv", "allreduce", "alltoall", "alltoallv", "alltoallw", "barrier",
            "bcast", "exscan", "gather", "gatherv", "reduce", "reduce_scatter",
            "reduce_scatter_block", "scan", "scatter", "scatterv")


def this_turn():
    commit = shutil.which("git") and execute("git", "-C", ROOT, "rev-parse", "HEAD")
    usual = int(commit.stdout, 16) if commit and commit.returncode == 0 else 0
    return int(os.environ.get("TUTTI_TURN", usual)) % TURNS


def pytest_generate_tests(metafunc):
    if metafunc.function is test_an_exact_alias_sends_the_librarys_messages:
        cases = [case for case in exact_aliases() if not case[1].startswith("smpi:")]
        if not WIDE:
            cases = [case for case in cases if case[1] not in NEWER.get(case[0], ())]
            cases = cases[this_turn()::TURNS]
        metafunc.parametrize("collective, alias", cases)


@pytest.fixture(scope="module")
def libraries(build):
    return {library.name: library(build) for library in (OpenMpi, Mpich)}


def calls_of(collective, counts=COUNTS, blocking=True):
    return [Call(collective, ranks, count, root, blocking)
            for ranks in RANKS
            for count in ((0,) if collective == "barrier" else counts)
            if count > 0 or blocking or collective == "barrier"
            for root in (sorted({0, 1, ranks - 2}) if collective in ROOTED else (0,))]


def assert_same(calls, real, simulated):
    assert any(real), "the library's messages were not seen"
    wrong = differences(calls, real, simulated)
    assert not wrong, f"{len(wrong)} of {len(calls)} calls differ\n" + "\n".join(wrong[:10])


def compare_forced(libraries, collective, alias, parameters=(), settings=None):
    name, algorithm = alias.split(":")
    library = libraries[name]
    forcing = library.forcing(collective, algorithm)
    if forcing is None:
        assert alias in NEWER.get(collective, ()), f"{name} has no algorithm {algorithm}"
        pytest.skip(f"the installed version has no {alias}")
    calls = calls_of(collective, blocking=library.is_blocking(algorithm))
    calls = list(filter(TAKES_ONLY.get(alias) or EXACT_ONLY.get((collective, alias)), calls))
    forced = ",".join([f"{collective}={alias}", *parameters])
    assert_same(calls, library.messages(calls, forcing | (settings or {})),
                tutti_messages(calls, name, forced))


def test_an_exact_alias_sends_the_librarys_messages(libraries, collective, alias):
    compare_forced(libraries, collective, alias)


@pytest.mark.parametrize("collective, alias, parameters, settings",
                         TUNED if WIDE else TUNED[:2])
def test_parameters_mean_what_the_librarys_do(libraries, collective, alias, parameters, settings):
    compare_forced(libraries, collective, alias, [parameters], settings)


@pytest.mark.parametrize("name", ["openmpi", "mpich"])
@pytest.mark.parametrize("collectives", [(one,) for one in SELECTED] if WIDE else [SELECTED],
                         ids=lambda collectives: collectives[0] if WIDE else "all")
def test_a_selector_chooses_as_its_library_does(libraries, name, collectives):
    powers = [2 ** exponent for exponent in range(1, 21)]
    counts = [1] + [power - less for power in powers for less in (1, 0)] if WIDE else COUNTS
    calls = [call for collective in collectives for call in calls_of(collective, counts)
             if call.root < 2]
    assert_same(calls, libraries[name].messages(calls), tutti_messages(calls, name))


@pytest.mark.parametrize("alias", ["scatter_allgather", "scatter_allgather_ring"])
def test_a_broadcast_of_fewer_elements_than_ranks_falls_back(build, simulate_on_both, libraries,
                                                             alias):
    """The library gets two bytes, and Tutti two integers."""
    library = libraries["openmpi"]
    (real,) = library.messages([Call("bcast", 4, 2)], library.forcing("bcast", alias))
    run = simulate_on_both(4, "--algorithm", f"bcast=openmpi:{alias}", build("one_call.c"),
                           "bcast", 8)
    assert run.report["messages"] == real.total() == 3


def test_different_algorithms_are_told_apart(libraries):
    calls = [Call("bcast", 4, 100)]
    real = libraries["mpich"].messages(calls, libraries["mpich"].forcing("bcast", "binomial"))
    assert real == [{(0, 2, 100): 1, (0, 1, 100): 1, (2, 3, 100): 1}]
    assert differences(calls, real, tutti_messages(calls, "mpich", "bcast=binomial,first=near"))
