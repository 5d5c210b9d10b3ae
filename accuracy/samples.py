"""A measured time beside its prediction, and what many of them say together."""

import csv
import math
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

# A picked algorithm is good if it really takes at most this much longer than the best.
PICK_SLACK = 0.10


class Trouble(Exception):
    """A folder cannot be read, or a command gives no answer."""


@dataclass(frozen=True)
class Sample:
    machine: str
    case: str  # all that defines the measurement but its algorithm
    algorithm: str  # "-" if the library chose
    measured: float
    predicted: float  # infinite if there is none

    @property
    def ratio(self) -> float:
        return self.predicted / self.measured

    @property
    def error(self) -> float:
        """Twice too fast and twice too slow are both 100%."""
        return max(self.predicted, self.measured) / min(self.predicted, self.measured) - 1


@dataclass(frozen=True)
class Verdict:
    median: float
    ninetieth: float
    worst: float
    bias: float
    picks: list[bool]  # one for each case that was measured with several algorithms


def picks_well(rivals: Sequence[Sample]) -> bool:
    """Of several that are predicted to be equally good, the really slowest counts."""
    predictions = [rival.predicted for rival in rivals]
    picked = max(rival.measured for rival in rivals if rival.predicted == min(predictions))
    best = min(rival.measured for rival in rivals)
    return max(predictions) < math.inf and picked <= (1 + PICK_SLACK) * best


def judge(samples: Sequence[Sample]) -> Verdict:
    errors = sorted(sample.error for sample in samples)
    rivals = defaultdict(list)
    for sample in samples:
        if sample.algorithm != "-":
            rivals[sample.machine, sample.case].append(sample)
    return Verdict(median=statistics.median(errors),
                   ninetieth=errors[(9 * len(errors) - 1) // 10], worst=errors[-1],
                   bias=statistics.median(sample.ratio for sample in samples),
                   picks=[picks_well(some) for some in rivals.values() if len(some) > 1])


def read_table(path: Path, time_column: str, columns: Sequence[str]) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    if not rows:
        raise Trouble(f"{path} has no rows")
    for line, row in enumerate(rows, 2):
        for column in (*columns, time_column):
            if not row.get(column):
                raise Trouble(f"{path}:{line}: the column '{column}' is missing")
        if not 0 < float(row[time_column]) < math.inf:
            raise Trouble(f"{path}:{line}: {time_column} must be above 0")
    return rows


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode != 0:
        raise Trouble(f"{' '.join(words)}\n{done.stderr.strip()}")
    return done.stdout
