"""Predicts a folder of benchmarks' times with `tutti bench`."""

import csv
import itertools
import math
import sys
from concurrent.futures import Executor
from pathlib import Path

from samples import Sample, Trouble, output_of, read_table

Row = dict[str, str]

# One command times the rows that agree in these.
SERIES = ("collective", "algorithm", "selector", "nodes", "ranks", "statistic")


def series_of(row: Row) -> list[str]:
    return [row[column] for column in SERIES]


def largest_small_run(rows: list[Row]) -> int:
    """In nodes: the second smallest count, but 2 if there are runs on one node."""
    counts = sorted({int(row["nodes"]) for row in rows})
    return 2 if counts[0] == 1 else max(counts[:2])


def calibrated(tutti: Path, folder: Path, rows: list[Row], scratch: Path) -> Path:
    table = scratch / "small-runs.tsv"
    table.write_text("".join("\t".join(cells) + "\n"
                             for cells in [rows[0].keys(), *(row.values() for row in rows)]))
    files: list[object] = [table, *sorted(folder.glob("p2p/*between-nodes*"))]
    for path in sorted(folder.glob("p2p/inside-node*")):
        files += ["--inside-node", path]
    fitted = scratch / "fitted.toml"
    output_of(tutti, "calibrate", *files, "--platform", folder / "skeleton.toml", "-o", fitted)
    return fitted


def times_by_size(tutti: Path, platform: Path, series: list[Row]) -> dict[int, float]:
    collective, algorithm, selector, nodes, ranks, statistic = series_of(series[0])
    flags = ["--statistic", "mean"] if statistic == "mean" else []
    if selector == "nccl":
        flags.append("--gpus")
    if algorithm == "-":
        algorithm = "selector:nccl" if selector == "nccl" else "selector:default"
    try:
        table = output_of(tutti, "bench", collective, "-n", ranks, "--platform", platform,
                          "--set", f"nodes.count={nodes}",
                          "--ranks-per-host", math.ceil(int(ranks) / int(nodes)),
                          "--algorithm", algorithm, "--csv", "--jobs", 1, *flags,
                          "--sizes", ",".join(row["bytes"] for row in series))
    except Trouble as trouble:
        print(f"score: {trouble}", file=sys.stderr)
        return {}
    return {int(line["bytes"]): float(line["seconds"] or 0)
            for line in csv.DictReader(table.splitlines())}


def predict(tutti: Path, folder: Path, from_small_runs: bool, scratch: Path,
            pool: Executor) -> list[Sample]:
    rows = read_table(folder / "truth.tsv", "seconds", [*SERIES, "bytes"])
    platform = folder / "skeleton.toml"
    if from_small_runs:
        largest = largest_small_run(rows)
        small = [row for row in rows if int(row["nodes"]) <= largest]
        rows = [row for row in rows if int(row["nodes"]) > largest]
        if rows:
            platform = calibrated(tutti, folder, small, scratch)

    rows.sort(key=series_of)
    all_series = [list(series) for _, series in itertools.groupby(rows, series_of)]
    answers = pool.map(lambda series: times_by_size(tutti, platform, series), all_series)
    return [Sample(folder.name, "{collective} {bytes} B, {ranks} ranks on {nodes}".format(**row),
                   row["algorithm"], float(row["seconds"]),
                   times.get(int(row["bytes"])) or math.inf)
            for series, times in zip(all_series, answers) for row in series]
