"""TOML platforms, presets, --set and --placement, against formulas and the equivalent XML."""

import os
import re
from collections import Counter

import pytest

from conftest import ROOT
from scenarios import EVERYONE, TOPOLOGIES, make_scenario

EXAMPLES = ROOT / "examples" / "platforms"
MANUAL = (ROOT / "docs" / "machines.md").read_text()
RACKS = (EXAMPLES / "two-racks.toml").read_text()
PRESETS = ["ethernet", "infiniband", "dragonfly", "torus"]
SEEDS = range(30 if os.environ.get("TUTTI_WIDE") else 1)

SIZE = 10**6
RATE = 1e9
LATENCY = 1e-6

# With these, a message costs its route's latency, and its bytes over its share of the bandwidth.
BARE_MODEL = """[model]
eager_limit = "1GiB"
header = 0
send_overhead = 0
receive_overhead = 0
injection_gap = 0
wire_overhead = 0
reverse_load = 0
burst = 0
copy_bandwidth = "1EB/s"
jitter = 0
"""


def machine(network, nodes="count = 16"):
    return (f'version = 1\n[nodes]\n{nodes}\n{BARE_MODEL}'
            f'[network]\nbandwidth = "1GB/s"\nlatency = "1us"\n{network}\n')


CROSSBAR = machine('topology = "crossbar"')
TREE = machine('topology = "fat-tree"\nchildren = [4, 4]\nparents = [1, 2]')
TORUS = machine('topology = "torus"\nsides = [4, 4]')
DRAGONFLY = machine('topology = "dragonfly"\nrouters = 2\nnodes_per_router = 4')
LEAF_SPINE = machine("""topology = "graph"
switches = "leaf[0-1], spine[0-3]"
[link]
a = {from = "node-[0-7]", to = "leaf0"}
b = {from = "node-[8-15]", to = "leaf1"}
up = {from = "leaf[0-1]", to = "spine[0-3]"}""")


def setting(*changes):
    return [f"--set={change}" for change in changes]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="lab.toml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.fixture
def describe(tutti):
    def run(*arguments):
        result = tutti("platform", *arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


@pytest.fixture
def links(describe):
    """The names of the links on a route."""
    return lambda *arguments: re.findall(r"(?:shared|fatpipe) +(\S+)$", describe(*arguments), re.M)


@pytest.fixture
def play(build, simulate, saved):
    """The time of each rank in each scene."""

    def run(ranks, scenes, *options):
        steps = [step for scene in [[], *scenes] for step in [*scene, (EVERYONE, "scene", 0, 0)]]
        script = saved("".join(" ".join(map(str, step)) + "\n" for step in steps), "script")
        output = simulate(ranks, "--tolerance=0", *options, build("scenario.c"), script).stdout
        found = re.findall(r"took (\d+) (\d+) (\S+)", output)
        assert len(found) == ranks * len(scenes)
        return {(int(scene), int(rank)): float(seconds) for scene, rank, seconds in found}

    return run


@pytest.mark.parametrize("text, changes, pairs, hops, share", [
    (CROSSBAR, [], [(0, 9)], 2, 1),
    (CROSSBAR, [], [(0, 9), (1, 9)], 2, 1 / 2),
    (CROSSBAR, ["network.sharing=shared"], [(0, 9), (9, 0)], 2, 1 / 2),
    (CROSSBAR, ["network.bandwidth=32 Gbit/s", "network.latency=3us"], [(0, 9)], 6, 4),
    (CROSSBAR, ["scale.bandwidth=2", "scale.latency=50%"], [(0, 9)], 1, 2),
    (CROSSBAR, ["background.all=25%", "scale.node-9.bandwidth=0.5"], [(0, 9)], 2, 3 / 8),
    (CROSSBAR, ["scale.node-[1-8,10].bandwidth=0.5"], [(0, 9)], 2, 1),
    (CROSSBAR, ["scale.port-9_UP.bandwidth=0.5"], [(0, 9)], 2, 1),
    (CROSSBAR, ["scale.port-9_DOWN.bandwidth=0.5"], [(0, 9)], 2, 1 / 2),
    (TREE, [], [(0, 3)], 2, 1),
    (TREE, [], [(0, 4), (1, 6), (2, 8)], 4, 1 / 3),
    (TREE, ["network.routing=spread"], [(0, 4), (1, 6), (2, 8)], 4, 2 / 3),
    (TREE, ["network.routing=spread"], [(0, 4)], 4, 1),
    (TREE, ["network.switch_bandwidth=2GB/s"], [(0, 4), (1, 6), (2, 8)], 4, 2 / 3),
    (TREE, ["background.level2=90%"], [(0, 4)], 4, 1 / 10),
    (TREE, ["network.parents="], [(0, 4), (1, 5), (2, 6), (3, 7)], 4, 1),
    (TREE, ["network.parents=", "network.children=", "network.ports=5", "network.uplinks=1"],
     [(0, 4), (1, 5), (2, 6), (3, 7)], 4, 1 / 4),
    (TORUS, [], [(0, 10)], 4, 1),
    (TORUS, ["network.sides=[16]"], [(0, 10)], 6, 1),
    (TORUS, ["network.routing=spread"], [(0, 15)], 2, 1),
    (TORUS, ["scale.node-[1-2].bandwidth=0.5"], [(1, 2)], 1, 1 / 2),
    (TORUS, ["scale.node-1.bandwidth=0.5"], [(0, 5)], 2, 1 / 2),
    (DRAGONFLY, [], [(0, 4), (1, 5)], 3, 1 / 2),
    (DRAGONFLY, [], [(4, 8), (5, 9)], 3, 1),
    (DRAGONFLY, ["network.group_cables=1"], [(4, 8), (5, 9)], 3, 1 / 2),
    (LEAF_SPINE, [], [(0, 8), (1, 9), (2, 10)], 4, 1 / 3),
    (LEAF_SPINE, ["link.up.bandwidth=100MB/s", "scale.node-8.latency=3"], [(0, 8)], 6, 1 / 10),
], ids=lambda value: "" if isinstance(value, str) else None)
def test_messages_take_what_the_formula_says(text, changes, pairs, hops, share, play, saved):
    scene = [(source, "isend", target, SIZE) for source, target in pairs]
    scene += [(target, "irecv", source, SIZE) for source, target in pairs]
    times = play(16, [scene + [(EVERYONE, "waitall", 0, 0)]], "--platform", saved(text),
                 *setting(*changes))
    assert max(times.values()) == pytest.approx(hops * LATENCY + SIZE / (share * RATE), abs=1e-7)


def test_spread_routing_uses_all_the_shortest_paths(links, saved):
    def routes(text, pairs, seed):
        options = setting("network.routing=spread", f"network.seed={seed}")
        return [links(saved(text), f"node-{a}", f"node-{b}", *options) for a, b in pairs]

    across = [(a, b) for a in range(4) for b in range(8, 14)]
    first = routes(LEAF_SPINE, across, 1)
    assert {len(route) for route in first} == {4}
    assert {route[1] for route in first} == {f"up-{spine}_UP" for spine in range(4)}
    assert first != routes(LEAF_SPINE, across, 2)

    diagonal = routes(TORUS, [(a, a + 5) for a in (0, 1, 2, 4, 5, 6, 8, 9, 10)], 1)
    assert {tuple(link[:5] for link in route) for route in diagonal} == {
        ("axis1", "axis2"), ("axis2", "axis1")}


def test_a_slow_node_computes_for_longer(tutti, saved):
    trace = saved("0 init\n0 compute 1e9\n0 finalize\n", "work.ti")

    def seconds(*changes):
        report = trace.with_suffix(".json")
        result = tutti("replay", trace, "--platform", saved(CROSSBAR), "--json", report,
                       *setting(*changes))
        assert result.returncode == 0, result.stderr
        return float(re.search(r'"simulated_s": *([^,]+)', report.read_text())[1])

    assert seconds("nodes.speed=2Gflop/s", "scale.node-1.speed=0.1") == pytest.approx(0.5)
    assert seconds("scale.speed=2", "scale.node-0.speed=25%") == pytest.approx(2)
    assert seconds("nodes.node-0.speed=4Gf") == pytest.approx(0.25)


def same_in_both_formats(xml, hosts, play, describe, saved):
    toml = saved(describe(xml, "--toml"))
    hostfile = saved("\n".join(hosts) + "\n", "hosts")
    scenes = [[(EVERYONE, "shift", step, 100000)] for step in (1, len(hosts) // 2, len(hosts) - 1)]
    theirs, ours = (play(len(hosts), scenes, "--platform", file, "--hostfile", hostfile,
                         "--model=native") for file in (xml, toml))
    assert ours == pytest.approx(theirs, abs=1e-9)
    return toml.read_text()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("topology", TOPOLOGIES)
def test_a_cluster_becomes_a_shape_with_the_same_times(topology, seed, play, describe, saved):
    xml = saved(make_scenario(topology, seed).platform, "lab.xml")
    prefix, last, suffix = re.search(r"'(\D*)\d+\D*' to '\D*(\d+)(\D*)'", describe(xml)).groups()
    count = int(re.search(r"hosts +(\d+)", describe(xml))[1])
    hosts = [f"{prefix}{int(last) - back}{suffix}" for back in range(count)]
    assert "[link" not in same_in_both_formats(xml, hosts, play, describe, saved)


def test_a_graph_in_xml_and_one_in_toml_agree(play, describe, saved):
    hosts = [f"n0{number}" for number in range(1, 9)]
    cables = [(host, "left" if host < "n05" else "right", 10) for host in hosts]
    cables.append(("left", "right", 20))
    xml = saved('<platform version="4.1"><zone id="racks" routing="Floyd">'
                + "".join(f'<host id="{host}" speed="1Gf"/>' for host in hosts)
                + '<router id="left"/><router id="right"/>'
                + "".join(f'<link id="{a}{b}" bandwidth="{rate}Gbps" latency="2us" '
                          f'sharing_policy="SPLITDUPLEX"/><route src="{a}" dst="{b}">'
                          f'<link_ctn id="{a}{b}" direction="UP"/></route>'
                          for a, b, rate in cables)
                + "</zone></platform>", "lab.xml")
    assert 'topology = "graph"' in same_in_both_formats(xml, hosts, play, describe, saved)

    scenes = [[(EVERYONE, "alltoall", 0, 100000)]]
    assert play(8, scenes, "--platform", xml) == play(
        8, scenes, "--platform", saved(RACKS), "--model=smpi", "--ranks-per-host=1")


def test_nested_zones_become_a_route_table(play, describe, saved):
    hosts = [f"node-{number}" for number in range(26, 38)]
    toml = same_in_both_formats(EXAMPLES / "two-sites.xml", hosts, play, describe, saved)
    assert 'topology = "routes"' in toml


@pytest.mark.parametrize("preset, ranks, expected", [
    ("ethernet", 65, "of 2 nodes with 64 cores"),
    ("infiniband", 64 * 40, "1-level fat tree 'infiniband' of 40 nodes"),
    ("infiniband", 64 * 800, "2-level fat tree 'infiniband' of 800 nodes"),
    ("infiniband", 64 * 800 + 1, "3-level fat tree 'infiniband' of 801 nodes"),
    ("dragonfly", 64 * 5860, "46-group dragonfly 'dragonfly' of 5,860 nodes"),
    ("torus", 64 * 1024, "4x4x4x4x4 torus"),
    ("torus", 64 * 33, "3x2x2x2x2 torus"),
])
def test_presets_grow(preset, ranks, expected, describe):
    assert expected in describe(preset, "-n", ranks)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_and_its_file_predict_the_same(preset, tutti, describe, saved):
    results = [tutti("bench", "bcast", "-n", 300, "--algorithm=binomial", "--csv", "--platform", it)
               for it in (preset, saved(describe(preset, "--toml")))]
    assert results[0].returncode == 0, results[0].stderr
    assert results[0].stdout == results[1].stdout


def test_each_format_has_its_own_model(build, simulate, saved):
    def run(*options):
        return simulate(2, *options, build("whereabouts.c"))

    xml = ["--platform", EXAMPLES / "torus.xml"]
    assert run(*xml).report["model"] == "smpi"
    assert run().report["model"] == run("--platform", saved(RACKS)).report["model"] == "native"
    assert "[model]" in run("--platform", saved(RACKS), "--model=smpi").stderr
    assert "SMPI's options" in run("--platform=torus", "--cfg=smpi/os:0:1e-6:0").stderr
    slow, fast = (run(*xml, "--model=native", *setting(f"model.send_overhead={overhead}")).report
                  for overhead in ("1ms", "0"))
    assert slow["simulated_s"] > 1e-3 > fast["simulated_s"]


@pytest.fixture
def placed(build, simulate, saved):
    """The node of each rank, on four nodes of which the second has one core and the others two."""
    lab = saved(machine('topology = "crossbar"', "count = 4\ncores = 2\nnode-1.cores = 1"))

    def run(ranks, *options):
        result = simulate(ranks, "--platform", lab, *options, build("whereabouts.c"))
        return [int(name.removeprefix("node-")) for name in result.stdout.split()]

    return run


def test_placements(placed, saved):
    assert placed(9) == [0, 0, 1, 2, 2, 3, 3, 0, 0]
    assert placed(6, "--placement=round-robin") == [0, 1, 2, 3, 0, 2]
    assert placed(5, "--ranks-per-host=3") == [0, 0, 0, 1, 1]
    hostfile = ["--hostfile", saved("node-3:3\nnode-1:2\n", "hosts")]
    assert placed(4, *hostfile) == [3, 3, 3, 1]
    assert placed(4, *hostfile, "--placement=round-robin") == [3, 1, 3, 1]

    drawn = [placed(7, f"--placement=random:{seed}") for seed in (1, 1, 2, 3)]
    assert drawn[0] == drawn[1] != drawn[2] != drawn[3]
    assert all(Counter(nodes) == {0: 2, 1: 1, 2: 2, 3: 2} for nodes in drawn)


def test_names_are_slurms(describe, saved):
    lab = saved(machine('topology = "crossbar"', 'names = ["r[1-2]n[09-10].lab, login", "x[7,9]"]'))
    assert "7: 'r1n09.lab' to 'x9'" in describe(lab)
    assert "bandwidth  100 MB/s" in describe(lab, "login", "r2n10.lab",
                                             *setting("scale.r2n10.lab.bandwidth=10%"))


def test_the_manuals_examples_work(describe, saved):
    examples = re.findall(r"```toml\n(.*?)```", MANUAL, re.S)
    assert examples[0] == (EXAMPLES / "fat-tree.toml").read_text()
    for example in examples:
        assert "none is missing" in describe(saved(example))
    describe(saved(examples[0]), *setting(*re.findall(r"\? \| `(.*)` \|", MANUAL)))


def test_a_file_from_windows_is_the_same(describe, saved):
    expected = describe(saved(RACKS), "n01", "n08")
    assert describe(saved(RACKS.replace("\n", "\r\n").encode("utf-8-sig"), "lab.TOML"),
                    "n01", "n08") == expected


@pytest.mark.parametrize("before, after, message", [
    ("version = 1", "", "version = 1"),
    ("version = 1", "version = 2", "lab.toml:1: version='2'"),
    ("[nodes]", "[node]", "lab.toml:3: a platform has no key 'node'; did you mean 'nodes'?"),
    ("latency =", "latncy =", "lab.toml:11: [network] has no key 'latncy'; did you mean 'latency'"),
    ("topology", "topolgy", "did you mean 'topology'?"),
    ('"graph"', '"grpah"', "did you mean 'graph'?"),
    ('"2us"', "2us", "lab.toml:11: malformed TOML"),
    ('"2us"', "“2us”", "straight quotes"),
    ('"2us"', "2µs", "lab.toml:11: malformed TOML"),
    ("latency =", "latencé =", "lab.toml:11: malformed TOML"),
    ('"2us"', "2", "lab.toml:11: network.latency='2': give its unit"),
    ('"20Gb/s"', '"0Gb/s"', "above zero"),
    ('"20Gb/s"', '"2,5Gb/s"', "decimals with a point"),
    ("cores = 16", "cores = -1", "lab.toml:5: nodes.cores='-1'"),
    ("cores = 16", "count = 9", "'names' lists 8"),
    ("n[01-08]", "n[01-08], n03", "'n03' is there twice"),
    ("n[01-08]", "n[01-08", "brackets do not match"),
    ("n[01-08]", "n[01-09]", "no links lead from 'n01' to 'n09'"),
    ("n[01-08]", "n[1-9999][1-9999]", "at most 1048576 names"),
    ('to = "left"', 'to = "lefft"', "lab.toml:15: link.left.to='lefft'"),
    ('from = "left"', 'from = "n05"', "joined already"),
    ("[link.trunk]", "[[link.trunk]]", "single brackets"),
    ("eager_limit", "eager_limt", "lab.toml:27: the model has no 'eager_limt'"),
    ("[model]", "[" + "a." * 100000 + "a]", "at most 1000 dots"),
    ("[model]", "[" + "a." * 100 + "a]", "nested at most"),
    ("[model]", "[[[", "malformed TOML"),
], ids=lambda text: text[:20])
def test_a_faulty_file_is_refused(before, after, message, tutti, saved):
    assert before in RACKS
    result = tutti("platform", saved(RACKS.replace(before, after)))
    assert result.returncode == 2
    assert message in result.stderr


@pytest.mark.parametrize("options, message", [
    (["--platform=infinband"], "did you mean 'infiniband'?"),
    (["--platform=torus", "--set=scale"], "KEY=VALUE"),
    (["--platform=torus", "--set=network.bandwith=1Gb/s"], "--set: [network] has no key"),
    (["--platform=torus", "--set=network.ports="], "no 'network.ports' to remove"),
    (["--platform=torus", "--set=version.a=1"], "not a table"),
    (["--platform=torus", "--set=scale.node-9.speed=2"], "no node or link 'node-9'"),
    (["--platform=torus", "--set=scale.bandwidth=0"], "write a factor"),
    (["--platform=torus", "--set=background.all=30"], "write a share"),
    (["--platform=infiniband", "--set=network.children=4,4"], "either 'ports'"),
    (["--platform=dragonfly", "--set=network.groups=1", "--set=nodes.count=129"], "holds 128"),
    (["--platform=infiniband", *setting("network.ports=", "network.children=4",
                                        "network.parents=16777216")], "at most 64 cables"),
    (["--platform=torus", "--placement=cyclic"], "round-robin"),
    (["--set=nodes.cores=2"], "needs a preset or a TOML platform"),
    (["--model=smpi", "--set=model.header=0"], "--model native"),
])
def test_a_faulty_option_is_refused(options, message, tutti):
    result = tutti("bench", "bcast", "-n", 4, *options)
    assert result.returncode == 2
    assert message in result.stderr
