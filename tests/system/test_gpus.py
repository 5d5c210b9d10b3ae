"""Simulated GPUs take the times that their links allow, and choose as NCCL does."""

import csv
import os
import random
import tomllib

import pytest

GIB = 1 << 30
NVLINK, RAIL = 100e9, 10e9
START, HOP, PROXY, CABLE = 5e-6, 1e-6, 4e-6, 0.5e-6

# Round figures, and channels that are never the limit.
PLAIN = """version = 1
[nodes]
cores = 8
nics = 4
[gpus]
model = "H100"
count = 4
nvlink_bandwidth = "200GB/s"
memory_bandwidth = "1000TB/s"
[network]
topology = "crossbar"
bandwidth = "10GB/s"
latency = "0.5us"
[model]
wire_overhead = 0
gpu_launch = "0us"
gpu_collective_start = "5us"
gpu_simple_latency = "1us"
gpu_proxy_latency = "4us"
gpu_flush_latency = "0us"
gpu_simple_bandwidth = "1000TB/s"
gpu_nvlink_efficiency = 0.5
gpu_nvls_efficiency = 0.8
gpu_tree_load = 1
"""


@pytest.fixture
def plain(tmp_path):
    path = tmp_path / "plain.toml"
    path.write_text(PLAIN)
    return path


@pytest.fixture
def seconds(tutti, plain):
    def time(collective, ranks, algorithm, size, *options, platform=plain, **variables):
        result = tutti("bench", collective, "--gpus", "-n", ranks, "--platform", platform, "--csv",
                       "--algorithm", algorithm, "--sizes", size, *options,
                       env=os.environ | variables)
        assert result.returncode == 0, result.stderr
        (row,) = csv.DictReader(result.stdout.splitlines())
        return float(row["seconds"])

    return time


@pytest.mark.parametrize("collective, ranks, algorithm, size, expected", [
    ("allreduce", 4, "nccl_ring", GIB, 2 * 3 / 4 * GIB / NVLINK),
    ("allreduce", 4, "nccl_nvls", GIB, (1 + 1 / 4) * GIB / (0.8 * NVLINK)),
    ("allreduce", 12, "nccl_ring", GIB, 2 * 11 / 12 * GIB / (4 * RAIL)),
    ("allreduce", 8, "nccl_tree", 16 * GIB, 16 * GIB / (4 * RAIL)),
    ("allreduce", 32, "nccl_tree", 64 * GIB, 2 * 64 * GIB / (4 * RAIL)),
    ("allreduce", 32, "nccl_nvls_tree", 64 * GIB, 2 * 64 * GIB / (4 * RAIL)),
    ("allgather", 160, "nccl_ring", GIB, 159 * GIB / (4 * RAIL)),
    ("reduce_scatter_block", 8, "nccl_ring", GIB, 7 * GIB / (4 * RAIL)),
    ("bcast", 12, "nccl_ring", 16 * GIB, 16 * GIB / (4 * RAIL)),
    ("alltoall", 12, "nccl_p2p", GIB, 8 * GIB / RAIL),
    ("allreduce", 12, "ring", GIB, 2 * 11 / 12 * GIB / RAIL),  # one ring has one rail
])
def test_long_calls_take_the_time_of_their_busiest_link(seconds, collective, ranks, algorithm,
                                                        size, expected):
    time = seconds(collective, ranks, algorithm, size, "--statistic", "max")
    assert time == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("ranks", [4, 16, 32, 36, 256])
def test_a_short_ring_takes_the_latency_of_its_hops(seconds, ranks):
    crossing = PROXY + 2 * CABLE if ranks > 4 else 0
    expected = START + 2 * (ranks - 1) * (HOP + crossing / 4)
    assert seconds("allreduce", ranks, "nccl_ring", 8) == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("gpus", [3, 4, 5, 8])
def test_rings_load_all_links_of_a_mesh_alike(seconds, gpus):
    time = seconds("allreduce", gpus, "nccl_ring", GIB, "--set", "gpus.links=mesh",
                   "--set", f"gpus.count={gpus}")
    assert time == pytest.approx(2 * (gpus - 1) / gpus * GIB / NVLINK, rel=0.01)


@pytest.mark.parametrize("algorithm", ["nccl_ring", "nccl_tree", "nccl_nvls_tree"])
def test_one_slow_cable_slows_the_whole_call(seconds, algorithm):
    call = ("allreduce", 32, algorithm, 16 * GIB)
    slow = seconds(*call, "--set", "scale.node-3.bandwidth=0.25")
    assert slow == pytest.approx(4 * seconds(*call), rel=0.03)


def test_a_narrow_backbone_is_shared(seconds):
    time = seconds("alltoall", 16, "nccl_p2p", GIB, "--set", "network.backbone_bandwidth=20GB/s")
    assert time == pytest.approx(16 * 12 * GIB / 20e9, rel=0.02)


@pytest.mark.parametrize("collective, ranks, size, variables, chosen", [
    ("allreduce", 8, "1MiB", {}, "nccl_ring,protocol=ll"),
    ("allreduce", 8, "16MiB", {}, "nccl_nvls"),
    ("allreduce", 64, "8", {}, "nccl_tree,protocol=ll"),
    ("allreduce", 8, "1GiB", {"NCCL_NVLS_ENABLE": "0"}, "nccl_ring"),
    ("allreduce", 64, "8", {"NCCL_ALGO": "Ring"}, "nccl_ring,protocol=ll"),
    ("allreduce", 64, "8", {"NCCL_ALGO": "ring;allreduce:NVLSTree"}, "nccl_nvls_tree"),
    ("allgather", 64, "8", {"NCCL_ALGO": "ring;allreduce:tree"}, "nccl_ring,protocol=ll"),
    ("allreduce", 8, "1KiB", {"NCCL_PROTO": "^LL", "NCCL_ALGO": "^nvls,tree"},
     "nccl_ring,protocol=ll128"),
    ("bcast", 8, "1GiB", {"NCCL_MAX_NCHANNELS": "2", "NCCL_PROTO": "simple"},
     "nccl_ring,channels=2"),
])
def test_the_selector_chooses_as_nccl_does(seconds, collective, ranks, size, variables, chosen):
    selected = seconds(collective, ranks, "selector:nccl", size, platform="h100", **variables)
    assert selected == seconds(collective, ranks, chosen, size, platform="h100")


@pytest.mark.parametrize("options, variables, words", [
    (["--platform", "h100"], {"NCCL_ALGO": "rign"}, "did you mean 'ring'"),
    (["--platform", "h100"], {"NCCL_ALGO": "ring;tree"}, "allreduce:tree"),
    (["--platform", "h100"], {"NCCL_ALGO": "pat"}, "leave no algorithm for allreduce"),
    (["--platform", "infiniband"], {}, "[gpus]"),
    (["--platform", "h100", "--set", "nodes.count=1"], {}, "has 8 GPUs"),
    (["--platform", "h100", "--set", "gpus.model=H10"], {}, "h100"),
    (["--platform", "h100", "--set", "gpus.links=ring"], {}, "mesh"),
    (["--platform", "h100", "--set", "gpus.count=1000"], {}, "at most 127"),
])
def test_what_cannot_be_meant_is_refused(tutti, options, variables, words):
    result = tutti("bench", "allreduce", "--gpus", "-n", 16, "--algorithm", "selector:nccl",
                   *options, env=os.environ | variables)
    assert result.returncode == 2 and words in result.stderr, result.stderr


def test_kept_results_know_of_nccls_variables(seconds, tmp_path):
    call = ("allreduce", 16, "selector:nccl", 8, "--results", tmp_path / "kept")
    assert seconds(*call, NCCL_ALGO="ring") > seconds(*call, NCCL_ALGO="tree")


def nccl_tests_log(tutti, collective, ranks, truth, old=False):
    """What nccl-tests would print on the preset with those changes."""
    sizes = [1 << shift for shift in range(10, 31, 4)]
    share = ranks if collective == "allgather" else 1
    result = tutti("bench", collective, "--gpus", "-n", ranks, "--platform", "h100", *truth,
                   "--algorithm", "selector:nccl", "--csv",
                   "--sizes", ",".join(str(size // share) for size in sizes))
    name = {"allreduce": "all_reduce_perf", "allgather": "all_gather_perf"}[collective]
    lines = [] if old else [f"# Collective test starting: {name}"]
    lines += ["# nThread 1 nGpus 1 minBytes 1024 maxBytes 1073741824 step: 16(factor)"]
    lines += [f"#  Rank {rank:2} Pid 7 on n{rank // 8} device {rank % 8} [0x00] H100"
              for rank in range(ranks)]
    root, wrong = ("", "error") if old else ("root", "#wrong")
    lines += [f"# size count type redop {root}" + f" time algbw busbw {wrong}" * 2]
    for size, row in zip(sizes, csv.DictReader(result.stdout.splitlines())):
        time = float(row["seconds"])
        rate = size / time / 1e9
        bus = rate * (ranks - 1) / ranks * (1 if share > 1 else 2)
        times = f" {time * 1e6:.2f} {rate:.2f} {bus:.2f} {'N/A' if old else 0}"
        op = "none" if share > 1 else "sum"
        lines += [f"{size} {size // 4} float {op} {'' if old else -1}" + times * 2]
    return "".join(f"{'[1,0]<stdout>:' if old else ''}{line}\n" for line in lines)


def test_calibration_recovers_figures_from_logs_of_nccl_tests(tutti, seconds, tmp_path):
    truth = ("--set", "model.gpu_proxy_latency=12us", "--set", "model.gpu_nvlink_efficiency=0.6")
    new, old, fitted = tmp_path / "new.log", tmp_path / "old.log", tmp_path / "fitted.toml"
    new.write_text(nccl_tests_log(tutti, "allgather", 8, truth)
                   + nccl_tests_log(tutti, "allreduce", 8, truth))
    old.write_text(nccl_tests_log(tutti, "allreduce", 16, truth, old=True))
    result = tutti("calibrate", new, old, "--platform", "h100", "-o", fitted)
    assert result.returncode == 0 and "allreduce of 16 GPUs on 2 nodes" in result.stdout
    assert all(key.startswith(("gpu_", "nic_", "wire_", "expected_"))
               for key in tomllib.loads(fitted.read_text())["model"])
    for call in [("allreduce", 64, "selector:nccl", 8), ("allgather", 8, "selector:nccl", GIB)]:
        expected = seconds(*call, *truth, platform="h100")
        assert seconds(*call, platform="h100") < 0.85 * expected
        assert seconds(*call, platform=fitted) == pytest.approx(expected, rel=0.08)


def test_a_log_that_hides_its_collective_says_how_to_name_it(tutti, tmp_path):
    log = tmp_path / "job.log"
    log.write_text(nccl_tests_log(tutti, "allgather", 8, (), old=True))
    result = tutti("calibrate", "--check", log, "--platform", "h100")
    assert result.returncode == 2 and "all_gather.log" in result.stderr
    result = tutti("calibrate", "--check", log.rename(tmp_path / "all_gather.log"),
                   "--platform", "h100")
    rows = list(csv.DictReader(result.stdout.splitlines()))
    assert len(rows) == 6
    for row in rows:
        assert float(row["predicted"]) == pytest.approx(float(row["measured"]), rel=0.002)


def test_a_tuners_file_has_a_line_for_every_call(tutti, seconds, tmp_path):
    path = tmp_path / "tuner.conf"
    result = tutti("tune", "allreduce", "-n", 16, "--platform", "h100", "--format", "nccl",
                   "--min-size", "1MiB", "--max-size", "4MiB", "-o", path)
    assert result.returncode == 0, result.stderr
    rules = [line.split(",") for line in path.read_text().splitlines() if line[:1].isalpha()]

    def matching(collective, size, nodes, ranks):
        return [rule[3:6] for rule in rules
                if rule[0] == collective and int(rule[1]) <= size <= int(rule[2])
                and int(rule[6]) in (-1, nodes) and int(rule[7]) in (-1, ranks)]

    dice = random.Random(1)
    for _ in range(300):
        collective = dice.choice(["broadcast", "reduce", "allgather", "reducescatter", "allreduce"])
        nodes = dice.choice([1, 2, 3, 64])
        size = int(2 ** dice.uniform(0, 42))
        ways = matching(collective, size, nodes, nodes * dice.randint(1, 8))
        # Only this pair is available everywhere.
        assert ["ring", "simple"] in [way[:2] for way in ways]
        assert all(2 <= int(way[2]) <= 64 for way in ways)

    for size in (64, 1 << 20, 4 << 20, GIB):
        shape, protocol, channels = matching("allreduce", size, 2, 16)[0]
        values = f",protocol={protocol},channels={channels}" if shape in ("ring", "tree") else ""
        tuned = seconds("allreduce", 16, f"nccl_{shape}{values}", size, platform="h100")
        assert tuned <= seconds("allreduce", 16, "selector:nccl", size, platform="h100")


def node_xml(gpu, nic):
    devices = "".join(
        f'<pci class="0x060400" link_speed="16.0 GT/s PCIe" link_width="8">'
        f'<pci class="0x030200" link_speed="32.0 GT/s PCIe" link_width="16">{gpu}</pci>'
        f'<pci class="0x020700" link_speed="32.0 GT/s PCIe" link_width="16">{nic}</pci></pci>'
        for _ in range(4))
    return f'<system version="1"><cpu numaid="0">{devices}</cpu></system>'


def test_nccls_topology_describes_the_nodes(tutti, tmp_path):
    def platform(xml, *options):
        (tmp_path / "node.xml").write_text(xml)
        (tmp_path / "p.toml").write_text(
            'version = 1\n[gpus]\nnccl_topology = "node.xml"\n'
            '[network]\ntechnology = "infiniband"\ntopology = "crossbar"\n')
        return tutti("platform", tmp_path / "p.toml", *options)

    links = '<nvlink count="4" tclass="0x030200"/>' * 3
    dump = node_xml(f'<gpu sm="80">{links}</gpu>', '<nic><net speed="200000"/></nic>')
    keys = tomllib.loads(platform(dump, "--toml").stdout)
    assert (keys["nodes"]["nics"], keys["network"]["bandwidth"]) == (4, "200000Mb/s")
    assert [keys["gpus"][key] for key in ("model", "count", "links", "nvlink_bandwidth")] == [
        "A100", 4, "mesh", "2400Gb/s"]
    assert keys["gpus"]["pcie_bandwidth"].startswith("126.03")  # Gb/s, of the bridge

    assert "'model' is missing" in platform(node_xml("", "")).stderr
    assert "no GPU" in platform("<system/>").stderr
    assert "not XML" in platform("<system>").stderr
