"""Fortran's three interfaces, MPICH's Fortran ABI, and Fortran programs on fibers."""

import re

import pytest

from conftest import BIN, LATER_RELEASES, PROGRAMS, ROOT, execute

SELF_CHECKING = ["include_file.f", "use_mpi.f90", "use_mpi_f08.f90"]
HOSTS = ["fibers", "processes"]


@pytest.fixture(scope="session")
def fortran(build, tmp_path_factory):
    modules = tmp_path_factory.mktemp("modules")
    return lambda name, *flags, mpi="tutti": build(f"fortran/{name}", f"-J{modules}", *flags,
                                                   mpi=mpi)


@pytest.mark.parametrize("name", SELF_CHECKING)
def test_programs_pass_under_mpich(fortran, name):
    result = execute("mpiexec.mpich", "-n", 2, fortran(name, mpi="mpich"))
    assert result.stdout == "ok\n", result.stderr


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("mpi", ["tutti", "mpich"])
@pytest.mark.parametrize("name", SELF_CHECKING)
def test_programs_pass(fortran, simulate, name, mpi, host):
    assert simulate(5, "--ranks-as", host, fortran(name, mpi=mpi), "strict").stdout == "ok\n"


@pytest.mark.parametrize("name", ["include_file.f", "newer.f90"])
@pytest.mark.parametrize("mpi", ["openmpi", *(f"new-{name}" for name in LATER_RELEASES)])
def test_programs_of_other_libraries_pass(fortran, simulate_on_both, name, mpi):
    program = fortran(name, "-fallow-argument-mismatch", mpi=mpi)
    assert simulate_on_both(3, program).stdout == "ok\n"


if "mpich" in LATER_RELEASES:
    def test_a_later_mpichs_large_counts_work(fortran, simulate):
        assert simulate(3, fortran("use_mpi_f08.f90", mpi="new-mpich"), "strict").stdout == "ok\n"


@pytest.mark.parametrize("mpi", ["mpich", "openmpi"])
def test_a_program_may_be_behind_a_script(fortran, simulate, mpi):
    program = fortran("include_file.f", "-fallow-argument-mismatch", mpi=mpi)
    assert simulate(3, "env", program).stdout == "ok\n"


def test_real_mpich_is_not_loaded(fortran, simulate, monkeypatch):
    monkeypatch.setenv("LD_DEBUG", "files")
    log = simulate(1, fortran("use_mpi.f90", mpi="mpich")).stderr
    loaded = re.findall(r"calling init: (.*)/libmpi", log)
    assert set(loaded) == {str(ROOT / "build" / "lib")}


def test_c_programs_do_not_load_fortran(build, simulate_once, monkeypatch):
    monkeypatch.setenv("LD_DEBUG", "files")
    log = simulate_once(4, build("mpi/many_ranks.c")).stderr
    assert "libmpi.so.12" in log
    assert not re.search(r"lib\w*fort\w*\.so", log)


def symbols_of(compiler, declaration, folder):
    """What gfortran knows of each name in a program that has only this declaration."""
    source = folder / "names.f90"
    source.write_text(f"{declaration}\nend\n")
    dump = execute(compiler, "-fsyntax-only", "-fdump-fortran-original", source).stdout
    return dict(re.findall(r"^  symtree: '(\w+)'(.*\n(?:    .*\n)*)", dump, re.MULTILINE))


def differences_from_mpich(tmp_path, declaration, pattern):
    def facts(compiler):
        symbols = symbols_of(compiler, declaration, tmp_path)
        return {name: found[1] for name, text in symbols.items()
                if (found := re.search(pattern, text))}

    ours, theirs = facts(BIN / "tutti-mpif90"), facts("mpif90.mpich")
    assert len(ours.keys() & theirs.keys()) > 200
    return {name: (ours.get(name), fact) for name, fact in theirs.items() if ours.get(name) != fact}


def test_constants_are_those_of_mpich(tmp_path):
    differences = differences_from_mpich(tmp_path, "include 'mpif.h'", r"value: (.*)")
    assert differences == {"mpi_subversion": ("1", "0")}


def test_keywords_are_those_of_mpich(tmp_path):
    differences = differences_from_mpich(tmp_path, "use mpi_f08",
                                         r"EXTERNAL(?:.*\n)+ *Formal arglist: (.*)")
    # Profiling forms have no interface of their own. In the rest, MPICH is not standard.
    left_out = "^pmpi|pcontrol|sync_reg|delete_error|query_.*_support|precv_init|_c2f|_f2c"
    assert [(name, ours, theirs) for name, (ours, theirs) in differences.items()
            if ours != theirs.replace("indx", "index") and not re.search(left_out, name)] == []


@pytest.mark.parametrize("mpi, flags", [("mpich", ()), ("tutti", ("-no-pie", "-fno-pie"))])
def test_the_fortran_library_is_private(fortran, simulate, tmp_path, mpi, flags):
    ranks = 70
    program = fortran("private_state.f90", *flags, mpi=mpi)
    simulate(ranks, "--ranks-as", "fibers", program, "word", input="42\n", cwd=tmp_path)
    for rank in range(ranks):
        assert (tmp_path / f"rank{rank}").read_text() == f"{rank} was here\n"


def test_real_processes_pass_the_same_checks(fortran, tmp_path):
    program = fortran("private_state.f90", mpi="mpich")
    result = execute("mpiexec.mpich", "-n", 2, program, "word", input="42\n", cwd=tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    assert (tmp_path / "rank1").read_text() == "1 was here\n"


def test_thousands_of_ranks_run_as_fibers(fortran, simulate):
    result = simulate(5000, fortran("scenes.f90"), "sum")
    assert result.stdout == f"{sum(range(5000))}\n"
    assert result.report["ranks_as"] == "fibers"


@pytest.mark.parametrize("host", HOSTS)
class TestScenes:
    @pytest.fixture
    def play(self, fortran, tutti, host):
        return lambda scene: tutti("run", "-n", 3, "--ranks-as", host, fortran("scenes.f90"), scene)

    def test_lines_do_not_mix(self, play):
        assert sorted(play("pieces").stdout.splitlines()) == ["0 0", "1 1", "2 2"]

    def test_clocks_tell_simulated_time(self, play):
        assert play("clocks").stdout == "1000 1000 0\n" * 3

    def test_stop_ends_one_rank(self, play):
        result = play("stop")
        assert (result.returncode, sorted(result.stdout.split())) == (7, ["0", "2"])
        assert "STOP 7\n" in result.stderr

    def test_a_run_time_error_is_shown_after_all_output(self, play):
        result = play("bad_input")
        assert result.returncode != 0
        assert result.stdout == "last words\n" * 3
        assert "Fortran runtime error: Bad integer" in result.stderr

    def test_an_abort_ends_a_rank_that_loops_for_ever(self, play):
        assert play("loop_until_killed").returncode == 9

    def test_a_section_is_packed_or_refused(self, play):
        result = play("sum_of_row")
        assert (result.returncode, result.stdout) == (3, "0 12 0 0\n")
        assert "MPI_Iallreduce: sendbuf is an array section with gaps" in result.stderr

    def test_asynchronous_units_work(self, play):
        assert sorted(play("asynchronous").stdout.split()) == ["0", "1", "2"]


@pytest.mark.parametrize("others", [[], [PROGRAMS / "modules" / "ballast.c"]])
def test_a_shared_library_is_private(simulate, tmp_path, others):
    """The program reaches MPI only through the library, and finds that through $ORIGIN."""
    sources = [PROGRAMS / "fortran" / "library.f90", *others]
    (tmp_path / "main.f90").write_text("call work()\nend\n")
    for command in [["mpif90.mpich", "-shared", "-fPIC", *sources, "-o", "libwork.so"],
                    ["gfortran", "main.f90", "-L.", "-lwork", "-Wl,-rpath,$ORIGIN"]]:
        assert execute(*command, cwd=tmp_path).returncode == 0
    result = simulate(4, tmp_path / "a.out")
    assert sorted(result.stdout.splitlines()) == [f"{rank} {rank} 1" for rank in range(4)]
    assert result.report["ranks_as"] == "fibers"
