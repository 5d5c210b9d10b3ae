"""Computation that streams from memory shares the node's bandwidth.

The simulated memory is so slow that this machine's own speed does not matter.
"""

import json
import signal
import statistics

import pytest

HOSTS = ["fibers", "processes"]
RANKS, BYTES, PEAK, EFFICIENCY = 4, 8 << 20, 1e6, 0.8
NODE = ["--set", f"nodes.cores={RANKS}", "--set", f"nodes.memory_bandwidth={PEAK:.0f}B/s",
        "--set", f"model.memory_efficiency={EFFICIENCY:.0%}"]
STEP = RANKS * BYTES / (EFFICIENCY * PEAK)


@pytest.fixture
def run(build, tutti):
    def run_scene(scene, *options):
        return tutti("run", "-n", RANKS, "--platform", "infiniband", *NODE, *options,
                     build("streaming.c"), scene)

    return run_scene


def usual_step(run, *arguments):
    """Traffic is sampled, so one run may be far off on a busy machine."""
    return statistics.median(float(run(*arguments).stdout) for _ in range(9))


def quiet_step(run, *arguments):
    """A busy machine makes a stream's bursts longer, and with them their estimated traffic."""
    return sorted(float(run(*arguments).stdout) for _ in range(9))[1]


@pytest.mark.parametrize("host", HOSTS)
def test_ranks_share_the_bandwidth_of_their_node(run, host):
    assert quiet_step(run, "stream", "--ranks-as", host) == pytest.approx(STEP, rel=0.25)


@pytest.mark.parametrize("change", ["scale.memory=4", "scale.node-0.memory=4"])
def test_faster_memory_shortens_a_stream(run, change):
    assert quiet_step(run, "stream", "--set", change) == pytest.approx(STEP / 4, rel=0.25)


def test_threads_share_the_bandwidth_of_their_node(build, tutti):
    step = usual_step(tutti, "run", "-n", 1, "--platform", "infiniband", *NODE, "--set",
                      "nodes.cache=256KiB", "--ranks-as", "fibers",
                      build("streaming.c", "-fopenmp"), "stream")
    assert 0.4 < step / (STEP / RANKS) < 1.5


def test_work_in_the_cache_needs_no_bandwidth(run):
    assert usual_step(run, "cached") < STEP / 10


def test_a_larger_cache_holds_all_the_data(run):
    assert float(run("stream", "--set", "nodes.cache=16MiB").stdout) < STEP / 10


@pytest.mark.parametrize("host", HOSTS)
def test_a_program_does_not_notice_that_it_is_watched(run, host):
    result = run("restless", "--ranks-as", host)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("host", HOSTS)
def test_a_crash_is_reported_as_ever(run, host):
    result = run("crash", "--ranks-as", host)
    assert result.returncode == 128 + signal.SIGSEGV
    assert "streaming.c:" in result.stderr


def test_the_page_names_the_call_site_that_memory_bounds(run, tmp_path):
    def slowest_site():
        page = tmp_path / "page.html"
        assert run("stream", "--report", page).returncode == 0
        sites, _ = json.JSONDecoder().raw_decode(page.read_text().partition('"sites":')[2])
        return max(sites, key=lambda site: site["memory"]["seconds"])

    site = sorted((slowest_site() for _ in range(9)), key=lambda one: one["memory"]["bytes"])[1]
    assert (site["function"], site["calls"]) == ("MPI_Barrier", 6 * RANKS)
    assert site["memory"]["bytes"] == pytest.approx(6 * BYTES, rel=0.25)
    assert site["memory"]["seconds"] > 0.9 * site["mean"]["computing"]
