"""MPI's files and their cost, and the tool interface."""

import resource

import pytest

from conftest import execute
from test_mpi import cluster

SELF_CHECKING = ["files", "file_views"]


@pytest.fixture
def folder(tmp_path):
    """Where a program writes. It must delete all that it made."""
    path = tmp_path / "files"
    path.mkdir()
    yield path
    assert list(path.iterdir()) == []


@pytest.mark.parametrize("name", SELF_CHECKING)
def test_programs_pass_under_mpich(build, folder, name):
    result = execute("mpiexec.mpich", "-n", 3, build(f"mpi/{name}.c", mpi="mpich"), cwd=folder)
    assert result.stdout == "ok\n", result.stderr


@pytest.mark.parametrize("name, ranks", [("files", 3), ("files", 70), ("file_views", 5)])
def test_programs_pass(build, simulate, folder, name, ranks):
    assert simulate(ranks, build(f"mpi/{name}.c", mpi="mpich"), cwd=folder).stdout == "ok\n"


def test_failures_reach_every_rank_and_hang_none(build, simulate, folder):
    assert simulate(3, build("mpi/file_failures.c"), cwd=folder).stdout == "ok\n"


def test_views_end_and_scale_as_the_standard_says(build, simulate, folder):
    assert simulate(5, build("mpi/file_views.c"), cwd=folder).stdout == "ok\n"


def spans(result):
    """Each rank's start and end."""
    return [tuple(map(float, line.split())) for line in result.stdout.splitlines() if line != "ok"]


@pytest.mark.parametrize("how, ranks, hosts, size", [
    ("independent", 1, 1, 0),
    ("independent", 4, 4, 1 << 20),
    ("independent", 4, 1, 1 << 20),
    ("own", 40, 40, 1 << 18),
    ("overlapped", 1, 1, 1 << 22),
    ("collective", 4, 4, 1 << 20),
])
def test_a_write_costs_what_the_model_says(build, simulate, tmp_path, folder, how, ranks, hosts,
                                           size):
    result = simulate(ranks, "--platform", cluster(tmp_path, hosts), build("mpi/file_costs.c"), how,
                      size, cwd=folder)
    latency, of_all, of_host = (float(result.report["parameters"][f"storage_{name}"])
                                for name in ("latency_s", "bandwidth_Bps", "host_bandwidth_Bps"))
    expected = [latency + max((turn + 1) * size / of_all, (turn // hosts + 1) * size / of_host)
                for turn in range(ranks)]
    last_start = max(start for start, _ in spans(result))
    slack = 50e-6 if how == "collective" else 2e-6  # a barrier; the ranks' starts
    ends = sorted(end - last_start for _, end in spans(result))
    assert ends == pytest.approx(expected, abs=slack)
    assert result.report["bytes"] == 0


def test_the_file_system_can_be_described(build, simulate, tutti, folder):
    program = build("mpi/file_costs.c")
    result = simulate(2, "--cfg", "io/latency:3ms,io/bandwidth:1MBps,io/host-bandwidth:800kBps",
                      program, "independent", 4000, cwd=folder)
    durations = sorted(end - start for start, end in spans(result))
    assert durations == pytest.approx([0.003 + 0.005, 0.003 + 0.008], abs=2e-6)
    refused = tutti("run", "-n", 1, "--cfg", "io/bandwidth:0", program)
    assert refused.returncode == 2 and "above zero" in refused.stderr


@pytest.mark.parametrize("how", ["independent", "own"])
def test_there_may_be_more_ranks_than_descriptors(build, simulate, folder, how):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    result = simulate(500, build("mpi/file_costs.c"), how, 64, cwd=folder, preexec_fn=limit)
    assert len(spans(result)) == 500


def test_control_variables_are_the_models_parameters(build, simulate):
    def values(pairs):
        def value(text):
            try:
                return float(text)
            except ValueError:
                return text
        return {name: value(text) for name, text in pairs}

    program = build("mpi/tools.c", mpi="mpich")
    assert execute("mpiexec.mpich", "-n", 1, program).returncode == 0
    result = simulate(1, "--model", "smpi", program)
    shown = values(line.split(" ", 1) for line in result.stdout.splitlines())
    assert shown == values(result.report["parameters"].items())
    assert shown["eager_limit_bytes"] == 65536
