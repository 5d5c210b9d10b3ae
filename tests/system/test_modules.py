"""Each rank on a fiber has the state of every library, whether it is swapped or mapped again."""

import re
import shutil
import signal

import pytest

from conftest import BIN, PROGRAMS, execute, output_of

SOURCES = PROGRAMS / "modules"
BALLAST = SOURCES / "ballast.c"
CLOSING = ["opened destructor", "opened handler", "closed"]
ENDING = ["program destructor", "linked destructor", "linked handler"]


def make(folder, program=(), linked=(), opened=(), compiler=BIN / "tutti-mpicc"):
    for name, flags in [("linked", linked), ("opened", opened)]:
        output_of("cc", "-shared", "-fPIC", "-D_GNU_SOURCE", f"-DNAME={name}", *flags,
                  SOURCES / "library.c", "-o", folder / f"lib{name}.so")
    output_of(compiler, SOURCES / "user.c", *program, "-rdynamic", "-L.", "-llinked",
              "-Wl,-rpath,$ORIGIN", cwd=folder)
    return folder / "a.out"


def check_story(output, ranks):
    """Gives how many addresses the ranks have for a variable of the program, and of its library."""
    places = []
    for rank in range(ranks):
        said = re.findall(f"^{rank} (.*)", output, re.MULTILINE)
        places.append(said.pop(2 * len(CLOSING)).split()[1:])
        assert said == 2 * CLOSING + ENDING
    return [len(set(each)) for each in zip(*places)]


def test_real_processes_tell_the_same_story(tmp_path):
    check_story(output_of("mpiexec.mpich", "-n", 1, make(tmp_path, compiler="mpicc.mpich"), 0), 1)


@pytest.mark.parametrize("flags, addresses", [
    ({}, [1, 1]),
    ({"program": [BALLAST]}, [5, 1]),
    ({"opened": [BALLAST]}, [1, 1]),
    ({"program": [BALLAST, "-no-pie", "-fno-pie"], "linked": ["-Dballast=other", BALLAST]}, [1, 5]),
    ({"program": [BALLAST], "opened": ["-Dballast=third", BALLAST],
      "linked": ["-Dballast=other", BALLAST, "-DTHREAD_BYTES=60000",
                 "-Wl,-z,pack-relative-relocs"]}, [5, 5])])
def test_libraries_are_private(simulate, tmp_path, flags, addresses):
    result = simulate(5, make(tmp_path, **flags), 0)
    assert result.report["ranks_as"] == "fibers"
    assert check_story(result.stdout, 5) == addresses


def test_a_library_that_needs_a_process_says_so_at_the_call(tutti, simulate, tmp_path):
    program = make(tmp_path)
    result = tutti("run", "-n", 2, program, 100)
    assert result.returncode == 2
    assert "(alarm)" in result.stderr and "--ranks-as processes" in result.stderr
    check_story(simulate(2, "--ranks-as", "processes", program, 100).stdout, 2)


def test_a_function_that_is_missing_but_never_called_does_no_harm(simulate, tmp_path):
    (tmp_path / "lack.c").write_text("void absent(void); void never(void) { absent(); }")
    program = make(tmp_path, program=[BALLAST, "-Wl,--allow-shlib-undefined"],
                   linked=[tmp_path / "lack.c"], opened=[tmp_path / "lack.c"])
    assert check_story(simulate(3, program, 0).stdout, 3) == [1, 1]


def test_a_crash_in_a_copy_names_its_line(build, tutti):
    program = build("fibers/endings.c", BALLAST)
    result = tutti("run", "-n", 3, "--ranks-as", "fibers", program, "-w", "null")
    assert result.returncode == 128 + signal.SIGSEGV
    assert "rank 1" in result.stderr and "endings.c:" in result.stderr


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_gdb_knows_the_code_of_a_large_program(build):
    result = execute("gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", "-ex", "run",
                     "--args", BIN / "tutti", "run", "-n", 3, "--ranks-as", "fibers",
                     build("fibers/endings.c", BALLAST), "-w", "null")
    assert "SIGSEGV" in result.stdout and "endings.c:" in result.stdout
