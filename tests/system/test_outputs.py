"""No output replaces an input or another output, and one that is lost is an error."""

import json
import os
import shutil
import subprocess

import pytest

from conftest import BIN, execute

PLATFORM = """<platform version="4.1"><zone id="z" routing="Full">
              <include file="part.xml"/></zone></platform>"""
PART = """<cluster id="c" prefix="n" suffix="" radical="0-3" speed="1Gf" bw="1Gbps" lat="1us"/>"""
RUN = ["run", "-n", 2, "--compute", "none"]
SITE = ["--platform", "site.xml", "--hostfile", "hosts"]


@pytest.fixture
def folder(build, tmp_path):
    shutil.copy(build("errands.c"), tmp_path / "app")
    for name, text in {"site.xml": PLATFORM, "part.xml": PART, "hosts": "n0\nn1\n", "in": "5\n",
                       "my.rules": "tutti-rules 1\n[bcast]\notherwise -> binomial\n"}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "soft").symlink_to("part.xml")
    (tmp_path / "dangling").symlink_to("new")
    os.link(tmp_path / "hosts", tmp_path / "hard")
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def in_shell(folder, line):
    return execute("sh", "-c", f'"$0" {line}', BIN / "tutti", cwd=folder)


@pytest.mark.parametrize("words", [
    [*RUN, "--json", "app", "./app"],
    [*RUN, "--json", "app", "env", "PATH=.", "app"],
    [*RUN, *SITE, "--trace", "soft", "./app"],
    [*RUN, *SITE, "--report", "hard", "./app"],
    [*RUN, *SITE, "--ranks-as", "processes", "--json", "site.xml", "./app"],
    [*RUN, "--selector", "my.rules", "--json", "my.rules", "./app"],
    [*RUN, "--repeat", 2, "--json", "in", "./app", "read", "in"],
    [*RUN, "--json", "in", "./app", "-fin"],
    [*RUN, "--json", "./in", "./app", "--deck=in"],
    [*RUN, "--json", "new", "--report", "dangling", "./app"],
    [*RUN, "--json", "new.def", "--trace", "new.otf2", "./app"],
    ["sweep", "-n", 2, *SITE, "--json", "part.xml", "./app"],
    ["sweep", "-n", 2, "--input", "in", "--report", "in", "./app"],
    ["sweep", "-n", 2, "--json", "new", "--report", "./new", "./app"],
    ["bench", "bcast", "-n", 2, *SITE, "--report", "hosts"],
    ["tune", "bcast", "-n", 2, "--platform", "site.xml", "-o", "soft"],
    ["tune", "bcast", "-n", 2, "-o", "new", "--report", "new"],
    ["calibrate", "in", "-o", "in"],
], ids=lambda words: " ".join(map(str, words)))
def test_a_file_in_use_is_not_replaced(folder, words):
    before = contents(folder)
    result = execute(BIN / "tutti", *words, cwd=folder)
    assert result.returncode == 2 and "choose another name" in result.stderr, result.stderr
    assert contents(folder) == before


def test_a_replay_spares_its_trace(folder):
    assert in_shell(folder, "run -n 2 --trace run.ti ./app").returncode == 0
    before = contents(folder)
    assert in_shell(folder, "replay run.ti --json run.ti").returncode == 2
    assert contents(folder) == before


@pytest.mark.parametrize("redirection", ["<", ">>", "2>>"])
def test_a_standard_stream_is_not_replaced(folder, redirection):
    assert in_shell(folder, f"run -n 2 --json in ./app {redirection}in").returncode == 2
    assert (folder / "in").read_text().startswith("5\n")


@pytest.mark.parametrize("errand, left", [("read", "5\n"), ("write", "2\n")])
def test_a_file_that_only_the_program_knows_of_is_left_alone(folder, errand, left):
    (folder / "start").write_text(f"exec ./app {errand} in\n")
    result = in_shell(folder, "run -n 2 --json in sh start")
    assert result.returncode == 2 and "in.1" in result.stderr
    assert (folder / "in").read_text() == left
    assert json.loads((folder / "in.1").read_text())["ranks"] == 2


def test_a_replaced_file_keeps_its_permissions_and_links(folder):
    owner = (12345, 54321) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    (folder / "new").touch()
    (folder / "new").chmod(0o640)
    os.chown(folder / "new", *owner)
    assert in_shell(folder, "run -n 2 --json dangling ./app").returncode == 0
    status = (folder / "new").stat()
    assert (status.st_mode & 0o777, status.st_uid, status.st_gid) == (0o640, *owner)
    assert (folder / "dangling").is_symlink() and status.st_size > 0


def test_outputs_to_one_descriptor_follow_each_other(folder):
    assert in_shell(folder, "sweep -n 2 --csv --json /dev/stdout ./app >both").returncode == 0
    summary, end = json.JSONDecoder().raw_decode((folder / "both").read_text())
    assert len(summary["points"]) == 1 and (folder / "both").read_text()[end:].startswith("\nranks")


@pytest.mark.parametrize("line", [
    "--version >/dev/full", "run --help >/dev/full", "algorithms >&-",
    "platform torus >/dev/full", "run -n 2 --json /dev/full ./app",
    "run -n 2 --trace /dev/full ./app", "bench bcast -n 2 --sizes 8 --csv >/dev/full",
    "sweep -n 2 ./app >/dev/full"])
def test_lost_output_is_an_error(folder, line):
    result = in_shell(folder, line)
    assert result.returncode == 2 and "cannot write" in result.stderr


def test_a_file_that_cannot_be_written_whole_leaves_the_old_one(folder):
    before = contents(folder)
    result = subprocess.run(["sh", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "sh",
                             BIN / "tutti", "bench", "bcast", "-n", "2", "--sizes", "8",
                             "--report", "in"], cwd=folder, capture_output=True)
    assert result.returncode == 2
    assert contents(folder) == before
