"""Synthesised schedules are right and near the lower bound, and the bound is a true one."""

import csv
import itertools
import json
import random
import re

import pytest
from conftest import PROGRAMS, ROOT

MESH = ROOT / "examples" / "platforms" / "mesh.toml"
SYNTHESIZABLE = ["allgather", "allreduce", "alltoall", "bcast", "reduce_scatter"]
PLAIN = ["--set", "model.wire_overhead=0", "--tolerance", 0]


def random_graph(chance, nodes, switches=0, cores=1, sharings=("duplex",)):
    """Its text, and the GB/s from each node or switch to each neighbour. Some ways are slower."""
    names = [f"n{node}" for node in range(nodes)] + [f"s{switch}" for switch in range(switches)]
    order = chance.sample(names, len(names))
    cables = {frozenset((name, chance.choice(order[:at]))) for at, name in enumerate(order) if at}
    cables |= {frozenset(chance.sample(names, 2)) for _ in names}
    text = (f'version = 1\nnodes = {{names = "n[0-{nodes - 1}]", cores = {cores}}}\n[network]\n'
            f'topology = "graph"\nbandwidth = "1GB/s"\nlatency = "1us"\n')
    text += f'switches = "s[0-{switches - 1}]"\n' * (switches > 0)
    rates = {}
    for one, other in sorted(map(sorted, cables)):
        rates[one, other] = rates[other, one] = chance.choice([1, 2.5, 7, 10, 25])
        sharing = chance.choice(sharings)
        text += (f'[link.{one}{other}]\nfrom = "{one}"\nto = "{other}"\nsharing = "{sharing}"\n'
                 f'bandwidth = "{rates[one, other]}GB/s"\n')
        if sharing == "duplex" and chance.random() < 0.3:
            text += f"[scale.{one}{other}_UP]\nbandwidth = 0.25\n"
            rates[one, other] /= 4
    return text, rates


def bench(tutti, collective, *options):
    result = tutti("bench", collective, "--csv", "--bound", "--jobs", 1, *options)
    assert result.returncode == 0, result.stderr
    return list(csv.DictReader(result.stdout.splitlines()))


def bound_of(tutti, collective, *options):
    quick = "bruck" if collective == "alltoall" else "selector:basic"
    (row,) = bench(tutti, collective, "--algorithm", quick, "--sizes", "1GB", *options)
    return float(row["bound_seconds"])


def synthesize(tutti, file, collective, *options):
    """The seconds of the schedule, of the library's best, and of the bound."""
    result = tutti("synthesize", collective, "-o", file, *options)
    assert result.returncode == 0, result.stderr
    return [1e-6 * float(time) for time in re.findall(r" (\d+\.\d{3}) ", result.stdout)]


@pytest.mark.parametrize("seed", range(6))
def test_the_bound_is_that_of_the_tightest_cut(tutti, tmp_path, seed):
    text, rates = random_graph(random.Random(seed), 7)
    (tmp_path / "graph.toml").write_text(text)
    nodes = [f"n{node}" for node in range(7)]
    cuts = {part: sum(rate for (one, other), rate in rates.items()
                      if one in part and other not in part)
            for size in range(1, 7) for part in itertools.combinations(nodes, size)}
    options = ["-n", 7, "--platform", tmp_path / "graph.toml", *PLAIN]
    assert bound_of(tutti, "allgather", *options) == pytest.approx(
        max(len(part) / rate for part, rate in cuts.items()))
    assert bound_of(tutti, "bcast", *options) == pytest.approx(
        max(1 / rate for part, rate in cuts.items() if "n0" in part))
    assert bound_of(tutti, "alltoall", *options) >= 0.97 * max(
        len(part) * (7 - len(part)) / rate for part, rate in cuts.items())


@pytest.mark.parametrize("collective, ranks, blocks", [
    ("allgather", 8, 7), ("allreduce", 8, 2 * 7 / 8), ("alltoall", 8, 7), ("bcast", 8, 1),
    ("gather", 8, 7), ("reduce", 8, 1), ("reduce_scatter_block", 8, 7), ("scatter", 8, 7),
    ("scatter", 600, 599),
])
def test_the_bound_on_one_switch_is_the_textbooks(tutti, collective, ranks, blocks):
    assert bound_of(tutti, collective, "-n", ranks, "--platform", "ethernet", "--set",
                    "nodes.cores=1", "--set", "network.bandwidth=1GB/s", "--set", "model.burst=0",
                    *PLAIN) == pytest.approx(blocks)


def test_an_all_to_all_must_cross_the_middle_of_a_large_torus(tutti):
    assert bound_of(tutti, "alltoall", "-n", 192, "--platform", "torus", "--set", "nodes.cores=1",
                    "--set", "network.dimensions=", "--set", "network.sides=24,8",
                    *PLAIN) == pytest.approx(96 * 96 / (16 * 2))


@pytest.mark.parametrize("seed", range(16))
def test_no_algorithm_beats_the_bound(tutti, tmp_path, seed):
    chance = random.Random(seed)
    nodes, cores = chance.randrange(1, 7), chance.choice([1, 1, 3])
    text, _ = random_graph(chance, nodes, chance.randrange(1, 3), cores,
                           ("duplex", "duplex", "shared", "fatpipe"))
    (tmp_path / "graph.toml").write_text(text)
    platform = chance.choice([tmp_path / "graph.toml"] * 4
                             + ["ethernet", "dragonfly", "infiniband", "torus"])
    options = ["-n", nodes * cores + 1, "--platform", platform, "--ranks-per-host", cores,
               *chance.choice([[], ["--model", "smpi"], ["--set", "model.burst=64KiB"],
                               ["--set", "model.library=openmpi"], ["--set", "model.rdma=true"]])]
    compared = 0
    for collective in chance.sample(SYNTHESIZABLE + ["gather", "reduce", "scatter"], 3):
        for row in bench(tutti, collective, *options, "--sizes", "8,3000,100k,4MiB"):
            assert float(row["bound_seconds"] or 0) <= float(row["seconds"]), row
            compared += bool(row["bound_seconds"])
    assert compared > 0 or nodes == 1


def test_the_bound_is_left_out_where_it_would_not_hold(tutti):
    assert "(lower bound)" in tutti("bench", "bcast", "-n", 4).stdout
    for options in (["--statistic", "mean"], ["--gpus", "--platform", "h100"]):
        result = tutti("bench", "bcast", "-n", 16, *options)
        assert result.returncode == 0 and "bound" not in result.stdout


def test_a_broadcast_on_the_mesh_is_near_the_bound(tutti, tmp_path):
    """The manual's example does the same for an allgather."""
    time, library, bound = synthesize(tutti, tmp_path / "a.schedule", "bcast", "-n", 16,
                                      "--platform", MESH, "--size", "64MiB")
    assert bound == pytest.approx((64 << 20) * 1.02 / 20e9, rel=0.003)
    assert bound <= time <= 1.3 * bound < library


@pytest.mark.parametrize("seed, collective", enumerate(SYNTHESIZABLE))
def test_schedules_for_uneven_graphs_are_fast_and_right(build, tutti, tmp_path, seed, collective):
    cores = 2 if collective in ("alltoall", "bcast") else 1
    (tmp_path / "graph.toml").write_text(random_graph(random.Random(seed), 6, 2, cores)[0])
    cluster = ["-n", 6 * cores, "--platform", tmp_path / "graph.toml"]
    file = tmp_path / "a.schedule"
    size = "16MiB" if collective in ("allreduce", "bcast") else "1MiB"
    time, library, bound = synthesize(tutti, file, collective, *cluster, "--size", size)
    assert bound <= time <= min(library, (2 if collective == "allreduce" else 1.3) * bound)

    times = {row["algorithm"]: float(row["seconds"])
             for row in bench(tutti, collective, *cluster, "--plugin", file, "--sizes", size)}
    assert times.pop("synthesized") == pytest.approx(time, abs=1e-9)
    assert min(times.values()) == pytest.approx(library, abs=1e-9)

    program = build(*sorted((PROGRAMS / "collcheck").glob("*.c")), "-O2", "-flto")
    run = tutti("run", *cluster, "--compute", "none", "--json", tmp_path / "run.json", "--plugin",
                file, "--algorithm", f"{collective}=synthesized", program, collective, "--small")
    assert (run.returncode, run.stdout) == (0, "ok\n"), run.stderr
    uses = json.loads((tmp_path / "run.json").read_text())["collectives"]
    assert "synthesized" in [use["algorithm"] for use in uses]
    if collective != "allgather" and collective != "alltoall":
        assert "synthesized needs" in run.stderr


def test_where_the_library_is_best_its_steps_are_written(tutti, tmp_path):
    time, library, _ = synthesize(tutti, tmp_path / "a.schedule", "allreduce", "-n", 8, "--size", 8)
    assert time == library


@pytest.mark.parametrize("arguments, word", [
    (["gather"], "allgather"), (["bcast", "--root", 4], "0 to 3"),
    (["allgather", "--root", 1], "no root"), (["allgather", "--name", "ring"], "already"),
    (["allgather", "--name", "My"], "lower-case"),
])
def test_bad_input_is_refused_and_writes_nothing(tutti, tmp_path, arguments, word):
    result = tutti("synthesize", *arguments, "-n", 4, "--size", 64, "-o", tmp_path / "a.schedule")
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert word in result.stderr
