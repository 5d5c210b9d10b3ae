"""Algorithms are written to files and read back, in Tutti's format, MSCCL's and GOAL."""

import csv
import json
import shutil

import pytest
from conftest import PROGRAMS, ROOT
from console import steps_in, type_in

MANUAL = (ROOT / "docs" / "schedules.md").read_text()
CLUSTER = ["--platform", "infiniband", "--ranks-per-host", 2, "--tolerance", 0]

HAND_WRITTEN = """tutti-schedule 1
name swap
collective allreduce
ranks 2
chunks 2

rank 0
  scratch s0 1
  1: send out[1] to 1
  receive s0[0] from 1
  reduce s0[0] into out[0] right
  wait 1
  2: receive out[1] from 1
  send out[0] to 1

rank 1
  scratch s0 1
  1: send out[0] to 0
  receive s0[0] from 0
  reduce s0[0] into out[1]
  wait 1
  2: receive out[0] from 0
  send out[1] to 0
"""


def step(number, kind, source, target, awaits=(-1, -1), is_awaited=0):
    return (f'<step s="{number}" type="{kind}" srcbuf="{source[0]}" srcoff="{source[1]}" '
            f'dstbuf="{target[0]}" dstoff="{target[1]}" cnt="1" depid="{awaits[0]}" '
            f'deps="{awaits[1]}" hasdep="{is_awaited}"/>')


def msccl(blocks_of, ranks, chunks, way='inplace="1"'):
    """An allreduce, with one element in each line. A block is its two peers and its steps."""
    lines = [f'<algo name="Mine" coll="allreduce" ngpus="{ranks}" nchunksperloop="{chunks}" {way}>']
    for rank in range(ranks):
        lines.append(f'<gpu id="{rank}" s_chunks="1">')
        for number, (send, recv, steps) in enumerate(blocks_of(rank)):
            lines += [f'<tb id="{number}" send="{send}" recv="{recv}" chan="0">', *steps, "</tb>"]
        lines.append("</gpu>")
    return "\n".join([*lines, "</algo>\n"])


def fused_ring(rank):
    kinds = ["s", "rrs", "rrcs", "rcs", "r"]
    chunks = [(rank - at) % 3 for at in range(5)]
    return [((rank + 1) % 3, (rank - 1) % 3,
             [step(at, kind, f"i{chunks[at]}", f"o{chunks[at]}") for at, kind in enumerate(kinds)])]


def buffered_exchange(rank):
    """Both send first, and then overwrite what they have sent. That needs buffering."""
    return [(1 - rank, 1 - rank, [step(0, "cpy", "i0", "s0"), step(1, "s", "i0", "i0"),
                                  step(2, "r", "i0", "i0", is_awaited=1)]),
            (-1, -1, [step(0, "re", "s0", "i0", awaits=(0, 2))])]


def times_of(result):
    assert result.returncode == 0, result.stderr
    return [float(row["seconds"]) for row in csv.DictReader(result.stdout.splitlines())]


@pytest.fixture
def check(build, tutti, tmp_path):
    """check(4, "bcast", "name", file): collcheck's data are right. Gives what ran."""
    program = build(*sorted((PROGRAMS / "collcheck").glob("*.c")), "-O2", "-flto")

    def run(ranks, collective, name, file):
        result = tutti("run", "-n", ranks, "--compute", "none", "--json", tmp_path / "run.json",
                       "--plugin", file, "--algorithm", f"{collective}={name}", program,
                       collective, "--small")
        assert (result.returncode, result.stdout) == (0, "ok\n"), result.stderr
        uses = json.loads((tmp_path / "run.json").read_text())["collectives"]
        assert name in [use["algorithm"] for use in uses]
        return uses

    return run


@pytest.mark.parametrize("collective, algorithm", [
    ("allgather", "bruck"), ("allreduce", "swing_bandwidth"), ("allreduce", "double_binary_tree"),
    ("allreduce", "two_level"), ("alltoall", "mesh_2d"), ("barrier", "dissemination"),
    ("bcast", "chain,segment=8KiB"), ("gather", "binomial"), ("reduce", "rabenseifner"),
    ("reduce_scatter_block", "ring"), ("scan", "recursive_doubling"), ("scatter", "binomial"),
])
def test_a_file_takes_its_algorithms_time(tutti, tmp_path, collective, algorithm):
    file = tmp_path / "a.schedule"
    written = tutti("schedule", f"{collective}={algorithm}", "-n", 6, *CLUSTER, "--size", "96KiB",
                    "--name", "copy", "-o", file)
    assert written.returncode == 0, written.stderr
    original, copy = times_of(tutti("bench", collective, "-n", 6, *CLUSTER, "--sizes", "96KiB",
                                    "--plugin", file, "--algorithm", algorithm, "--algorithm",
                                    "copy", "--csv"))
    assert copy == original
    for ending in ["goal"] + (["xml"] if collective not in ("barrier", "scan") else []):
        assert tutti("schedule", file, "-o", tmp_path / f"a.{ending}").returncode == 0
        verified = tutti("verify", f"{collective}=copy", "--plugin", tmp_path / f"a.{ending}")
        assert "1 right, 0 wrong" in verified.stdout, verified.stdout + verified.stderr


@pytest.mark.parametrize("ending", ["schedule", "xml", "goal"])
@pytest.mark.parametrize("collective, algorithm", [("allreduce", "ring"), ("alltoall", "bruck")])
def test_real_data_are_right(tutti, check, tmp_path, ending, collective, algorithm):
    file = tmp_path / f"a.{ending}"
    assert tutti("schedule", f"{collective}={algorithm}", "-n", 5, "-o", file).returncode == 0
    check(5, collective, f"{algorithm}_5_ranks", file)


def test_a_hand_written_file_runs_as_people_save_it(tutti, check, tmp_path):
    file = tmp_path / "swap.txt"
    file.write_bytes(b"\xef\xbb\xbf" + HAND_WRITTEN.replace("\n", " \t# so\r\n").encode())
    assert {use["algorithm"] for use in check(2, "allreduce", "swap", file)} >= {"swap"}
    assert "It needs 2 ranks. Other" in tutti("schedule", file).stdout


def test_each_call_goes_to_the_file_that_fits_it(tutti, tmp_path):
    plugins = []
    for ranks, algorithm in [(4, "linear"), (6, "chain")]:
        plugins += ["--plugin", tmp_path / f"{ranks}.schedule"]
        tutti("schedule", f"bcast={algorithm}", "-n", ranks, "--size", 64, "--name", "mine", "-o",
              plugins[-1])
    for ranks, algorithm in [(4, "linear"), (6, "chain")]:
        original, copy = times_of(tutti("bench", "bcast", "-n", ranks, *plugins, "--sizes", 64,
                                        "--algorithm", algorithm, "--algorithm", "mine", "--csv"))
        assert copy == original
    other = tutti("bench", "bcast", "-n", 5, *plugins, "--algorithm", "mine")
    assert "mine needs 4 ranks or 6 ranks" in other.stderr


@pytest.mark.parametrize("blocks_of, ranks, chunks",
                         [(fused_ring, 3, 3), (buffered_exchange, 2, 1)])
def test_msccls_steps_give_right_data(check, tmp_path, blocks_of, ranks, chunks):
    (tmp_path / "a.xml").write_text(msccl(blocks_of, ranks, chunks))
    check(ranks, "allreduce", "mine", tmp_path / "a.xml")


def goal_chain(ranks):
    text = f"num_ranks {ranks}\n/* a\nchain */\n"
    for rank in range(ranks):
        text += f"rank {rank} {{\n"
        if rank > 0:
            text += f"in: recv 4096b from {rank - 1} tag 7 cpu 0\n"
        if rank < ranks - 1:
            text += f"out: send 4096b to {rank + 1} tag 7 // onwards\n"
            text += "out requires in\n" * (rank > 0)
        text += "}\n"
    return text


def test_plain_goal_is_read_as_the_broadcast_that_it_is(tutti, tmp_path):
    (tmp_path / "line.goal").write_text(goal_chain(5))
    original, copy = times_of(tutti("bench", "bcast", "-n", 5, "--plugin", tmp_path / "line.goal",
                                    "--sizes", 4096, "--algorithm", "chain,segment=0",
                                    "--algorithm", "line", "--csv"))
    assert copy == original


EXCHANGE = msccl(buffered_exchange, 2, 1)


@pytest.mark.parametrize("ending, text, old, new, line, cause", [
    ("schedule", HAND_WRITTEN, "schedule 1", "schedule 2", 1, "version"),
    ("schedule", HAND_WRITTEN, "ranks 2", "ranks 99999", 4, "1 to 4096"),
    ("schedule", HAND_WRITTEN, "receive s0[0] from 1", "recieve s0[0] from 1", 10, "'receive'"),
    ("schedule", HAND_WRITTEN, "send out[1] to 1", "send out[2] to 1", 9, "outside the buffer"),
    ("schedule", HAND_WRITTEN, "send out[1] to 1", "send out[0:2] to 1", 9, "1 in line 19"),
    ("schedule", HAND_WRITTEN, "  send out[0] to 1\n", "", 21, "receives more messages"),
    ("schedule", HAND_WRITTEN, "  wait 1\n", "", 20, "while a send of it is in flight"),
    ("schedule", HAND_WRITTEN, "wait 1", "wait 7", 12, "label 7"),
    ("schedule", HAND_WRITTEN, "reduce s0[0] into out[0] right", "copy s0 to out[0]", 11,
     "lacks the contribution of rank 0"),
    ("schedule", HAND_WRITTEN, "2: receive", "receive", 22, "deadlock"),
    ("schedule", HAND_WRITTEN, "s0 1", "s0 99999", 8, "scratch space"),
    ("schedule", HAND_WRITTEN, "  scratch s0 1\n", "  fork\n", 10, "no buffer 's0'"),
    ("xml", EXCHANGE, "</tb>", "</td>", 7, "not XML"),
    ("xml", EXCHANGE, 'coll="allreduce"', 'coll="custom"', 1, "'custom'"),
    ("xml", EXCHANGE, 'depid="0" deps="2"', 'depid="-1" deps="-1"', 9, "race"),
    ("xml", EXCHANGE, 'hasdep="1"', 'hasdep="0"', 9, "line 6 lacks hasdep"),
    ("xml", EXCHANGE, 'type="re"', 'type="cpy"', 9, "lacks the contribution of rank 1"),
    ("xml", EXCHANGE, 'cnt="1"', 'cnt="2"', 4, "chunk 1 of"),
    ("xml", EXCHANGE, 'inplace="1"', 'outofplace="1"', 2, "holds nothing"),
    ("xml", EXCHANGE, 'depid="-1" deps="-1"', 'depid="0" deps="2"', 4, "deadlock"),
    ("goal", goal_chain(3), "from 1 tag 7", "from -1 tag 7", 13, "wildcard"),
    ("goal", goal_chain(3), "to 2 tag 7", "to 2 tag 8", 13, "with tag 7"),
    ("goal", goal_chain(3), "requires in", "requires inn", 10, "'inn'"),
    ("goal", goal_chain(3), "out requires in", "", 13, "holds nothing"),
], ids=lambda value: str(value)[:24])
def test_a_bad_file_gets_its_line_and_cause(tutti, tmp_path, ending, text, old, new, line, cause):
    assert old in text
    (tmp_path / f"bad.{ending}").write_text(text.replace(old, new))
    result = tutti("bench", "allreduce", "-n", 2, "--plugin", f"bad.{ending}", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith(f"tutti: bad.{ending}:{line}: ") and cause in result.stderr


def test_the_manuals_commands_print_what_it_shows(tmp_path):
    assert HAND_WRITTEN in MANUAL
    (tmp_path / "swap.schedule").write_text(HAND_WRITTEN)
    shutil.copy(ROOT / "examples" / "platforms" / "mesh.toml", tmp_path)
    steps = steps_in(MANUAL + (ROOT / "docs" / "synthesis.md").read_text())
    assert len(steps) >= 4
    for command, shown in steps:
        result = type_in(command, tmp_path)
        assert result.stdout + result.stderr == shown
