"""A calibration finds the figures of the cluster that was measured."""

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

SIZES = [4 ** exponent for exponent in range(12)]


def one_way(size):
    """In microseconds: 2 us and 5 GB/s, with a handshake from 16 KiB."""
    return (6 if size >= 16384 else 2) + size / 5000


TOOLS = {
    "osu": "job 7 starts\n# OSU MPI Latency Test v5.6\n# Size  Latency (us)\n" + "".join(
        f"{size:<10}{one_way(size):.2f}\n" for size in SIZES),
    "imb": "# Benchmarking PingPong\n #bytes #repetitions t[usec] Mbytes/sec\n" + "".join(
        f" {size} 1000 {one_way(size):.2f} {size / one_way(size):.2f}\n" for size in SIZES)
    + "\n# Benchmarking PingPing\n 1 1000 999.0 0.1\n",
    "netpipe": "".join(f" {size} {8 * size / one_way(size):.6f} {one_way(size) / 1e6:.8f}\n"
                       for size in SIZES),
}
TOOLS["windows"] = "\ufeff" + TOOLS["osu"].replace("\n", "\r\n")

OSU = "# OSU MPI Latency Test v7.4\n# Datatype: MPI_CHAR.\n# Size  Avg Latency(us)"


def rows(form, sizes=SIZES):
    return "".join(form.format(size=size, us=one_way(size), gbps=size * 8 / one_way(size) / 1000)
                   + "\n" for size in sizes)


# The same times in other forms.
FORMS = {
    "netpipe 5": rows("{size:9} {gbps:9.3f} {gbps:9.3f} {gbps:9.3f} {us:7.2f}"),
    "validated": OSU + "  Validation\n" + rows("{size} {us:.2f} Pass"),
    "tails": OSU + " P50 Tail Lat(us) P99 Tail Lat(us)\n" + rows("{size} {us:.2f} 1.00 999.00"),
    "pasted": TOOLS["osu"].replace(" ", "\u00a0"),
    "joined": OSU + "\n" + rows("{size} {us:.2f}", SIZES[:6])
    + "\ufeff# OSU MPI Allreduce Latency Test\n4 99.0\n"
    + rows("{size} {gbps:.3f} 0 99 {us:.2f}", SIZES[6:]),
}


@pytest.fixture
def probe(tutti, tmp_path):
    (tmp_path / "probe.c").write_text(tutti("calibrate", "--print-probe").stdout)
    return tmp_path / "probe.c"


def bench(tutti, platform, collective, ranks, sizes):
    result = tutti("bench", collective, "-n", ranks, "--platform", platform, "--ranks-per-host", 1,
                   "--sizes", sizes, "--algorithm", "linear", "--csv")
    assert result.returncode == 0, result.stderr
    return [float(row.split(",")[-1]) for row in result.stdout.splitlines()[1:]]


def test_the_probe_is_plain_c(probe, tmp_path):
    result = execute("mpicc.mpich", "-std=c99", "-pedantic", "-Wall", "-Werror", "-c", probe,
                     cwd=tmp_path)
    assert result.returncode == 0, result.stderr


def test_a_simulated_cluster_is_found_again(build, simulate, tutti, probe, tmp_path):
    real, skeleton, fitted = (tmp_path / f"{name}.toml" for name in ("real", "skeleton", "fitted"))
    real.write_text(SKELETON.format(host="30MB/s", trunk="40MB/s", latency="20us")
                    + '[model]\neager_limit = "3000B"\nstart_skew = "50ms"\n')
    skeleton.write_text(SKELETON.format(host="100MB/s", trunk="200MB/s", latency="5us"))
    (tmp_path / "probe.txt").write_text(simulate(4, "--platform", real, build(probe)).stdout)

    result = tutti("calibrate", tmp_path / "probe.txt", "--platform", skeleton, "-o", fitted)
    assert result.returncode == 0, result.stderr
    assert "median" in result.stdout
    model = tomllib.loads(fitted.read_text())["model"]
    assert model["eager_limit"] == "3000B"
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
    burst = tomllib.loads(fitted.read_text())["model"]["burst"]
    assert float(burst.removesuffix("B")) == pytest.approx(7600, rel=0.1)


@pytest.mark.parametrize("tool", TOOLS)
def test_other_tools_output_is_read(tutti, tmp_path, tool):
    (tmp_path / "out.txt").write_bytes(TOOLS[tool].encode())
    result = tutti("calibrate", tmp_path / "out.txt", "-o", tmp_path / "fitted.toml")
    assert result.returncode == 0, result.stderr
    predicted = bench(tutti, tmp_path / "fitted.toml", "bcast", 2, "4,64KiB,4MiB")
    assert predicted == pytest.approx([one_way(size) / 1e6 for size in (4, 1 << 16, 1 << 22)],
                                      rel=0.1)


@pytest.fixture
def calibrate(tutti, tmp_path):
    def run(text):
        (tmp_path / "out.txt").write_bytes(text.encode())
        result = tutti("calibrate", "out.txt", "-o", "fitted.toml", cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return result

    return run


def test_the_same_times_give_the_same_fit(calibrate):
    expected = calibrate(TOOLS["osu"]).stdout
    assert [form for form, text in FORMS.items() if calibrate(text).stdout != expected] == []


def test_netpipes_seconds_after_another_table_are_not_microseconds(calibrate, tutti, tmp_path):
    assert " 24 " in calibrate(TOOLS["osu"] + TOOLS["netpipe"]).stdout.splitlines()[-1]
    assert bench(tutti, tmp_path / "fitted.toml", "bcast", 2, "4MiB") == pytest.approx(
        [one_way(1 << 22) / 1e6], rel=0.1)


def test_lines_that_are_left_out_are_named(calibrate):
    text = OSU + "\n1 2.0\nsrun: warning4 2.1\n8 2.2\n# OSU MPI Barrier Test\n1 5.0\n2 6.0\n"
    assert calibrate(text).stderr.splitlines() == [
        "tutti: out.txt:5: left out 'srun: warning4 2.1'",
        "tutti: out.txt:8: left out '1 5.0' and the next 1 line"]


def test_what_is_not_measured_stays_as_in_the_skeleton(tutti, tmp_path):
    skeleton, fitted = tmp_path / "skeleton.toml", tmp_path / "fitted.toml"
    skeleton.write_text(SKELETON.format(host="100MB/s", trunk="200MB/s", latency="5us")
                        + '[model]\nprogress = "background"\nwire_overhead = "7%"\n')
    (tmp_path / "out.txt").write_bytes(next(iter(TOOLS.values())).encode())
    result = tutti("calibrate", tmp_path / "out.txt", "--platform", skeleton, "-o", fitted)
    assert result.returncode == 0, result.stderr
    model = tomllib.loads(fitted.read_text())["model"]
    assert (model["progress"], model["wire_overhead"]) == ("background", "7%")


@pytest.mark.parametrize("text, words", [
    ("", ["no measurements"]),
    ("# OSU MPI Allreduce Latency Test\n4 1.5\n", ["no measurements"]),
    ("# OSU MPI Latency Test\n4 1,5\n", [":2:", "'1,5'", "decimal point"]),
    ("# OSU MPI Latency Test\n4 0.00\n", [":2:", "'0.00'"]),
    ("# OSU MPI Latency Test\n1\u202f024 2.5\n", [":2:", "3 columns"]),
    ("# OSU MPI Latency Test\n1.024 2.5\n", [":2:", "'1.024'", "whole"]),
    ("# OSU MPI Latency Test\n1 2.5\n4;2.5\n", [":3:", "blanks"]),
    ("# OSU MPI Latency Test\n1 2.5\n4 2.5\n1 0.9\n", [":4:", "its own heading"]),
    ("# OSU MPI Latency Test\n1 2.5\n# Size Bandwidth (MB/s)\n4 9.0\n", [":3:", "(us)"]),
    (OSU + " Validation\n1 2.5 Fail\n", [":4:", "validation"]),
    ("1 2.5\n" + TOOLS["osu"], [":1:", "no heading"]),
    ("tutti-probe 1\nhost a\nhost b\nswap 1 8 192 1 1e-6\nend\n", [":4:", "5 words"]),
    ("tutti-probe 1\nhost a\ntutti-probe 1\nend\n", [":3:", "did not finish"]),
    ("1 2 3\n", [":1:", "NetPIPE"]),
    ("tutti-probe 2\n", [":1:", "tutti-probe 1"]),
    ("tutti-probe 1\nhost a\nhost b\nswap 1 8 1 1e-6\n", ["did not finish"]),
    ("tutti-probe 1\nhost a\nhost b\nswap 2 8 1 1e-6\nend\n", [":4:", "'2'"]),
])
def test_bad_measurements_are_refused_and_nothing_is_written(tutti, tmp_path, text, words):
    (tmp_path / "out.txt").write_bytes(text.encode())
    result = tutti("calibrate", tmp_path / "out.txt", "-o", tmp_path / "fitted.toml")
    assert result.returncode == 2
    assert [word for word in ["out.txt", *words] if word not in result.stderr] == []
    assert not (tmp_path / "fitted.toml").exists()
