"""The commands of build/compat/bin and SMPI's macros, against the real SMPI."""

import json
import os
import re

import pytest

from conftest import PROGRAMS, ROOT, execute

COMPAT = ROOT / "build" / "compat" / "bin"
NO_COMPUTATION = "--cfg=smpi/simulate-computation:no"
HOSTS = ["fibers", "processes"]

PLATFORM = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <zone id="z" routing="Full">
    <host id="a" speed="1Gf" core="2"/>
    <host id="b" speed="2Gf" speed_file="speed.txt"/>
    <link id="l" bandwidth="1GBps" latency="10us"/>
    <route src="a" dst="b"><link_ctn id="l"/></route>
  </zone>
</platform>
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """An experiment: a platform, a hostfile, and one program from each smpicc."""
    path = tmp_path_factory.mktemp("experiment")
    (path / "p.xml").write_text(PLATFORM)
    (path / "speed.txt").write_text("0 1\n0.02 0.25\n0.05 0.5\nPERIODICITY 0.07\n")
    (path / "hosts").write_text("a:3\nb:2\n")
    for compiler, name in (COMPAT / "smpicc", "ours"), ("smpicc", "theirs"):
        result = execute(compiler, "-O1", PROGRAMS / "smpi_habits.c", "-o", path / name)
        assert result.returncode == 0, result.stderr
    return path


@pytest.fixture
def drop_in(folder):
    def run(name, *arguments, status=0, **variables):
        result = execute(COMPAT / name, *arguments, cwd=folder, env=os.environ | variables)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    return run


def times(result):
    return {name: float(time) for name, time in re.findall(r"took (\S+) (\S+)", result.stdout)}


def other_lines(result):
    return sorted(line for line in result.stdout.splitlines() if not line.startswith("took"))


def final_time(result):
    return float(re.search(r"Simulated time: (\S+) seconds\.", result.stderr)[1])


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("part, settings", [
    ("work", []),
    ("work", ["--cfg=smpi/host-speed:1Mf,smpi/cpu-threshold:600"]),
    ("memory", ["--cfg=smpi/allreduce:rdb"]),
])
def test_an_experiment_gives_smpis_times(part, settings, host, folder, drop_in):
    flags = ["-platform", "p.xml", "-hostfile", "hosts", "-map", NO_COMPUTATION, *settings]
    last = [part, "--cfg=smpi/display-timing:yes", "--cfg=network/optim:Full"]
    theirs = execute("smpirun", *flags, "./theirs", *last, cwd=folder)
    ours = drop_in("smpirun", *flags, "./ours", *last, TUTTI_OPTIONS=f"--ranks-as {host}")

    assert times(theirs) and times(ours) == pytest.approx(times(theirs), rel=1e-3, abs=1e-7)
    assert final_time(ours) == pytest.approx(final_time(theirs), rel=1e-3)
    assert re.findall(r"\[rank .*", ours.stderr) == re.findall(r"\[rank .*", theirs.stderr)
    if host == "fibers":
        assert other_lines(ours) == other_lines(theirs)


def test_a_sampled_loop_runs_a_few_iterations_and_charges_all(folder, drop_in):
    flags = ["-np", 2, "-platform", "p.xml", NO_COMPUTATION, "--cfg=smpi/host-speed:1Gf"]
    ours = drop_in("smpirun", *flags, "./ours", "sampling")
    theirs = execute("smpirun", *flags, "./theirs", "sampling", cwd=folder)
    assert other_lines(ours) == other_lines(theirs) == ["ran 5 0 8", "ran 5 7 8"]
    assert times(ours)["thrice-0"] == pytest.approx(3 * times(ours)["once-0"], rel=1e-3)
    assert times(ours)["once-0"] > 1e-3


@pytest.mark.parametrize("host", HOSTS)
def test_measured_time_becomes_flops(host, drop_in):
    def spin(*settings):
        return times(drop_in("smpirun", "-np", 1, "-platform", "p.xml", *settings, "./ours", "spin",
                             TUTTI_OPTIONS=f"--ranks-as {host}"))["spin-0"]

    # Whatever this machine's speed, the burst takes between a microsecond and a second.
    assert spin() < 20000 / 1e9
    assert spin("--cfg=smpi/host-speed:1Pf") > 1
    assert spin("--cfg=smpi/host-speed:1Pf", "--cfg=smpi/cpu-threshold:10") < 1e-6


@pytest.mark.parametrize("host, ranks", [("fibers", 500), ("processes", 8)])
def test_folding_runs_what_would_not_fit(host, ranks, folder, simulate, tutti):
    result = simulate(ranks, "--ranks-as", host, "--fold-above", "1MiB", "--algorithm",
                      "allreduce=recursive_doubling", folder / "ours", "large")
    assert result.stdout == f"sum {sum(range(ranks))}\n"
    assert "only its times" in result.stderr
    table = tutti("bench", "allreduce", "-n", ranks, "--sizes", "1GiB", "--algorithm",
                  "recursive_doubling", "--csv").stdout
    assert result.report["simulated_s"] == pytest.approx(float(table.split(",")[-1]), rel=1e-3)


@pytest.mark.parametrize("host", HOSTS)
def test_a_signal_to_the_pretended_process_id_reaches_the_rank(host, folder, simulate):
    assert simulate(2, "--ranks-as", host, folder / "ours", "signal").stdout == "caught 1\n" * 2


@pytest.mark.parametrize("launcher", ["smpirun", "mpiexec", "mpirun"])
def test_arguments_arrive_as_typed(launcher, drop_in):
    words = ["two words", "it's \"so\"", "$HOME", "", "--", "--help", "-np", "*", "a=b"]
    result = drop_in(launcher, "-np", 1, "./ours", "echo", *words, TUTTI_PLATFORM="p.xml")
    assert result.stdout == "0 on a with nothing:" + "".join(f" <{w}>" for w in words) + "\n"


@pytest.mark.parametrize("flags, hosts", [
    ([], "a"),
    (["-n", 3], "aba"),
    (["-f", "hosts"], "aaabb"),
    (["-n", 4, "-ppn", 2], "aabb"),
    (["--np=3", "--hostfile", "hosts", "--map-by", "node", "--oversubscribe"], "aba"),
    (["-H", "b:2,localhost", "--mca", "btl", "self", "--bind-to", "none"], "bba"),
])
def test_mpiexec_places_ranks(flags, hosts, drop_in):
    result = drop_in("mpiexec", *flags, "-genv", "COLOUR", "dark red", "-wdir", "/", "./ours",
                     "echo", TUTTI_PLATFORM="p.xml", TUTTI_OPTIONS="--quiet")
    assert other_lines(result) == [f"{r} on {host} with dark red:" for r, host in enumerate(hosts)]
    assert result.stderr == ""


DYNAMIC = ["--mca", "coll_tuned_use_dynamic_rules", 1]


@pytest.mark.parametrize("flags, variables, options, alias", [
    ([*DYNAMIC, "--mca", "coll_tuned_bcast_algorithm", 3], {}, "", "openmpi:pipeline"),
    ([*DYNAMIC, "--mca", "coll", "^han", "-x", "OMPI_MCA_coll_tuned_bcast_algorithm=chain"],
     {"OMPI_MCA_coll_tuned_bcast_algorithm_chain_fanout": "2",
      "OMPI_MCA_coll_tuned_bcast_algorithm_segmentsize": "1024"},
     "--algorithm scan=chain", "openmpi:chain,chains=2,segment=1024"),
    ([], {"MPIR_CVAR_BCAST_INTRA_ALGORITHM": "scatter_ring_allgather"}, "",
     "mpich:scatter_ring_allgather"),
    (["-genv", "MPIR_CVAR_BCAST_INTRA_ALGORITHM", "binomial"], {}, "--algorithm bcast=linear",
     "linear"),
])
def test_mpiexec_follows_a_forced_algorithm(flags, variables, options, alias, build, folder,
                                            drop_in, simulate_once):
    call = build("one_call.c"), "bcast", 4096
    result = drop_in("mpirun", "-n", 6, *flags, *call, **variables,
                     TUTTI_OPTIONS=f"--quiet --compute none --json run.json {options}")
    assert result.stderr == ""
    assert json.loads((folder / "run.json").read_text())["collectives"] == \
        simulate_once(6, "--algorithm", f"bcast={alias}", *call).report["collectives"]


RULE_FILE = [*DYNAMIC, "--mca", "coll_tuned_dynamic_rules_filename", "rules"]
RULES = """2 # collectives
7 2        # bcast
4 1  0 1 0 0
6 3  0 0 0 0  1024 2 2 512  4096 6 0 0
0 1        # allgather, by the size of all blocks
1 2  0 4 0 0  600 2 0 0
"""


@pytest.mark.parametrize("ranks, call, size, alias, options", [
    (3, "bcast", 4096, "openmpi:basic_linear", ""),
    (6, "bcast", 1020, "selector:openmpi", ""),
    (6, "bcast", 1024, "openmpi:chain,chains=2,segment=512", "--ranks-as processes"),
    (7, "bcast", 4096, "openmpi:binomial", ""),
    (6, "allgather", 96, "openmpi:ring", ""),
    (6, "allgather", 100, "openmpi:bruck", ""),
])
def test_mpiexec_follows_open_mpis_rule_file(ranks, call, size, alias, options, build, folder,
                                             drop_in, simulate_once):
    (folder / "rules").write_bytes(b"\xef\xbb\xbf" + RULES.replace("\n", "\r\n").encode())
    command = build("one_call.c"), call, size
    result = drop_in("mpirun", "-n", ranks, *RULE_FILE, *command,
                     TUTTI_OPTIONS=f"--quiet --compute none --json run.json {options}")
    assert result.stderr == ""
    forced = simulate_once(ranks, "--selector", "openmpi", "--algorithm", f"{call}={alias}",
                           *command)
    ours, theirs = ([(use["algorithm"], use["parameters"]) for use in report["collectives"]]
                    for report in (json.loads((folder / "run.json").read_text()), forced.report))
    assert ours == theirs


@pytest.mark.parametrize("text, status, words", [
    ("1 7 1 1 1\n0 6 0", 2, "rules:2: the file ends before a segment size"),
    ("1 7 1 1 1\n0 binomial 0 0", 2, "rules:2: expected an algorithm's number"),
    ("1 7 1 1 1\n8 6 0 0", 2, "rules:2: the message sizes must start at 0"),
    ("1 7 1 1 1\n0 66 0 0", 2, "rules:2: Open MPI has no algorithm 66 for bcast"),
    ("1 14 1 1 2\n0 1 0 0\n64 2 0 0", 0, "rules:3 is not followed"),
    ('{"rule_file_version": 3}', 0, "JSON"),
])
def test_what_is_wrong_in_a_rule_file_is_named(text, status, words, folder, drop_in):
    (folder / "rules").write_text(text)
    result = drop_in("mpirun", *RULE_FILE, "./ours", "echo", status=status)
    assert words in result.stderr


@pytest.mark.parametrize("arguments, variables, name", [
    (["mpirun", "--mca", "coll_tuned_bcast_algorithm", 3], {}, "coll_tuned_bcast_algorithm"),
    (["mpirun", *DYNAMIC, "--mca", "coll_tuned_bcast_algorithm", 99], {}, "bcast_algorithm"),
    (["mpirun", "--mca", "coll_tuned_dynamic_rules_filename", "f"], {}, "use_dynamic_rules 1"),
    (["mpirun", "--mca", "btl_tcp_eager_limit", 9], {}, "btl_tcp_eager_limit"),
    (["mpirun", "--map-by", "socket:PE=4"], {}, "PE=4"),
    (["mpiexec", "-envlist", "HOME"], {}, "-envlist"),
    (["mpiexec"], {"MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE": "f"}, "JSON_FILE"),
    (["mpiexec"], {"I_MPI_ADJUST_BCAST": "1"}, "I_MPI_ADJUST_BCAST"),
    (["smpirun", "-latency", "1ms"], {}, "-latency"),
    (["smpirun"], {"SMPI_PRIVATIZATION": "no"}, "global variables"),
])
def test_a_setting_without_effect_is_named(arguments, variables, name, drop_in):
    result = drop_in(*arguments, "-n", 1, "./ours", "echo", **variables)
    assert name in result.stderr


def test_smpirun_replays_what_it_records(drop_in):
    flags = ["-platform", "p.xml", "-hostfile", "hosts", "--cfg=smpi/display-timing:yes"]
    run = drop_in("smpirun", *flags, "-trace-ti", "-trace-file", "my trace", "./ours", "work")
    replay = drop_in("smpirun", *flags, "-replay", "my trace")
    assert final_time(replay) == final_time(run)
    assert f"Simulation time {final_time(run):.4f}"[:-1] in replay.stderr


@pytest.mark.parametrize("arguments, message", [
    (["smpirun", "-platfrom", "p.xml", "./ours"], "did you mean '-platform'?"),
    (["smpirun", "-np", "two", "./ours"], "-np: 'two' is not a number"),
    (["smpirun", "-np", 2, "--cfg=smpi/host-sped:1", "./ours"], "did you mean 'smpi/host-speed'?"),
    (["smpirun", "-np", 2, "-trace", "--cfg=tracing/smpi/format:OTF", "./ours"], "Paje and TI"),
    (["smpirun", "-np", 2, "./theirs"], "smpicc"),
    (["mpiexec", "-n"], "-n needs a value"),
    (["mpiexec", "-n", 2, "-hosts", "nowhere", "./ours"], "has no host 'nowhere'"),
])
def test_a_launcher_explains_a_mistake(arguments, message, drop_in):
    assert message in drop_in(*arguments, status=2).stderr


def test_the_compilers_of_other_languages(folder, drop_in):
    (folder / "it's $here.cpp").write_text("""#include <smpi/smpi.h>
        int main() { MPI_Init(0, 0); puts(WORDS); smpi_execute_flops(2e9); MPI_Finalize(); }""")
    (folder / "old.f").write_text("""\
      program old
      include 'mpif.h'
      call mpi_init(ierror)
      print '(a)', 'a $b'
      call smpi_execute_flops(2d9)
      call mpi_finalize(ierror)
      end
""")
    for command in ["smpicxx", "it's $here.cpp", '-DWORDS="a $b"'], ["smpiff", "old.f"]:
        drop_in(*command, "-o", "other")
        result = drop_in("smpirun", "-np", 1, "-platform", "p.xml", "-analyze", "./other")
        assert (result.stdout, round(final_time(result), 3)) == ("a $b\n", 2)
