"""A run takes no memory that it does not need, and says so when there is no more."""

import os
import resource

import pytest


def limited(mebibytes, stack=8):
    def set_limits():
        for kind, size in (resource.RLIMIT_AS, mebibytes), (resource.RLIMIT_STACK, stack):
            resource.setrlimit(kind, (size << 20, resource.getrlimit(kind)[1]))

    return {"preexec_fn": set_limits}


@pytest.fixture
def hungry(build):
    return build("hungry.cpp", "-std=c++20")


def test_a_small_run_commits_little(simulate, hungry):
    assert int(simulate(1, hungry, "nothing").stdout) < 64 << 10


@pytest.mark.parametrize("ranks_as", ["fibers", "processes"])
@pytest.mark.parametrize("how", ["new", "malloc", "send", "isend"])
def test_running_out_is_said(tutti, hungry, how, ranks_as):
    result = tutti("run", "-n", 2, "--compute", "none", "--ranks-as", ranks_as, hungry, how,
                   **limited(128))
    assert result.returncode == 2, result.stderr
    assert "memory" in result.stderr and "crashed" not in result.stderr
    if how in ("new", "malloc"):
        assert int(result.stdout) > 0


def test_another_crash_under_a_limit_is_still_a_crash(tutti, hungry):
    assert tutti("run", "-n", 2, hungry, "abort", **limited(128)).returncode == 134


@pytest.mark.skipif(os.cpu_count() == 1, reason="it needs no thread here")
def test_a_command_without_room_for_a_thread_does_without(tutti):
    """A thread's stack is as large as the limit on stacks."""
    bench = "bench", "bcast", "-n", 4, "--jobs", 2
    result = tutti(*bench, **limited(128, stack=256))
    assert (result.returncode, result.stdout) == (0, tutti(*bench).stdout), result.stderr
