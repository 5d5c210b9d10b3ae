"""Ranks that share one process behave as if each had its own."""

import resource
import signal
from collections import Counter

import pytest

from conftest import PROGRAMS, execute

OPTIONS = ["operand", "-ab", "-n", "7", "--level=3", "last"]
BALLAST = PROGRAMS / "modules" / "ballast.c"  # Each rank then has its own copy of the program.
LINKINGS = [(), ("-no-pie", "-fno-pie"), ("-fPIC", "-Wl,-z,now"), (BALLAST,)]
MANY = 70  # more ranks than get a stack to themselves


def lines(result):
    return sorted(result.stdout.splitlines())


def said_by(rank, result):
    words = (line.split(" ", 1) for line in result.stdout.splitlines())
    return [rest for first, rest in words if first == str(rank)]


def address_space(mib):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (mib << 20, mib << 20))


@pytest.mark.parametrize("flags", LINKINGS)
def test_c_library_state_is_private(build, simulate, flags):
    result = simulate(MANY, build("fibers/c_state.c", "-lm", *flags), *OPTIONS)
    assert lines(result) == ["ok"] * MANY


def test_real_processes_pass_the_same_checks(build, simulate):
    program = build("fibers/c_state.c", "-lm", mpi="mpich")
    real = execute("mpiexec.mpich", "-n", 2, program, *OPTIONS)
    assert real.returncode == 0, real.stderr
    assert real.stdout.count("ok") == simulate(2, program, *OPTIONS).stdout.count("ok") == 2


@pytest.mark.parametrize("flags", [(), ("-fPIC",), ("-static-libstdc++", "-no-pie"), (BALLAST,)])
def test_cpp_library_state_is_private(build, simulate, flags):
    result = simulate(MANY, build("fibers/cpp_state.cpp", *flags), input="5 6\n")
    assert Counter(said_by("format", result)) == {"255": MANY / 2, "ff": MANY / 2}
    for rank in range(MANY):
        assert said_by(rank, result) == [
            "destroys thread-local!", "destroys local", "destroys global"]


def test_lines_of_different_ranks_do_not_mix(build, simulate):
    result = simulate(5, build("fibers/streams.c"), "pieces")
    assert lines(result) == [f"{rank} {rank} {rank} end" for rank in range(5)]
    assert {f"e{rank} e{rank} e{rank} end" for rank in range(5)} <= set(result.stderr.splitlines())


def test_lines_longer_than_a_buffer_do_not_mix(build, simulate):
    result = simulate(3, build("fibers/streams.c"), "long_lines")
    assert lines(result) == [letter * 21000 for letter in "abc"]


def test_a_rank_redirects_only_its_own_output(build, simulate, tmp_path):
    result = simulate(4, build("fibers/streams.c"), "redirect", cwd=tmp_path)
    assert [said_by(rank, result) for rank in range(4)] == [
        ["before", "during", "after"], ["before"], ["before", "after"], ["before"]]
    assert (tmp_path / "1.txt").read_text() == "1 during\n1 after\n"
    assert (tmp_path / "2.txt").read_text() == "2 during\n"


def test_only_rank_zero_reads_the_input(build, simulate, tmp_path):
    (tmp_path / "input.txt").write_text("10 20 30\n")
    result = simulate(3, build("fibers/streams.c"), "input", input="1 2 3\n", cwd=tmp_path)
    assert lines(result) == ["0 read 6", "1 read 60", "2 read 0"]


def test_a_program_that_a_rank_starts_is_left_alone(build, simulate):
    assert simulate(2, build("fibers/streams.c"), "child").stdout == "child [] []\n"


def test_clocks_follow_simulated_time(build, simulate):
    result = simulate(2, "--date", "2025-01-01", build("fibers/clocks.cpp"))
    assert lines(result) == [
        "start 1735689600 mpi 86400.00 steady 86400.00 calendar 86400 cpu 0"] * 2


@pytest.mark.parametrize("way, status", [
    ("return", 0), ("fork", 0), ("exit", 5), ("errx", 5), ("_exit", 5)])
def test_exit_ends_one_rank_after_its_handlers(build, tutti, way, status):
    result = tutti("run", "-n", 3, "--ranks-as", "fibers", build("fibers/endings.c"), "-w", way)
    handlers = ["second", "first", "destructor"]
    assert result.returncode == status
    assert [said_by(rank, result) for rank in range(3)] == [
        handlers, [] if way == "_exit" else handlers, handlers]


@pytest.mark.parametrize("way, cause", [("abort", signal.SIGABRT), ("null", signal.SIGSEGV)])
def test_a_crash_keeps_the_last_words(build, tutti, way, cause):
    result = tutti("run", "-n", 3, "--ranks-as", "fibers", build("fibers/endings.c"), "-w", way)
    assert result.returncode == 128 + cause
    assert result.stdout.endswith("last words")
    assert "rank 1" in result.stderr and "stack" not in result.stderr


@pytest.mark.parametrize("kib", [1, 100, 7000])
def test_messages_reach_stacks_that_are_put_away(build, simulate, kib):
    simulate(MANY, build("fibers/memory.c"), "stack", kib)


@pytest.mark.parametrize("way, kib", [("recursion", 0), ("stack", 9000), ("stack", 1 << 20)])
def test_stack_overflow_is_reported_as_that(build, tutti, way, kib):
    result = tutti("run", "-n", MANY, build("fibers/memory.c"), way, kib)
    assert result.returncode == 128 + signal.SIGSEGV
    assert "--stack-size" in result.stderr


def test_the_stack_size_can_be_raised(build, simulate):
    simulate(3, "--stack-size", "64MiB", build("fibers/memory.c"), "stack", 60000)


@pytest.mark.parametrize("flags", [(), ("-no-pie", "-fno-pie"), ("-mcmodel=medium",)])
def test_untouched_statics_cost_nothing(build, simulate, flags):
    program = build("fibers/memory.c", "-DSTATIC_INTS=25000000", *flags)
    assert int(simulate(100, program, "statics", 0).stdout) < 100  # MiB, of 10,000


@pytest.mark.parametrize("ranks, kib", [(100, 1 << 20), (10000, 1024)])
def test_untouched_heap_costs_little(build, simulate, ranks, kib):
    assert int(simulate(ranks, build("fibers/memory.c"), "heap", kib).stdout) < 1500  # MiB


def test_calloc_clears_memory_that_was_used_before(build, simulate):
    simulate(2, build("fibers/memory.c"), "reuse", 5001)


def test_runs_in_a_small_address_space(build, simulate):
    simulate(2000, build("fibers/memory.c"), "stack", 4, preexec_fn=address_space(300))


def test_ranks_that_do_not_fit_are_refused(build, tutti):
    program = build("fibers/memory.c", "-DSTATIC_INTS=25000000")
    result = tutti("run", "-n", 100, program, "statics", 0, preexec_fn=address_space(1000))
    assert result.returncode == 2
    assert "100 ranks" in result.stderr and "static variables" in result.stderr


@pytest.mark.parametrize("body, flags, mpi, reason", [
    ('_Pragma("omp teams") getchar();', ["-fopenmp"], "tutti", "uses a part of OpenMP"),
    ("hcreate(10);", [], "tutti", "(hcreate)"),
    ("", [], "smpi", "built with smpicc"),
])
def test_unsuitable_programs_are_refused(build, tutti, tmp_path, body, flags, mpi, reason):
    source = tmp_path / "unsuitable.c"
    headers = "".join(f"#include <{name}.h>\n" for name in ["mpi", "search", "stdio"])
    source.write_text(f"{headers}int main(void) {{ MPI_Init(0, 0); {body} return 0; }}\n")
    result = tutti("run", "-n", 2, "--ranks-as", "fibers", build(source, *flags, mpi=mpi))
    assert result.returncode == 2
    assert reason in result.stderr
