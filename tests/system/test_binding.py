"""Nodes from lstopo, and ranks on their cores, against hwloc's own answers."""

import os
import re

import pytest

from conftest import ROOT, execute, output_of

NETWORK = '[network]\ntopology = "crossbar"\nbandwidth = "1GB/s"\nlatency = "1us"\n'
NODE = "cores = 8\nsockets = 2\nnuma_domains = 4\n"
EPYC = "pack:2 group:2 [numa] l3:2(size=16MiB) l2:3(size=512KiB) l1i:1(size=1MiB) core:1 pu:2"


@pytest.fixture
def platform(tmp_path):
    def write(nodes):
        (tmp_path / "lab.toml").write_text(f"version = 1\n{NETWORK}[nodes]\n{nodes}\n")
        return tmp_path / "lab.toml"

    return write


def lstopo(path, description, *flags):
    output_of("lstopo", "--force", "--input", description, "--filter", "icache:all", *flags, path)


@pytest.mark.parametrize("flags", [[], ["--export-xml-flags", "v1"]])
@pytest.mark.parametrize("description", [
    EPYC, "core:6 pu:4", "pack:1 l3:1 group:4 [numa] [numa] core:5 pu:1", "pack:3 [numa] pu:2"])
def test_a_node_has_what_hwloc_counts(description, flags, platform, tutti, tmp_path):
    lstopo(tmp_path / "node.xml", description, *flags)

    def count(*kinds):
        found = (execute("hwloc-calc", "-i", description, "-N", kind, "all") for kind in kinds)
        return next((int(one.stdout) for one in found if one.stdout.strip().isdigit()), 1)

    keys = dict(re.findall(r"^(\w+) = (.*)", tutti(
        "platform", platform('lstopo = "node.xml"'), "--toml").stdout, re.M))
    assert "lstopo" not in keys
    assert int(keys["cores"]) == count("core", "pu")
    assert int(keys["sockets"]) == count("package")
    assert int(keys["numa_domains"]) == count("group", "package")
    if description == EPYC:
        assert keys["cores_per_cache"] == "3"
        assert int(keys["cache"]) == (16 << 20) // 3 + (512 << 10)


def test_other_keys_win_and_a_changed_file_is_noticed(platform, tutti, tmp_path):
    lstopo(tmp_path / "node.xml", EPYC)
    file = platform('lstopo = "node.xml"\nnuma_domains = 2')
    assert "2 sockets, 2 memory domains" in tutti("platform", file).stdout
    bench = ("bench", "bcast", "-n", 8, "--platform", file, "--algorithm", "binomial",
             "--sizes", "1MiB", "--csv", "--results", tmp_path / "kept")
    before = tutti(*bench)
    lstopo(tmp_path / "node.xml", "pack:2 core:1 pu:1")
    after = tutti(*bench)
    assert (before.returncode, after.returncode) == (0, 0), before.stderr
    assert after.stdout != before.stdout


@pytest.mark.parametrize("content, reason", [
    ("Machine (16GB total)\n", "it is not XML"), ("<platform/>", "no processor"),
    ("<topology>" + "<object>" * 99 + "</object>" * 99 + "</topology>", "nest"),
], ids=["text", "other", "deep"])
def test_what_is_not_from_lstopo_is_refused(content, reason, platform, tutti, tmp_path):
    (tmp_path / "node.xml").write_text(content)
    result = tutti("platform", platform('lstopo = "node.xml"'))
    assert result.returncode != 0
    assert "lab.toml:7" in result.stderr and reason in result.stderr


@pytest.mark.parametrize("options, cores", [
    ([], [0, 1, 2, 3]),
    (["--ranks-per-host=4"], [0, 2, 4, 6]),
    (["--ranks-per-host=8"], [0, 1, 2, 3]),
    (["--bind=spread"], [0, 2, 4, 6]),
    (["--bind=compact", "--ranks-per-host=4"], [0, 1, 2, 3]),
    (["--bind=cyclic:socket"], [0, 4, 1, 5]),
    (["--bind=cyclic:numa", "--set=nodes.cores=6"], [0, 2, 3, 5]),
    (["--bind=cyclic:cache", "--set=nodes.cores=16", "--set=nodes.cores_per_cache=2"],
     [0, 2, 4, 6]),
    (["--bind=7,2-4"], [7, 2, 3, 4]),
    (["--bind=by-rank:5,0,5,1", "--ranks-per-host=2"], [5, 0]),
])
def test_ranks_take_cores(options, cores, platform, tutti):
    shown = tutti("platform", platform(NODE), "-n", 4, *options).stdout
    found = {}
    for ranks, theirs in re.findall(r"ranks? ([\d,]+) on cores? ([\d,]+)", shown):
        found.update(zip(map(int, ranks.split(",")), map(int, theirs.split(","))))
    assert found == dict(enumerate(cores))


@pytest.mark.parametrize("rule, reason", [
    ("cyclic:numaa", "cyclic:numa'"), ("0,8,1,2", "no core 8"), ("0,1", "share core 0"),
    ("3-1", "not a core"), ("by-rank:0,1", "2 cores for 4 ranks"), ("0-99999999999", "at most"),
])
def test_a_bad_rule_is_refused(rule, reason, platform, tutti):
    result = tutti("platform", platform(NODE), "-n", 4, "--bind", rule)
    assert result.returncode != 0 and reason in result.stderr


@pytest.mark.parametrize("flags, sockets, domains", [
    ([], "0000", "0022"),
    (["--map-by", "socket", "--bind-to", "core"], "0101", "0101"),
    (["-bind-to", "numa"], "0022", "0123"),
    (["-bind-to", "user:7,0,6,4"], "0100", "0103"),
    (["--map-by", "ppr:1:socket"], "0123", "0123"),
    (["--cpu-list", "0,99"], "0000", "0022"),
])
def test_communicators_split_as_mpiexec_binds(flags, sockets, domains, platform, build):
    result = execute(ROOT / "build" / "compat" / "bin" / "mpiexec", "-n", 4, *flags,
                     build("hardware_split.c"),
                     env=os.environ | {"TUTTI_PLATFORM": str(platform(NODE))})
    assert result.stdout.split() == [sockets, domains, "ok"], result.stderr
    assert ("no core 99" in result.stderr) == ("0,99" in flags)
