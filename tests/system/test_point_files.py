"""A point has its files to itself, and is reused only while all that it has read is unchanged."""

import json
import os
import shutil

import pytest

from conftest import BIN, execute, output_of
from sweeps import rows_of


class Folder:
    """Holds programs/errands.c as `app`, which sleeps for as many seconds as its errands find."""

    def __init__(self, path):
        self.path = path

    def write(self, name, text):
        (self.path / name).parent.mkdir(exist_ok=True)
        (self.path / name).write_text(text)

    def read(self, name):
        return (self.path / name).read_text()

    def library(self, name, seconds):
        output_of("cc", "-shared", "-fPIC", "-xc", "-", "-o", self.path / name,
                  input=f"int seconds = {seconds};")

    def tutti(self, command, *words, input=None, **variables):
        return execute(BIN / "tutti", command, "--compute", "none", *words, cwd=self.path,
                       input=input, env={**os.environ, **variables})

    def sweep(self, ranks, *words, **variables):
        """The whole seconds of each point."""
        self.last = self.tutti("sweep", "--csv", "--json", "points.json", "--jobs", 1, "-n", ranks,
                               *words, **variables)
        assert self.last.returncode == 0, self.last.stderr
        return [round(float(row["seconds"])) for row in rows_of(self.last)]

    def reused(self):
        return "came from" in self.last.stderr

    def output(self, point):
        return self.path / json.loads(self.read("points.json"))["points"][point]["output"]


@pytest.fixture
def folder(build, tmp_path):
    shutil.copy(build("errands.c"), tmp_path / "app")
    return Folder(tmp_path)


@pytest.mark.parametrize("errand, change, before, after", [
    ("read data/in", "echo 7 >data/in", 5, 7),
    ("read data/late", "echo 7 >data/late", 0, 7),
    ("read absent/in", "mkdir absent; echo 7 >absent/in", 0, 7),
    ("read link/in", "mkdir other; echo 7 >other/in; ln -sfn other link", 5, 7),
    ("size data/in", "echo 123456 >data/in", 2, 7),
    ("list data", "touch data/more", 1, 2),
])
def test_what_a_point_has_read_decides_whether_it_is_reused(folder, errand, change, before, after):
    folder.write("data/in", "5\n")
    (folder.path / "link").symlink_to("data")
    command = ["./app", *errand.split()]
    assert folder.sweep(2, *command) == [before]
    folder.write("unread", "")
    assert folder.sweep(2, *command) == [before] and folder.reused()
    output_of("sh", "-c", change, cwd=folder.path)
    assert folder.sweep(2, *command) == [after]


def test_only_the_variables_that_are_read_count(folder):
    command = ["./app", "variable", "NAP"]
    assert folder.sweep(2, *command) == [0]
    assert folder.sweep(2, *command, UNREAD="1") == [0] and folder.reused()
    assert folder.sweep(2, *command, NAP="4") == [4]


def test_all_behind_a_script_counts(folder):
    folder.write("start", ". ./settings; exec ./app read $NAME$SUFFIX\n")
    for name, text in {"settings": "NAME=a", "a": "1", "b": "2", "b2": "3"}.items():
        folder.write(name, text)
    assert folder.sweep(1, "sh", "start") == [1]
    assert folder.sweep(1, "sh", "start", SHLVL="9") == [1] and folder.reused()
    folder.write("settings", "NAME=b")
    assert folder.sweep(1, "sh", "start") == [2]
    assert folder.sweep(1, "sh", "start", SUFFIX="2") == [3]


def test_a_library_counts_and_so_do_the_places_where_it_was_not(folder, build):
    shutil.copy(build("errands.c", "-DLOADS", "-Wl,-rpath,$ORIGIN/first:$ORIGIN"), folder.path)
    command = ["./errands", "load", "libnap.so"]
    (folder.path / "first").mkdir()
    for name, seconds in [("libnap.so", 1), ("libnap.so", 2), ("first/libnap.so", 3)]:
        folder.library(name, seconds)
        assert folder.sweep(1, *command) == [seconds]
    assert folder.sweep(1, *command) == [3] and folder.reused()


def test_fortran_reads_its_input_and_writes_its_result(folder, build):
    folder.write("copy.f90", """use mpi
        call MPI_Init(ierror)
        open(10, file='in'); read(10, *) number; close(10)
        open(11, file='out'); write(11, '(i0)') number; close(11)
        call MPI_Finalize(ierror)
        end\n""")
    program = build(folder.path / "copy.f90", mpi="mpich")
    folder.write("out", "an old result\n")
    for text in ["5\n", "6\n"]:
        folder.write("in", text)
        folder.sweep(1, program)
        assert (folder.output(0) / "files" / "out").read_text() == text
        assert folder.read("out") == text or os.statvfs(folder.path).f_flag & os.ST_NOATIME
    assert os.listdir(folder.output(0) / "files") == ["out"]


def test_a_point_that_runs_what_cannot_be_watched_is_not_reused(folder):
    output_of("cc", "-static", "-xc", "-", "-o", folder.path / "helper", input="int main() {}")
    for _ in range(2):
        folder.sweep(1, "sh", "-c", "./helper; exec ./app")
        assert not folder.reused()


def test_a_file_that_the_platform_includes_counts(folder):
    def table(latency, *options):
        folder.write("part.xml", f"""<cluster id="c" prefix="n" suffix="" radical="0-3"
                                              speed="1Gf" bw="1Gbps" lat="{latency}"/>""")
        return output_of(BIN / "tutti", "bench", "bcast", "--csv", "-n", 2, "--sizes", 8,
                         "--platform", "site.xml", *options, cwd=folder.path)

    folder.write("site.xml", """<platform version="4.1"><zone id="z" routing="Full">
                                <include file="part.xml"/></zone></platform>""")
    assert table("1us", "--results", "kept") != table("1ms", "--results", "kept") == table("1ms")


@pytest.mark.parametrize("host", ["fibers", "processes"])
@pytest.mark.parametrize("verb", ["write", "mpi-write"])
def test_points_see_only_their_own_files(folder, tmp_path_factory, host, verb):
    far = tmp_path_factory.mktemp("far") / "scratch"
    folder.write("data/state", "1\n")
    errands = [word for name in ["data/state", far]
               for word in ["read", name, verb, name, "read", name]]
    assert folder.sweep("2,4", "--ranks-as", host, "./app", *errands, "list", far.parent) == [
        1 + 2 + 0 + 2 + 1, 1 + 4 + 0 + 4 + 1]
    assert (folder.read("data/state"), far.exists()) == ("1\n", False)
    assert [(folder.output(point) / "files/data/state").read_text() for point in (0, 1)] == [
        "2\n", "4\n"]
    assert "1 other file stayed" in folder.last.stderr


def test_a_file_of_one_point_is_delivered_but_no_later_point_sees_it(folder):
    command = ["./app", "read", "restart", "write", "restart", "list", "."]
    assert folder.sweep(2, *command) == [3]
    assert folder.read("restart") == "2\n"
    assert folder.sweep("2,4", *command) == [3, 4] and folder.reused()
    folder.write("restart", "10\n")
    assert folder.sweep(2, *command) == [14]
    assert folder.read("restart") == "10\n"


def test_a_script_finds_under_the_overlay_what_it_would_without(folder):
    folder.write("start", """set -e
        mkdir -p out/deep; cp data/a out/deep/b; mv data moved; ls -R moved out; cat moved/a
        ln -s ../moved/a out/link; cat out/link; (cd out/deep; cat ../../old/keep; ls ..)
        rm old/gone; echo new >old/added; sed -i s/e/E/ old/keep; echo old/*; cat old/keep
        rm -r old; test ! -e old; mkdir old; ls -A old; find moved out old | sort
        temporary=$(mktemp -p .); echo x >$temporary; env -i /bin/cat $temporary; rm $temporary
        printf '#!/bin/sh\\necho made\\n' >tool; chmod +x tool; ./tool
        exec ./app\n""")
    for name in ["data/a", "old/keep", "old/gone"]:
        folder.write(name, name + "\n")
    plain = shutil.copytree(folder.path, folder.path.with_name(folder.path.name + "-plain"))
    expected = output_of(BIN / "tutti", "run", "-n", 1, "sh", "start", cwd=plain)
    folder.sweep(1, "sh", "start")
    assert (folder.output(0) / "stdout").read_text() == expected
    assert (folder.read("out/deep/b"), folder.read("old/gone")) == ("data/a\n", "old/gone\n")


def test_points_share_a_log_unless_they_read_it(folder):
    folder.sweep("2,4", "./app", "append", "log")
    assert folder.read("log") == "2\n4\n"
    result = folder.tutti("sweep", "-n", 2, "./app", "append", "log", "read", "log")
    assert result.returncode == 1 and "append" in result.stderr


def test_repetitions_start_from_the_same_files(folder):
    errands = ["--repeat", 3, "./app", "read", "state", "write", "state"]
    assert folder.sweep(2, *errands) == [0]
    (folder.path / "state").unlink()
    before = set(os.listdir(folder.path))
    assert folder.tutti("run", "-n", 2, "--json", "run.json", *errands).returncode == 0
    assert max(json.loads(folder.read("run.json"))["repeats_s"]) < 1
    assert set(os.listdir(folder.path)) - before == {"run.json", "state"}


def test_repetitions_get_the_same_input(folder):
    result = folder.tutti("run", "-n", 1, "--repeat", 3, "sh", "-c", "cat; exec ./app", input="a\n")
    assert result.stdout == "a\n" * 3
