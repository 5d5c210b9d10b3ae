"""Ranks that are processes: scripts, interpreters, several programs, threads, and clean ends."""

import csv
import os
import pty
import resource
import select
import signal
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

import pytest

from conftest import BIN, PROGRAMS, ROOT, execute

AS_PROCESSES = ["--ranks-as", "processes"]

NODES = """<?xml version="1.0"?>
<platform version="4.1">
  <cluster id="c" prefix="node-" suffix="" radical="0-{last}" core="{cores}" speed="1Gf" bw="1GBps"
           lat="1us"/>
</platform>
"""


@pytest.fixture
def introduce(build):
    return build("processes/introduce.c")


def script(folder, text, name="wrapper.sh"):
    path = folder / name
    path.write_bytes(text.encode())
    path.chmod(0o755)
    return path


def lines(result):
    return sorted(result.stdout.splitlines())


def benchmark_cases():
    with open(ROOT / "bench" / "cases.tsv") as table:
        cases = list(csv.DictReader(table, delimiter="\t"))
    wide = os.environ.get("TUTTI_WIDE") == "1"
    return [pytest.param(case, int(case["ranks"]) if wide else min(int(case["ranks"]), 27),
                         id=case["name"]) for case in cases if int(case["ranks"]) <= 512]


@pytest.mark.parametrize("case, ranks", benchmark_cases())
def test_both_hosts_predict_the_same(build, simulate_on_both, case, ranks):
    algorithm = case["algorithm"].replace(":", "=smpi:")
    simulate_on_both(ranks, "--platform", ROOT / "bench" / "platforms" / f"{case['platform']}.xml",
                     *([] if algorithm == "-" else ["--algorithm", algorithm]),
                     build(ROOT / "bench" / "workload.c", "-lm"), case["pattern"], case["bytes"],
                     min(int(case["repeats"]), 100))


def test_a_thousand_processes_run_under_the_usual_limit_on_files(build, simulate):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 4096))

    result = simulate(1024, *AS_PROCESSES, build("tally.c"), preexec_fn=limit)
    assert (result.report["ranks_as"], result.report["messages"]) == ("processes", 3 * 1023)


def test_too_many_processes_are_refused_with_the_reason_for_having_them(tutti):
    result = tutti("run", "-n", 1000000, "true")
    assert result.returncode == 2
    assert "1000000 processes" in result.stderr and "not linked with MPI" in result.stderr


def test_large_strided_messages_cross_in_parts(introduce, simulate):
    simulate(2, *AS_PROCESSES, introduce, "strided")


def test_a_wrapper_may_come_first(introduce, simulate, tmp_path):
    wrapper = script(tmp_path, '#!/bin/sh\ncd /\n"$@" $TUTTI_RANK $(uname -n)\necho done\n')
    (tmp_path / "nodes.xml").write_text(NODES.format(last=1, cores=1))
    result = simulate(2, "--platform", "nodes.xml", wrapper, introduce, cwd=tmp_path)
    assert result.report["ranks_as"] == "processes"
    assert lines(result) == ["0 of 2, app 0, on node-0: 0 node-0",
                             "1 of 2, app 0, on node-1: 1 node-1", "done", "done"]


def test_an_interpreter_loads_mpi_late_and_its_children_are_left_alone(simulate):
    result = simulate(3, sys.executable, PROGRAMS / "processes" / "late_mpi.py")
    assert lines(result) == [f"{rank} 3 1 node-{rank} {socket.gethostname()}" for rank in range(3)]


def test_several_programs_make_one_job(introduce, simulate):
    result = simulate(1, introduce, "a", ":", "b", ":", "-n", 2, "env", introduce, "c")
    assert lines(result) == ["0 of 3, app 0, on node-0: a : b", "1 of 3, app 1, on node-1: c",
                             "2 of 3, app 1, on node-2: c"]


def test_a_platform_may_come_through_a_pipe(introduce, simulate):
    result = simulate(2, *AS_PROCESSES, "--platform", "/dev/stdin", introduce,
                      input=NODES.format(last=0, cores=2))
    assert lines(result) == [f"{rank} of 2, app 0, on node-0:" for rank in range(2)]


@pytest.mark.parametrize("command, words", [
    (["true", ":", "-n", "2"], ["a number and a program"]),
    (["true", ":", "-n", "two", "true"], ["'two'"]),
    (["true", ":", "-n", "2", "absent"], ["absent"]),
    (["--ranks-as", "fibers", "true", ":", "-n", "2", "true"], ["several programs"]),
    (["--ranks-as", "fibers", "./wrapper.sh"], ["is a script"]),
    (["./windows.sh"], ["windows.sh", "CR LF"]),
    (["./wrapper.sh"], ["one MPI program"]),
])
def test_what_cannot_run_is_explained(introduce, tutti, tmp_path, command, words):
    script(tmp_path, f"#!/bin/sh\n{introduce} && {introduce}\n")
    script(tmp_path, "#!/bin/sh\r\n", "windows.sh")
    result = tutti("run", "-n", 2, *command, cwd=tmp_path)
    assert result.returncode == 2
    assert [word for word in words if word not in result.stderr] == []


def test_a_program_that_is_started_alone_is_one_rank(introduce):
    assert execute(introduce, "-n").stdout == "0 of 1, app 0, on node-0: -n\n"
    under_another_launcher = execute("mpiexec.mpich", "-n", 1, introduce)
    assert under_another_launcher.returncode == 2 and "tutti run" in under_another_launcher.stderr


def test_lines_are_tagged(build, simulate_on_both):
    result = simulate_on_both(3, "--tag-output", build("fibers/streams.c"), "pieces")
    assert lines(result) == [f"[{rank}] {rank} {rank} {rank} end" for rank in range(3)]
    assert "[2] e2 e2 e2 end\n" in result.stderr


@pytest.mark.parametrize("program, arguments", [
    ("streams.c", ["long_lines"]), ("streams.c", ["redirect"]), ("streams.c", ["input"]),
    ("streams.c", ["child"]), ("clocks.cpp", []), ("endings.c", ["-w", "fork"])])
def test_streams_and_clocks_are_as_on_fibers(build, simulate_on_both, tmp_path, program, arguments):
    (tmp_path / "input.txt").write_text("10 20 30\n")
    simulate_on_both(4, "--date", "2025-01-01", build(f"fibers/{program}"), *arguments,
                     input="1 2 3\n", cwd=tmp_path)


def test_rank_zero_can_prompt_and_read_on_a_terminal():
    child, screen = pty.fork()
    if child == 0:
        os.execv(BIN / "tutti", ["tutti", "run", "-n", "1", "sh", "-c",
                                 "printf 'name? '; read name; echo hello $name"])

    def shows(text):
        seen = b""
        while text not in seen and select.select([screen], [], [], 30)[0]:
            seen += os.read(screen, 4096)
        return text in seen

    try:
        assert shows(b"name? ")
        os.write(screen, b"Ada\n")
        assert shows(b"hello Ada")
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        os.close(screen)


@pytest.mark.parametrize("ending", [
    "receive_ring", "send_ring", "endless_probe", "skipped_barrier", "unequal_counts",
    "no_finalize", "abort_with_7", "exit_with_5", "crash", "talk_for_ever"])
def test_runs_end_as_on_fibers(build, tutti, ending):
    def end_on(host):
        result = tutti("run", "-n", 4, "--compute", "none", "--time-limit", "1ms", "--ranks-as",
                       host, build("endings.c"), ending)
        return result.returncode, result.stdout, result.stderr

    assert end_on("processes") == end_on("fibers")


def test_a_crash_keeps_the_last_words_and_an_overflow_is_named(build, tutti):
    crash = tutti("run", "-n", 3, *AS_PROCESSES, build("fibers/endings.c"), "-w", "null")
    assert crash.stdout.endswith("last words") and "rank 1 crashed" in crash.stderr
    overflow = tutti("run", "-n", 2, *AS_PROCESSES, build("fibers/memory.c"), "recursion", 0,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, (8 << 20,) * 2))
    assert overflow.returncode == 128 + signal.SIGSEGV and "--stack-size" in overflow.stderr


def processes_with(mark):
    def has_mark(process):
        try:
            return mark.encode() in (process / "environ").read_bytes()
        except OSError:
            return False

    return [int(process.name) for process in Path("/proc").glob("[0-9]*") if has_mark(process)]


@pytest.mark.parametrize("victim, cause", [
    ("tutti", signal.SIGKILL), ("tutti", signal.SIGTERM), ("rank", signal.SIGKILL)])
def test_nothing_is_left_after_a_kill(introduce, tmp_path, victim, cause):
    mark = uuid.uuid4().hex
    wrapper = script(tmp_path, '#!/bin/sh\n"$@"\n')
    with subprocess.Popen([BIN / "tutti", "run", "-n", "3", wrapper, introduce, "linger"],
                          stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, env={**os.environ, "MARK": mark}) as run:
        try:
            rank = int(run.stderr.readline())
            assert len(processes_with(mark)) > 2 * 3
            mappings = Path(f"/proc/{rank}/maps").read_text().splitlines()
            shared = [line for line in mappings if " rw-s " in line]
            assert shared and all("/memfd:" in line for line in shared)

            os.kill(run.pid if victim == "tutti" else rank, cause)
            assert run.wait(30) in (-cause, 128 + cause)
            deadline = time.monotonic() + 30
            while processes_with(mark) and time.monotonic() < deadline:
                time.sleep(0.01)
            assert processes_with(mark) == []
        finally:
            for process in processes_with(mark):
                os.kill(process, signal.SIGKILL)


def test_threads_pass_under_mpich(build):
    program = build("processes/threads.c", "-pthread", mpi="mpich")
    result = execute("mpiexec.mpich", "-n", 2, program)
    assert result.stdout == "ok\n", result.stderr


@pytest.mark.parametrize("compute", ["none", "measured"])
@pytest.mark.parametrize("host", ["fibers", "processes"])
def test_threads_of_a_rank_wait_in_mpi_at_once(build, tutti, compute, host):
    result = tutti("run", "-n", 3, "--compute", compute, "--ranks-as", host,
                   build("processes/threads.c", "-pthread", mpi="mpich"))
    assert (result.returncode, result.stdout) == (0, "ok\n"), result.stderr


def test_time_waits_for_each_woken_thread_of_a_large_pool(build):
    program = build("processes/thread_pool.c", "-pthread")
    result = execute("prlimit", "--nofile=128:", BIN / "tutti", "run", "-n", 2, "--compute", "none",
                     "--ranks-as", "processes", program, timeout=60)
    assert result.returncode == 0, result.stderr
    longest_wait, spare_files = result.stdout.split()
    assert float(longest_wait) < 1
    assert int(spare_files) >= 90


@pytest.mark.parametrize("work, ranks, cores, units", [
    ("even", 1, 4, 1), ("even", 2, 4, 2), ("even", 1, 1, 4), ("uneven", 1, 4, 3),
    ("uneven", 1, 1, 6), ("chain", 1, 4, 4), ("overlap", 1, 2, 3)])
def test_threads_compute_on_the_simulated_cores(build, tutti, tmp_path, monkeypatch, work, ranks,
                                                cores, units):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    (tmp_path / "node.xml").write_text(NODES.format(last=0, cores=cores))
    result = tutti("run", "-n", ranks, "--platform", tmp_path / "node.xml",
                   "--ranks-as", "processes",
                   build("processes/parallel_work.c", "-fopenmp"), work)
    assert [float(word) for word in result.stdout.split()] == pytest.approx([units] * 2 * ranks,
                                                                            abs=0.45)
