"""A calibration finds the figures of the cluster that was measured."""

import csv
import tomllib

import pytest

from conftest import execute

SKELETON = """version = 1
nodes.names = "n[1-4]"
[network]
topology = "graph"
switches = "left, right"
bandwidth = "{host}"
latency = "{latency}"
[link]
west = {{from = "n[1-2]", to = "left"}}
east = {{from = "n[3-4]", to = "right"}}
trunk = {{from = "left", to = "right", bandwidth = "{trunk}"}}
"""

DATA_SHEET = """version = 1
nodes = {cores = 8, sockets = 2, numa_domains = 4, memory_bandwidth = "100GB/s"}
network = {technology = "infiniband", topology = "crossbar", bandwidth = "100Gb/s"}
model.library = "openmpi"
"""

SIZES = [4 ** exponent for exponent in range(12)]


def osu_latency(microseconds, bytes_per_microsecond):
    return "# OSU MPI Latency Test\n" + "".join(
        f"{size} {microseconds + size / bytes_per_microsecond:.2f}\n" for size in SIZES)


@pytest.fixture
def probe(tutti, tmp_path):
    (tmp_path / "probe.c").write_text(tutti("calibrate", "--print-probe").stdout)
    return tmp_path / "probe.c"


def bench(tutti, platform, collective, ranks, sizes, each=1, algorithm="linear"):
    result = tutti("bench", collective, "-n", ranks, "--platform", platform,
                   "--ranks-per-host", each,
                   "--sizes", sizes, "--algorithm", algorithm, "--csv")
    assert result.returncode == 0, result.stderr
    return [float(row.split(",")[-1]) for row in result.stdout.splitlines()[1:]]


def test_the_probe_is_plain_c(probe, tmp_path):
    result = execute("mpicc.mpich", "-std=c99", "-pedantic", "-Wall", "-Werror", "-c", probe,
                     cwd=tmp_path)
    assert result.returncode == 0, result.stderr


def test_a_simulated_cluster_is_found_again(build, simulate, tutti, probe, tmp_path):
    real, skeleton, fitted = (tmp_path / f"{name}.toml" for name in ("real", "skeleton", "fitted"))
    real.write_text(SKELETON.format(host="30MB/s", trunk="40MB/s", latency="20us")
                    + '[model]\neager_limit = "3000B"\nstart_skew = "50ms"\n'
                    + 'socket_buffer = "3MB"\n')
    skeleton.write_text(SKELETON.format(host="100MB/s", trunk="200MB/s", latency="5us"))
    (tmp_path / "probe.txt").write_text(simulate(4, "--platform", real, build(probe)).stdout)

    result = tutti("calibrate", tmp_path / "probe.txt", "--platform", skeleton, "-o", fitted)
    assert result.returncode == 0, result.stderr
    assert "median" in result.stdout
    model = tomllib.loads(fitted.read_text())["model"]
    assert model["eager_limit"] == "3000B"
    assert float(model["socket_buffer"].removesuffix("B")) == pytest.approx(3e6, rel=0.01)
    assert 5 < float(model["start_skew"].removesuffix("ms")) <= 50
    expected, predicted = (bench(tutti, each, "alltoall", 4, "8,2KiB,1MiB")
                           for each in (real, fitted))
    assert predicted == pytest.approx(expected, rel=0.1)


def test_overhead_is_told_from_latency_and_burst(build, simulate, tutti, probe, tmp_path):
    real, skeleton, fitted = (tmp_path / f"{name}.toml" for name in ("real", "skeleton", "fitted"))
    real.write_text(SKELETON.format(host="8.5MB/s", trunk="13MB/s", latency="1us")
                    + '[model]\nburst = "7600B"\nsend_overhead = "12us"\n')
    skeleton.write_text(SKELETON.format(host="12.5MB/s", trunk="25MB/s", latency="10us"))
    (tmp_path / "probe.txt").write_text(simulate(4, "--platform", real, build(probe)).stdout)

    tutti("calibrate", tmp_path / "probe.txt", "--platform", skeleton, "-o", fitted)
    model = tomllib.loads(fitted.read_text())["model"]
    assert float(model["burst"].removesuffix("B")) == pytest.approx(7600, rel=0.1)
    assert "socket_buffer" not in model


@pytest.fixture
def calibrate(tutti, tmp_path):
    """calibrate({name: text}, *words): the finished process, with the fitted file's `keys`."""

    def run(files, *words, status=0):
        for name, text in {"sheet.toml": DATA_SHEET, **files}.items():
            (tmp_path / name).write_text(text)
        result = tutti("calibrate", *words, "-o", "fitted.toml", cwd=tmp_path)
        assert result.returncode == status, result.stderr
        assert (tmp_path / "fitted.toml").exists() == (status == 0)
        result.keys = status == 0 and tomllib.loads((tmp_path / "fitted.toml").read_text())
        return result

    return run


@pytest.mark.parametrize("microseconds, rate", [(2, 5000), (1, 45000), (40, 110)])
def test_without_a_platform_any_network_is_found(calibrate, tutti, tmp_path, microseconds, rate):
    calibrate({"osu": osu_latency(microseconds, rate)}, "osu")
    predicted = bench(tutti, tmp_path / "fitted.toml", "bcast", 2, "4,256KiB,4MiB")
    expected = [(microseconds + size / rate) / 1e6 for size in (4, 1 << 18, 1 << 22)]
    assert predicted == pytest.approx(expected, rel=0.15)


def test_two_nodes_predict_sixteen(calibrate, tutti, tmp_path):
    (tmp_path / "real.toml").write_text(
        DATA_SHEET + 'model.selector = "openmpi3"\nmodel.send_overhead = "700ns"\n'
        'model.nic_latency = "2us"\nmodel.copy_bandwidth = "3GB/s"\nmodel.wire_overhead = "30%"\n')
    sizes = [8, 512, 32768, 1 << 20]

    def times(platform, collective, nodes):
        return bench(tutti, tmp_path / platform, collective, 4 * nodes, ",".join(map(str, sizes)),
                     each=4, algorithm="selector:default")

    table = "collective nodes ranks bytes seconds\n" + "".join(
        f"{collective} {nodes} {4 * nodes} {size} {seconds}\n"
        for collective in ("allreduce", "alltoall") for nodes in (1, 2)
        for size, seconds in zip(sizes, times("real.toml", collective, nodes)))
    result = calibrate({"times": table}, "times", "--platform", "sheet.toml")
    expected = times("real.toml", "allreduce", 16)
    assert times("sheet.toml", "allreduce", 16) != pytest.approx(expected, rel=0.4)
    assert times("fitted.toml", "allreduce", 16) == pytest.approx(expected, rel=0.2)
    assert result.keys["model"]["selector"] == "openmpi3"
    assert result.keys["model"]["expected_error"] == "30%"  # two nodes promise no less
    assert result.keys["nodes"] == tomllib.loads(DATA_SHEET)["nodes"]


def test_levels_of_a_node_are_told_apart_by_their_latencies(calibrate, tutti, tmp_path):
    files = {"a": osu_latency(1.4, 8000), "b": osu_latency(0.3, 8000), "c": osu_latency(0.7, 8000)}
    words = [word for name in files for word in ("--inside-node", name)]
    result = calibrate(files, *words, "--platform", "sheet.toml")
    check = tutti("calibrate", *words, "--platform", "fitted.toml", "--check", cwd=tmp_path)
    rows = [row for row in csv.DictReader(check.stdout.splitlines()) if row["bytes"] == "4"]
    predicted = [float(row["predicted"]) * 1e6 for row in rows]
    assert predicted == pytest.approx([1.4, 0.3, 0.7], rel=0.15)
    assert result.keys["network"]["bandwidth"] == "100Gb/s"
    assert "nic_latency" not in result.keys["model"]
    assert "nic_latency" in result.stdout.partition("Left as they were")[2]


def test_a_link_is_never_faster_than_its_data_sheet_and_set_keys_stay(calibrate):
    result = calibrate({"osu": osu_latency(2, 13500)}, "osu", "--platform", "sheet.toml",
                       "--set", "model.wire_overhead=7%", "--set", "model.progress=background")
    assert result.keys["network"]["bandwidth"] == "100Gb/s"
    model = result.keys["model"]
    assert (model["progress"], model["wire_overhead"]) == ("background", "7%")


@pytest.mark.parametrize("text, words, advice", [
    (osu_latency(0.3, 8000), [], "--inside-node"),
    (osu_latency(1.2, 38000), [], "faster than"),
    (osu_latency(25, 1000), ["--inside-node"], "shared memory"),
    ("collective nodes ranks bytes seconds\nbcast 2 2 8 1500\n", [], "units"),
])
def test_a_file_that_cannot_be_what_it_is_taken_for_is_refused(calibrate, text, words, advice):
    result = calibrate({"odd": text}, *words, "odd", "--platform", "sheet.toml", status=2)
    assert "odd" in result.stderr and advice in result.stderr


def test_such_a_file_does_not_spoil_the_others(calibrate):
    files = {"good": osu_latency(2, 10000), "odd": osu_latency(0.3, 8000)}
    alone = calibrate(files, "good", "--platform", "sheet.toml")
    both = calibrate(files, "good", "odd", "--platform", "sheet.toml")
    assert both.keys == alone.keys and "left out odd" in both.stderr


def test_repeated_runs_count_by_their_median(calibrate):
    files = {"quick": osu_latency(1.5, 11000), "usual": osu_latency(2, 10000),
             "slow": osu_latency(9, 2000)}
    assert calibrate(files, *files).keys == calibrate(files, "usual").keys


def test_the_probes_node_and_core_go_into_the_platform(calibrate):
    probed = ("tutti-probe 2\nlibrary mpich\ncores 12\nsockets 2\nnuma_domains 2\nhost a\nhost b\n"
              "mix 100\npingpong 1 8 10 4e-5\nend\n")
    keys = calibrate({"probe": probed}, "probe").keys
    assert (int(keys["nodes"]["cores"]), int(keys["nodes"]["sockets"])) == (12, 2)
    assert keys["model"]["library"] == "mpich"
    assert float(keys["nodes"]["core_speed"]) < 0.01  # no machine needs a second for the mix
