"""Chakra's traces, against sums, a slow scheduler, and the same calls in a trace of Tutti's."""

import csv
import gzip
import json
import random
import re

import pytest

from chakra_traces import (COLLECTIVE, LOAD, SEND, collective, file_of, node, process_groups,
                           receive, send, work, write_trace)

MIB = 1 << 20


@pytest.fixture
def replay(tutti, tmp_path):
    """replay(nodes_of_ranks or path, *options): the process, with its summary if it has one."""

    def run(trace, *options, platform="h100", status=0):
        if isinstance(trace, list):
            for old in tmp_path.glob("t.*.et"):
                old.unlink()
            trace = write_trace(tmp_path / "t", trace)
        result = tutti("replay", trace, "--platform", platform, "--tolerance", 0,
                       "--json", tmp_path / "summary.json", *options)
        assert result.returncode == status, result.stderr
        if status == 0:
            result.summary = json.loads((tmp_path / "summary.json").read_text())
            result.micros = result.summary["simulated_s"] * 1e6
        return result

    return run


def slow_schedule(tasks):
    """Steps through the microseconds. A stream goes in order; the GPU takes any that is ready."""
    ends, now = {}, 0
    while len(ends) < len(tasks):
        for id, (micros, after, stream) in enumerate(tasks):
            beside = [other for other, task in enumerate(tasks) if task[2] == stream]
            before = [other for other in beside if (other < id if stream else other in ends)]
            if id not in ends and all(ends.get(each, now + 1) <= now for each in after + before):
                ends[id] = now + micros
        now += 1
    return max(ends.values())


@pytest.mark.parametrize("seed", range(8))
def test_random_work_ends_when_a_slow_scheduler_says(seed, replay):
    chance = random.Random(seed)
    tasks = [(chance.randint(1, 9), chance.sample(range(id), min(id, chance.randint(0, 2))),
              chance.choice([None, None, 7, 8])) for id in range(30)]
    nodes = [work(id, micros, after, **({"stream": stream} if stream else {}))
             for id, (micros, after, stream) in enumerate(tasks)]
    chance.shuffle(nodes)
    assert replay([nodes]).micros == pytest.approx(slow_schedule(tasks))


def test_threads_and_the_gpu_run_side_by_side(replay):
    nodes = [work(1, 10, is_cpu_op=True, tid=1, stream=0), work(2, 20, is_cpu_op=True, tid=1),
             work(3, 25, is_cpu_op=True, tid=2, stream=0), work(4, 15, [1], tid=1, stream=7),
             node(5, COLLECTIVE, [2], micros=5, is_cpu_op=True, tid=1)]
    assert replay([nodes]).micros == pytest.approx(35)
    assert replay([nodes], "--core-speed", 2).micros == pytest.approx(17.5)
    assert replay([nodes], "--set", "scale.speed=5").micros == pytest.approx(7)
    assert replay([nodes], "--compute", "none").micros == 0


def test_a_control_dependency_orders_unless_it_names_a_recorded_caller(replay):
    assert replay([[work(1, 10, is_cpu_op=True), work(2, 10, controls=[1])]]).micros == 20
    assert replay([[work(1, 10, [2], tid=1), work(2, 10, controls=[1, 99], tid=2)]]).micros == 20


def test_work_without_a_duration_follows_the_roofline(replay):
    gpu = ["--set", "gpus.speed=100Tf", "--set", "gpus.memory_bandwidth=1TBps"]
    nodes = [work(1, 0, num_ops=10**9, tensor_size=10**6),
             work(2, 0, num_ops=10**8, tensor_size=3 * 10**6),
             node(3, LOAD, [2], tensor_size=7 * 10**6)]
    assert replay([nodes], *gpu).micros == pytest.approx(10 + 3 + 7)


@pytest.mark.parametrize("platform", ["h100", "infiniband"])
def test_computation_hides_communication_unless_it_waits_for_it(platform, replay):
    def time_of(*nodes):
        return replay([[collective(1, "allreduce", 16 * MIB), *nodes]], "-n", 16, platform=platform)

    alone = time_of().micros
    micros = round(alone / 2)
    hidden = time_of(work(2, micros))
    assert hidden.micros == pytest.approx(alone, rel=1e-3)
    assert time_of(work(2, micros, [1])).micros == pytest.approx(alone + micros, rel=1e-6)
    assert time_of(work(2, 4 * micros)).micros == pytest.approx(4 * micros, rel=1e-3)
    assert re.search(r"computes for (.+), which hides \1 of", hidden.stderr)


@pytest.mark.parametrize("operation, size, action", [
    ("allreduce", 4000, "allreduce in=1000 out=1000 unit=4"),
    ("reduce", 4002, "reduce in=2001 out=2001 unit=2"),
    ("allgather", 4000, "allgather in=4000 out=4000"),
    ("gather", 4000, "gather in=4000 out=4000"),
    ("scatter", 4000, "scatter in=800 out=800"),
    ("bcast", 4000, "bcast out=4000"),
    ("alltoall", 4000, "alltoall in=800 out=800"),
    ("reduce_scatter", 4000, "reduce_scatter_block in=200 out=200 unit=4"),
    ("barrier", 0, "barrier")])
def test_a_collectives_size_is_a_ranks_input(operation, size, action, replay, tmp_path):
    lines = [f"{rank} {action} request=1\n{rank} wait 1\n" for rank in range(5)]
    (tmp_path / "same.ti").write_text(f"tutti-trace 2\nranks 5\n{''.join(lines)}end\n")
    trace = [[collective(1, operation, size)]] * 5
    ours, same = (replay(each, platform="ethernet").summary
                  for each in (trace, tmp_path / "same.ti"))
    for key in ("simulated_s", "messages", "bytes", "collectives"):
        assert ours[key] == same[key]
    assert replay(trace).micros > 0


@pytest.mark.parametrize("declares", [True, False])
def test_groups_have_their_declared_members_or_else_their_users(declares, replay):
    groups = {"even": [2, 0], "odd": [1, 3]}
    trace = [[process_groups(0, 4, groups)] * declares
             + [work(1, 1000 * (rank % 2)),
                collective(2, "allgather", 1000, [1], pg_name=list(groups)[rank % 2]),
                work(3, 1000 * (1 - rank % 2), [2])] for rank in range(4)]
    result = replay(trace, platform="infiniband")
    assert result.summary["bytes"] == 4 * 1000
    assert 1000 < result.micros < 1100


def test_one_file_stands_for_the_ranks_that_it_was_recorded_with(replay):
    trace = [[process_groups(0, 8, {}), collective(1, "allreduce", MIB, pg_name="0")]]
    assert replay(trace).summary["ranks"] == 8
    assert replay(trace, "-n", 16).micros == replay([trace[0][1:]] * 16).micros


@pytest.mark.parametrize("platform", ["h100", "infiniband"])
def test_a_send_waits_for_its_receive_only_on_a_stream(platform, replay):
    def time_of(**lane):
        return replay([[send(1, 1, 8 * MIB, **lane), work(2, 50_000, [1])],
                       [work(1, 30_000), receive(2, 0, 8 * MIB, [1], **lane)]],
                      platform=platform).micros

    assert 50_010 < time_of() < 55_000
    assert time_of(stream=7) == pytest.approx(time_of() + 30_000, rel=0.01)


def test_messages_meet_by_tag_and_in_program_order(replay):
    sends = [work(1, 500), send(2, 1, 8, [1], comm_tag=1), send(3, 1, 8, comm_tag=1),
             send(4, 1, 8, comm_tag=2)]
    receives = [receive(1, 0, 8, comm_tag=2), receive(2, 0, 8, comm_tag=1),
                receive(3, 0, 8, comm_tag=1)]
    times = [replay([sends, receives + [work(4, 1000, [id])]]).micros for id in (1, 2, 3)]
    assert times == pytest.approx([1000, 1500, 1000], abs=30)


def test_what_cannot_be_simulated_is_said(replay):
    result = replay([[node(1, SEND, micros=40, comm_size=MIB)]], platform="ethernet")
    assert result.micros == pytest.approx(40)
    assert "took the recorded time" in result.stderr and "has no GPUs" in result.stderr
    uneven = replay([[collective(1, "alltoall", size)] for size in (MIB, 2 * MIB)])
    assert "sizes differ" in uneven.stderr


def test_a_deadlock_names_the_nodes_that_wait_for_each_other(replay):
    def in_order(first, second):
        return [collective(1, "allreduce", MIB, name=first, pg_name=first), work(2, 5, [1]),
                collective(3, "allreduce", MIB, [2], name=second, pg_name=second)]

    assert replay([in_order("a", "b"), in_order("b", "a")], status=3).stderr.endswith(
        "deadlock: no rank can go on\n"
        "  rank 0 is in node 1 'a', an allreduce of 1 MiB in group 'a'\n"
        "    it needs rank 1's node 3 'a', which comes after node 1 there\n"
        "  rank 1 is in node 1 'b', an allreduce of 1 MiB in group 'b'\n"
        "    it needs rank 0's node 3 'b', which comes after node 1 there\n")
    ring = [[receive(1, (rank - 1) % 3, 8), send(2, (rank + 1) % 3, 8, [1])] for rank in range(3)]
    assert replay(ring, status=3).stderr.count("a receive from rank") == 3


@pytest.mark.parametrize("trace, message", [
    ([[work(1, 1, [7], name="x")]], "t.0.et: node 1 'x' can never start: it depends on node 7"),
    ([[work(1, 1, [3]), work(2, 1, [1]), work(3, 1, [2]), work(4, 1, [3])]], "form a cycle"),
    ([[work(1, 1), work(1, 1)]], "two nodes have the id 1"),
    ([[node(1, 8)]], "the type 8"),
    ([[node(1, COLLECTIVE, comm_type=10)]], "comm_type 10, which must be from 0 to 9"),
    ([[collective(1, "bcast", -1)]], "comm_size -1"),
    ([[collective(1, "bcast", "8")]], "comm_size of node 1 is no number"),
    ([[collective(1, "bcast", 8)], []], "rank 1 has only 0 collectives"),
    ([[collective(1, "bcast", 8)], [collective(1, "allreduce", 8)]], "ranks 0 and 1 disagree"),
    ([[collective(1, "bcast", 8)], [collective(1, "bcast", 9)]], "9 bytes"),
    ([[send(1, 1, 8)], [receive(1, 0, 8, comm_tag=4)]], "no receive left"),
    ([[], [receive(1, 0, 8)]], "no send left"),
    ([[send(1, 1, 8)], [receive(1, 0, 4)]], "8 bytes meets a receive of 4"),
    ([[send(1, 2, 8)], []], "a send to rank 2, but the trace has 2 files"),
    ([[process_groups(0, 3, {})]] * 2, "recorded with 3 ranks, but there are 2 files"),
    ([[process_groups(0, 2, {"g": [1]}), collective(1, "bcast", 8, pg_name="g")]] * 2,
     "no member")])
def test_a_trace_that_cannot_finish_is_refused(trace, message, replay):
    assert message in replay(trace, status=2).stderr


def test_a_damaged_file_is_refused_or_played_but_never_crashes(tutti, replay, tmp_path):
    whole = file_of([process_groups(0, 2, {}), work(1, 5), collective(2, "alltoall", 64, [1])])
    (tmp_path / "cut.et").write_bytes(whole[:-3])
    assert "cut short in the message at byte" in replay(tmp_path / "cut.et", status=2).stderr
    chance = random.Random(1)
    for _ in range(25):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.randrange(256)
        (tmp_path / "bad.et").write_bytes(damaged)
        assert tutti("replay", tmp_path / "bad.et", errors="replace").returncode in (0, 2)


def test_any_name_and_form_of_the_files_serves(replay, tmp_path):
    trace = [[work(1, 10 * rank), collective(2, "allreduce", MIB, [1])] for rank in range(3)]
    expected = replay(trace).micros
    for rank, nodes in enumerate(trace):
        (tmp_path / f"z_{rank}.et.gz").write_bytes(gzip.compress(file_of(nodes)))
        (tmp_path / f"j.{rank}.json").write_text(json.dumps({"workload_graph": [
            {"Id": 1, "NodeType": 4, "runtime": 10 * rank, "is_cpu_op": False},
            {"Id": 2, "NodeType": 7, "data_deps": [1], "comm_type": 0, "comm_size": MIB}]}))
    for name in ("t", "t.2.et", "z_1.et.gz", "j"):
        assert replay(tmp_path / name).micros == expected
    assert "of 3 ranks, not 4" in replay(tmp_path / "t", "-n", 4, status=2).stderr
    assert "t.1.et" in replay(tmp_path / "t", "--report", tmp_path / "t.1.et", status=2).stderr
    (tmp_path / "t.1.et").unlink()
    assert "no file for rank 1" in replay(tmp_path / "t", status=2).stderr


def test_a_sweep_a_report_and_a_timeline_take_it_too(tutti, replay, tmp_path):
    trace = [[work(1, 100), collective(2, "allreduce", 64 * MIB, [1], name="gradients"),
              work(3, 50), work(4, 20, [2]), collective(5, "barrier", 0, name=b"\xff</script>")]]
    plain = replay(trace, "-n", 16)
    watched = replay(trace, "-n", 16, "--report", tmp_path / "r.html",
                     "--trace", tmp_path / "events.json")
    assert watched.micros == plain.micros
    assert "gradients" in (tmp_path / "r.html").read_text()
    assert '"computing"' in (tmp_path / "events.json").read_text()

    result = tutti("sweep", "-n", "8,16", "--platform", "h100", "--tolerance", 0, "--csv",
                   "t.0.et", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    row = list(csv.DictReader(result.stdout.splitlines()))[1]
    assert float(row["seconds"]) * 1e6 == pytest.approx(plain.micros)
    assert float(row["computing"]) == pytest.approx(170 / plain.micros, rel=1e-3)
