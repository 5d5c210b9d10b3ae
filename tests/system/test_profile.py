"""The figures behind --report, against programs whose waits and critical path are known."""

import json
import re

import pytest

from timed_scenes import HOSTS, ODD_NAME, TRANSFER, about, line_of, scene_command


def read_profile(page):
    return json.loads(re.search(r'<script id="data".*?>(.*?)</script>', page.read_text())[1])[1]


@pytest.fixture
def profile_of(tutti, build, tmp_path):
    def run(ranks, *scene, options=(), status=0):
        page, summary = tmp_path / "run.html", tmp_path / "run.json"
        command = scene_command(build, tmp_path, ranks, "--report", page, "--json", summary,
                                *options)
        result = tutti(*command, *scene)
        assert result.returncode == status, result.stderr
        profile = read_profile(page)
        check_sums(profile, json.loads(summary.read_text()))
        return profile

    return run


def check_sums(profile, summary):
    assert profile["predicted"] == summary["simulated_s"]
    for total in "mean", "critical":
        assert sum(profile[total].values()) == pytest.approx(profile["predicted"], rel=1e-9)
    cells = profile["matrix"]["cells"]
    assert sum(cell[2] for cell in cells) == summary["messages"]
    assert sum(cell[3] for cell in cells) == summary["bytes"]


def split(computing=0, transferring=0, waiting=0):
    return about({"computing": computing, "transferring": transferring, "waiting": waiting})


def site(profile, name):
    [found] = [each for each in profile["sites"]
               if each["place"].endswith(f"timed.c:{line_of(name)})")]
    return found


@pytest.mark.parametrize("host", HOSTS)
def test_a_relay(host, profile_of):
    profile = profile_of(4, "relay", options=["--ranks-as", host])
    assert profile["critical"] == split(4 * 0.1, 3 * TRANSFER)
    assert site(profile, "send")["critical"] == split(3 * 0.1)
    assert site(profile, "receive")["critical"] == split(0, 3 * TRANSFER)
    assert site(profile, "finalize")["critical"] == split(0.1)
    assert [leg[0] for leg in profile["timeline"]["critical_path"]] == [0, 1, 1, 2, 2, 3, 3]

    # Rank r waits for r rounds of work and r - 1 transfers; ranks 0 to 2 end early.
    assert site(profile, "receive")["mean"] == split(0, 3 * TRANSFER / 4, (0.1 + 0.3 + 0.5) / 4)
    assert profile["mean"] == split(0.7 / 4, 6 * TRANSFER / 4, (0.9 + 0.2 + 0.3 + 0.1) / 4)
    assert {each["function"]: each["calls"] for each in profile["functions"]} == {
        "MPI_Init": 4, "MPI_Send": 3, "MPI_Recv": 3, "MPI_Finalize": 4}

    assert profile["matrix"]["cells"] == [[r, r + 1, 1, 100000] for r in range(3)]
    assert profile["timeline"]["messages"] == [
        about([r, r + 1, 0.1 + 0.2 * r, 0.2 + 0.2 * r, 100000]) for r in range(3)]
    assert [link["load"] for link in profile["links"]] == about([TRANSFER / 0.7] * 6)
    assert profile["links"][0]["name"].startswith("c_link_")


@pytest.mark.parametrize("scene, options, critical, mean", [
    ("late_receiver", [], split(0.35, TRANSFER), split(0.175, TRANSFER, 0.175)),
    ("absent_receiver", [], split(0.3), split(0.175, TRANSFER / 2, 0.075)),
    ("hidden", [], split(0.51), split(0.305, TRANSFER / 2, 0.155)),
    ("half_hidden", [], split(0.11, TRANSFER), split(0.13, 0.075, 0.005)),
    ("test_loop", ["--cfg=smpi/grow-injected-times:no"], split(0.2, TRANSFER),
     split(0.1, TRANSFER / 2, 0.15)),
    ("probe", ["--cfg=smpi/grow-injected-times:no"], split(0.2, TRANSFER),
     split(0.1, TRANSFER, 0.1)),
])
def test_two_ranks(scene, options, critical, mean, profile_of):
    options = [*options, "--algorithm", "bcast=binomial", "--ranks-as"]
    fibers, processes = (profile_of(2, scene, options=[*options, host]) for host in HOSTS)
    assert (fibers["critical"], fibers["mean"]) == (critical, mean)
    assert processes == fibers


def test_a_rank_outside_mpi_holds_up_a_message_in_the_native_model(tutti, build, tmp_path):
    result = tutti("run", "-n", 2, "--model", "native", "--compute", "none",
                   "--report", tmp_path / "r.html", build("timed.c"), "absent_receiver")
    assert result.returncode == 0, result.stderr
    profile = read_profile(tmp_path / "r.html")
    assert profile["critical"] == split(0.35)
    assert site(profile, "return")["critical"] == split(0.3)
    assert site(profile, "send")["mean"] == split(0, 0, 0.15)


@pytest.mark.parametrize("ranks, rounds", [(4, 5), (4, 6000), (1100, 2)])
def test_the_path_moves_to_the_slowest_rank_of_each_round(ranks, rounds, profile_of):
    profile = profile_of(ranks, "imbalance", rounds,
                         options=["--algorithm", "allreduce=recursive_doubling"])
    computed = rounds * (0.01 + 0.02 / ranks)
    assert site(profile, "sum")["critical"]["computing"] == about(rounds * 0.03)
    assert profile["critical"]["waiting"] == 0
    assert profile["mean"]["computing"] == about(computed)
    [allreduce] = profile["collectives"]
    assert allreduce["algorithm"] == "recursive_doubling"
    assert (allreduce["ranks"], allreduce["bytes"], allreduce["calls"]) == (ranks, 8, rounds)
    assert allreduce["time"] == about(profile["predicted"] - computed)

    timeline = profile["timeline"]
    path = timeline["critical_path"]
    assert (path[0][1], path[-1][2]) == (0, about(profile["predicted"]))
    if rounds == 5:
        assert sum(end - begin for _, begin, end, *_ in timeline["spans"]) == about(
            ranks * profile["predicted"])
    else:
        shares = bytes.fromhex(timeline["cells"]["computing"])
        assert not timeline["spans"]
        assert len(shares) == timeline["cells"]["rows"] * timeline["cells"]["columns"]
        assert sum(shares) / 255 / len(shares) == pytest.approx(
            computed / profile["predicted"], abs=0.01)


def test_collectives_on_two_communicators_at_once(profile_of):
    [bcast] = profile_of(4, "halves", options=["--algorithm", "bcast=binomial"])["collectives"]
    assert (bcast["ranks"], bcast["bytes"], bcast["calls"]) == (2, 100000, 6)
    assert (bcast["time"], bcast["after_last"]) == about((6 * TRANSFER, 6 * TRANSFER))


@pytest.mark.parametrize("host", HOSTS)
def test_regions(host, profile_of):
    regions = profile_of(2, "regions", options=["--ranks-as", host])["regions"]
    assert [(each["name"], each["ranks"], each["visits"], each["mean"], each["longest"])
            for each in regions] == [
        ("outer", 2, 2, split(0.035, 0, 0.01), about(0.045)),
        (ODD_NAME, 2, 4, split(0.03), about(0.04)),
        ("overlapping", 2, 2, split(0.01), about(0.01)),
        ("profiling on", 2, 2, split(0.001), about(0.001)),
        ("level 7", 2, 2, split(0.002), about(0.002)),
        ("left open", 1, 1, split(0.003), about(0.003))]


def test_a_deadlock_has_a_profile(profile_of):
    profile = profile_of(2, "deadlock", status=3)
    assert profile["mean"] == split(0.015, 0, 0.005)


def test_a_replay_has_the_profile_of_its_run(profile_of, tutti, tmp_path):
    run = profile_of(4, "imbalance", 3, options=["--trace", tmp_path / "t.ti"])
    result = tutti("replay", "t.ti", "--platform", "plain.xml", "--report", "r.html", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    replay = read_profile(tmp_path / "r.html")
    assert (replay["mean"], replay["critical"]) == (about(run["mean"]), about(run["critical"]))
    assert replay["collectives"] == run["collectives"]
    assert replay["sites"] == run["sites"]


@pytest.mark.parametrize("program, arguments", [
    ("traced.c", ["polls"]), ("mpi/windows.c", []), ("mpi/inter_collectives.c", []),
    ("mpi/requests.c", [])])
def test_watching_changes_nothing_and_loses_no_time(program, arguments, build, simulate_once,
                                                    tmp_path):
    plain = simulate_once(4, build(program), *arguments)
    watched = simulate_once(4, "--report", tmp_path / "r.html", build(program), *arguments)
    assert watched.report == plain.report
    check_sums(read_profile(tmp_path / "r.html"), plain.report)
