"""Programs built for MPI 5's standard ABI behave as they do with MPICH's."""

import re

import pytest

from conftest import ROOT, execute

PROGRAMS = ["messages", "requests", "communicators", "windows", "files", "partitioned", "constants"]

# The standard ABI's way between handles and integers.
CONVERSIONS = [f"-DMPI_{kind}_{old}=MPI_{kind}_{new}" for kind in ("File", "Win")
               for old, new in (("c2f", "toint"), ("f2c", "fromint"))]

# A few of each kind, from the MPI Forum's mpi-abi-stubs.
VALUES = {
    "MPI_COMM_WORLD": 0x101, "MPI_REQUEST_NULL": 0x180, "MPI_DOUBLE": 0x214, "MPI_SUM": 0x21,
    "MPI_IN_PLACE": 1, "MPI_ANY_SOURCE": -1, "MPI_ANY_TAG": -2, "MPI_PROC_NULL": -3,
    "MPI_ERR_TRUNCATE": 15, "MPI_THREAD_MULTIPLE": 4096, "MPI_MODE_RDWR": 32, "MPI_TAG_UB": 501,
    "MPI_MAX_PROCESSOR_NAME": 256, "sizeof(MPI_Status)": 32, "sizeof(MPI_Comm)": 8,
}


def test_the_header_has_the_standards_values(build, simulate, tmp_path):
    lines = "".join(f'printf("%ld\\n", (long){name});' for name in VALUES)
    source = tmp_path / "values.c"
    source.write_text("#include <mpi.h>\n#include <stdio.h>\n"
                      f"int main(void) {{ MPI_Init(0, 0); {lines} return MPI_Finalize(); }}\n")
    printed = simulate(1, build(source, "-mpi-abi")).stdout.split()
    assert dict(zip(VALUES, map(int, printed))) == VALUES


def test_the_library_exports_what_its_header_declares():
    header = (ROOT / "build" / "include" / "mpi_abi" / "mpi.h").read_text()
    symbols = execute("nm", "-D", "--defined-only", ROOT / "build" / "lib" / "libmpi_abi.so.1")
    exported = {line.split()[-1] for line in symbols.stdout.splitlines()}
    assert exported == set(re.findall(r"^\w+ (P?MPI_\w+)\(", header, re.MULTILINE))


@pytest.mark.parametrize("name", PROGRAMS)
def test_programs_pass(build, simulate, tmp_path, name):
    program = build(f"mpi/{name}.c", "-mpi-abi", *CONVERSIONS)
    assert simulate(4, program, cwd=tmp_path).stdout == "ok\n"


def test_the_constants_program_passes_under_mpich(build):
    result = execute("mpiexec.mpich", "-n", 3, build("mpi/constants.c", mpi="mpich"))
    assert result.stdout == "ok\n", result.stderr


@pytest.mark.parametrize("options", [[], ["--abi", "standard"]])
def test_a_program_may_be_behind_a_script(build, tutti, options):
    command = ["sh", "-c", '"$0"', build("mpi/constants.c", "-mpi-abi")]
    assert tutti("run", "-n", 3, *options, *command).stdout == "ok\n"


def test_fortran_info_says_which_optional_types_work(build, simulate, tmp_path):
    sizes = {"logical": (1, 2, 4, 8, 16), "integer": (1, 2, 4, 8, 16), "real": (2, 4, 8, 16),
             "complex": (4, 8, 16, 32)}
    types = [f"{kind}{size}" for kind in sizes for size in sizes[kind]]
    lines = "".join(f"""
      MPI_Info_get(info, "mpi_{name}_supported", 8, said, &found);
      printf("%s %s\\n", said, MPI_Type_size(MPI_{name.upper()}, &size) ? "false" : "true");
      """ for name in types)
    source = tmp_path / "types.c"
    source.write_text(f"""#include <mpi.h>
      #include <stdio.h>
      int main(void) {{
        MPI_Info info; char said[9]; int found, size;
        MPI_Init(0, 0);
        MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
        MPI_Abi_get_fortran_info(&info);
        {lines}
        return MPI_Finalize();
      }}""")
    printed = simulate(1, build(source, "-mpi-abi")).stdout.splitlines()
    assert set(printed) == {"true true", "false false"}
