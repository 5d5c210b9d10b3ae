"""Every way in which a run can end has its status, and says why."""

import json
import os
import pty
import re
import select
import signal
import subprocess

import pytest

from conftest import BIN


@pytest.mark.parametrize("ending, status, words", [
    ("receive_ring", 3, ["deadlock", "rank 0: in MPI_Recv", "from rank 0 with tag 43"]),
    ("send_ring", 3, ["deadlock", "rank 3: in MPI_Send, waiting for rank 0 to receive", "tag 5"]),
    ("endless_probe", 3, ["deadlock", "ranks 1 to 3: in MPI_Probe", "any rank with any tag"]),
    ("skipped_barrier", 3, ["in MPI_Barrier", "from rank 2", "rank 2 had ended"]),
    ("endless_poll", 3, ["endless poll", "rank 1: in MPI_Iprobe"]),
    ("unequal_counts", 3, ["rank 3", "MPI_Bcast", "truncated"]),
    ("no_finalize", 3, ["rank 2", "MPI_Finalize"]),
    ("abort_with_7", 7, ["rank 2", "MPI_Abort"]),
    ("abort_with_256", 1, ["256"]),
    ("exit_with_5", 5, ["rank 2 exited"]),
    ("crash", 134, ["rank 2"]),
])
def test_status_and_cause(build, tutti, ending, status, words):
    result = tutti("run", "-n", 4, build("endings.c"), ending)
    assert result.returncode == status
    assert [word for word in words if word not in result.stderr] == []


def test_an_abort_keeps_an_unfinished_line(build, tutti):
    assert tutti("run", "-n", 4, build("endings.c"), "abort_with_7").stdout.strip() == "last words"


def test_a_deadlock_of_many_ranks_fits_on_a_page(build, tutti):
    result = tutti("run", "-n", 5000, build("endings.c"), "receive_ring")
    assert result.returncode == 3
    assert len(result.stderr.splitlines()) < 100
    assert "5,000 ranks" in result.stderr


def test_time_limit_gives_the_summary_so_far(build, tutti, tmp_path):
    result = tutti("run", "-n", 4, "--model", "smpi", "--time-limit", "2ms", "--json",
                   tmp_path / "run.json", build("endings.c"), "talk_for_ever")
    assert result.returncode == 124
    assert re.search(r"time so far +2 ms", result.stderr)
    report = json.loads((tmp_path / "run.json").read_text())
    assert (report["ending"], report["simulated_s"]) == ("time_limit", 0.002)
    assert report["messages"] > 0


def start(program, ending, stderr):
    return subprocess.Popen([BIN / "tutti", "run", "-n", "4", program, ending], stderr=stderr,
                            text=True,
                            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))


@pytest.mark.parametrize("ending", ["talk_for_ever", "spin_for_ever"])
def test_ctrl_c_gives_the_summary_so_far(build, ending):
    with start(build("endings.c"), ending, subprocess.PIPE) as run:
        try:
            assert run.stderr.readline() == "started\n"
            run.send_signal(signal.SIGINT)
            assert run.wait(30) == 130
            assert "time so far" in run.stderr.read()
        finally:
            run.kill()


def test_progress_shows_on_a_terminal_only(build):
    screen, terminal = pty.openpty()
    with start(build("endings.c"), "talk_for_ever", subprocess.PIPE) as piped, \
            start(build("endings.c"), "talk_for_ever", terminal) as shown:
        seen = b""
        while seen.count(b"a second") < 2 and select.select([screen], [], [], 30)[0]:
            seen += os.read(screen, 4096)
        shown.kill()
        piped.kill()
        assert re.search(rb"tutti: [\d.]+ m?s simulated, [\d,]+ messages, [\d,]+ a second", seen)
        assert piped.stderr.read() == "started\n"
    os.close(screen)
    os.close(terminal)
