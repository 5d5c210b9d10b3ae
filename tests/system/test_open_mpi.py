"""Programs that are built for Open MPI run unchanged.

With NEW_OPENMPI set to the prefix of a later release, that is tried too.
"""

import re
import sys

import pytest

from conftest import COMPILERS, ROOT, output_of

RELEASES = [name for name in ("openmpi", "new-openmpi") if name in COMPILERS]
PROGRAMS = ["messages", "requests", "communicators", "environment", "intercomms",
            "inter_collectives", "bookkeeping", "windows", "files", "file_views", "constants",
            "open_mpi"]
ONLY_IN_LATER = [(mpi, name) for mpi in RELEASES[1:] for name in ("sessions", "partitioned")]
REMOVED = r"MPI_(LB|UB|COMBINER_\w+_INTEGER)"  # by MPI 3


def real_run(ranks, *command):
    return output_of("mpiexec.openmpi", "--allow-run-as-root", "--oversubscribe", "--mca",
                     "mpi_yield_when_idle", 1, "-n", ranks, *command)


@pytest.mark.parametrize("mpi, name",
                         [(mpi, name) for mpi in RELEASES for name in PROGRAMS] + ONLY_IN_LATER)
def test_programs_pass(build, simulate, tmp_path, mpi, name):
    program = build(f"mpi/{name}.c", "-O0", mpi=mpi)
    assert simulate(4, program, cwd=tmp_path).stdout == "ok\n"


def test_its_own_habits_are_those_of_the_real_library(build):
    assert real_run(3, build("mpi/open_mpi.c", "-O0", mpi="openmpi")) == "ok\n"


def test_the_abi_makes_no_difference_to_a_run(build, simulate_once):
    ours = simulate_once(5, build("mpi/constants.c")).report
    assert simulate_once(5, build("mpi/constants.c", "-O0", mpi="openmpi")).report == ours


@pytest.mark.parametrize("flags", [
    ["-no-pie", "-fno-pie"], ["-fPIC", "-Wl,-z,now"],
    ["-Wl,--no-as-needed", "-lopen-pal", "-lopen-rte"],
])
def test_it_may_be_linked_in_any_way(build, simulate_once, flags):
    result = simulate_once(3, build("mpi/constants.c", *flags, mpi="openmpi"))
    assert (result.stdout, result.report["ranks_as"]) == ("ok\n", "fibers")
    assert "different size" not in result.stderr


def test_the_cxx_bindings_run(build, simulate):
    assert simulate(3, build("mpi/cxx_bindings.cpp", mpi="openmpi")).stdout == "3\n"


def test_one_job_may_have_all_abis(build, simulate_once):
    name = "mpi/constants.c"
    result = simulate_once(1, build(name, "-O0", mpi="openmpi"), ":", "-n", 1,
                           build(name, "-mpi-abi"), ":", "-n", 1, "env", build(name))
    assert result.stdout == "ok\n"


def test_an_interpreter_may_load_it_late(build, simulate_once):
    library = build("mpi/constants.c", "-shared", "-fPIC", mpi="openmpi")
    script = f"import ctypes; ctypes.CDLL({str(library)!r}).main()"
    assert simulate_once(3, sys.executable, "-c", script).stdout == "ok\n"


def test_a_script_may_call_open_mpis_compiler(simulate_once):
    assert "-lmpi" in simulate_once(1, "sh", "-c", "mpicc.openmpi -show").stdout


def test_an_error_names_the_line_of_the_program(build, tutti):
    result = tutti("run", "-n", 2, build("mpi/mistakes.c", mpi="openmpi"), "rank")
    assert result.returncode == 3
    assert "dest is 2" in result.stderr and "mistakes.c:" in result.stderr


@pytest.mark.parametrize("mpi", RELEASES)
def test_the_tables_values_are_the_real_ones(build, simulate_once, tmp_path, mpi):
    lines = (ROOT / "src/api/abi/table/abis/openmpi/constants.txt").read_text().splitlines()
    rows = [[cell.strip() for cell in line.split("|")] for line in lines if line[:3] == "MPI"]
    names = output_of(COMPILERS[mpi][".c"], "-E", "-dD", "-x", "c", "-", input="#include <mpi.h>")
    names = set(names.replace(",", " ").split())
    checks = []
    for name, value, *number in rows:
        if name in names and not re.fullmatch(REMOVED, name):
            symbol = value.partition("[")[0]
            checks.append(f"SAME({name}, {'&' * bool(number)}{symbol});")
            checks += [f"SAME(C2F({name}), {each});" for each in number]
    assert len(checks) > 380
    kinds = "Comm Datatype Errhandler File Group Info Message Op Request Win".split()
    kinds += ["Session"] * ("MPI_SESSION_NULL" in names)
    by_type = ", ".join(f"MPI_{kind}: MPI_{kind.replace('Datatype', 'Type')}_c2f" for kind in kinds)
    source = tmp_path / "values.c"
    source.write_text(f"""#include <mpi.h>
      #include <stdio.h>
      #define SAME(a, b) if ((long)(a) != (long)(b)) puts(#a)
      #define C2F(handle) _Generic(handle, {by_type})(handle)
      int main(void) {{ MPI_Init(0, 0); {" ".join(checks)} return MPI_Finalize(); }}""")
    program = build(source, "-O0", "-w", mpi=mpi)
    assert simulate_once(1, program).stdout == ""
    if mpi == "openmpi":
        assert real_run(1, program) == ""
