"""Predicts the times that shaped/measure took, by running the same program."""

import re
from concurrent.futures import Executor
from pathlib import Path

from samples import Sample, output_of, read_table

SHAPED = Path(__file__).resolve().parent / "shaped"
WORKLOAD = SHAPED.parents[1] / "bench" / "workload.c"

# SMPI's names for Open MPI's algorithms.
IN_SMPI = {"binomial": "binomial_tree", "scatter_allgather": "scatter_rdb_allgather",
           "scatter_allgather_ring": "scatter_LR_allgather", "recursive_doubling": "rdb",
           "ring": "lr", "rabenseifner": "rab_rdb", "linear": "basic_linear", "pairwise": "ring",
           "modified_bruck": "bruck", "basic_linear": "ompi_basic_linear"}


def predict(tutti: Path, folder: Path, by_smpi: bool, scratch: Path,
            pool: Executor) -> list[Sample]:
    rows = read_table(folder / "truth.tsv", "median_s",
                      ["pattern", "algorithm", "bytes", "repeats"])
    program, fitted, skeleton = scratch / "workload", scratch / "fit.toml", SHAPED / "skeleton.xml"
    output_of("smpicc" if by_smpi else tutti.with_name("tutti-mpicc"), "-O2", WORKLOAD,
              "-o", program)
    if by_smpi:
        launcher = ["smpirun", "-np", 8, "-platform", skeleton, "-hostfile", SHAPED / "hosts",
                    "--cfg=smpi/simulate-computation:no"]
    else:
        output_of(tutti, "calibrate", folder / "probe.txt", "--platform", skeleton, "-o", fitted)
        launcher = [tutti, "run", "-n", 8, "--platform", fitted, "--hostfile", SHAPED / "hosts",
                    "--compute", "none"]

    def sample(row: dict[str, str]) -> Sample:
        pattern, algorithm = row["pattern"], row["algorithm"]
        forced = []
        if algorithm != "-":
            forced = [f"--cfg=smpi/{pattern}:{IN_SMPI[algorithm]}" if by_smpi
                      else f"--algorithm={pattern}=openmpi:{algorithm}"]
        output = output_of(*launcher, *forced, program, pattern, row["bytes"], row["repeats"])
        found = re.search(r"^elapsed (\S+)", output, re.MULTILINE)
        return Sample(folder.name, "{pattern} {bytes} B, {repeats} times".format(**row), algorithm,
                      float(row["median_s"]), float(found[1] if found else "inf"))

    return list(pool.map(sample, rows))
