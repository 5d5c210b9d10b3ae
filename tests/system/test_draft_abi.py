"""A program for a draft of the standard ABI is refused, and one for MPI 5.0's is not."""

import os

import pytest

from conftest import ROOT, output_of

CALLED = ["MPI_Init", "MPI_Finalize", "MPI_File_seek"]

# What sets each real libmpi_abi.so.1 apart.
EXPORTS = {
    "mpich-4.3": ["MPI_Comm_c2f"],
    "intel-2021.17": ["MPI_Abi_get_version", "MPI_Abi_get_fortran_info", "MPI_Comm_toint"],
    "mpich-5": ["MPI_Abi_get_version", "MPI_Abi_get_fortran_info", "MPI_Comm_toint",
                "MPI_Abi_get_fortran_booleans"],
}

WORK = """int work(int count) {{
  MPI_Init(0, 0);
  if (count > 99) {call};
  return MPI_Finalize();
}}"""
MAIN = "int work(int); int main(int count, char** words) { return work(count); }"
SEEK = "MPI_File_seek(MPI_FILE_NULL, 0, MPI_SEEK_SET)"
RUN_PATH = "-Wl,-rpath,$ORIGIN/lib"


@pytest.fixture
def make(tmp_path):
    """make(library, *flags): a program that is linked with a stand-in for that library."""

    def compile_text(text, *flags):
        output_of("cc", "-I", ROOT / "build" / "include" / "mpi_abi", "-x", "c", "-", *flags,
                  input=text, cwd=tmp_path)

    def run(library, *flags, call=SEEK, in_library=False):
        (tmp_path / "lib").mkdir()
        compile_text("".join(f"void {name}(void) {{}}" for name in CALLED + EXPORTS[library]),
                     "-shared", "-Wl,-soname,libmpi_abi.so.1", "-o", "lib/libmpi_abi.so.1")
        work = "#include <mpi.h>\nint MPI_Comm_c2f(MPI_Comm);\n" + WORK.format(call=call)
        link = ["-Llib", "-l:libmpi_abi.so.1", *flags]
        if in_library:
            compile_text(work, "-shared", "-fPIC", *link, "-o", "libwork.so")
            compile_text(MAIN, "-L.", "-lwork", "-Wl,-rpath,$ORIGIN", "-o", "app")
        else:
            compile_text(work + MAIN, *link, "-o", "app")
        return tmp_path / "app"

    return run


def assert_verdict(result, is_final):
    assert (result.returncode, "draft" in result.stderr) == ((0, False) if is_final else (2, True))


@pytest.mark.parametrize("library", EXPORTS)
@pytest.mark.parametrize("by_run_path", [True, False])
def test_the_programs_library_tells(make, tutti, tmp_path, library, by_run_path):
    program = make(library, *[RUN_PATH] * by_run_path)
    folder = ROOT / "build" / "lib" if by_run_path else tmp_path / "lib"
    result = tutti("run", "-n", 2, program, env={**os.environ, "LD_LIBRARY_PATH": str(folder)})
    assert_verdict(result, library == "mpich-5")


@pytest.mark.parametrize("library", ["intel-2021.17", "mpich-5"])
@pytest.mark.parametrize("wrapper, in_library", [([], True), (["env"], False), (["env"], True)])
def test_it_is_seen_behind_a_wrapper_or_a_library(make, tutti, library, wrapper, in_library):
    program = make(library, RUN_PATH, in_library=in_library)
    result = tutti("run", "-n", 2, "--abi", "standard", *wrapper, program)
    assert_verdict(result, library == "mpich-5")


@pytest.mark.parametrize("call, flags, status, speaks", [
    ("return 1", ["-Wl,-rpath,/gone/mpi/lib"], 0, False),
    ("MPI_Comm_c2f(MPI_COMM_WORLD)", [], 2, True),
    (SEEK, ["-Wl,-rpath,/gone/mpi/lib"], 2, True),
    (SEEK, [], 0, True),
])
def test_without_the_library_the_program_decides(make, tutti, call, flags, status, speaks):
    result = tutti("run", "-n", 2, make("mpich-4.3", *flags, call=call))
    assert (result.returncode, "draft" in result.stderr) == (status, speaks)
