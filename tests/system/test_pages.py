"""The pages of `algorithms`, `bench`, `tune` and `sweep`, as Chromium draws them."""

import csv
import re

import pytest

from browser import open_pages, seconds_of, text_of


@pytest.fixture(scope="module")
def pages(tutti, build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    commands = {
        "binomial": ["algorithms", "bcast=binomial", "-n", 8],
        "ring": ["algorithms", "allreduce=ring", "-n", 5, "--size", 100],
        "barrier": ["algorithms", "barrier=dissemination", "-n", 1],
        "bench": ["bench", "alltoall", "-n", 6, "--sizes", "1MiB,0,1KiB", "--csv"],
        "one_size": ["bench", "barrier", "-n", 1],
        "tune": ["tune", "bcast", "-n", 8, "--max-size", "1MiB", "-o", folder / "tuned.rules"],
        "sweep": ["sweep", "-n", "2,4,8", "--algorithm", "bcast=linear,binomial", "--csv",
                  "--compute", "none", "--results", folder / "results", build("reported.c"),
                  "bcast", "</script>"],
        "failing": ["sweep", "-n", "2,4,8", "--compute", "none", "--results", folder / "results",
                    build("advised.c"), "from_four_ranks"],
    }
    printed = {}
    for name, command in commands.items():
        printed[name] = tutti(command[0], "--report", folder / f"{name}.html", *command[1:])
        assert printed[name].returncode == (name == "failing"), printed[name].stderr
    opened = open_pages(folder, dark=True)
    for name, page in opened.items():
        page.printed = printed[name].stdout
    return opened


def steps_of(page):
    return [{(int(line.get("data-from")), int(line.get("data-to"))) for line in step.iter("line")}
            for step in page.find("steps", "g[@class='step']")]


def test_a_binomial_broadcast_doubles_its_senders(pages):
    assert steps_of(pages["binomial"]) == [
        {(0, 4)}, {(0, 2), (4, 6)}, {(0, 1), (2, 3), (4, 5), (6, 7)}]


def test_the_boxes_show_who_holds_the_data(pages):
    tiles = [path.get("d").count("z") for path in pages["binomial"].find("steps", "svg/path")]
    assert tiles == [holders for holders in (1, 2, 4, 8) for _ in range(8)]


def test_a_ring_allreduce_goes_round_twice(pages):
    page = pages["ring"]
    assert steps_of(page) == 8 * [{(rank, (rank + 1) % 5) for rank in range(5)}]
    assert [text_of(figure) for figure in page.find("totals", "strong")][:3] == ["8", "40", "800 B"]


def test_a_cost_s_symbols_are_explained(pages):
    assert "2(p−1)α + fn(2β+γ)" in pages["ring"].text("totals")
    assert {text_of(symbol) for symbol in pages["ring"].find("totals", "dt")} == set("pαfnβγ")


def test_pages_follow_a_dark_theme(pages):
    assert all(int(part) < 40 for part in re.findall(r"\d+", pages["bench"].background))


def test_one_rank_takes_no_step(pages):
    assert steps_of(pages["barrier"]) == []


def bench_times(page):
    times = {}
    for row in csv.DictReader(page.printed.splitlines()):
        times.setdefault(row["algorithm"], {})[int(row["bytes"])] = float(row["seconds"])
    return {algorithm: [by_size[size] for size in sorted(by_size)]
            for algorithm, by_size in times.items()}


def heights_of(page, part):
    """Of each curve's points, above the bottom of the picture."""
    return {curve.get("data-name"): [-float(dot.get("cy")) for dot in curve.iter("circle")]
            for curve in page.find(part, "g[@data-name]")}


def test_bench_shows_every_time_and_leaves_out_what_cannot_run(pages):
    rows = {algorithm: cells for algorithm, *cells in pages["bench"].rows("times")}
    assert rows["pairwise_xor"][1:] == ["–", "–"]
    for algorithm, times in bench_times(pages["bench"]).items():
        shown = [seconds_of(cell) for cell in rows[algorithm] if cell != "–"]
        assert shown == pytest.approx(times, rel=0.006)


def test_bench_draws_slower_algorithms_higher_and_names_the_winner(pages):
    page = pages["bench"]
    times = {name: some[-1] for name, some in bench_times(page).items() if len(some) == 3}
    heights = [heights_of(page, "curves")[name][-1] for name in sorted(times, key=times.get)]
    assert heights == sorted(heights) and heights[0] < heights[-1]
    assert times[text_of(page.find("winners", "strong")[-1])] == min(times.values())


def test_tune_shows_the_rules_that_it_wrote(pages):
    page = pages["tune"]
    changed = [(algorithm, gain) for _, algorithm, gain in page.rows("curves") if gain != "–"]
    assert changed and all(algorithm in page.printed for algorithm, _ in changed)
    assert page.headline.split()[2] == max((gain.split()[-1] for _, gain in changed),
                                           key=lambda gain: float(gain[:-1]))
    bands = {text_of(name) for name in page.find("winners", "strong")}
    assert bands - {"the default"} == {algorithm for algorithm, _ in changed}


def test_sweep_has_a_curve_for_each_algorithm(pages):
    page = pages["sweep"]
    times = [float(row["seconds"]) for row in csv.DictReader(page.printed.splitlines())]
    assert [seconds_of(row[2]) for row in page.rows("runs")] == pytest.approx(times, rel=0.001)
    heights = heights_of(page, "time")
    # Two ranks send the same one message either way.
    assert heights["bcast=linear"][0] == heights["bcast=binomial"][0]
    assert heights["bcast=linear"][2] > heights["bcast=binomial"][2]
    assert page.subject.endswith("bcast </script>")


def test_the_ideal_line_starts_at_the_first_finished_run(pages):
    def ends(name):
        [line, _] = pages["failing"].find("scaling", f"g[@data-name='{name}']/polyline")
        return [float(number) for number in re.split("[ ,]", line.get("points"))]

    assert ends("ideal") == pytest.approx(ends("the program"), abs=0.5)


@pytest.mark.parametrize("arguments, complaint", [
    (["bcast"], "COLLECTIVE=NAME"),
    (["bcast=binomal"], "did you mean 'binomial'"),
    (["bcast=binomial", "-n", 33], "from 1 to 32"),
    (["alltoall=pairwise_xor", "-n", 6], "needs a power of two"),
    (["bcast=chain,segment=1", "--size", "1KiB"], "more than 200 steps"),
])
def test_what_cannot_be_drawn_is_refused(tutti, tmp_path, arguments, complaint):
    result = tutti("algorithms", *arguments, "--report", tmp_path / "page.html")
    assert result.returncode == 2 and complaint in result.stderr
    assert not any(tmp_path.iterdir())
