"""The native model: a poll has one small cost, a spin is skipped, a message shows on arrival."""

import pytest

HOSTS = ["fibers", "processes"]
POLL, READING = 100e-9, 10e-9

# Rank 1 is a millisecond away.
FAR_AND_NEAR = """version = 1
nodes.count = 3
network = {topology = "crossbar", bandwidth = "100GB/s", latency = "1us"}
scale.node-1.latency = 1000
"""


@pytest.fixture
def figures(build, simulate_once):
    def run(ranks, host, *scene, options=(), flags=()):
        result = simulate_once(ranks, "--ranks-as", host, *options, build("polling.c", *flags),
                               *scene)
        return [float(word) for word in result.stdout.split()]

    return run


# Without skipping, these would be ten thousand million polls on each rank.
@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("flags", [(), ("-O0",)])
@pytest.mark.parametrize("way", ["test", "two_tests", "iprobe", "probe", "timed"])
def test_a_spin_ends_when_its_message_arrives(figures, host, flags, way):
    assert figures(2, host, "wait", way, 1000, flags=flags) == [pytest.approx(1000, abs=3e-6)]


def test_a_spin_that_counts_its_polls_is_skipped_too(figures):
    assert figures(4, "fibers", "wait", "counting", 1000) == [pytest.approx(1000, abs=3e-6)]


def test_a_program_with_much_static_data_is_skipped_too(figures):
    assert figures(32, "fibers", "wait", "test", 1000, flags=("-DSTATIC_BYTES=4000000",)) == [
        pytest.approx(1000, abs=2e-5)]


def test_spins_are_skipped_when_computation_is_measured(build, tutti):
    result = tutti("run", "-n", 64, build("polling.c"), "wait", "test", 1000)
    assert float(result.stdout) == pytest.approx(1000, abs=0.1)


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("way, cost", [("probes", POLL), ("testalls", POLL), ("readings", READING)])
def test_a_loop_that_ends_by_itself_pays_for_each_query(figures, host, way, cost):
    loops = 20_000 if host == "fibers" else 300
    assert figures(2, host, "loop", way, loops) == [pytest.approx(loops * cost, abs=2 * POLL)]


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("flags", [(), ("-O0",)])
@pytest.mark.parametrize("clock", ["wtime", "time_of_day", "monotonic"])
def test_a_spin_on_the_clock_ends_just_after_its_deadline(figures, host, flags, clock):
    [seconds] = figures(1, host, "spin", clock, 1000, flags=flags)
    assert 1000 <= seconds <= 1000 * 1.002


@pytest.mark.parametrize("deadline", [30, 100, 700])
def test_a_watchdog_is_later_only_the_first_time_that_it_ends_a_wait(figures, deadline):
    woken, first, second, _ = figures(2, "fibers", "time_out", "probes", deadline)
    assert woken == pytest.approx(1, abs=3e-6)
    assert deadline <= first <= deadline * 1.016
    assert deadline <= second <= deadline * 1.002


def test_spins_in_a_row_are_each_skipped_on_their_own(figures):
    [seconds] = figures(2, "fibers", "loop", "spins", 200)
    assert 0.2 <= seconds <= 0.2 * 1.003


@pytest.fixture
def race(figures, tmp_path):
    (tmp_path / "far.toml").write_text(FAR_AND_NEAR)
    return lambda host, way, count: figures(3, host, "race", way, count,
                                            options=("--platform", tmp_path / "far.toml"))


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("count", [1, 2000, 60_000])
@pytest.mark.parametrize("way", ["early", "midway", "afterwards", "named_first"])
def test_a_receive_from_any_source_takes_the_first_to_arrive(race, host, count, way):
    assert race(host, way, count)[0] == 2


@pytest.mark.parametrize("count", [1, 60_000])
def test_a_probe_sees_a_message_once_it_has_come(race, count):
    source, probed, _ = race("fibers", "probed", count)
    assert (source, probed) == (2, pytest.approx(1.001e-3, abs=1e-6))


def test_with_no_platform_the_model_is_native(build, simulate):
    report = simulate(2, "--strict", build("polling.c"), "wait", "probe", 1).report
    assert (report["model"], report["notes"]) == ("native", [])
    assert report["parameters"]["eager_limit"] == "0B"
    assert float(report["parameters"]["storage_latency_s"]) == 500e-6


def test_the_summary_says_when_smpis_polls_set_the_time(build, simulate):
    result = simulate(2, "--model", "smpi", build("polling.c"), "loop", "probes", 5000)
    assert "tests and probes took" in result.stderr


def test_the_summary_says_when_ranks_outnumber_cores(build, simulate):
    result = simulate(4, "--ranks-per-host", 2, build("polling.c"), "wait", "probe", 1)
    assert "more ranks than cores on 2 hosts" in result.stderr


@pytest.mark.parametrize("latency, noted", [("50us", True), ("1us", False)])
def test_the_summary_says_when_the_tcp_window_is_the_limit(build, simulate, tmp_path, latency,
                                                           noted):
    (tmp_path / "fast.xml").write_text(
        "<platform version='4.1'><cluster id='c' prefix='n' suffix='' radical='0-1' speed='1Gf' "
        f"bw='400Gbps' lat='{latency}'/></platform>")
    result = simulate(2, "--platform", tmp_path / "fast.xml", build("native.c"), "one", 10**7)
    assert ("TCP window" in result.stderr) == noted
