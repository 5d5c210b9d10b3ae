"""Computation that streams from memory shares the node's bandwidth.

The simulated memory is so slow that this machine's own speed does not matter.
"""

import json
import signal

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


@pytest.mark.parametrize("host", HOSTS)
def test_ranks_share_the_bandwidth_of_their_node(run, host):
    assert float(run("stream", "--ranks-as", host).stdout) == pytest.approx(STEP, rel=0.25)


@pytest.mark.parametrize("change", ["scale.memory=4", "scale.node-0.memory=4"])
def test_faster_memory_shortens_a_stream(run, change):
    assert float(run("stream", "--set", change).stdout) == pytest.approx(STEP / 4, rel=0.25)


def test_work_in_the_cache_needs_no_bandwidth(run):
    assert float(run("cached").stdout) < STEP / 10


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
    page = tmp_path / "page.html"
    assert run("stream", "--report", page).returncode == 0
    sites, _ = json.JSONDecoder().raw_decode(page.read_text().partition('"sites":')[2])
    site = max(sites, key=lambda site: site["memory"]["seconds"])
    assert (site["function"], site["calls"]) == ("MPI_Barrier", 6 * RANKS)
    assert site["memory"]["bytes"] == pytest.approx(6 * BYTES, rel=0.25)
    assert site["memory"]["seconds"] > 0.9 * site["mean"]["computing"]
