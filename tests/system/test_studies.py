"""A sweep's figures, and its points that share one run's computation."""

import json

import pytest

from sweeps import rows_of
from test_advice import data_of

CLUSTER = ["--platform", "infiniband", "--set", "nodes.cores=1"]
GRID = [*CLUSTER, "--set", "scale.latency=2,1,20", "--set", "scale.bandwidth=1,2,0.05"]
EXACT = ["--compute", "none", "--tolerance", 0]


@pytest.fixture
def sweep(tutti, build, tmp_path):
    """Gives the CSV's rows, each with its `folder`. The last standard error is in `errors`."""

    def run(*options, words=(), program=None):
        result = tutti("sweep", "--csv", "--json", "points.json", *options,
                       program or build("paced.c"), *words, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        run.errors = result.stderr
        points = json.loads((tmp_path / "points.json").read_text())["points"]
        return [{**row, "folder": tmp_path / point["output"]}
                for row, point in zip(rows_of(result), points)]

    return run


def column(rows, name):
    return [float(row[name]) for row in rows]


def runs_in(rows):
    assert all((row["folder"] / "stdout").exists() == (row["source"] == "run") for row in rows)
    return sum(row["source"] == "run" for row in rows)


def differences(rows):
    return [seconds - float(rows[0]["seconds"]) for seconds in column(rows, "seconds")]


@pytest.mark.parametrize("scene, lists, runs", [
    ("plain", GRID, 1),
    ("plain", [*CLUSTER, "--algorithm", "barrier=linear,dissemination", "--placement",
               "block,random"], 1),
    ("timed", GRID, 2),
    ("timers", GRID, 4),
    ("deadline", GRID, 9),
    ("chooser", GRID, 9),
    ("probe", [*CLUSTER, "--set", "model.send_overhead=0.2us,20us,0.1us"], 3),
    ("farm", [*CLUSTER, "--set", "scale.latency=1,10,10000"], 3),
    ("hosts", ["--platform", "infiniband", "--ranks-per-host", "1,4", "--set",
               "scale.latency=1,2"], 3),
])
def test_a_replay_stands_only_for_a_run_with_the_same_time(sweep, scene, lists, runs):
    shared = sweep("-n", 4, *EXACT, *lists, words=[scene])
    alone = sweep("-n", 4, *EXACT, *lists, "--run-each", words=[scene])
    assert (runs_in(shared), runs_in(alone)) == (runs, len(alone))
    for name in ["seconds", "messages", "computing", "transferring", "waiting"]:
        assert column(shared, name) == pytest.approx(column(alone, name), rel=1e-9), name


@pytest.mark.parametrize("scene, more", [("plain", []), ("timed", ["--run-each"]), ("anyone", [])])
def test_measured_points_differ_by_exact_amounts(sweep, scene, more):
    lists = ["-n", 2, *CLUSTER, "--core-speed", 1, "--set", "model.send_overhead=1us,2us,3us"]
    measured = sweep(*lists, *more, "--set", "model.receive_overhead=0", words=[scene])
    _, once, twice = differences(measured)
    assert min(column(measured, "computing")) > 0.5
    assert 4e-6 <= once < 40e-6 and twice == pytest.approx(2 * once, abs=2e-6)


def test_a_farm_that_deals_otherwise_measures_its_own_work(sweep):
    sweep("-n", 4, *CLUSTER, "--set", "scale.latency=1,10000", words=["farm"])
    assert "measured their own" in sweep.errors and "any source" in sweep.errors


def test_a_faster_core_shortens_the_same_computation(sweep):
    rows = sweep("-n", 1, *CLUSTER, "--core-speed", "1,2,4", words=["plain"])
    _, half, three_quarters = differences(rows)
    assert [row["core-speed"] for row in rows] == ["1", "2", "4"]
    assert half < 0 and three_quarters == pytest.approx(1.5 * half, rel=1e-4)


def test_kept_points_keep_their_computation_when_more_are_added(sweep):
    def seconds(latencies):
        return column(sweep("-n", 2, *CLUSTER, "--set", f"scale.latency={latencies}",
                            words=["timed"]), "seconds")

    first = seconds("1,2,8")
    assert seconds("1,2,8,4")[:3] == first


def test_each_point_has_its_own_metric_and_region(sweep):
    rows = sweep("-n", 4, *CLUSTER, "--set", "scale.latency=1,10,100", *EXACT,
                 "--metric", r"^took (\S+)", "--region", "steps", words=["timed"])
    assert runs_in(rows) == len(set(column(rows, "metric"))) == 3
    assert column(rows, "metric") == pytest.approx(column(rows, "seconds"), rel=0.05)
    assert column(rows, "computing") == [0] * 3  # its sleep comes after the region


def test_files_are_not_taken_for_another_points(sweep, tmp_path):
    lists = ["-n", 1, *EXACT, "--core-speed", "1,2,3"]
    assert runs_in(sweep(*lists, words=["logged"])) == 3
    assert (tmp_path / "times").read_text().count("took 0 s") == 3
    assert runs_in(sweep(*lists, words=["result"])) == 1
    assert "stayed" in sweep.errors and not (tmp_path / "result").exists()


def test_a_weak_study_fills_in_the_ranks_and_their_grid(sweep):
    rows = sweep("-n", "2,12", "--weak", *CLUSTER, *EXACT,
                 words=["plain", "{n}", "{x2}x{y2}", "{x3},{y3},{10*z3}"])
    assert (rows[1]["folder"] / "stdout").read_text() == "12|4x3|3,2,20|"
    small, large = column(rows, "seconds")
    assert column(rows, "efficiency") == pytest.approx([1, small / large], rel=1e-5)
    assert column(rows, "speedup") == pytest.approx([1, 6 * small / large], rel=1e-5)


def test_a_trace_is_swept_and_split_as_its_page_is(sweep, tutti, build, tmp_path):
    tutti("run", "-n", 4, *CLUSTER, "--trace", "app.ti", build("paced.c"), "plain", cwd=tmp_path)
    rows = sweep(*CLUSTER, "--set", "scale.latency=1,50", program="app.ti")
    tutti("replay", "app.ti", *CLUSTER, "--set", "scale.latency=50", "--report", "page.html",
          cwd=tmp_path)
    profile = data_of(tmp_path / "page.html")[1]
    assert float(rows[1]["seconds"]) == pytest.approx(profile["predicted"], abs=1e-12)
    for part, seconds in profile["mean"].items():
        assert float(rows[1][part]) == pytest.approx(seconds / profile["predicted"], abs=1e-4)


def test_a_table_has_only_the_digits_that_are_known(tutti, build, tmp_path):
    def digits(*options):
        table = tutti("sweep", "-n", 3, *options, build("paced.c"), "plain", cwd=tmp_path).stdout
        return len(table.splitlines()[1].split()[1].replace(".", ""))

    assert digits() <= 3 < digits(*EXACT)


@pytest.mark.parametrize("words, complaint", [
    (["-n", 2, "--metric", "took .*", "true"], "no group"),
    (["-n", 2, "--metric", "(", "true"], "no regular expression"),
    (["-n", 2, "--core-speed", "1,0", "true"], "--core-speed '0'"),
    (["-n", 2, "--ranks-per-host", "2,", "true"], "--ranks-per-host"),
    (["-n", 2, "--placement", "block,blok", "true"], "blok"),
    (["true"], "-n"),
    (["app.ti", "--platform", "torus"], "before"),
    (["--metric", "(x)", "app.ti"], "no output"),
])
def test_a_study_that_makes_no_sense_is_refused(tutti, tmp_path, words, complaint):
    result = tutti("sweep", *words, cwd=tmp_path)
    assert result.returncode == 2 and complaint in result.stderr
    assert not list(tmp_path.iterdir())
