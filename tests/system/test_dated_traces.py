"""Perfetto, OTF2 and Paje traces, as otf2-print, pj_dump and a JSON parser read them."""

import collections
import json
import re
import resource
import signal
import subprocess

import pytest

from conftest import BIN, ROOT, execute, output_of
from timed_scenes import HOSTS, ODD_NAME, PLAIN_CLUSTER, TRANSFER, about, scene_command


class Trace:
    """States as (rank, name, begin, end), and messages as (from, to, sent, arrived)."""

    def __init__(self):
        self.states, self.messages = [], []
        self.stacks = collections.defaultdict(list)

    def begin(self, rank, name, time):
        self.stacks[rank].append((name, time))

    def end(self, rank, name, time):
        innermost, begin = self.stacks[rank].pop()
        assert innermost == name and begin <= time
        self.states.append((rank, name, begin, time))

    def times_of(self, rank, name):
        assert not any(self.stacks.values())
        return [time for state in sorted(self.states) if state[:2] == (rank, name)
                for time in state[2:]]


def read_perfetto(path):
    trace, sends = Trace(), {}
    for event in json.loads(path.read_text())["traceEvents"]:
        rank, time = event.get("tid", 0) - 1, event.get("ts", 0) / 1e6
        if event["ph"] in "BE":
            (trace.begin if event["ph"] == "B" else trace.end)(rank, event["name"], time)
        elif event["ph"] == "s":
            sends[event["id"]] = rank, time
        elif event["ph"] == "f":
            sender, sent = sends.pop(event["id"])
            trace.messages.append((sender, rank, sent, time))
    return trace


def otf2_events(path):
    result = execute("otf2-print", "--warnings-as-errors", path)
    assert (result.returncode, result.stderr) == (0, "")
    return re.findall(r"^([A-Z_]+) +(\d+) +(\d+) +(.*)", result.stdout, re.MULTILINE)


def read_otf2(path):
    """Pairs the sends and receives of a channel in the order of their posting, as MPI does."""
    trace, posted, pending = Trace(), [], {}
    for kind, rank, time, rest in otf2_events(path):
        rank, time = int(rank), int(time) / 1e12
        if kind in ("ENTER", "LEAVE"):
            name = re.fullmatch(r'Region: "(.*)" <\d+>', rest)[1]
            (trace.begin if kind == "ENTER" else trace.end)(rank, name, time)
            continue
        request = rank, rest.partition("Request: ")[2]
        if kind in ("MPI_IRECV", "MPI_ISEND_COMPLETE", "MPI_REQUEST_CANCELLED"):
            side = pending.pop(request)
        else:
            posted.append(side := [])
        if kind in ("MPI_ISEND", "MPI_IRECV_REQUEST"):
            assert pending.setdefault(request, side) is side
        if kind == "MPI_REQUEST_CANCELLED":
            side.clear()
        elif found := re.match(r"(\w+): (\d+) .*(Communicator: .*), Length: (\d+)", rest):
            role, peer, channel, length = found.groups()
            ends = (rank, int(peer)) if role == "Receiver" else (int(peer), rank)
            side += role, (*ends, channel), time, length

    channels = collections.defaultdict(lambda: {"Receiver": [], "Sender": []})
    for role, channel, time, length in filter(None, posted):
        channels[channel][role].append((time, length))
    for (sender, receiver, _), sides in channels.items():
        for (sent, length), (arrived, taken) in zip(sides["Receiver"], sides["Sender"]):
            assert length == taken
            trace.messages.append((sender, receiver, sent, arrived))
    trace.pending = pending
    return trace


def read_paje(path):
    trace = Trace()
    for line in output_of("pj_dump", "--float-precision=9", path).splitlines():
        kind, container, _, begin, end, _, *rest = line.split(", ")
        if kind == "State":
            trace.states.append((int(container[5:]), rest[1], float(begin), float(end)))
        elif kind == "Link":
            trace.messages.append((int(rest[1][5:]), int(rest[2][5:]), float(begin), float(end)))
    return trace


READERS = {"json": read_perfetto, "otf2": read_otf2, "paje": read_paje}
each_format = pytest.mark.parametrize("extension", READERS)


@pytest.fixture
def trace_of(tutti, build, tmp_path, extension):
    def run(ranks, *scene, options=(), status=0):
        path = tmp_path / f"my trace.{extension}"
        result = tutti(*scene_command(build, tmp_path, ranks, "--trace", path, *options), *scene)
        assert result.returncode == status, result.stderr
        return READERS[extension](path)

    return run


@each_format
def test_calls_computation_and_messages(trace_of):
    for host in HOSTS:  # the second trace replaces the first
        trace = trace_of(3, "relay", options=["--ranks-as", host])
        assert trace.times_of(0, "computing") == about([0, 0.1, 0.2, 0.5])
        assert trace.times_of(1, "MPI_Recv") == about([0, 0.1 + TRANSFER])
        assert trace.times_of(1, "MPI_Send") == about([0.3, 0.3 + TRANSFER])
        assert sorted(trace.messages) == [about((0, 1, 0.1, 0.2)), about((1, 2, 0.3, 0.4))]


@each_format
def test_regions_nest_and_their_names_stay_text(trace_of, extension):
    trace = trace_of(2, "regions")
    name = ODD_NAME.replace('"', "'") if extension == "paje" else ODD_NAME
    assert trace.times_of(1, name) == about([0, 0.02, 0.02, 0.04])
    assert trace.times_of(0, "overlapping") == about([0.04, 0.045, 0.045, 0.05])
    assert trace.times_of(0, "left open") == about([0.053, 0.056])


@each_format
def test_a_deadlock_leaves_a_trace(trace_of):
    trace = trace_of(2, "deadlock", status=3)
    assert trace.times_of(0, "MPI_Recv") == about([0.01, 0.02])
    assert trace.times_of(0, "stuck") == about([0, 0.02])


@each_format
def test_an_interrupted_run_leaves_a_trace(extension, build, tmp_path):
    path = tmp_path / f"t.{extension}"
    command = [BIN / "tutti", *scene_command(build, tmp_path, 2, "--trace", path), "endless"]
    with subprocess.Popen(map(str, command), stdout=subprocess.PIPE) as run:
        assert run.stdout.readline() == b"running\n"
        run.terminate()
        assert run.wait(60) == 128 + signal.SIGTERM
    assert len(READERS[extension](path).times_of(0, "MPI_Barrier")) >= 2 * 4


@each_format
def test_every_message_is_there_in_the_native_model(extension, build, simulate_once, tmp_path):
    path = tmp_path / f"t.{extension}"
    run = simulate_once(5, "--model", "native", "--trace", path, build("timed.c"), "imbalance", 9)
    messages = READERS[extension](path).messages
    assert len(messages) == run.report["messages"]
    assert all(sent < arrived for *_, sent, arrived in messages)


@pytest.mark.parametrize("model", ["smpi", "native"])
def test_otf2_has_the_records_of_requests(model, build, simulate_once, tmp_path):
    path = tmp_path / "t.otf2"
    simulate_once(2, "--model", model, "--trace", path, build("requested.c"))
    trace = read_otf2(path)
    large, small, _ = [arrived for *_, arrived in trace.messages]
    assert not trace.pending and (small < large or model == "native")
    kinds = collections.Counter(event[:2] for event in otf2_events(path) if "MPI" in event[0])
    assert kinds == {
        ("MPI_ISEND", "0"): 3, ("MPI_ISEND_COMPLETE", "0"): 2, ("MPI_REQUEST_CANCELLED", "0"): 1,
        ("MPI_SEND", "0"): 1, ("MPI_IRECV_REQUEST", "1"): 3, ("MPI_IRECV", "1"): 2,
        ("MPI_REQUEST_CANCELLED", "1"): 1, ("MPI_RECV", "1"): 1}


@pytest.mark.parametrize("program", ["mpi/requests.c", "mpi/inter_collectives.c"])
def test_every_request_of_an_otf2_trace_ends(program, build, simulate_once, tmp_path):
    simulate_once(4, "--trace", tmp_path / "t.otf2", build(program))
    assert not read_otf2(tmp_path / "t.otf2").pending


@each_format
def test_a_replay(extension, tutti, tmp_path):
    (tmp_path / "plain.xml").write_text(PLAIN_CLUSTER)
    (tmp_path / "t").write_text("0 init\n0 compute 2e8\n0 send 1 0 100000 6\n1 recv 0 0 100000 6\n")
    result = tutti("replay", "t", "--platform", "plain.xml", "--trace", f"r.{extension}",
                   cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    trace = READERS[extension](tmp_path / f"r.{extension}")
    assert trace.times_of(0, "computing") == about([0, 0.2])
    assert trace.times_of(1, "recv") == about([0, 0.2 + TRANSFER])


def limit_file_size():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))


@each_format
@pytest.mark.parametrize("scene, status", [(["crash"], 139), (["imbalance", 4000], 2)])
def test_a_failure_leaves_nothing(extension, scene, status, tutti, build, tmp_path):
    (tmp_path / "out").mkdir()
    command = scene_command(build, tmp_path, 4, "--trace", tmp_path / "out" / f"t.{extension}")
    assert tutti(*command, *scene, preexec_fn=limit_file_size).returncode == status
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize("name, message", [
    ("absent/t.json", "cannot write 'absent/t.json'"),
    ("absent/t.otf2", "cannot write 'absent/t.otf2'"),
    ("results.otf2", "OTF2 also needs the name 'results'")])
def test_a_name_that_will_not_do_is_refused_at_once(name, message, tutti, build, tmp_path):
    (tmp_path / "results").mkdir()
    (tmp_path / "results" / "precious").touch()
    result = tutti(*scene_command(build, tmp_path, 2, "--trace", name), "endless", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("flags, name", [
    ([], "smpi_simgrid.trace"), (["-trace-file", "a b.json"], "a b.json"),
    (["--cfg=tracing/filename:named"], "named")])
def test_smpirun_writes_paje(flags, name, build, tmp_path):
    (tmp_path / "plain.xml").write_text(PLAIN_CLUSTER)
    output_of(ROOT / "build/compat/bin/smpirun", "-np", 2, "-platform", "plain.xml", "-trace",
              *flags, "--cfg=smpi/simulate-computation:no", build("timed.c"), "relay",
              cwd=tmp_path)
    assert read_paje(tmp_path / name).times_of(1, "PMPI_Recv") == about([0, 0.1 + TRANSFER])
