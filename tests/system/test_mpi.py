"""MPI's rules, checked by programs that also pass under MPICH, and MPICH's ABI."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from conftest import BIN, LATER_RELEASES, ROOT, output_of

SELF_CHECKING = ["messages", "requests", "communicators", "environment", "intercomms",
                 "inter_collectives", "sessions", "bookkeeping"]
HEADER = ROOT / "build" / "include" / "mpi.h"

# MPI 4.1 and 5.0 added them, and Debian's MPICH is older.
NEWER_CONSTANTS = {"MPI_SUBVERSION", "MPI_BUFFER_AUTOMATIC", "MPI_COMBINER_VALUE_INDEX",
                   "MPI_COMM_TYPE_RESOURCE_GUIDED", "MPI_ERR_ERRHANDLER", "MPI_ERR_ABI",
                   "MPI_LOGICAL1", "MPI_LOGICAL2", "MPI_LOGICAL4", "MPI_LOGICAL8", "MPI_REAL2",
                   "MPI_LOGICAL16", "MPI_COMPLEX4"}
NEWER_TYPES = r"MPIX_(Stream|Iov|Async|Destructor)"

PLATFORM = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="node-" suffix="" radical="0-{last}" speed="1Gf" bw="1GBps" lat="1us"
           loopback_bw="10GBps" loopback_lat="0s"/>
</platform>
"""


def cluster(folder, hosts):
    path = folder / "cluster.xml"
    path.write_text(PLATFORM.format(last=hosts - 1))
    return path


@pytest.mark.parametrize("name", SELF_CHECKING)
def test_programs_pass_under_mpich(build, name):
    assert output_of("mpiexec.mpich", "-n", 3, build(f"mpi/{name}.c", mpi="mpich")) == "ok\n"


@pytest.mark.parametrize("mpi, ranks, hosts", [("mpich", 3, 3), ("tutti", 4, 1), ("tutti", 13, 5)])
@pytest.mark.parametrize("name", SELF_CHECKING)
def test_programs_pass(build, simulate, tmp_path, name, mpi, ranks, hosts):
    program = build(f"mpi/{name}.c", mpi=mpi)
    assert simulate(ranks, "--platform", cluster(tmp_path, hosts), program).stdout == "ok\n"


def test_thousands_of_ranks_make_communicators(build, simulate):
    assert simulate(3000, build("mpi/many_ranks.c")).stdout == "ok\n"


@pytest.mark.parametrize("mistake, words", [
    ("early", ["MPI_Comm_rank", "before MPI_Init"]),
    ("late", ["rank 1", "MPI_Send", "after MPI_Finalize"]),
    ("rank", ["rank 1", "MPI_Send", "dest is 2", "0 to 1", "MPI_ERR_RANK"]),
    ("count", ["MPI_Isend", "count is -17"]),
    ("tag", ["MPI_ANY_TAG"]),
    ("uncommitted", ["MPI_Type_commit"]),
    ("freed", ["not a communicator", "freed"]),
    ("null", ["MPI_Comm_size", "MPI_COMM_NULL"]),
    ("swapped", ["not a communicator"]),
    ("short", ["MPI_Recv", "truncated", "8 bytes", "room for 4"]),
    ("twice", ["MPI_Waitall", "requests[1]"]),
    ("missing", ["MPIX_Comm_revoke", "does not implement"]),
])
def test_a_mistake_ends_the_run_and_is_explained(build, tutti, mistake, words):
    result = tutti("run", "-n", 2, build("mpi/mistakes.c"), mistake)
    assert result.returncode == 3
    assert [word for word in words if word not in result.stderr] == []


@pytest.mark.parametrize("calls", ["communicators", "exchange", "test", "testall", "testany",
                                   "testsome", "waitsome"])
def test_calls_take_as_long_as_in_smpi(build, simulate, tmp_path, calls):
    def times(text):
        return {int(rank): float(time) for rank, time in map(str.split, text.splitlines())}

    platform, hosts = cluster(tmp_path, 7), tmp_path / "hosts"
    hosts.write_text("".join(f"node-{host}\n" for host in range(7)))
    theirs = output_of("smpirun", "-np", 7, "-platform", platform, "-hostfile", hosts,
                       "--cfg=smpi/simulate-computation:no", build("mpi/costs.c", mpi="smpi"),
                       calls, cwd=tmp_path)
    ours = simulate(7, "--platform", platform, "--tolerance", 0, build("mpi/costs.c"), calls).stdout
    assert len(times(theirs)) == 7
    assert times(ours) == pytest.approx(times(theirs), rel=1e-3)


@pytest.mark.parametrize("algorithm", ["binomial", "linear"])
def test_a_bcast_between_groups_costs_a_message_and_a_bcast(build, simulate, algorithm):
    command = [20, "--algorithm", f"bcast={algorithm}", build("mpi/inter_costs.c")]
    whole, in_parts = simulate(*command, "between"), simulate(*command)
    assert sorted(whole.stdout.splitlines()) == sorted(in_parts.stdout.splitlines())
    assert whole.report["messages"] == 13
    assert [(use["algorithm"], use["calls"]) for use in whole.report["collectives"]] == \
        [("between_groups", 1)]


def test_constants_and_layouts_are_mpichs(build, tmp_path):
    text = HEADER.read_text()
    constants = sorted(set(re.findall(r"#define (MPI_\w+) ", text)) - NEWER_CONSTANTS)
    facts = [f"{name} == MPI_DUP_FN" if name.endswith("DUP_FN") else name for name in constants]
    types = re.findall(r"^typedef (?:int|long|struct \w+\*) (MPI_\w+);", text, re.MULTILINE)
    facts += [f"sizeof({name})" for name in [*types, "MPI_Status", "MPI_F08_status"]]
    facts += [f"offsetof(MPI_Status, MPI_{field})" for field in ("SOURCE", "TAG", "ERROR")]
    assert len(facts) > 300

    source = tmp_path / "facts.c"
    prints = "".join(f'printf("{fact} %ld\\n", (long)({fact}));\n' for fact in facts)
    includes = "".join(f"#include <{name}.h>\n" for name in ("mpi", "stddef", "stdio"))
    source.write_text(f"{includes}int main(void) {{\n{prints}}}\n")
    assert output_of(build(source)) == output_of(build(source, mpi="mpich"))


def test_prototypes_are_mpichs(tmp_path):
    """C refuses two declarations of a function that differ."""
    ours = re.findall(r"^\w+ PMPIX?_\w+\(.*;$", HEADER.read_text(), re.MULTILINE)
    source = tmp_path / "both.c"
    macro_there = re.compile(r"\w+ PMPI_(?!Status|File)\w+_(c2f|f2c)\(")
    ours = [line for line in ours if not re.search(NEWER_TYPES, line)]
    lines = ["#include <mpi.h>", *(line for line in ours if not macro_there.match(line))]
    source.write_text("\n".join(lines))
    assert len(ours) > 600
    output_of("mpicc.mpich", "-fsyntax-only", source)


@pytest.mark.parametrize("mpi", ["tutti", *["new-mpich"] * ("mpich" in LATER_RELEASES)])
def test_mpichs_extensions_work(build, simulate, mpi):
    assert simulate(3, build("mpi/extensions.c", mpi=mpi)).stdout == "ok\n"


@pytest.mark.parametrize("compiler, language, standard", [
    ("tutti-mpicc", "c", "c89"), ("tutti-mpicc", "c", "c17"),
    ("tutti-mpicxx", "c++", "c++98"), ("tutti-mpicxx", "c++", "c++20"),
])
def test_header_is_clean(compiler, language, standard):
    output_of(BIN / compiler, f"-std={standard}", "-Wall", "-Wextra", "-pedantic", "-Werror",
              "-fsyntax-only", "-x", language, "-", input="#include <mpi.h>\n")


def test_wrapper_can_be_moved_and_shows_a_command_that_works(simulate, tmp_path):
    home = tmp_path / "a b,c"
    (home / "bin").mkdir(parents=True)
    shutil.copy(BIN / "tutti-mpicc", home / "bin")
    for folder in ("include", "lib"):
        (home / folder).symlink_to(ROOT / "build" / folder)
    source, program = tmp_path / "empty.c", tmp_path / "empty"
    source.write_text("#include <mpi.h>\nint main(void) { MPI_Init(0, 0); return MPI_Finalize(); }")

    command = output_of(home / "bin" / "tutti-mpicc", "-show", source, "-o", program)
    assert str(ROOT) not in command and not program.exists()
    output_of("sh", "-c", command)
    simulate(2, program)


def test_mpichs_cxx_bindings_run(build, simulate):
    assert simulate(3, build("mpi/cxx_bindings.cpp", mpi="mpich")).stdout == "3\n"


def test_manual_lists_the_functions_of_the_table(tmp_path):
    page = Path(shutil.copy(ROOT / "docs" / "mpi.md", tmp_path))
    output_of(sys.executable, "-B", ROOT / "src/api/abi/generator/generate.py", "--manual", page)
    assert page.read_text() == (ROOT / "docs" / "mpi.md").read_text(), \
        "run: python3 src/api/abi/generator/generate.py --manual docs/mpi.md"
