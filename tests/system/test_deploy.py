"""Tutti's algorithms as the collectives of real MPI libraries, and their times there."""

import csv
import io
import os
import re

import pytest

from conftest import BIN, LATER_RELEASES, PROGRAMS, ROOT, execute, output_of

# MPICH spins as it waits, so it gets no more ranks than there are sure to be cores.
OPEN_MPIS_OPTIONS = ["--allow-run-as-root", "--oversubscribe", "--mca", "mpi_yield_when_idle", 1,
                     "--mca", "pml", "ob1", "--mca", "btl", "self,vader", "-n", 3]
LAUNCHERS = {"mpich": ["mpiexec.mpich", "-n", 2],
             "openmpi": ["mpiexec.openmpi", *OPEN_MPIS_OPTIONS]}
for library, home in LATER_RELEASES.items():
    LAUNCHERS[f"new-{library}"] = [home / "bin/mpiexec", *LAUNCHERS[library][1:]]
LIBRARIES = list(LAUNCHERS)


def in_job(mpi, *words, **options):
    return execute(*LAUNCHERS[mpi], BIN / "tutti", *words, **options)


def finding(mpi):
    """The flags by which a program finds its library as it runs."""
    home = LATER_RELEASES.get(mpi.removeprefix("new-")) if mpi.startswith("new-") else None
    return [f"-Wl,-rpath,{home}/lib"] if home else []


def ran(result):
    """The summary's calls, by (collective, what ran)."""
    lines = re.findall(r"^  (\w+) +(.*?), ([\d,]+) calls?", result.stderr, re.MULTILINE)
    calls = {}
    for collective, what, count in lines:
        calls[collective, what] = calls.get((collective, what), 0) + int(count.replace(",", ""))
    return calls


def by_library(result):
    return {collective for collective, what in ran(result) if what == "the library"}


@pytest.fixture(scope="module")
def program(build):
    return lambda mpi: build("deployed.c", "-O0", "-pthread", *finding(mpi), mpi=mpi)


@pytest.fixture(scope="module")
def workload(build):
    return lambda mpi: build(ROOT / "bench/workload.c", "-O0", mpi=mpi)


@pytest.fixture(scope="module")
def check(build):
    return build(*sorted((PROGRAMS / "collcheck").glob("*.c")), "-O0", mpi="openmpi")


# MPICH 4.0's own persistent collectives fail here, so all are compared with Open MPI's.
@pytest.mark.parametrize("mpi", LIBRARIES)
def test_every_form_of_every_collective_gives_what_the_library_does(program, mpi):
    expected = output_of(*LAUNCHERS["openmpi"][:-1], LAUNCHERS[mpi][-1], program("openmpi"),
                         "forms")
    result = in_job(mpi, "deploy", "--selector", "auto", program(mpi), "forms")
    assert result.stdout == expected, result.stderr
    assert len({collective for collective, _ in ran(result)}) == 22
    assert by_library(result) == set()


@pytest.mark.parametrize("mpi", LIBRARIES)
@pytest.mark.parametrize("scene", ["traps", "threads"])
def test_a_hard_program_stays_right(program, mpi, scene):
    result = in_job(mpi, "deploy", "--algorithm", "allreduce=ring", "--algorithm", "bcast=linear",
                    "--algorithm", "scan=chain", program(mpi), scene)
    assert result.stdout == "ok\n", result.stderr
    assert ran(result)["allreduce", "ring"] == (120 if scene == "threads" else 5)
    assert scene == "threads" or ran(result)["scan", "chain"] == 1


@pytest.mark.parametrize("collective, algorithm", [
    ("allreduce", "swing_bandwidth"), ("alltoall", "mesh_2d"), ("bcast", "double_binary_tree"),
    ("reduce_scatter", "ring")])
def test_all_datatypes_and_ops_are_right(check, collective, algorithm):
    result = in_job("openmpi", "deploy", "--algorithm", f"{collective}={algorithm}", check,
                    collective)
    assert result.stdout == "ok\n", result.stderr
    assert any(what.startswith(algorithm) for _, what in ran(result))


# A later release's modules may be of another compiler.
@pytest.mark.parametrize("mpi, interface", [
    *((mpi, "include 'mpif.h'") for mpi in LIBRARIES),
    *((mpi, f"use {module}") for mpi in LIBRARIES[:2] for module in ("mpi", "mpi_f08"))])
def test_fortrans_calls_are_taken(build, tmp_path, mpi, interface):
    source = tmp_path / "sums.f90"
    request = "type(MPI_Request)" if "f08" in interface else "integer"
    source.write_text(f"""{interface}
        integer :: rank, ranks, error
        integer, volatile :: values(2)
        {request} :: request
        call MPI_Init(error)
        call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
        call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
        values = [1, rank]
        call MPI_Allreduce(MPI_IN_PLACE, values, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
        call MPI_Ibcast(values, 2, MPI_INTEGER, 1, MPI_COMM_WORLD, request, error)
        call MPI_Wait(request, MPI_STATUS_IGNORE, error)
        if (rank == 0 .and. all(values == [ranks, 1])) print '(a)', 'ok'
        call MPI_Finalize(error)
        end""")
    result = in_job(mpi, "deploy", "--algorithm", "allreduce=ring", "--algorithm", "bcast=linear",
                    build(source, "-O0", *finding(mpi), mpi=mpi))
    assert result.stdout == "ok\n", result.stderr
    assert ran(result) == {("allreduce", "ring"): 1, ("bcast", "linear"): 1}


def test_a_call_that_no_rule_takes_goes_to_the_library(program, tmp_path):
    (tmp_path / "my.rules").write_text("tutti-rules 1\nbase auto\n[bcast]\nbytes>=2KiB -> chain\n")
    result = in_job("mpich", "deploy", "--selector", "my.rules", "env", "-C", "/",
                    program("mpich"), "sizes", cwd=tmp_path)
    assert ran(result) == {("bcast", "chain"): 4, ("bcast", "the library"): 4,
                           ("barrier", "the library"): 1}, result.stderr


def test_a_synthesised_schedule_runs(tutti, check, tmp_path):
    made = tutti("synthesize", "allgather", "-n", 3, "--platform", "ethernet", "--ranks-per-host",
                 1, "--size", "4KiB", "-o", tmp_path / "mine.schedule")
    assert made.returncode == 0, made.stderr
    result = in_job("openmpi", "deploy", "--plugin", tmp_path / "mine.schedule", "--algorithm",
                    "allgather=synthesized", check, "allgather")
    assert result.stdout == "ok\n", result.stderr
    assert ("allgather", "synthesized") in ran(result)


def test_a_profiler_still_sees_the_calls(workload, tmp_path):
    (tmp_path / "profiler.c").write_text("""#include <mpi.h>
        #include <unistd.h>
        int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
          return write(1, "seen\\n", 5), PMPI_Bcast(data, count, type, root, comm);
        }""")
    output_of("mpicc.mpich", "-shared", "-fPIC", "profiler.c", "-o", "libprofiler.so", cwd=tmp_path)
    output_of("mpicc.mpich", ROOT / "bench/workload.c", tmp_path / "libprofiler.so", cwd=tmp_path)
    result = in_job("mpich", "deploy", "--algorithm", "bcast=chain", tmp_path / "a.out", "bcast",
                    8, 3)
    assert result.stdout.count("seen") == 6
    assert ran(result)["bcast", "chain"] == 3


def test_ranks_with_different_rules_are_refused(workload):
    def rank(algorithm):
        return ["-n", 1, BIN / "tutti", "deploy", "--algorithm", f"bcast={algorithm}",
                workload("mpich"), "bcast", 8, 1]

    result = execute("mpiexec.mpich", *rank("chain"), ":", *rank("linear"))
    assert result.returncode != 0
    assert "ranks 0 and 1 have different options" in result.stderr


def test_bad_input_is_refused_before_the_program_starts(tutti):
    result = tutti("deploy", "--algorithm", "bcast=chian", "echo", "started")
    assert (result.returncode, result.stdout) == (2, "")
    assert "did you mean 'chain'" in result.stderr


def test_a_program_of_tuttis_own_mpi_is_refused(tutti, workload):
    result = tutti("deploy", workload("tutti"), "bcast", 8, 1)
    assert result.returncode == 2
    assert "no real MPI library" in result.stderr


def test_what_is_loaded_has_no_simulator_and_shows_only_mpi():
    library = ROOT / "build/lib/libtutti-deployed.so"
    assert not re.search(r"tutti::(kernel|network|machine|engine|exec|model)::",
                         output_of("nm", "-C", library))
    exported = output_of("nm", "-D", "--defined-only", "--format=just-symbols", library).split()
    assert "PMPI_Allreduce" in exported
    assert all(re.match("P?MPIX?_", name) for name in exported)


@pytest.mark.parametrize("collective", ["neighbor_alltoallw", "reduce_scatter"])
def test_bench_shows_measured_times_beside_the_predicted(tutti, collective):
    algorithm = "direct" if "neighbor" in collective else "ring"
    words = ["bench", collective, "--algorithm", algorithm, "--sizes", "8,4KiB", "--csv"]
    result = in_job("openmpi", *words, "--measure")
    assert result.returncode == 0, result.stderr
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert [row["algorithm"] for row in rows] == 2 * [algorithm] + 2 * ["library"]
    assert all(float(row["measured_seconds"]) > 0 for row in rows)
    alone = csv.DictReader(io.StringIO(tutti(*words, "-n", 3, "--ranks-per-host", 3).stdout))
    assert [row["seconds"] for row in rows[:2]] == [row["seconds"] for row in alone]


def test_tune_measures_its_winners_on_some_of_the_ranks(tmp_path):
    result = in_job("openmpi", "tune", "scan", "-n", "2,4", "--max-size", 16, "-o", "my.rules",
                    "--measure", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert re.search(r"^  8 B +[\d.]+ +[\d.]+ .* the library$", result.stdout, re.MULTILINE)
    assert "scan on 4 ranks is not measured: the job has 3" in result.stdout
    assert "base openmpi" in (tmp_path / "my.rules").read_text()


def test_measuring_needs_a_launcher(tutti):
    plain = {name: value for name, value in os.environ.items() if not name.startswith("SLURM_")}
    result = tutti("bench", "bcast", "--measure", env=plain)
    assert result.returncode == 2
    assert "mpiexec -n 4 tutti bench --measure" in result.stderr


def test_the_model_lets_long_messages_cross_only_in_tuttis_own_algorithms(tutti):
    """Rank 1 hands its vector over first, and so its deputy is late for the exchange."""
    def seconds(algorithm):
        table = tutti("bench", "allreduce", "-n", 3, "--platform", "ethernet", "--ranks-per-host",
                      1, "--sizes", "64MiB", "--set", "model.reduce_bandwidth=1TB/s", "--csv",
                      "--set", "model.socket_buffer=0B", "--algorithm", algorithm).stdout
        return float(next(csv.DictReader(io.StringIO(table)))["seconds"])

    one_way = (64 << 20) / 3.125e9
    assert seconds("openmpi:recursive_doubling") - seconds("recursive_doubling") == pytest.approx(
        one_way, rel=0.15)
