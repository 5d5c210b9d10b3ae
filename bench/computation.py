#!/usr/bin/env python3
"""Check estimated computation on kernels whose right prediction is known.

Each figure is a prediction over what it should be, so 1 is right. Run it on a quiet machine, and
again on a busy one.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
PEAK = 50e9
EFFICIENCY = 0.8  # the model's memory_efficiency
FULL_NODE = f"-n 32 --set nodes.cores=32 --set nodes.memory_bandwidth={PEAK / 1e9:g}GB/s"


class Step(NamedTuple):
    seconds: float
    computing: float
    imbalance: float


class Check(NamedTuple):
    name: str
    measure: Callable[[], float]
    tolerance: float


class Runs:
    def __init__(self, tutti: Path, program: Path) -> None:
        self.tutti, self.program = tutti, program

    def step(self, options: str, work: str) -> Step:
        words = ["run", "--quiet", *options.split(), str(self.program), *work.split()]
        output = subprocess.check_output([str(self.tutti), *words], text=True)
        return Step(*map(float, output.split()))

    def imbalance(self, options: str, work: str) -> float:
        step = self.step(options, work)
        barrier = self.step(f"{options} --compute none", work).seconds
        return (step.seconds - barrier) / step.computing / step.imbalance

    def ratio(self, options: str, other: str, work: str) -> float:
        return self.step(options, work).computing / self.step(other, work).computing

    def bandwidth(self, options: str, kernel: str, kib: int, passes: int) -> float:
        step = self.step(f"{FULL_NODE} {options}", f"{kernel} {kib} {passes} even 6")
        return 32 * kib * 1024 * passes / step.seconds / (EFFICIENCY * PEAK)

    def rare_work(self) -> float:
        rare, even = (self.step("-n 2", f"roots 1 1 {kind} 2000") for kind in ("rare", "even"))
        return rare.computing / even.computing / 4

    def checks(self) -> list[Check]:
        def imbalance(name: str, options: str, work: str, tolerance: float = 0.15) -> Check:
            return Check(name, lambda: self.imbalance(options, work), tolerance)

        def ratio(name: str, options: str, other: str, work: str, right: float = 1) -> Check:
            return Check(name, lambda: self.ratio(options, other, work) / right, 0.3)

        slow_memory, processes = f"{FULL_NODE} --set scale.memory=0.1", "--ranks-as processes"
        return [
            imbalance("even work, 2,048 ranks", "-n 2048", "roots 1 10 even 6"),
            imbalance("even work that fills the core", "-n 2048", "smooth 16 100 even 6", 0.25),
            imbalance("that, on processes", f"-n 64 {processes}", "smooth 16 100 even 40", 0.25),
            imbalance("a rank with a quarter more", "-n 128", "smooth 16 400 slow 20"),
            imbalance("a slow rank that moves", "-n 128", "smooth 16 1000 moving 10", 0.25),
            imbalance("random imbalance", "-n 128", "roots 1 100 random 8"),
            Check("rare long steps", self.rare_work, 0.15),
            ratio("256 KiB: 1,024 ranks over one", "-n 1024", "-n 1", "copy 256 1 even 30"),
            ratio("1 MiB at random: likewise", "-n 256", "-n 1", "chase 1024 4 even 30"),
            ratio("processes over fibers", f"-n 64 {processes}", "-n 64", "smooth 64 2 even 100"),
            Check("a full node's copies", lambda: self.bandwidth("", "copy", 16384, 1), 0.2),
            Check("several passes in a burst", lambda: self.bandwidth("", "smooth", 8192, 4), 0.2),
            Check("those, on processes", lambda: self.bandwidth(processes, "smooth", 8192, 4), 0.2),
            ratio("memory twice as fast", f"{FULL_NODE} --set scale.memory=2", FULL_NODE,
                  "smooth 8192 2 even 6", 0.5),
            ratio("slow memory, unused data", slow_memory, FULL_NODE, "roots 8192 200 even 6"),
            ratio("slow memory, cached data", slow_memory, FULL_NODE, "smooth 1024 20 even 6"),
            ratio("scattered loads: full node over one rank", FULL_NODE, "-n 1",
                  "chase 49152 20 even 6"),
        ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tutti-bin", type=Path, default=HERE.parent / "build" / "bin")
    parser.add_argument("only", nargs="?", default="", help="a part of the names of some checks")
    args = parser.parse_args()
    wrong = 0
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "computation")
        subprocess.check_call([args.tutti_bin / "tutti-mpicc", "-O2", HERE / "computation.c",
                               "-o", program, "-lm"])
        for name, measure, tolerance in Runs(args.tutti_bin / "tutti", program).checks():
            if args.only in name:
                figure = measure()
                is_right = 1 / (1 + tolerance) <= figure <= 1 + tolerance
                wrong += not is_right
                print(f"{name:44}{figure:6.2f}{'' if is_right else '  wrong'}", flush=True)
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
