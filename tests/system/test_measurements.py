"""`tutti calibrate` reads each benchmark's output as the benchmark means it."""

import csv

import pytest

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

TIMES = "collective,nodes,ranks,bytes,seconds\n"


@pytest.fixture
def check(tutti, tmp_path):
    """check(text, *words before the file): each row's what, nodes, ranks, bytes and us."""

    def run(text, *words):
        (tmp_path / "out.txt").write_bytes(text.encode())
        result = tutti("calibrate", "--check", *words, "out.txt", cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        run.notes = result.stderr.splitlines()
        run.rows = list(csv.DictReader(result.stdout.splitlines()))
        return [(row["what"], int(row["nodes"]), int(row["ranks"]), int(row["bytes"]),
                 round(float(row["measured"]) * 1e6, 2)) for row in run.rows]

    return run


@pytest.mark.parametrize("form", {**TOOLS, **FORMS})
def test_all_forms_of_a_pingpong_give_the_same_times(check, form):
    expected = [("pingpong", 2, 2, size, pytest.approx(one_way(size), abs=0.011)) for size in SIZES]
    assert check({**TOOLS, **FORMS}[form])[:len(SIZES)] == expected


def test_netpipes_seconds_after_another_table_are_not_microseconds(check):
    times = [row[-1] for row in check(TOOLS["osu"] + TOOLS["netpipe"])]
    assert sorted(times) == pytest.approx(sorted(2 * list(map(one_way, SIZES))), abs=0.011)


FULL = "Avg Latency(us)   Min Latency(us)   Max Latency(us)  Iterations\n"
IMB = ("# Benchmarking {}\n# #processes = {}\n"
       "#bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]")
HPCC = """This is the DARPA/DOE HPC Challenge Benchmark version 1.5.0
1000 80 1 2 0.21
Begin of Summary section.
CommWorldProcs=8
MinPingPongLatency_usec=0.4
AvgPingPongLatency_usec=1.5
MaxPingPongBandwidth_GBytes=-1
AvgPingPongBandwidth_GBytes=10
NaturallyOrderedRingLatency_usec=2
RandomlyOrderedRingBandwidth_GBytes=1
End of Summary section.
"""


@pytest.mark.parametrize("text, words, expected", [
    ("# OSU MPI Bandwidth Test v5.7\n# Size Bandwidth (MB/s)\n1000 500.0\n", [],
     [("window", 2, 2, 1000, 64 * 2)]),
    ("# OSU MPI Bi-Directional Bandwidth Test v7.4\n1000 500.0\n", ["--inside-node"],
     [("windows_both_ways", 1, 2, 1000, 2 * 64 * 2)]),
    ("# OSU MPI Multiple Bandwidth / Message Rate Test v5.7\n# [ pairs: 4 ] [ window size: 32 ]\n"
     "# Size MB/s Messages/s\n1000 500.0 500000.0\n", [], [("windows", 2, 8, 1000, 4 * 32 * 2)]),
    ("# OSU MPI Multi Latency Test v5.7\n8 1.5\n", [], [("pingpong", 2, 2, 8, 1.5)]),
    ("# OSU MPI Multi Latency Test v5.7\n8 1.5\n", ["--on", "2x3"], [("pingpongs", 2, 6, 8, 1.5)]),
    ("# OSU MPI Latency Test\n8 1.5\n# OSU MPI Broadcast Latency Test\n# Size " + FULL
     + "8 3.0 1.0 5.0 1000\n", ["--on", "4x2"],
     [("pingpong", 2, 2, 8, 1.5), ("bcast", 4, 8, 8, 5)]),
    ("# OSU MPI Barrier Latency Test v7.4\n# Avg Latency(us)\n  3.5\n", ["--on", "4x2"],
     [("barrier", 4, 8, 0, 3.5)]),
    ("# OSU MPI Reduce_scatter Latency Test\n4 1.0\n1024 9.0\n", ["--on", "4x2"],
     [("reduce_scatter", 4, 8, 128, 9)]),
    (IMB.format("Alltoall", 4) + "\n0 9 0.0 0.0 0.0\n8 9 1.0 3.0 2.0\n" + IMB.format("Exchange", 16)
     + " Mbytes/sec\n8 9 4.0 6.0 5.0 1.0\n", ["--on", "2x8"],
     [("alltoall", 1, 4, 8, 3), ("neighbours", 2, 16, 8, 6)]),
    ("# Benchmarking PingPong\n# #processes = 2\n# ( 14 additional processes waiting in "
     "MPI_Barrier)\n8 1000 0.3 26.0\n", ["--on", "2x8"], [("pingpong", 1, 2, 8, 0.3)]),
    ("# Benchmarking Barrier\n# #processes = 4\n#repetitions t_min[usec] t_max[usec] t_avg[usec]\n"
     "1000 1.0 3.0 2.0\n", ["--inside-node"], [("barrier", 1, 4, 0, 3)]),
    (HPCC, ["--on", "2x4"],
     [("pingpong", 2, 8, 8, 0.4), ("pingpong", 2, 8, 8, 1.5), ("pingpong", 2, 8, 2000000, 200),
      ("neighbours", 2, 8, 8, 4), ("strangers", 2, 8, 2000000, 4000)]),
    ("tutti-probe 1\nhost a\nhost b\npingpong 1 8 10 6e-5\nswap 1 8 10 6e-5\nend\n", [],
     [("pingpong", 2, 2, 8, 3), ("swap", 2, 2, 8, 6)]),
])
def test_figures_become_the_time_of_one_round(check, text, words, expected):
    assert check(text, *words) == expected


@pytest.mark.parametrize("text", [
    "collective\talgorithm\tnodes\tranks\tbytes\tseconds\tstatistic\n"
    "bcast\tknomial,k=4\t2\t8\t64\t5e-6\tmean",
    'Our times\r\n\r\nSeconds,Bytes,Ranks,Nodes,Statistic,Algorithm,Collective,Remark\r\n'
    '0.000005,64,8,2,mean,"knomial,k=4",Bcast\r\n,,,,,,,\r\n',
    "\ufeffcollective;algorithm;nodes;ranks;bytes;seconds;statistic\n"
    "bcast;knomial,k=4;2;8;64;5E-06;mean\n",
    "collective  algorithm   nodes ranks bytes seconds statistic\n"
    "bcast  knomial,k=4  2 8 64 5e-6 mean\n",
])
def test_a_row_of_a_table_is_predicted_as_bench_does(check, tutti, text):
    assert check(text) == [("bcast", 2, 8, 64, 5)]
    bench = tutti("bench", "bcast", "-n", 8, "--ranks-per-host", 4, "--platform", "infiniband",
                  "--csv", "--algorithm", "knomial,k=4", "--sizes", 64, "--statistic", "mean")
    expected = float(bench.stdout.split(",")[-1])
    assert float(check.rows[0]["predicted"]) == pytest.approx(expected, rel=1e-5)


def test_lines_that_are_left_out_are_named(check):
    check(OSU + "\n1 2.0\nsrun: warning4 2.1\n8 2.2\n"
          "# OSU MPI Gather Latency Test\n1 5.0\n2 6.0\n")
    assert check.notes[:2] == ["tutti: out.txt:5: left out 'srun: warning4 2.1'",
                               "tutti: out.txt:8: left out '1 5.0' and the next 1 line"]
    assert "--on" in check.notes[2]


@pytest.mark.parametrize("text, words", [
    ("", ["no measurements"]),
    ("# OSU MPI Allreduce Latency Test\n4 1.5\n", ["--on 2x32"]),
    ("# OSU MPI-CUDA Latency Test\n4 1.5\n", ["no measurements"]),
    ("HPC Challenge Benchmark version 1.5.0\n", ["did not finish"]),
    ("collective\tnodes\tbytes\tseconds\n", [":1:", "'ranks'"]),
    (TIMES + "allredcue,2,4,8,1e-6\n", [":2:", "did you mean 'allreduce'"]),
    (TIMES + "bcast,3,4,8,1e-6\n", [":2:", "equally"]),
    (TIMES + "bcast,2,4,8\n", [":2:", "seconds"]),
    (TIMES + "bcast,2,4,8,0,5\n", [":2:", "6 columns"]),
    (TIMES.replace(",", ";") + "bcast;2;4;8;0,5\n", [":2:", "'0,5'", "decimal point"]),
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
    ("tutti-probe 4\n", [":1:", "tutti-probe 1"]),
    ("tutti-probe 1\nhost a\nhost b\nswap 1 8 1 1e-6\n", ["did not finish"]),
    ("tutti-probe 1\nhost a\nhost b\nswap 2 8 1 1e-6\nend\n", [":4:", "'2'"]),
])
def test_bad_measurements_are_refused_and_nothing_is_written(tutti, tmp_path, text, words):
    (tmp_path / "out.txt").write_bytes(text.encode())
    result = tutti("calibrate", tmp_path / "out.txt", "-o", tmp_path / "fitted.toml")
    assert result.returncode == 2
    assert [word for word in ["out.txt", *words] if word not in result.stderr] == []
    assert not (tmp_path / "fitted.toml").exists()
