"""MPI_Comm_spawn: what new ranks see, where they run, and what is refused."""

import pytest

from conftest import output_of

SCENES = {"merge": "0/2 1/2 0/3 1/3 2/3 ", "several": "0:a:0 1:b:1 1:b:1 "}
OPEN_MPI = ["mpiexec.openmpi", "--allow-run-as-root", "--oversubscribe", "--mca",
            "mpi_yield_when_idle", 1]


@pytest.mark.parametrize("scene", SCENES)
def test_the_answers_are_those_of_open_mpi(build, scene):
    assert output_of(*OPEN_MPI, "-n", 2, build("spawning.c", mpi="openmpi"), scene) == SCENES[scene]


@pytest.mark.parametrize("mpi", ["tutti", "openmpi"])
@pytest.mark.parametrize("scene", SCENES)
def test_new_ranks_have_a_world_and_a_parent(build, simulate, scene, mpi):
    result = simulate(2, "--strict", build("spawning.c", mpi=mpi), scene)
    assert (result.stdout, result.report["ranks"]) == (SCENES[scene], 5)
    assert "warning" not in result.stderr


@pytest.mark.parametrize("mpi", ["tutti", "mpich", "openmpi"])
def test_fortran_passes_its_lists(build, simulate, mpi):
    assert simulate(1, build("spawning.f90", mpi=mpi)).stdout == "[one,two]\n[three,]\n[,]\n"


@pytest.mark.parametrize("mpi", ["mpich", "openmpi"])
def test_the_cpp_bindings_do_not_count_as_spawning(build, simulate, tmp_path, mpi):
    source = tmp_path / "plain.cpp"
    source.write_text("#include <mpi.h>\nint main() { MPI::Init(); MPI::Finalize(); }\n")
    assert simulate(2, build(source, mpi=mpi)).report["ranks_as"] == "fibers"


def test_descendants_find_a_published_port(build, simulate):
    assert simulate(1, build("spawning.c"), "descendants").stdout == "hello "


@pytest.mark.parametrize("options, hosts", [
    ([], [3, 4, 5, 2]),
    (["--platform", "infiniband"], [0, 0, 0, 0]),
    (["--platform", "infiniband", "--set", "nodes.cores=1", "--set", "nodes.count=4"],
     [3, 3, 3, 2]),
    (["--platform", "infiniband", "--set", "nodes.cores=1"], [1, 0, 1, 0]),
])
def test_new_ranks_take_free_cores_if_there_are_any(build, simulate, options, hosts):
    result = simulate(2, *options, build("spawning.c"), "hosts")
    assert result.stdout.split() == [f"node-{host}" for host in hosts]


@pytest.mark.parametrize("options, command, count, reason", [
    ([], "no-such-program", 1, "there is no program 'no-such-program'"),
    ([], "true", 2000, "at most 1024 ranks"),
    (["--ranks-as", "fibers"], "true", 1, "add '--ranks-as processes'"),
    (["--report", "page.html"], "true", 1, "with a report"),
])
def test_a_refusal_is_an_error_at_every_rank(build, tutti, tmp_path, options, command, count,
                                             reason):
    result = tutti("run", "-n", 2, *options, build("spawning.c"), "refused", command, count,
                   cwd=tmp_path)
    assert result.returncode == 3 and reason in result.stderr
