"""A node's inside, its NICs, and the technologies and libraries follow their formulas."""

import csv
import random
import tomllib

import pytest
from conftest import ROOT

# Nothing takes time but two links of 5 us and 1 GB/s between nodes, and what a test adds.
PLATFORM = """version = 1
nodes = {cores = 16, sockets = 2, numa_domains = 4, cores_per_cache = 2, memory_bandwidth = "1EB/s"}
network = {topology = "crossbar", bandwidth = "1GB/s", latency = "5us"}
[model]
eager_limit = "100kB"
header = "0B"
wire_overhead = "0%"
copy_bandwidth = "1EB/s"
reduce_bandwidth = "1EB/s"
fresh_bandwidth = "1EB/s"
memory_efficiency = "50%"
copy_load = 2
cache_reach = 0
socket_load = 1
eager_load = 1
""" + "".join(f'{key} = "0s"\n' for key in (
    "send_overhead", "receive_overhead", "injection_gap", "block_overhead", "memory_latency",
    "domain_latency", "socket_latency", "local_rendezvous_overhead"))
L = 10  # microseconds, like all times here
SMALL, LARGE = 50_000, 2_000_000
SOURCES = ROOT / "src/frontends/toml"
PRESETS = sorted(path.stem for path in SOURCES.glob("presets/*.toml")
                 if "[gpus]" not in path.read_text())


@pytest.fixture
def bench(tutti, tmp_path):
    """A broadcast on two ranks is one message."""
    (tmp_path / "plain.toml").write_text(PLATFORM)

    def run(size, *options, call="bcast=linear", ranks=2, platform=tmp_path / "plain.toml", **keys):
        changes = [word for key, value in keys.items() for word in (
            "--set", f"{key.replace('__', '.') if '__' in key else 'model.' + key}={value}")]
        collective, algorithm = call.split("=", 1)
        result = tutti("bench", collective, "-n", ranks, "--platform", platform, "--csv",
                       "--algorithm", algorithm, "--sizes", size, *changes, *options)
        assert result.returncode == 0, result.stderr
        (row,) = csv.DictReader(result.stdout.splitlines())
        return float(row["seconds"]) * 1e6

    return run


@pytest.mark.parametrize("options, expected", [
    ((), 1), (("--set", "nodes.cores_per_cache=1"), 1 + 2), (("--set", "nodes.cores=4"), 1 + 2),
    (("--ranks-per-host", 2), 1 + 4)])
def test_latency_has_a_level_for_a_cache_a_socket_and_the_node(bench, options, expected):
    time = bench(8, *options, memory_latency="1us", domain_latency="2us", socket_latency="4us")
    assert time == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("nodes, doublings", [(2, 0), (4, 1), (32, 4)])
def test_each_doubling_of_a_job_lengthens_its_routes(bench, nodes, doublings):
    time = bench(4, ranks=nodes, call="allreduce=recursive_doubling", nodes__cores=1,
                 nodes__sockets=1, nodes__numa_domains=1, nodes__cores_per_cache=1,
                 nodes__count=64, fragmentation=0.5)
    assert time == pytest.approx((doublings + 1) * (L + doublings * 0.5 * L / 2), abs=0.05)


def test_a_collective_pays_once_for_its_start(bench):
    assert bench(8, collective_overhead="3us", memory_latency="1us") == pytest.approx(4, abs=0.01)


@pytest.mark.parametrize("size, keys, expected", [
    (SMALL, {"copy_bandwidth": "10GB/s", "eager_copies": 1.5}, 2 * 1.5 * 5),
    (SMALL, {"copy_bandwidth": "10GB/s", "local_eager_limit": "1kB"}, 5),
    (LARGE, {"copy_bandwidth": "10GB/s", "transfer_copies": 2}, 400),
    (LARGE, {"memory_latency": "1us", "local_rendezvous_overhead": "7us"}, 7 + 3),
    (LARGE, {"copy_bandwidth": "10GB/s", "cache_gain": 4, "cache_reach": 2}, 50),
    (LARGE, {"copy_bandwidth": "10GB/s", "cache_gain": 4, "cache_reach": 1, "nodes__cache": "1MB"},
     0.75 * 200 + 0.25 * 50),
    (LARGE, {"nodes__memory_bandwidth": "160GB/s"}, 2 * 2000 / (160 / 4 / 2)),
    (LARGE, {"nodes__memory_bandwidth": "160GB/s", "cache_reach": 2, "cache_load": "25%"}, 50),
    (8, {"driver_overhead": "9us", "nic_latency": "9us", "memory_latency": "1us"}, 1),
])
def test_a_message_inside_a_node(bench, size, keys, expected):
    assert bench(size, **keys) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("size, keys, expected", [
    (SMALL, {"network_overhead": "1us", "driver_overhead": "2us"}, 3 + L + 50 + 3),
    (SMALL, {"copy_bandwidth": "10GB/s", "staging_copies": 2}, 10 + L + 50 + 5),
    (100, {"nic_latency": "1us", "fetch_latency": "2us"}, L + 1 + 0.1),
    (200, {"nic_latency": "1us", "fetch_latency": "2us"}, L + 3 + 0.2),
    (LARGE, {"rendezvous_overhead": "7us"}, 7 + 3 * L + 2000),
    (LARGE, {"flow_bandwidth": "0.5GB/s"}, 3 * L + 4000),
    (LARGE, {"nodes__nics": 4}, 3 * L + 2000),
    (LARGE, {"nodes__nics": 4, "rails": 2}, 3 * L + 1000),
    (SMALL, {"nodes__nics": 4, "rails": 2}, L + 50),
])
def test_a_message_between_nodes(bench, size, keys, expected):
    assert bench(size, "--ranks-per-host", 1, **keys) == pytest.approx(expected, abs=0.01)


def test_a_rank_uses_its_own_nics_and_a_full_node_all(bench):
    one_to_three = bench(LARGE, "--ranks-per-host", 1, ranks=4, nodes__nics=4)
    assert one_to_three == pytest.approx(3 * 2000, rel=0.02)
    # In the last step, each of a node's four ranks sends four blocks to the other node.
    four_pairs = bench(LARGE, "--ranks-per-host", 4, call="allgather=recursive_doubling", ranks=8,
                       nodes__nics=4)
    assert four_pairs == pytest.approx(4 * 2000, rel=0.02)


def test_a_core_fetches_one_long_message_at_a_time(bench):
    time = bench(LARGE, call="gather=linear", ranks=5, copy_bandwidth="10GB/s")
    assert time == pytest.approx(5 * 200, rel=0.25) and time >= 4 * 200


@pytest.mark.parametrize("seed", range(6))
def test_a_full_node_copies_at_its_share_of_the_peak(bench, seed):
    draw = random.Random(seed)
    sockets, load, peak = draw.choice([1, 2]), draw.choice([2, 3, 5]), draw.randrange(50, 400)
    time = bench(LARGE, call="allgather=ring", ranks=16, nodes__sockets=sockets, copy_load=load,
                 nodes__numa_domains=sockets * draw.choice([1, 2, 4]),
                 nodes__memory_bandwidth=f"{peak}GB/s")
    # Each rank copies its own block, and gets 15.
    assert time == pytest.approx(16 * 16 * LARGE * load / (peak * 1e3 / 2), rel=0.07)


def test_a_collective_pays_for_blocks_and_for_fresh_buffers(bench):
    # Bruck's alltoall on two ranks has a buffer for both blocks.
    def bruck(**keys):
        return bench(LARGE, call="alltoall=bruck", fresh_bandwidth="1GB/s", **keys)

    assert bruck(fresh_limit="4000001B") == pytest.approx(0, abs=0.01)
    assert bruck(fresh_limit="4MB") == pytest.approx(4000, abs=0.01)
    assert bench(8, call="alltoall=linear", block_overhead="3us") == pytest.approx(3, abs=0.01)


def test_the_mean_is_over_the_times_at_which_ranks_end(bench):
    options = ("--ranks-per-host", 1, "--statistic")
    ends = [3 * 2, 2 + L, 2 * 2 + L, 3 * 2 + L]
    for statistic, expected in (("max", max(ends)), ("mean", sum(ends) / 4)):
        time = bench(1, *options, statistic, ranks=4, send_overhead="2us")
        assert time == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("size", [8, 32 << 10, LARGE])
def test_the_network_of_a_preset_does_not_matter_inside_a_node(bench, size):
    times = {bench(size, call="alltoall=linear", ranks=40, platform=name) for name in PRESETS}
    assert len(times) == 1 and "roce" in PRESETS


@pytest.mark.parametrize("file", sorted(SOURCES.glob("technologies/*.toml")), ids=lambda f: f.stem)
def test_a_technology_supplies_what_the_platform_leaves_out(bench, file):
    supplied = tomllib.loads(file.read_text())
    keys = {"network__technology": file.stem, "network__latency": ""}
    spelt_out = {key: str(value).lower() if isinstance(value, bool) else value
                 for key, value in supplied["model"].items() if f"\n{key} =" not in PLATFORM}
    assert bench(SMALL, "--ranks-per-host", 1, **keys) == bench(
        SMALL, "--ranks-per-host", 1, network__latency=supplied["network"]["latency"], **spelt_out)


@pytest.mark.parametrize("file", sorted(SOURCES.glob("libraries/*.toml")), ids=lambda f: f.stem)
def test_the_default_selector_is_the_librarys(bench, file):
    def times(selector):
        return [bench(size, "--ranks-per-host", 6, call=f"allreduce=selector:{selector}", ranks=24,
                      library=file.stem) for size in (8, LARGE)]

    assert times("default") == times(tomllib.loads(file.read_text())["selectors"][0])
    assert times("default") != times("auto")


@pytest.mark.parametrize("change, words", [
    ("network.technology=infinband", "did you mean 'infiniband'"),
    ("model.library=mvapich", "openmpi"),
    ("model.selector=/etc/passwd", "auto"),
    ("nodes.numa_domains=3", "a multiple of its 2 sockets"),
    ("model.rdma=yes", "true"),
])
def test_a_wrong_key_is_refused_with_what_would_be_right(tutti, change, words):
    result = tutti("bench", "barrier", "-n", 2, "--platform", "infiniband", "--set", change)
    assert result.returncode == 2 and words in result.stderr, result.stderr
