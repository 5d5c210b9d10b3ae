"""Platform files and hostfiles as people save and mistype them, and the examples."""

import re

import pytest

from conftest import ROOT, execute

EXAMPLES = ROOT / "examples"

PLATFORM = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- L'équipe réseau & co -->
  <zone id="world" routing="Full">
    <cluster id="lab" prefix="node-" suffix=".lab" radical="0-11" speed="1Gf"
             bw="125MBps" lat="50us" bb_bw="1.25GBps" bb_lat="10us"/>
  </zone>
</platform>
"""


def edited(*changes):
    text = PLATFORM
    for before, after in changes:
        assert before in text
        text = text.replace(before, after)
    return text


SAME_PLATFORMS = {
    "windows": PLATFORM.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": PLATFORM.encode("utf-16"),
    "latin-1": edited(('"1.0"', '"1.0" encoding="ISO-8859-1"')).encode("latin-1"),
    "single quotes": edited(('"', "'")).encode(),
    "comment first": f"<!-- ours -->\n{PLATFORM}".encode(),
    "no zone": re.sub("</?zone.*>", "", PLATFORM).encode(),
    "spaces": edited(("0-11", " 0-2, 3, 4 - 11"), ("50us", "50 us ")).encode(),
    "other units": edited(("125MBps", "1Gbps"), ("50us", "0.05ms"), ("10us", "1e4ns")).encode(),
    "version 3": edited(("4.1", "3"), ("zone", "AS"), ('speed="1Gf"', 'power="1e9"'),
                        ("125MBps", "1.25E8"), ("50us", "5E-5")).encode(),
}

FAULTY_PLATFORMS = {
    "empty": ("", "lab.xml: "),
    "cut short": (PLATFORM[:300], "lab.xml:7: malformed XML"),
    "web page": ("<!DOCTYPE html><html><body>Sign in</body></html>", "not a platform file"),
    "curly quotes": (edited(('"125MBps"', "“125MBps”")), "straight quotes"),
    "unit": (edited(("125MBps", "125Mbs")), "lab.xml:7: <cluster> bw='125Mbs'"),
    "attribute": (edited(("bb_bw", "bb_bandwidth")), "no attribute 'bb_bandwidth'"),
    "no hosts": (re.sub("(?s)<cluster.*?/>", "", PLATFORM), "no hosts"),
    "backwards": (edited(("0-11", "11-0")), "write 0-11"),
}


@pytest.fixture
def files(tmp_path):
    """files(platform, hostfile): the options that name files with these bytes."""

    def write(platform=PLATFORM.encode(), hostfile=None):
        (tmp_path / "lab.xml").write_bytes(platform)
        if hostfile is None:
            return ["--platform", tmp_path / "lab.xml"]
        (tmp_path / "lab.hosts").write_bytes(hostfile)
        return ["--platform", tmp_path / "lab.xml", "--hostfile", tmp_path / "lab.hosts"]

    return write


@pytest.fixture
def program(build):
    return build("whereabouts.c")


@pytest.mark.parametrize("form", SAME_PLATFORMS)
def test_other_forms_of_a_platform_give_the_same_run(form, simulate, files, program):
    clean = simulate(8, *files(), program)
    other = simulate(8, *files(SAME_PLATFORMS[form]), program)
    assert other.stdout == clean.stdout
    assert other.report["simulated_s"] == clean.report["simulated_s"] > 0


@pytest.mark.parametrize("fault", FAULTY_PLATFORMS)
def test_a_faulty_platform_is_refused_with_the_cause(fault, tutti, files, program):
    text, cause = FAULTY_PLATFORMS[fault]
    result = tutti("run", "-n", 2, *files(text.encode()), program)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_ranks_fill_hosts_sorted_by_name(simulate, files, program):
    hosts = sorted(f"node-{number}.lab" for number in range(12))
    assert simulate(14, *files(), program).stdout.split() == hosts + hosts[:2]


def test_ranks_fill_the_built_in_cluster_in_order(simulate, program):
    assert simulate(12, program).stdout.split() == [f"node-{rank}" for rank in range(12)]


def test_ranks_follow_a_hostfile(simulate, files, program):
    hostfile = "node-5.lab:2\r\n# spare\r\nnode-1.lab slots=2\r\nnode-6.lab".encode("utf-8-sig")
    hosts = simulate(6, *files(hostfile=hostfile), program).stdout.split()
    assert hosts == [f"node-{number}.lab" for number in (5, 5, 1, 1, 6, 5)]


def test_an_unknown_host_is_refused(tutti, files, program):
    result = tutti("run", "-n", 1, *files(hostfile=b"node-1.lab\nnode-12.lab\n"), program)
    assert result.returncode == 2
    assert "lab.hosts:2: the platform has no host 'node-12.lab'" in result.stderr


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("platforms/*.xml")))
def test_the_example_sorts_on_each_example_platform(name, simulate, build):
    platforms = EXAMPLES / "platforms"
    options = ["--platform", platforms / name, "--hostfile", platforms / "four-per-host.hosts"]
    result = simulate(13, *options, build(EXAMPLES / "sort.c"), 500)
    assert result.stdout.endswith("sorted 6500 keys\n")


def test_the_demo_prints_a_time_for_each_algorithm():
    result = execute(EXAMPLES / "demo", EXAMPLES / "platforms" / "torus.xml", 12)
    assert result.returncode == 0, result.stderr
    rows = re.findall(r"^\w+ +(\w+) +([\d.]+) us .* sorted 120000 keys$", result.stdout, re.M)
    assert [name for name, time in rows if float(time) > 0] == [
        "scatter_ring_allgather", "scatter_doubling_allgather", "mesh_2d", "mesh_3d", "linear"]


def test_the_manual_shows_what_tutti_platform_prints(tutti):
    command, output = re.search(r"(?s)\$ tutti (platform .*?)\n(.*?)```",
                                (ROOT / "docs" / "platforms.md").read_text()).groups()
    assert tutti(*command.split(), cwd=ROOT).stdout == output
    assert output.endswith("latency    22.5 us\nbandwidth  3.125 GB/s\n")


ISLANDS = """<platform version="4.1"><zone id="sea" routing="Floyd">
  <host id="a" speed="1Gf"><prop id="wattage_off" value="9"/><disk read_bw="1" write_bw="1"/></host>
  <host id="b" speed="1Gf"/>
</zone></platform>"""


def test_a_missing_route_is_reported_and_ends_a_run_that_needs_it(tutti, files, build):
    options = files(ISLANDS.encode())
    checked = tutti("platform", options[1])
    assert checked.returncode == 0
    assert "2 missing of the 4 checked" in checked.stdout
    assert checked.stderr == "tutti: note: no effect on the prediction: 'wattage_off', disks\n"

    program = build(EXAMPLES / "sort.c")
    for result in (tutti("platform", options[1], "b", "a"),
                   tutti("run", "-n", 2, *options, program, 10),
                   tutti("run", "-n", 2, "--ranks-as", "processes", *options, program, 10),
                   tutti("bench", "bcast", "-n", 2, *options)):
        assert result.returncode == 2
        assert re.search("no route from '[ab]' to '[ab]'", result.stderr)


def test_the_last_option_beats_the_first_setting_of_the_file(simulate, files, program):
    config = """<config><prop id="network/TCP_gamma" value="1"/><prop id="smpi/test" value="2"/>
      <prop id="smpi/test" value="3"/><prop id="network/model" value="CM02"/></config><zone"""
    result = simulate(2, *files(edited(("<zone", config)).encode()), "--cfg", "network/TCP-gamma:4",
                      "--cfg", "smpi/async_small_thres:5,network/TCP-gamma:6", program)
    parameters = result.report["parameters"]
    assert [parameters[name] for name in ("poll_cost_s", "early_limit_bytes", "tcp_window_bytes",
                                          "weight_s_bytes")] == ["2", "5", "6", "8775"]
    assert result.stderr.count("lab.xml:6: as under smpirun, a file cannot choose") == 1


@pytest.mark.parametrize("setting, cause", [
    ("smpi/tset:1", "did you mean 'smpi/test'"),
    ("smpi/test", "not KEY:VALUE"),
    ("smpi/os:0:1e-6", "not SIZE:SECONDS:SECONDS_PER_BYTE"),
    ("smpi/bw-factor:0:0", "at least 1e-9"),
    ("smpi/async-small-thresh:70000", "may not exceed"),
    ("smpi/bcast:binomal_tree", "binomial_tree"),
    ("network/crosstraffic:maybe", "yes or no"),
    ("network/model:IB", "network/model='IB': this model is not supported"),
    ("host/model:ptask_L07", "not supported"),
    ("plugin:host_dvfs", "host_dvfs"),
])
def test_a_faulty_setting_is_refused_with_the_cause(setting, cause, tutti, program):
    result = tutti("run", "-n", 1, "--cfg", setting, program)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


UNLINKED = """<platform version="4.1"><zone id="w" routing="{}">
  <host id="x" speed="1Gf"/><host id="y" speed="1Gf"/>
  <link id="l" bandwidth="1GBps" latency="10us"/>{}
</zone></platform>"""


@pytest.mark.parametrize("routing, more, status, words", [
    ("Cluster", "", 2, "<host_link>"),
    ("Cluster", '<host_link id="x" up="l" down="l"/>', 0, "'y' of the zone 'w' has no <host_link>"),
    ("Full", "", 2, "<route>"),
    ("Floyd", "", 2, "<route>"),
])
def test_a_missing_way_names_its_element(tutti, tmp_path, routing, more, status, words):
    (tmp_path / "p.xml").write_text(UNLINKED.format(routing, more))
    result = tutti("platform", tmp_path / "p.xml", "x", "y")
    assert result.returncode == status
    assert words in result.stdout + result.stderr
