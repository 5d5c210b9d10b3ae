"""OpenMP and plain threads on fibers: their results, their time, and what still needs processes."""

import json
import os
import statistics

import pytest

from conftest import PROGRAMS, output_of

NODES = ["--platform", "infiniband", "--ranks-per-host", 1, "--set"]

# In units of work on four cores. The program says what each scene does.
SCENES = {"static": 6, "dynamic": 3, "guided": 6, "barriers": 4, "critical": 5, "ordered": 6,
          "diamond": 5, "overlap": 4, "mutex": 4}


@pytest.fixture(autouse=True)
def no_openmp_variables(monkeypatch):
    for name in [name for name in os.environ if name.startswith("OMP_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def run(tutti, tmp_path):
    """run(2, *options, program): a run that must succeed, with --json as `report`."""

    def run_ranks(ranks, *arguments):
        result = tutti("run", "-n", ranks, "--json", tmp_path / "run.json", *arguments)
        assert result.returncode == 0, result.stdout + result.stderr
        result.report = json.loads((tmp_path / "run.json").read_text())
        return result

    return run_ranks


@pytest.fixture(scope="module", params=["g++", "clang++"])
def constructs(request, tmp_path_factory):
    program = tmp_path_factory.mktemp("openmp") / "constructs"
    output_of("mpicxx.mpich", f"-cxx={request.param}", "-fopenmp", "-DMPICH_SKIP_MPICXX",
              PROGRAMS / "threads/constructs.cpp", "-o", program, "-latomic")
    return program


@pytest.fixture
def timed(build):
    return build("threads/timed.c", "-fopenmp")


# LLVM 14's own runtime gets lastprivate wrong when threads steal chunks.
@pytest.mark.parametrize("constructs", ["g++"], indirect=True)
def test_constructs_pass_with_the_real_runtime(constructs, monkeypatch):
    monkeypatch.setenv("OMP_WAIT_POLICY", "passive")
    assert output_of("mpiexec.mpich", "-n", 1, constructs, 1) == "ok\n"


@pytest.mark.parametrize("seed, compute, cores", [(1, "none", 4), (2, "measured", 8),
                                                  (3, "measured", 3)])
def test_constructs_pass_on_fibers(constructs, run, seed, compute, cores):
    result = run(3, *NODES, f"nodes.cores={cores}", "--compute", compute, constructs, seed)
    assert (result.stdout, result.report["ranks_as"]) == ("ok\n", "fibers")


def test_fortran_agrees_with_the_real_runtime(build, run):
    program = build("threads/constructs.f90", "-fopenmp", mpi="mpich")
    result = run(2, "--ranks-as", "fibers", program)
    assert result.stdout == output_of("mpiexec.mpich", "-n", 2, program) == "5 3 3 384 200 60\n"


def test_plain_threads_do_as_real_ones(build, run):
    program = build("threads/posix.cpp", "-O0", "-pthread", "-DMPICH_SKIP_MPICXX", mpi="mpich")
    assert output_of("mpiexec.mpich", "-n", 1, program) == "ok\n"
    for compute in ("none", "measured"):
        assert run(3, "--ranks-as", "fibers", "--compute", compute, program).stdout == "ok\n"


def times_of(result):
    return [float(word) for word in result.stdout.split()]


def medians_of(result, scenes):
    return [statistics.median(times_of(result)[scene::scenes]) for scene in range(scenes)]


def test_declared_work_takes_the_time_of_its_schedule(timed, run):
    result = run(2, *NODES, "nodes.cores=4", "--compute", "none", timed, "declared", *SCENES)
    assert times_of(result) == pytest.approx(list(SCENES.values()), abs=0.001)


def test_measured_work_takes_the_time_of_its_schedule(timed, run):
    result = run(2, *NODES, "nodes.cores=4", timed, *5 * list(SCENES))
    assert medians_of(result, len(SCENES)) == pytest.approx(list(SCENES.values()), abs=0.45)
    assert "up to 4 a rank, on 4 cores" in result.stderr and result.report["threads"] == 4


def test_a_long_loop_in_the_shallowest_frame_is_preempted(build, run, tmp_path):
    source = tmp_path / "shallow.c"
    source.write_text("""#include <mpi.h>
        int main(void) {
          MPI_Init(0, 0);
          _Pragma("omp parallel num_threads(17)")
          for (volatile int count = 0; count < 20000000; count++) {}
          return MPI_Finalize();
        }""")
    assert run(1, build(source, "-O2", "-fopenmp")).report["threads"] == 17


def test_threads_beyond_the_cores_take_turns(timed, run, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    result = run(1, *NODES, "nodes.cores=1", timed, *5 * ["static", "critical"])
    assert medians_of(result, 2) == pytest.approx([12, 8], abs=0.9)
    assert "on 1 core, so they take turns" in result.stderr


@pytest.mark.parametrize("ranks_as", ["fibers", "processes"])
@pytest.mark.parametrize("options, cores, team", [([], 32, 1), (["--ranks-per-host", 1], 64, 64),
                                                  (["--ranks-per-host", 16], 4, 4),
                                                  (["--set", "nodes.cores=74"], 37, 37),
                                                  (["--bind", "spread"], 32, 32)])
def test_a_rank_sees_its_share_of_the_node(timed, run, ranks_as, options, cores, team):
    result = run(2, "--platform", "infiniband", *options, "--ranks-as", ranks_as, timed, "cores")
    assert result.stdout.startswith(f"{cores} {cores} {cores} {cores} team {team} ")


@pytest.mark.parametrize("cores", [1, 37])
def test_llvms_real_runtime_agrees_with_the_simulated_cores(run, tmp_path, cores):
    source = tmp_path / "cores.c"
    source.write_text("#include <mpi.h>\n#include <omp.h>\n#include <stdio.h>\nint main(void) {"
                      'MPI_Init(0, 0); printf("%d", omp_get_num_procs()); MPI_Finalize(); }')
    output_of("mpicc.mpich", "-cc=clang", "-fopenmp", source, "-o", tmp_path / "cores")
    result = run(1, *NODES, f"nodes.cores={cores}", "--ranks-as", "processes", tmp_path / "cores")
    assert result.stdout == str(cores)


def test_a_bad_variable_is_named_once(timed, run, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "many")
    monkeypatch.setenv("OMP_THREAD_LIMIT", " 3 ")
    result = run(2, *NODES, "nodes.cores=4", timed, "declared", "static")
    assert result.stderr.count("OMP_NUM_THREADS='many' is ignored") == 1
    assert result.report["threads"] == 3


@pytest.mark.parametrize("ranks_as", ["fibers", "processes"])
def test_a_command_is_charged(timed, run, monkeypatch, ranks_as):
    busy = "import time\nwhile time.process_time() < 0.1: pass"
    monkeypatch.setenv("COMMAND", f"/usr/bin/python3 -Sc '{busy}'")
    [units] = times_of(run(1, "--ranks-as", ranks_as, timed, "command"))
    assert 20 <= units and (ranks_as == "processes" or units < 30)


def test_threads_that_wait_for_each_other_are_a_deadlock(timed, tutti):
    result = tutti("run", "-n", 2, timed, "stuck")
    assert result.returncode == 3 and "waiting outside MPI for a lock" in result.stderr


@pytest.mark.parametrize("body, flags, reason", [
    ('_Pragma("omp teams") puts("");', [], "does not simulate (GOMP_teams_reg)"),
    ('_Pragma("omp parallel") { _Pragma("omp cancel parallel") }', [], "OMP_CANCELLATION"),
    ('_Pragma("omp parallel") puts("");', ["-l:libgomp.a"], "OpenMP runtime of its own"),
    ("if (getchar() == 0) pipe(0), pthread_create(0, 0, 0, 0);", ["-w"], "in Linux (pipe)"),
])
def test_what_is_not_simulated_gets_processes(build, run, tmp_path, monkeypatch, body, flags,
                                              reason):
    monkeypatch.setenv("OMP_CANCELLATION", "true")
    source = tmp_path / "other.c"
    headers = "".join(f"#include <{name}.h>\n" for name in ["mpi", "pthread", "stdio", "unistd"])
    source.write_text(f"{headers}int main(void) {{ MPI_Init(0, 0); {body} MPI_Finalize(); }}\n")
    result = run(1, build(source, "-fopenmp", *flags))
    assert result.report["ranks_as"] == "processes" and reason in result.stderr
