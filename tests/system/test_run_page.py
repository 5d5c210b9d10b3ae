"""The page of `tutti run --report` and `tutti replay --report`, as Chromium draws it."""

import csv
import os
import re
import shutil
import signal
import subprocess

import pytest

from browser import open_pages, seconds_of, text_of
from conftest import BIN, PROGRAMS, ROOT

PLATFORMS = ROOT / "examples" / "platforms"
MARKUP = "</script><script>document.write('<!--')</script>"
SMPI = ["--model", "smpi"]
COMPUTING, TRANSFERRING, WAITING = [47, 148, 104], [58, 120, 216], [240, 170, 70]

# With no factors, a megabyte takes 1 ms.
PLAIN = f"""<platform version="4.1">
  <config>
    <prop id="smpi/bw-factor" value="0:1"/><prop id="network/crosstraffic" value="0"/>
  </config>
  <cluster id="plain" prefix="{MARKUP.replace('<', '&lt;')}" suffix="" radical="0-3" speed="1Gf"
           bw="1GBps" lat="0s"/>
</platform>"""


def interrupt(program, page):
    command = [BIN / "tutti", "run", "-n", "2", "--report", page, program, "endless"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        assert process.wait(timeout=120) == 128 + signal.SIGTERM


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pages")


@pytest.fixture(scope="module")
def pages(tutti, build, folder):
    program = build("reported.c")
    odd_program = shutil.copy(program, folder / os.fsdecode(b"<script>\xff"))
    (folder / "plain.xml").write_text(PLAIN)
    plain = ["--platform", folder / "plain.xml"]

    def run(name, ranks, *arguments, status=0):
        result = tutti("run", "-n", ranks, "--compute", "none", "--report", folder / f"{name}.html",
                       *arguments, errors="replace")
        assert result.returncode == status, result.stderr

    run("late", 4, *plain, odd_program, "late", MARKUP)
    run("processes", 4, *plain, "--ranks-as", "processes", odd_program, "late", MARKUP)
    run("bcast", 16, *SMPI, "--algorithm", "bcast=linear", "--trace", folder / "bcast.ti",
        program, "bcast")
    run("uneven", 1100, build("advised.c"), "uneven")
    run("nearly_even", 8, "--ranks-per-host", 1, build("advised.c"), "nearly_even")
    run("stuck", 4, program, "stuck", status=3)
    run("alone", 1, program, "ring")
    run("huge", 100_000, program, "ring")
    for name in ("fat-tree", "torus", "dragonfly", "two-sites"):
        run(name, 64, "--platform", PLATFORMS / f"{name}.xml", program, "ring")
    run("two-racks", 128, "--platform", PLATFORMS / "two-racks.toml", program, "ring")
    interrupt(program, folder / "interrupted.html")
    replay = tutti("replay", folder / "bcast.ti", *SMPI, "--algorithm", "bcast=linear", "--report",
                   folder / "replay.html")
    assert replay.returncode == 0, replay.stderr
    return open_pages(folder)


def test_it_opens_with_the_time_and_its_split(pages):
    page = pages["late"]
    assert page.headline == "Predicted time: 4 ms"
    # Of 16 ms in all, rank 0 computes for 3, and two ranks transfer for 1.
    assert [text_of(figure) for figure in page.find("split", "div[@data-activity]/strong")] == [
        "19% 750 µs", "13% 500 µs", "69% 2.75 ms"]


def test_the_critical_path_names_the_line(pages):
    lines = (PROGRAMS / "reported.c").read_text().splitlines()
    line = next(number for number, text in enumerate(lines, 1) if "MPI_Send(" in text)
    call, place, *_ = pages["late"].rows("critical")[0]
    assert call == "MPI_Send" and place == f"late (reported.c:{line})"


def test_names_stay_text(pages):
    page = pages["late"]
    assert page.subject.startswith(f"<script>\N{REPLACEMENT CHARACTER} late {MARKUP}")
    assert page.rows("regions")[0][:4] == [MARKUP, "1", "1", "3 ms"]
    assert f"{MARKUP}0 → switch 0" in [row[1] for row in page.rows("network")]


def test_both_hosts_give_the_same_page(pages):
    assert pages["processes"].subject == pages["late"].subject
    for part in ("split", "critical", "regions", "network"):
        assert pages["processes"].text(part) == pages["late"].text(part)


def colours(row):
    return [pixel[:3] for pixel in row]


def test_the_timeline_has_each_rank_s_activities_and_zooms(pages):
    page = pages["late"]
    assert colours(page.timeline[0]) == 15 * [COMPUTING] + 5 * [TRANSFERRING]
    assert colours(page.timeline[3]) == 15 * [WAITING] + 5 * [TRANSFERRING]
    assert colours(page.zoomed[0]) == 20 * [COMPUTING]


def test_the_matrix_has_a_row_for_each_sender(pages):
    painted = {(sender, receiver) for sender, row in enumerate(pages["bcast"].matrix)
               for receiver, pixel in enumerate(row) if pixel[3] > 0}
    assert painted == {(0, receiver) for receiver in range(1, 16)}


def test_a_link_s_load_is_its_share_of_the_run(pages):
    links = pages["late"].rows("network")
    assert [row[2:5] for row in links] == 2 * [["1 GB/s", "976.6 KiB", "25%"]]


@pytest.mark.parametrize("platform, hosts, switches, links, cables", [
    ("fat-tree", 64, 8 + 4, 0, 64 + 8 * 4),
    ("torus", 64, 0, 0, 4 * 32),
    ("dragonfly", 64, 32, 0, 64 + 8 * 6 + 16 + 6),
    ("two-sites", 64, 2, 2, 64 + 4),
    ("two-racks", 8, 2, 0, 8 + 1),
])
def test_the_network_has_its_platform_s_shape(pages, platform, hosts, switches, links, cables):
    drawn = [len(pages[platform].find("network", f"*[@class='{kind}']"))
             for kind in ("host", "switch", "link", "cable")]
    assert drawn == [hosts, switches, links, cables]


@pytest.mark.parametrize("name", ["bcast", "replay"])
def test_the_saving_is_what_bench_finds(pages, tutti, name):
    bench = tutti("bench", "bcast", "-n", 16, *SMPI, "--sizes", "256KiB", "--csv").stdout
    times = {row["algorithm"]: float(row["seconds"]) for row in csv.DictReader(bench.splitlines())}
    [[*_, ran, best]] = pages[name].rows("collectives")
    assert ran == "linear" and times[best.split()[0]] == min(times.values())
    [(advised, saving)] = re.findall(r"bcast=(\w+) would save (.*?) \(", pages[name].text("split"))
    assert times[advised] == min(times.values())
    assert seconds_of(saving) == pytest.approx(times["linear"] - min(times.values()), rel=0.01)
    assert "cut short" not in pages[name].text("collectives")


def test_every_parameter_is_listed(pages, simulate_once, build):
    parameters = simulate_once(1, *SMPI, build("reported.c"), "ring").report["parameters"]
    assert parameters.items() <= dict(pages["bcast"].rows("parameters")).items()
    assert "--algorithm bcast=linear" in pages["bcast"].text("command")


def test_slow_ranks_are_named(pages):
    assert "Ranks 137, 1096–1099 compute for up to 18 ms, against a median of 6 ms" in (
        pages["uneven"].text("split"))
    assert pages["uneven"].rows("slow")[0][:3] == ["137", "18 ms", "12 ms"]
    assert pages["nearly_even"].text("slow") is None


def test_the_critical_path_of_many_ranks_stays_on_the_timeline(pages):
    assert "the critical path is on rank 137" in pages["uneven"].readouts[-1]


def test_the_timeline_works_by_keyboard(pages):
    first, down, _, right = pages["late"].readouts
    assert first.startswith("At 2 ms · rank 0: computing for 3 ms")
    assert down.startswith("At 2 ms · rank 1: waiting")
    # A step is a fiftieth of what is in view.
    assert right.startswith("At 2.04 ms · rank 1")


def spread_of(shades):
    return max(max(part) - min(part) for part in zip(*shades))


def test_small_differences_get_nearly_the_same_colour(pages):
    page = pages["nearly_even"]
    assert spread_of(pixel[:3] for row in page.matrix for pixel in row if pixel[3]) < 5
    cables = [cable.get("stroke") for cable in page.find("network", "*[@class='cable']")]
    assert set(cables) == {"rgb(208,216,227)"}


def test_a_huge_run_has_a_small_page_and_a_command_for_the_rest(pages, folder):
    page = pages["huge"]
    assert (folder / "huge.html").stat().st_size < 10_000_000
    assert len(list(page.root.iter())) < 5000
    assert all(pixel[3] > 240 for row in page.timeline for pixel in row)
    [command] = page.find("collectives", "pre")
    assert text_of(command).startswith("tutti bench allreduce -n 100000 --sizes 4")


def test_a_run_that_does_not_finish_says_so(pages):
    assert pages["stuck"].headline.startswith("Deadlock after")
    assert "MPI_Probe" in pages["stuck"].text("ending")
    assert pages["interrupted"].headline.startswith("Interrupted after")
    assert pages["alone"].text("ending") is None


def test_a_path_that_cannot_be_written_is_refused_before_the_run(tutti, build, tmp_path):
    page = tmp_path / "missing" / "page.html"
    result = tutti("run", "-n", 2, "--report", page, build("reported.c"), "endless")
    assert (result.returncode, result.stdout) == (2, "") and str(page) in result.stderr
