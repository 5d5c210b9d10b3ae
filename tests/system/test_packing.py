"""Packing costs what the runs of the data call for, however the datatype was made."""

import json

import pytest

RUNS = 512
COPY, PACK = 2e9, 1e8  # bytes a second
OPTIONS = ["--platform", "infiniband", "--ranks-per-host", 1, "--set", "model.eager_limit=1kB",
           "--set", f"model.copy_bandwidth={COPY}B/s", "--set", f"model.pack_bandwidth={PACK}B/s"]


def packing(doubles):
    """A run's first double is packed, and the rest is copied."""
    return RUNS * 8 * (1 / PACK + (doubles - 1) / COPY)


@pytest.fixture
def seconds(build, simulate):
    def run(*scene, ranks_as="fibers"):
        program = build("packing.c")
        return float(simulate(2, *OPTIONS, "--ranks-as", ranks_as, program, *scene).stdout)

    return run


@pytest.mark.parametrize("form", ["vector", "subarray", "nested", "indexed"])
@pytest.mark.parametrize("doubles, ranks_as", [(1, "fibers"), (3, "processes"), (100, "fibers")])
def test_each_side_pays_for_its_runs(seconds, form, doubles, ranks_as):
    extra = seconds("send", form, doubles, ranks_as=ranks_as) - seconds("send", "block", doubles)
    assert extra == pytest.approx(2 * packing(doubles), rel=0.01)


@pytest.mark.parametrize("way", ["bcast", "mrecv", "partitioned", "put"])
def test_every_way_of_moving_data_pays(seconds, way):
    extra = seconds(way, "subarray", 2) - seconds(way, "block", 2)
    assert extra == pytest.approx(2 * packing(2), rel=0.05)


def test_a_get_waits_for_its_own_unpacking(seconds):
    """The target's network card sends the reply, without waiting for the target's core."""
    extra = seconds("get", "subarray", 2) - seconds("get", "block", 2)
    assert extra == pytest.approx(packing(2), rel=0.05)


def test_packing_by_hand_pays_too(seconds):
    assert seconds("pack", "nested", 2) == pytest.approx(2 * packing(2), rel=0.01)
    assert seconds("pack", "block", 2) == pytest.approx(2 * RUNS * 16 / COPY, rel=0.02)


@pytest.mark.parametrize("way", ["send", "bcast"])
def test_a_replay_pays_as_its_run_did(build, simulate, tutti, tmp_path, way):
    trace, report = tmp_path / "t.ti", tmp_path / "replay.json"
    run = simulate(2, *OPTIONS, "--trace", trace, build("packing.c"), way, "nested", 2).report
    assert tutti("replay", trace, *OPTIONS, "--json", report).returncode == 0
    assert json.loads(report.read_text())["simulated_s"] == pytest.approx(run["simulated_s"])
