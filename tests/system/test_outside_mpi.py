"""What ranks do outside MPI: their ids, locks, waits for each other, deadlines and output."""

import os
import re
import signal
import time

import pytest

from conftest import BIN, execute, output_of

HOSTS = ["fibers", "processes"]
ONE_NODE = ("--platform", "infiniband", "--ranks-per-host", 2)


def program_of(build, folder, body):
    source = folder / "program.c"
    headers = "mpi sched signal stdio stdlib sys/resource sys/timerfd time unistd".split()
    includes = "".join(f"#include <{each}.h>\n" for each in headers)
    source.write_text(f"{includes}int main() {{ MPI_Init(0, 0); {body}; return MPI_Finalize(); }}")
    return build(source)


@pytest.mark.parametrize("host", ["auto", "processes"])
def test_ids_hooks_and_static_results_are_each_ranks_own(build, simulate, monkeypatch, host):
    monkeypatch.setenv("LIST", "a:b")
    result = simulate(6, "--ranks-as", host, *ONE_NODE, build("outside/own_state.cpp", mpi="mpich"))
    assert result.stdout == "6 processes on 3 hosts\n"
    assert result.report["ranks_as"] == host.replace("auto", "fibers")


def test_real_processes_pass_the_same_checks(build, tmp_path, monkeypatch):
    monkeypatch.setenv("LIST", "a:b")

    def under_mpich(name, *arguments):
        return output_of("mpiexec.mpich", "-n", 2, build(name, mpi="mpich"), *arguments,
                         cwd=tmp_path)

    assert under_mpich("outside/own_state.cpp") == "2 processes on 1 hosts\n"
    assert under_mpich("outside/locks.c", "rules") == "ok\n"
    assert float(under_mpich("outside/meetings.c", "condition")) > 0


@pytest.mark.parametrize("body, reason", [
    ('if (fork() == 0) _exit(system("true"))', None),
    ("int ends[2]; if (pipe(ends) == 0 && fork() == 0) _exit(0)", "child"),
    ("struct rlimit none = {0}; setrlimit(RLIMIT_CORE, &none)", "setrlimit"),
    ("kill(getpid(), 0)", "signal"),
    ('char name[64]; sprintf(name, "/proc/%d/status", getpid()); if (!fopen(name, "r")) abort()',
     "/proc"),
    ('fopen("/proc/self/status", "r"); srand(getpid())', None)])
def test_what_only_a_process_can_answer_gets_one(build, simulate, tmp_path, body, reason):
    result = simulate(2, program_of(build, tmp_path, body))
    assert result.report["ranks_as"] == ("processes" if reason else "fibers")
    assert (reason or "") in result.stderr


def test_ranks_meet_at_a_pipe_that_was_there_before(build, simulate, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    body = """int rank; MPI_Comm_rank(MPI_COMM_WORLD, &rank);
              if (rank == 0) putchar(getc(fopen("pipe", "r")));
              else fputs("x", fopen("pipe", "w"))"""
    assert simulate(2, program_of(build, tmp_path, body), cwd=tmp_path).stdout == "x"


@pytest.mark.parametrize("host", ["auto", "processes"])
@pytest.mark.parametrize("kind", ["flock", "lockf", "fcntl", "ofd", "futex", "spin", "yield"])
def test_ranks_hold_a_lock_in_turn(build, simulate, tmp_path, kind, host):
    result = simulate(4, "--ranks-as", host, build("outside/locks.c", mpi="mpich"), kind,
                      cwd=tmp_path)
    count, milliseconds = result.stdout.split()
    assert count == "4" and 39.9 < float(milliseconds) < 44
    assert result.report["ranks_as"] == host.replace("auto", "fibers")


@pytest.mark.parametrize("host", HOSTS)
def test_records_follow_the_rules_of_posix(build, simulate, tmp_path, host):
    program = build("outside/locks.c", mpi="mpich")
    assert simulate(2, "--ranks-as", host, program, "rules", cwd=tmp_path).stdout == "ok\n"


@pytest.mark.parametrize("way", ["barrier", "semaphore", "mutex", "condition", "fifo", "signal"])
def test_a_rank_waits_for_another_outside_mpi(build, simulate, tmp_path, way):
    result = simulate(2, *ONE_NODE, build("outside/meetings.c", mpi="mpich"), way, cwd=tmp_path)
    assert float(result.stdout) == pytest.approx(50, abs=3)


@pytest.mark.parametrize("program", ["locks.c", "meetings.c"])
def test_a_wait_that_nobody_can_end_is_a_deadlock(build, tutti, tmp_path, program):
    result = tutti("run", "-n", 2, *ONE_NODE, build(f"outside/{program}", mpi="mpich"), "stuck",
                   cwd=tmp_path)
    assert result.returncode == 3 and "deadlock" in result.stderr
    assert "waiting outside MPI" in result.stderr


@pytest.mark.parametrize("host", HOSTS)
def test_a_spin_in_the_c_library_lets_the_others_run(build, tutti, tmp_path, host):
    body = """int rank; MPI_Comm_rank(MPI_COMM_WORLD, &rank);
              if (rank == 1) usleep(1000), fclose(fopen("made", "w"));
              while (access("made", F_OK) != 0) {}"""
    result = tutti("run", "-n", 2, "--ranks-as", host, program_of(build, tmp_path, body),
                   cwd=tmp_path)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("host", HOSTS)
def test_deadlines_come_in_simulated_time(build, simulate, host):
    result = simulate(2, "--ranks-as", host, build("outside/deadlines.cpp"))
    assert result.stdout == "condition 100.00\ncalendar 200.00\npromise 300.00\npipe 0.02\n"


def test_simulated_time_keeps_up_with_a_real_timer(build, simulate, tmp_path):
    body = """struct itimerspec times = {0}; long count; int timer = timerfd_create(1, 0);
              clock_gettime(CLOCK_MONOTONIC, &times.it_value); times.it_value.tv_sec++;
              timerfd_settime(timer, TFD_TIMER_ABSTIME, &times, 0);
              if (read(timer, &count, sizeof count) < 0) abort()"""
    assert simulate(1, program_of(build, tmp_path, body)).report["simulated_s"] > 0.05


@pytest.mark.parametrize("compute", ["none", "measured"])
def test_deadlines_of_threads_come_in_simulated_time(build, tutti, compute):
    result = tutti("run", "-n", 2, "--compute", compute,
                   build("outside/deadlines.cpp", "-DTHREADS", "-pthread"))
    assert result.returncode == 0, result.stderr
    seconds = [float(word) for word in result.stdout.split()[1::2]]
    assert seconds == pytest.approx([100, 200, 300, 400, 500, 600], abs=0.2)


@pytest.mark.parametrize("host", HOSTS)
def test_the_date_is_the_real_one_unless_it_is_fixed(build, simulate, tmp_path, host):
    program = program_of(build, tmp_path, 'sleep(60); printf("%ld", time(0))')
    before = int(time.time())
    assert before <= int(simulate(1, "--ranks-as", host, program).stdout) - 60 <= time.time()
    fixed = simulate(1, "--ranks-as", host, "--date", "1970-01-02T01:00:05", program)
    assert int(fixed.stdout) == 86400 + 3605 + 60


@pytest.mark.parametrize("option, value", [
    ("--date", "2025-02-30"), ("--date", "yesterday"), ("--date", "1969-12-31"),
    ("--time-limit", "2 fortnights"), ("--poll-limit", "-1")])
def test_a_bad_time_is_refused(tutti, option, value):
    result = tutti("run", "-n", 1, f"{option}={value}", "true")
    assert result.returncode == 2 and f"{option} '{value}'" in result.stderr


@pytest.mark.parametrize("limit, status", [("2h", 124), ("4h", 0), ("100d", 0)])
def test_a_time_limit_may_be_long(build, tutti, tmp_path, limit, status):
    result = tutti("run", "-n", 1, "--time-limit", limit, "--poll-limit", "2h",
                   "--spin-limit", "1m", program_of(build, tmp_path, "sleep(3 * 3600)"))
    assert result.returncode == status, result.stderr


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("body", [
    'puts("result")', 'printf("no newline")', 'freopen("/dev/full", "w", stdout); puts("result")'])
def test_lost_output_is_an_error(build, tmp_path, host, body):
    if "freopen" in body and host == "processes":
        body += "; if (fflush(stdout) != 0) exit(2)"  # such a file is the process's own affair
    result = execute("sh", "-c", '"$@" >/dev/full', "sh", BIN / "tutti", "run", "-n", 2,
                     "--ranks-as", host, program_of(build, tmp_path, body))
    assert result.returncode == 2
    assert "No space left" in result.stderr or "exit(2)" in body


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("count", [16_000, 4_000_000])
@pytest.mark.parametrize("call", ["send", "receive", "allreduce"])
def test_a_buffer_that_ends_early_is_named(build, tutti, host, call, count):
    result = tutti("run", "-n", 2, "--quiet", "--ranks-as", host, build("outside/bad_buffers.c"),
                   call, count)
    assert result.returncode == 128 + signal.SIGSEGV
    assert "rank 1 crashed" in result.stderr and "count and datatype" in result.stderr
    line = {"send": 17, "receive": 19, "allreduce": 15}[call]
    if (host, call, count) == ("processes", "receive", 16_000):
        line = "(19|21)"  # a small message may be written only once its request is over
    assert re.search(rf"bad_buffers\.c:{line}\b", result.stderr), result.stderr
