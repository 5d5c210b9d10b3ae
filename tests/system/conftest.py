"""Fixtures that compile MPI programs and run the built `tutti` as a user would."""

import contextlib
import functools
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BIN = ROOT / "build" / "bin"
PROGRAMS = Path(__file__).resolve().parent / "programs"

COMPILERS = {
    "tutti": {".c": BIN / "tutti-mpicc", ".cpp": BIN / "tutti-mpicxx",
              ".f": BIN / "tutti-mpif90", ".f90": BIN / "tutti-mpif90"},
    "mpich": {".c": "mpicc.mpich", ".cpp": "mpicxx.mpich",
              ".f": "mpif90.mpich", ".f90": "mpif90.mpich"},
    "openmpi": {".c": "mpicc.openmpi", ".cpp": "mpicxx.openmpi",
                ".f": "mpif90.openmpi", ".f90": "mpif90.openmpi"},
    "smpi": {".c": "smpicc", ".cpp": "smpicxx"},
}

# NEW_MPICH and NEW_OPENMPI may name the prefixes of later releases.
LATER_RELEASES = {name: Path(prefix) for name in ("mpich", "openmpi")
                  if (prefix := os.environ.get(f"NEW_{name.upper()}"))}
for library, home in LATER_RELEASES.items():
    COMPILERS[f"new-{library}"] = {".c": home / "bin/mpicc", ".f": home / "bin/mpif90",
                                   ".f90": home / "bin/mpif90"}
    for variable in ("MPICH_CC", "MPICH_FC", "OMPI_CC", "OMPI_FC"):
        os.environ.setdefault(variable, "cc" if variable.endswith("CC") else "gfortran")

# What `build` has made of programs/mpi.
PLAIN_MPI_PROGRAMS = set()
MOST_RANKS_ON_BOTH_HOSTS = 16


def fail_if_skipped_in_ci(report):
    """CI installs all that the tests need, so a skip there would hide a test that never runs."""
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"no test may be skipped in CI: {report.longrepr}"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    fail_if_skipped_in_ci((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    fail_if_skipped_in_ci((yield).get_result())


def children_of(parent):
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):  # it has ended meanwhile
            if int(stat.read_bytes().rpartition(b")")[2].split()[1]) == parent:
                yield int(stat.parent.name)


def kill_with_descendants(process):
    """Killing a group would not do, since launchers give each rank its own."""
    with contextlib.suppress(ProcessLookupError):
        os.kill(process, signal.SIGSTOP)
        for child in list(children_of(process)):
            kill_with_descendants(child)
        os.kill(process, signal.SIGKILL)


def execute(*command, input=None, timeout=120, **options):
    """Runs a command to its end, and gives its status and output."""
    words = [str(word) for word in command]
    options.setdefault("stdin", subprocess.DEVNULL if input is None else subprocess.PIPE)
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                          **options) as process:
        try:
            output, errors = process.communicate(input, timeout)
        except BaseException:
            kill_with_descendants(process.pid)
            raise
    return subprocess.CompletedProcess(words, process.returncode, output, errors)


def output_of(*command, **options):
    """The standard output of a command that must succeed."""
    result = execute(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """build("ring.c", *flags, mpi="tutti"): compiles once, from programs/ or a full path."""

    @functools.cache
    def compile_program(name, *flags, mpi="tutti"):
        source = PROGRAMS / name
        program = tmp_path_factory.mktemp(mpi) / source.stem
        result = execute(COMPILERS[mpi][source.suffix], "-O1", "-g", source, "-o", program, *flags)
        assert result.returncode == 0, result.stderr
        if source.parent == PROGRAMS / "mpi":
            PLAIN_MPI_PROGRAMS.add(program)
        return program

    return compile_program


@pytest.fixture(scope="session")
def tutti():
    """tutti("run", "-n", 4, program): the finished process."""
    return functools.partial(execute, BIN / "tutti")


@pytest.fixture
def simulate_once(tutti, tmp_path):
    """simulate_once(4, *options, program): a run without computation that must succeed.

    The finished process has the content of --json as `report`.
    """

    def run(ranks, *arguments, **options):
        report = tmp_path / "report.json"
        result = tutti("run", "-n", ranks, "--compute", "none", "--json", report, *arguments,
                       **options)
        assert result.returncode == 0, result.stdout + result.stderr
        result.report = json.loads(report.read_text())
        return result

    return run


@pytest.fixture
def simulate_on_both(simulate_once):
    """The same on fibers and on processes, which must agree to the last digit."""

    def run(ranks, *arguments, **options):
        fibers, processes = (simulate_once(ranks, "--ranks-as", host, *arguments, **options)
                             for host in ("fibers", "processes"))
        assert processes.stdout == fibers.stdout
        assert processes.report == {**fibers.report, "ranks_as": "processes"}
        return processes

    return run


@pytest.fixture
def simulate(simulate_once, simulate_on_both):
    """A small run of a program from programs/mpi is made on both hosts, and any other once."""

    def run(ranks, *arguments, **options):
        both = (ranks <= MOST_RANKS_ON_BOTH_HOSTS and "--ranks-as" not in arguments
                and PLAIN_MPI_PROGRAMS.intersection(arguments))
        return (simulate_on_both if both else simulate_once)(ranks, *arguments, **options)

    return run
