"""A wrong program gets its status, its cause and its line; a right one gets no complaint."""

import re
import shutil
import signal
import subprocess

import pytest

from conftest import BIN, PROGRAMS, execute

SOURCES = sorted((PROGRAMS / "misuse").glob("*.c"))
HOSTS = ["fibers", "processes"]

# The status, and the words that the report must hold in any letter case.
MISTAKES = {
    "recv_recv": (3, "deadlock;MPI_Recv;cycle: rank 0 -> 1 -> 0"),
    "ssend_ssend": (3, "deadlock;MPI_Ssend"),
    "large_send_ring": (3, "deadlock;MPI_Send;0 -> 1 -> 2 -> 3 -> 0"),
    "wrong_tag": (3, "deadlock;MPI_Recv;rank 1;4712;near miss: rank 0 sent tag 4711"),
    "wrong_comm": (3, "deadlock;MPI_Recv;rank 1;near miss;MPI_Comm_dup"),
    "one_receive_too_many": (3, "deadlock;MPI_Waitall;rank 1"),
    "endless_probe": (3, "deadlock;MPI_Probe;rank 1"),
    "endless_test": (3, "MPI_Test;rank 1"),
    "endless_iprobe": (3, "MPI_Iprobe"),
    "skipped_collective": (3, "MPI_Barrier;rank 2"),
    "different_collectives": (3, "MPI_Bcast;MPI_Allreduce;rank 2"),
    "different_roots": (3, "MPI_Bcast;root;rank 2"),
    "different_ops": (3, "MPI_Allreduce;MPI_SUM;MPI_MAX;rank 2"),
    "different_counts": (3, "MPI_Bcast;rank 2"),
    "gather_total_count": (3, "MPI_Gather"),
    "short_buffer": (3, "trunc;MPI_Recv;rank 1"),
    "type_mismatch": (3, "MPI_INT;MPI_FLOAT;rank 1"),
    "invalid_rank": (3, "MPI_Send;rank 3"),
    "invalid_root": (3, "MPI_Bcast;root"),
    "negative_count": (3, "MPI_Send;count;-17;rank 1"),
    "send_to_any_tag": (3, "MPI_Send;tag;rank 1"),
    "null_buffer": (3, "MPI_Send;null;rank 1"),
    "same_buffer_twice": (3, "MPI_Allreduce;buf"),
    "bitwise_on_double": (3, "MPI_Allreduce;MPI_BAND;MPI_DOUBLE"),
    "uncommitted_type": (3, "MPI_Send;commit;rank 1"),
    "freed_comm": (3, "MPI_Send;communicator;rank 1"),
    "left_out_of_split": (3, "MPI_Barrier;MPI_COMM_NULL;rank 2"),
    "before_init": (3, "MPI_Comm_rank;MPI_Init"),
    "after_finalize": (3, "MPI_Send;MPI_Finalize;rank 1"),
    "missing_finalize": (3, "MPI_Finalize;rank 2"),
    "abort_7": (7, "MPI_Abort;rank 2"),
    "exit_5": (5, "exit;rank 2"),
    "failed_assert": (134, "rank 2"),
    "null_pointer": (139, "seg;rank 2"),
    "deep_recursion": (139, "stack;rank 2"),
    "huge_local_array": (139, "stack;rank 2"),
    "ring_in_reverse": (3, "rank 0 -> 3 -> 2 -> 1 -> 0;tag 9;'reversed'"),
    "lonely_ibarrier": (3, "MPI_Wait;MPI_Ibarrier;rank 2"),
    "different_types": (3, "MPI_Bcast;MPI_INT;MPI_FLOAT;rank 2"),
    "blocking_and_not": (3, "MPI_Barrier;MPI_Ibarrier"),
    "short_gatherv": (3, "MPI_Gatherv;rank 2 sends 4 bytes fewer than rank 1"),
    "swapped_members": (3, "type mismatch;rank 1"),
    "null_function": (139, "seg;rank 2"),
    "leaked_request": (0, "warning;leaked;MPI_Irecv;3 more"),
    "unreceived_message": (0, "warning;rank 3 never received;tag 12"),
    "aliased_gather": (0, "warning;MPI_Allgather;overlap"),
    "aliased_scatterv": (0, "warning;rank 2;overlap"),
    "false_no_precede": (0, "warning;MPI_MODE_NOPRECEDE"),
    "freed_without_fence": (0, "warning;MPI_Win_free;epoch is still open"),
    "finalized_with_lock": (0, "warning;MPI_Win_lock_all is still open"),
    "too_many_communicators": (0, "warning;2046 communicators"),
    "put_of_other_type": (3, "MPI_Put;MPI_INT;MPI_FLOAT"),
    "alltoallv_types": (3, "MPI_Alltoallv;MPI_INT;MPI_FLOAT;rank 2"),
    "alltoallw_types": (3, "MPI_Alltoallw;rank 1 does not send what rank 3 expects"),
    "gatherv_members_swapped": (3, "type;rank 3 does not send what rank 0 expects"),
    "neighbors_counts": (3, "MPI_Neighbor_allgather;counts"),
    "replaced_by_other_type": (3, "type mismatch;MPI_INT;MPI_FLOAT"),
    "short_bcast_with_errors_returned": (3, "MPI_Bcast;16 bytes;32 bytes"),
    "long_bcast_is_returned": (0, "warning;MPI_Bcast;counts"),
    "ops_differ_with_errors_returned": (3, "MPI_SUM;MPI_MAX"),
}

# The same for those that only --strict finds.
STRICT_MISTAKES = {
    "send_from_pending_receive": (0, "in use;MPI_Irecv;MPI_Send"),
    "strided_receives_meet": (0, "in use;MPI_Irecv"),
    "send_buffer_changed": (0, "send buffer was changed;MPI_Isend"),
    "persistent_receive_changed": (0, "receive buffer was changed;MPI_Start"),
    "result_of_collective_changed": (0, "receive buffer was changed;MPI_Iallgatherv"),
    "ready_partition_changed": (0, "send buffer was changed;MPI_Pready"),
    "sendrecv_overlaps": (0, "overlap;MPI_Sendrecv"),
    "gathered_blocks_overlap": (0, "overlap each other;MPI_Gatherv"),
    "count_beyond_memory": (3, "MPI_Send;65537 bytes;MPI_ERR_BUFFER"),
    "puts_between_fences": (0, "race for bytes 4 to 7 of rank 0;rank 2: MPI_Put;rank 3: MPI_Put"),
    "get_under_shared_lock": (0, "race;MPI_Accumulate;MPI_Get"),
    "get_after_local_flush": (0, "race;MPI_Put;MPI_Get"),
    "puts_in_one_exposure": (0, "race;MPI_Put"),
    "store_meets_get": (0, "races with a store;bytes 8 to 11 of rank 0"),
    "store_meets_put": (0, "races with a store;bytes 8 to 11 of rank 0"),
    "origin_buffer_changed": (0, "send buffer was changed;MPI_Put"),
    "put_of_unfinished_get": (0, "in use;MPI_Get;MPI_Put"),
    "false_no_put": (0, "MPI_MODE_NOPUT;MPI_Put"),
    "read_without_sync": (0, "race;'scratch';MPI_File_sync;MPI_File_write_at"),
    "written_buffer_changed": (0, "send buffer was changed;MPI_File_iwrite_at"),
    "leaked_objects": (0, "a communicator was;a group was;a datatype was;an op was;request was;"
                          "a window was;a file was"),
}


def marked_lines():
    """For each case, "file:line" of the faults from the end of the case before to its own end."""
    cases = {}
    for source in SOURCES:
        name, faults = None, []
        for number, line in enumerate(source.read_text().splitlines(), 1):
            if opening := re.match(r"CASE\((\w+)\)", line):
                name = opening[1]
            if "/* fault */" in line:
                faults.append(f"{source.name}:{number})")
            if line == "}" and name:
                cases[name], name, faults = faults, None, []
    return cases


FAULTS = marked_lines()
SOURCE_OF = {case: source.stem for source in SOURCES
             for case in re.findall(r"^CASE\((\w+)\)", source.read_text(), re.MULTILINE)}

# Their correct cases free all that they make, and rely on no buffering.
TIDY_SOURCES = {"buffers", "leaks", "pairs", "races"}


def names_a_fault(text, case):
    return any(place in text for place in FAULTS[case])


@pytest.fixture
def program(build):
    others = [source for source in SOURCES if source.name != "main.c"]
    return build("misuse/main.c", "-O0", *others)


@pytest.fixture(params=HOSTS)
def run(request, tutti, program, tmp_path):
    """run(case, *options), on each host."""
    return lambda case, *options: tutti("run", "-n", 4, "--quiet", "--ranks-as", request.param,
                                        *options, program, case, cwd=tmp_path)


@pytest.mark.parametrize("case", [*MISTAKES, *STRICT_MISTAKES])
def test_a_mistake_gets_its_status_cause_and_line(run, case):
    status, words = (MISTAKES | STRICT_MISTAKES)[case]
    strictly = ["--strict", "--compute", "none"] if case in STRICT_MISTAKES else []
    result = run(case, "--poll-limit", 0.1, *strictly)
    assert result.returncode == status, result.stderr
    assert [word for word in words.split(";") if word.lower() not in result.stderr.lower()] == []
    assert names_a_fault(result.stderr, case), result.stderr


@pytest.mark.parametrize("case", [case for case in FAULTS if case.startswith("ok_")])
def test_a_correct_program_raises_no_alarm(run, case):
    result = run(case)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("case", [case for case, source in SOURCE_OF.items()
                                  if case.startswith("ok_") and source in TIDY_SOURCES])
def test_a_tidy_program_raises_no_alarm_under_strict(run, case):
    result = run(case, "--strict")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("model", ["smpi", "native"])
@pytest.mark.parametrize("case", ["get_under_shared_lock", "store_meets_put"])
def test_accesses_under_locks_meet_in_either_model(tutti, program, model, case):
    result = tutti("run", "-n", 4, "--strict", "--model", model, "--compute", "none", program, case)
    assert names_a_fault(result.stderr, case), result.stderr


def test_a_deadlock_of_ten_thousand_ranks_fits_a_screen(tutti, program):
    result = tutti("run", "-n", 10000, "--quiet", program, "ring_in_reverse")
    assert result.returncode == 3
    assert "cycle: rank 0 -> 9999 -> 9998" in result.stderr and "10,000 ranks" in result.stderr
    assert len(result.stderr.splitlines()) <= 24


def test_polls_that_do_not_grow_are_caught_by_the_limit(tutti, program):
    result = tutti("run", "-n", 4, "--model", "native", "--poll-limit", 0.1, program,
                   "endless_test")
    assert result.returncode == 3
    assert "--poll-limit" in result.stderr and names_a_fault(result.stderr, "endless_test")


def test_a_poll_is_not_endless_while_its_partner_sleeps(tutti, program):
    result = tutti("run", "-n", 4, "--model", "native", "--poll-limit", 0.1, program,
                   "ok_test_poll")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("case", ["type_mismatch", "different_types", "gather_total_count"])
def test_a_mismatch_can_be_a_warning_or_nothing(run, case):
    warned = run(case, "--type-mismatch", "warning")
    assert warned.returncode == 0
    assert warned.stderr.startswith("tutti: warning:") and names_a_fault(warned.stderr, case)
    ignored = run(case, "--type-mismatch", "ignore")
    assert (ignored.returncode, ignored.stderr) == (0, "")


def test_the_drop_in_launcher_only_warns_of_types(program):
    result = execute(BIN.parent / "compat" / "bin" / "mpiexec", "-n", 4, program, "type_mismatch")
    assert result.returncode == 0 and "warning" in result.stderr


def test_strict_exposes_a_reliance_on_buffering(run):
    assert run("lucky_exchange").returncode == 0
    strict = run("lucky_exchange", "--strict")
    assert strict.returncode == 3 and names_a_fault(strict.stderr, "lucky_exchange")
    assert run("ok_uneven_sides", "--strict").returncode == 0


@pytest.mark.parametrize("model", ["smpi", "native"])
def test_a_seed_varies_wildcards_within_the_rules(simulate_on_both, program, model):
    """The program checks the rules. Its receives that were posted early must vary too."""
    orders = [simulate_on_both(4, "--model", model, "--seed", seed, program, "ok_race").stdout
              for seed in range(8)]
    assert len(set(orders)) > 4
    assert len({order[0] for order in orders}) > 1


def test_a_seed_leaves_a_program_without_wildcards_alone(simulate_once, program):
    plain, seeded = (simulate_once(4, *options, program, "ok_uneven_sides").report["simulated_s"]
                     for options in ([], ["--seed", 1]))
    assert plain == seeded


@pytest.mark.parametrize("host", HOSTS)
def test_a_spinning_rank_is_reported(program, host):
    command = [BIN / "tutti", "run", "-n", "4", "--ranks-as", host, "--spin-limit", "1", program,
               "spin_on_a_flag"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as spinning:
        try:
            assert "rank 2 has run for 1 s outside MPI" in spinning.stderr.readline()
            assert "at spin_on_a_flag (deadlocks.c:" in spinning.stderr.readline()
        finally:
            spinning.send_signal(signal.SIGKILL)


@pytest.mark.parametrize("host", HOSTS)
def test_fortran_gets_its_own_line(tutti, build, host):
    result = tutti("run", "-n", 1, "--ranks-as", host, build("misuse/lonely.f90"))
    assert result.returncode == 3 and "lonely.f90:5)" in result.stderr


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_gdb_stops_in_the_chosen_rank(program):
    result = execute("gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off",
                     "-iex", "set breakpoint pending on", "-iex", "set may-call-functions off",
                     "-ex", "run", "-ex", "break ok_race if (int) tutti_running_rank == 3",
                     "-ex", "continue",
                     "--args", BIN / "tutti", "run", "-n", 4, "--debug-rank", 1, program, "ok_race")
    if "Operation not permitted" in result.stderr:
        pytest.skip("this system lets nothing be traced")
    assert "SIGTRAP" in result.stdout and "ok_race (rank=3)" in result.stdout
