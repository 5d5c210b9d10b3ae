"""The native model's times follow its formulas, one effect at a time."""

import statistics

import pytest

# Two links of 5 us and 1 GB/s between any two nodes, and nothing else that takes time.
PLATFORM = """version = 1
nodes.count = 4
network = {topology = "crossbar", bandwidth = "1GB/s", latency = "5us"}
[model]
eager_limit = "100kB"
header = "0B"
send_overhead = "0s"
receive_overhead = "0s"
injection_gap = "0s"
wire_overhead = "0%"
copy_bandwidth = "1EB/s"
pack_bandwidth = "1EB/s"
reduce_bandwidth = "1EB/s"
node_bandwidth = "1EB/s"
block_overhead = "0s"
local_rendezvous_overhead = "0s"
"""
L = 10  # microseconds, like all times here
SMALL, LARGE = 50_000, 2_000_000  # 50 and 2,000 us on the wire


@pytest.fixture
def platform(tmp_path):
    (tmp_path / "plain.toml").write_text(PLATFORM)
    return tmp_path / "plain.toml"


@pytest.fixture
def microseconds(build, simulate, platform):
    def run(scene, size, *options, ranks=2, **model):
        changes = [word for key in model for word in ("--set", f"model.{key}={model[key]}")]
        result = simulate(ranks, "--platform", platform, *changes, *options, build("native.c"),
                          scene, size)
        return float(result.stdout) * 1e6

    return run


@pytest.mark.parametrize("ranks_as", ["fibers", "processes"])
@pytest.mark.parametrize("scene, size, model, expected", [
    ("one", SMALL, {}, L + 50),
    ("one", LARGE, {}, 3 * L + 2000),
    ("one", SMALL, {"header": "1000B", "wire_overhead": "10%"}, L + 51 * 1.1),
    ("one", SMALL, {"send_overhead": "3us", "receive_overhead": "4us"}, 3 + L + 50 + 4),
    ("one", SMALL, {"copy_bandwidth": "10GB/s"}, L + 50 + 5),
    ("one", SMALL, {"burst": "20kB"}, L + 30),
    ("late", SMALL, {}, 1e6),
    ("late", LARGE, {}, 1e6 + 2 * L + 2000),
    ("late", LARGE, {"first_fragment": "500kB"}, 1e6 + 2 * L + 1500),
    ("ten", SMALL, {}, L + 10 * 50),
    ("ten", 0, {"injection_gap": "7us"}, L + 9 * 7),
    ("swap", LARGE, {}, 3 * L + 2000),
    ("swap", LARGE, {"reverse_load": "10%"}, 3 * L + 2200),
    ("late_swap", LARGE, {"send_overhead": "1us"}, 1000 + 1 + 3 * L + 2000),
    ("posted_swap", LARGE, {"send_overhead": "1us"}, 1000 + 1 + 3 * L + 2000),
    ("probed_swap", LARGE, {"send_overhead": "1us", "poll_cost": "2us"}, 1002 + 3 * L + 2 * 2000),
    ("given_up", LARGE, {}, 1000 + 2 * L + 2000),
    ("late_swap", LARGE, {"send_overhead": "1us", "rdma": "true"}, 1000 + 1 + 3 * L + 2000),
    ("overlap", LARGE, {"progress": "background"}, 1e6),
    ("overlap", LARGE, {"progress": "calls"}, 1e6 + 2 * L + 2000),
    ("sent", LARGE, {}, 3 * L + 2000),
    ("sent", LARGE, {"socket_buffer": "2MB"}, 2 * L),
    ("sent", LARGE, {"socket_buffer": "500kB"}, 3 * L + 1500),
    ("sent", LARGE, {"socket_buffer": "2MB", "rdma": "true"}, 3 * L + 2000),
    ("sent_late", LARGE, {"socket_buffer": "2MB"}, 1e6),
    ("one", LARGE, {"socket_buffer": "2MB"}, 3 * L + 2000),
    ("one", LARGE, {"socket_buffer": "500kB"}, 3 * L + 2000),
    ("reduce", SMALL, {"reduce_bandwidth": "5GB/s"}, L + 50 + 10),
    ("cancel", LARGE, {}, 1e6),
])
def test_two_ranks(microseconds, ranks_as, scene, size, model, expected):
    time = microseconds(scene, size, "--ranks-as", ranks_as, **model)
    assert time == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("ranks_as", ["fibers", "processes"])
def test_a_thread_answers_although_the_first_one_has_left_mpi(build, simulate, platform, ranks_as):
    result = simulate(2, "--platform", platform, "--ranks-as", ranks_as,
                      build("receiving_thread.c", "-pthread"), LARGE, 50_000)
    assert float(result.stdout) * 1e6 == pytest.approx(50_000 + 3 * L + 2000, abs=0.1)


@pytest.mark.parametrize("queue, expected", [("0B", L), ("30kB", 30), ("1MB", 50)])
@pytest.mark.parametrize("scene", ["behind", "behind_another"])
def test_a_message_waits_behind_what_is_queued_at_a_link(microseconds, scene, queue, expected):
    assert microseconds(scene, SMALL, ranks=3, queue=queue) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("buffer, expected", [("0B", 3 * L + 2000), ("2MB", L + 2 * 2000)])
def test_sends_in_turn_share_the_link_if_sockets_hold_them(microseconds, buffer, expected):
    time = microseconds("in_turn", LARGE, ranks=3, socket_buffer=buffer)
    assert time == pytest.approx(expected, abs=0.01)


def test_queues_leave_no_link_idle(microseconds):
    assert 3 * 50 <= microseconds("to_all", SMALL, ranks=4, queue="1MB") <= 3 * 50 + L


@pytest.mark.parametrize("ranks, rate", [(2, 10), (8, 20 / 4)])
def test_the_ranks_of_a_node_share_its_memory(microseconds, ranks, rate):
    time = microseconds("one", LARGE, "--set", "nodes.cores=8", ranks=ranks, memory_latency="1us",
                        copy_bandwidth="10GB/s", node_bandwidth="20GB/s")
    assert time == pytest.approx(3 + 2000 / rate, abs=0.01)


def test_ranks_start_at_times_that_are_spread_evenly(microseconds):
    starts = [microseconds("nothing", 0, start_skew="1ms", seed=seed) for seed in range(40)]
    assert all(0 <= start < 1000 for start in starts)
    assert sum(starts) / 40 == pytest.approx(500, abs=3 * 1000 / (12 * 40) ** 0.5)


def test_sends_that_nobody_answers_are_a_deadlock(build, tutti, platform):
    result = tutti("run", "-n", 2, "--platform", platform, build("native.c"), "deadlock", LARGE)
    assert result.returncode == 3
    assert "deadlock" in result.stderr


def test_bench_evens_out_noise(tutti, platform):
    def time(seed):
        result = tutti("bench", "bcast", "-n", 2, "--platform", platform, "--sizes", SMALL, "--csv",
                       "--algorithm", "linear", "--set", "model.noise=50%",
                       "--set", f"model.seed={seed}")
        return float(result.stdout.split(",")[-1]) * 1e6 / (L + 50)

    # One draw deviates by its mean of 0.5, and the mean of four by half of that.
    slowdowns = [time(seed) for seed in range(100)]
    assert statistics.mean(slowdowns) == pytest.approx(1.5, rel=0.05)
    assert statistics.stdev(slowdowns) == pytest.approx(0.25, rel=0.25)


def test_noise_has_its_mean_and_follows_its_seed(build, simulate, platform):
    def times(runs, *options):
        result = simulate(2, "--platform", platform, "--set", "model.noise=20%", "--repeat", runs,
                          *options, build("native.c"), "ten", SMALL)
        assert f"{runs} runs: median" in result.stderr
        return result.report["repeats_s"]

    many = times(30)
    assert len(set(many)) == 30
    assert sum(many) / 30 * 1e6 == pytest.approx(1.2 * (L + 500), rel=0.04)
    assert times(2, "--set", "model.seed=3") == many[2:4]


def test_repeating_stops_at_a_run_that_fails(build, tutti, platform):
    result = tutti("run", "-n", 2, "--platform", platform, "--repeat", 3, build("native.c"),
                   "deadlock", LARGE)
    assert (result.returncode, result.stderr.count("deadlock")) == (3, 1)


@pytest.mark.parametrize("name", ["messages", "requests", "communicators"])
def test_mpis_rules_hold_under_noise(build, simulate, name):
    result = simulate(5, "--platform", "ethernet", "--ranks-per-host", 2, "--set",
                      "model.jitter=5us", "--set", "model.noise=50%", "--set", "model.queue=1MB",
                      build(f"mpi/{name}.c"))
    assert result.stdout == "ok\n"
