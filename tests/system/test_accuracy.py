"""accuracy/score, on times whose errors are known."""

import csv
from xml.etree import ElementTree

import pytest

from conftest import ROOT, execute

SCORE = ROOT / "accuracy" / "score"
SKELETON = 'version = 1\nnetwork = {topology = "crossbar", bandwidth = "1GB/s", latency = "1us"}\n'
HEADING = "collective\talgorithm\tselector\tnodes\tranks\tbytes\tseconds\tstatistic\n"


@pytest.fixture
def measured(tutti, tmp_path):
    """A folder in which each (algorithm, bytes, factor) took so many times Tutti's prediction."""

    def make(name, cases):
        folder = tmp_path / name
        folder.mkdir()
        (folder / "skeleton.toml").write_text(SKELETON)
        rows = HEADING
        for algorithm, size, factor in cases:
            table = tutti("bench", "bcast", "-n", 16, "--platform", folder / "skeleton.toml",
                          "--algorithm", algorithm, "--sizes", size, "--csv").stdout
            seconds = factor * float(next(csv.DictReader(table.splitlines()))["seconds"])
            rows += f"bcast\t{algorithm}\tmpich\t16\t16\t{size}\t{seconds}\tmax\n"
        (folder / "truth.tsv").write_text(rows)
        return folder

    return make


def test_errors_and_picks_are_those_put_in(measured, tmp_path):
    # At these sizes a binomial tree is predicted to be almost four times faster.
    slow = measured("slow", [("binomial", 1 << 20, 1.5), ("linear", 1 << 20, 2),
                             ("binomial", 1 << 21, 3), ("linear", 1 << 21, 1 / 4),
                             ("binomial", 8, 1)])
    fast = measured("a<b", [("binomial", 8, 1 / 1.2)])
    result = execute(SCORE, slow, fast, "--picture", tmp_path / "all.svg", "--max-median", 101)
    assert result.returncode == 0, result.stderr
    assert [line.split() for line in result.stdout.splitlines()[1:]] == [
        ["slow", "5", "100.0%", "300%", "300%", "0.67", "1/2"],
        ["a<b", "1", "20.0%", "20%", "20%", "1.20", "-"],
        ["together", "6", "75.0%", "300%", "300%", "0.83", "1/2"]]
    picture = ElementTree.parse(tmp_path / "all.svg").getroot()
    assert {"slow", "a<b", "1 ms"} <= set(picture.itertext())
    drawn = [path.get("d").count("M") for path in picture if path.get("stroke-width") == "4"]
    assert drawn == [5, 1]
    assert execute(SCORE, slow, "--max-median", 99).returncode == 1


def test_a_case_without_a_prediction_fails(measured):
    folder = measured("odd", [("binomial", 8, 1)])
    truth = folder / "truth.tsv"
    truth.write_text(truth.read_text().replace("binomial", "unheard_of"))
    result = execute(SCORE, folder)
    assert result.returncode == 1
    assert "unheard_of" in result.stderr and "inf%" in result.stdout
