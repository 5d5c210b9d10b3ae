"""What a page promises and the commands that it gives, checked by running them."""

import csv
import json
import os
import re
import shlex

import pytest

from conftest import BIN, ROOT, output_of

CLUSTER = ["--platform", "infiniband", "--set", "nodes.cores=4"]
LINEAR = ["--algorithm", "bcast=linear"]


def data_of(page):
    """The page's own data, its profile and its origin."""
    return json.loads(re.search(r'<script id="data".*?>(.*?)</script>', page.read_text())[1])


def in_shell(command, folder, **variables):
    path = f"{BIN}:{os.environ['PATH']}"
    return output_of("bash", "-c", command, cwd=folder, errors="replace",
                     env={**os.environ, "PATH": path, **variables})


@pytest.fixture
def advice_for(simulate_once, build, tmp_path):
    """Gives the run's data, once each saving has been found in a run with its option."""

    def run(scene, *options):
        def seconds(*more):
            result = simulate_once(16, *options, *more, build("advised.c"), scene, cwd=tmp_path)
            return result.report["simulated_s"]

        before = seconds("--report", "page.html")
        data = data_of(tmp_path / "page.html")[0]
        for advice in data["advice"]:
            if advice["saving"] is not None:
                after = seconds(*shlex.split(advice["option"]))
                assert before - after == pytest.approx(advice["saving"], rel=0.01)
        return data

    return run


@pytest.mark.parametrize("scene, options", [
    ("one_call", [*CLUSTER, *LINEAR]),
    ("one_call", ["--model", "smpi", "--ranks-as", "processes", *LINEAR]),
    ("odd_and_even", [*CLUSTER, *LINEAR]),
    ("two_sizes", [*CLUSTER, "--algorithm", "allreduce=ring"])])
def test_a_poor_algorithm_gets_a_saving_that_is_real(advice_for, scene, options):
    data = advice_for(scene, *options)
    [advice] = data["advice"]
    assert advice["saving"] > 0 and not data["reacts_to_time"]


@pytest.mark.parametrize("scene, options", [
    ("two_sizes", CLUSTER), ("in_a_row", CLUSTER), ("in_a_row", [*CLUSTER, *LINEAR]),
    ("skewed", ["--model", "smpi", *LINEAR])])
def test_sizes_rows_and_skew_are_counted(advice_for, scene, options):
    assert all(advice["saving"] for advice in advice_for(scene, *options)["advice"])


def test_a_hidden_collective_gets_no_advice(advice_for):
    data = advice_for("overlapped", "--model", "smpi", *LINEAR)
    assert data["rivalries"][0]["best"] and not data["advice"]


def test_a_program_may_leave_the_folder_of_its_rules(advice_for, tmp_path):
    (tmp_path / "my.rules").write_text((ROOT / "src/coll/selectors/basic.rules").read_text())
    [advice] = advice_for("moving", "--selector", "my.rules", *LINEAR)["advice"]
    assert advice["saving"] > 0


def test_a_replay_covers_one_sided_calls_and_marks_polls(advice_for):
    assert advice_for("polling", *CLUSTER, *LINEAR)["reacts_to_time"]
    [advice] = advice_for("one_sided", *CLUSTER, *LINEAR)["advice"]
    assert advice["saving"] > 0


@pytest.mark.parametrize("command", [
    "tutti run -n 4 --compute none --core-speed 2 --report page.html ./app one_call $ODD",
    "tutti run -n 1 --compute none --report page.html ./app one_call : -n 2 ./app one_call $ODD",
    "TUTTI_OPTIONS='--report page.html --compute none' TUTTI_PLATFORM=ethernet "
    f"{shlex.quote(str(ROOT))}/build/compat/bin/mpiexec -n 3 ./app one_call $ODD",
    "tutti replay 'a trace' --platform ethernet --report page.html",
    "tutti bench bcast -n 4 --sizes 8 --platform ethernet --report page.html",
    "tutti tune bcast -n 2 --max-size 16 -o 'my rules' --report page.html",
    "tutti sweep -n 2,3 --ranks-per-host 1 --compute none --report page.html ./app one_call $ODD",
    "tutti algorithms bcast=knomial,k=3 -n 5 --report page.html"])
def test_a_page_s_command_makes_it_again(command, build, tmp_path):
    odd = "'' \"it's\" '$HOME; *' 'é' $'\\xff\\n\\t' " + 500 * "x"
    command = command.replace("$ODD", odd)
    (tmp_path / "app").symlink_to(build("advised.c"))
    (tmp_path / "a trace").write_text("0 init\n0 send 1 0 1000 6\n1 recv 0 0 1000 6\n")
    in_shell(command, tmp_path)
    first = data_of(tmp_path / "page.html")
    (tmp_path / "page.html").unlink()
    in_shell(first[2]["command"], first[2]["folder"])
    assert data_of(tmp_path / "page.html")[1:] == first[1:]
    words = ["for word in " + text + "; do printf '%q\\n' \"$word\"; done"
             for text in (command, first[2]["command"])]
    assert sorted(in_shell(words[0], tmp_path).split()) == sorted(
        in_shell(words[1], tmp_path).split())


def test_a_suggested_bench_times_the_variant_on_its_own_hosts(simulate_once, build, tmp_path):
    def suggestion(ranks, *options):
        simulate_once(ranks, *options, "--algorithm", "bcast=knomial,k=5", "--report", "page.html",
                      build("advised.c"), "odd_and_even", cwd=tmp_path)
        data, profile, _ = data_of(tmp_path / "page.html")
        [bench] = [each for each in data["benches"] if " bcast " in each]
        [row] = [row for row, calls in enumerate(profile["collectives"])
                 if calls["collective"] == "bcast"]
        return shlex.split(bench), data["rivalries"][row]["as_run"]

    words, as_run = suggestion(400, *CLUSTER, "--placement", "random:3")
    first = words.index("--algorithm")
    assert words[first + 1] == "knomial,k=5" and "binomial" in words
    printed = in_shell(shlex.join([*words[:first + 2], "--csv"]), tmp_path)
    [row] = csv.DictReader(printed.splitlines())
    assert float(row["seconds"]) == pytest.approx(as_run, rel=1e-6)


@pytest.mark.parametrize("platform", [
    [], CLUSTER, ["--platform", ROOT / "examples" / "platforms" / "fat-tree.xml"]])
def test_faster_hardware_saves_what_a_run_on_it_does(tutti, build, tmp_path, platform):
    def seconds(*options):
        result = tutti("run", "-n", 8, *platform, "--json", "run.json", *options, build("paced.c"),
                       "plain", cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return json.loads((tmp_path / "run.json").read_text())["simulated_s"]

    before = seconds("--report", "page.html", "--trace", "app.ti")
    savings = {one["upgrade"]: one["saving"]
               for one in data_of(tmp_path / "page.html")[0]["sensitivity"]}
    options = {"bandwidth": "--set=scale.bandwidth=2", "latency": "--set=scale.latency=0.5",
               "core": "--core-speed=2", "memory": "--set=scale.memory=2"}
    assert savings == pytest.approx({name: before - seconds("--compute-from", "app.ti", option)
                                     for name, option in options.items()}, abs=1e-9)
    assert min(savings["bandwidth"], savings["latency"], savings["core"]) > 0
