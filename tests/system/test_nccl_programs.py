"""Programs for CUDA and NCCL, built against Tutti's own headers, on simulated GPUs."""

import csv
import os
import re

import pytest

from conftest import PROGRAMS, ROOT, output_of

H100 = ("--platform", "h100")
HOSTS = ("fibers", "processes")
LIB = ROOT / "build" / "lib"


@pytest.fixture(scope="module")
def gpu_program(build):
    return lambda name: build(f"gpus/{name}", "-nccl")


@pytest.fixture
def compile_c(tmp_path):
    """A program that is linked with these libraries, and with no MPI."""

    def compile_text(text, *libraries):
        (tmp_path / "main.c").write_text(text)
        output_of("cc", "-g", "-I", ROOT / "build/include/cuda", tmp_path / "main.c", "-o",
                  tmp_path / "main", f"-L{LIB}", f"-Wl,-rpath-link,{LIB}", *libraries)
        return tmp_path / "main"

    return compile_text


def line_of(name, text):
    lines = (PROGRAMS / "gpus" / name).read_text().splitlines()
    return f"{name}:{next(at for at, line in enumerate(lines, 1) if text in line)}"


@pytest.mark.parametrize("name", ["runtime", "one_gpu"])
def test_order_waits_and_error_codes_are_a_real_gpus(name, gpu_program, simulate_once):
    runs = [simulate_once(1, "--ranks-as", host, *H100, "--kernel", "busy=20ms",
                          gpu_program(f"{name}.c")) for host in ("fibers", "processes")]
    for run in runs:
        assert run.stdout == (PROGRAMS / "gpus" / f"{name}.txt").read_text()
    # Host functions have a real thread on processes, so the last digits may differ.
    assert runs[1].report["simulated_s"] == pytest.approx(runs[0].report["simulated_s"], abs=1e-6)


@pytest.mark.parametrize("ranks, gpus, count", [(1, 1, 7), (11, 1, 1001), (3, 4, 5001)])
def test_every_call_moves_the_right_data(ranks, gpus, count, gpu_program, simulate_on_both):
    result = simulate_on_both(ranks, *H100, "--ranks-per-host", 8 // gpus,
                              gpu_program("collectives.c"), gpus, count)
    assert result.stdout == "right\n"
    assert "warning" not in result.stderr


def test_the_user_chooses_the_algorithm(gpu_program, simulate, tutti):
    program = (*H100, gpu_program("collectives.c"), 1, 64)

    def allreduces(*options, **variables):
        result = simulate(4, *options, *program, env=os.environ | variables)
        assert result.stdout == "right\n"
        return {use["algorithm"] for use in result.report["collectives"]
                if use["collective"] == "allreduce"}

    assert "nccl_tree" in allreduces(NCCL_ALGO="allreduce:tree")
    assert allreduces("--algorithm", "allreduce=rabenseifner") == {"rabenseifner"}
    refused = tutti("run", "-n", 4, *program, env=os.environ | {"NCCL_ALGO": "tree"})
    assert refused.returncode == 2 and "NCCL_ALGO" in refused.stderr


@pytest.mark.parametrize("host", HOSTS)
def test_threads_drive_a_gpu_each_and_round_small_floats(host, gpu_program, simulate):
    result = simulate(1, *H100, "--ranks-as", host, gpu_program("threads.cpp"),
                      env=os.environ | {"CUDA_VISIBLE_DEVICES": "5, 2,7,x,1"})
    assert result.stdout == "3 GPUs, 0 and 0 wrong\n"


def test_a_platform_without_gpus_says_so(gpu_program, tutti):
    result = tutti("run", "-n", 1, gpu_program("threads.cpp"))
    assert result.returncode == 1 and "--platform h100" in result.stderr


def test_the_checks_of_nccl_tests_pass_only_on_right_results(gpu_program, simulate, tutti):
    program = gpu_program("checked.c")
    right = simulate(11, *H100, program)
    assert right.stdout.split() == ["0"] * 72
    assert not any(kernel["skipped"] for kernel in right.report["kernels"])
    assert "NOT REAL" not in right.stderr

    wrong = simulate(11, *H100, program, "spoil").stdout.split()
    assert len(wrong) == 72 and all(int(count) > 10 for count in wrong)

    folded = tutti("run", "-n", 2, *H100, "--fold-above", "1KiB", program)
    assert folded.returncode == 2 and "-c 0" in folded.stderr and folded.stdout == ""


@pytest.mark.parametrize("size", [8, 1 << 20, 1 << 30])
def test_times_are_those_of_bench(size, gpu_program, simulate, tutti):
    result = simulate(16, *H100, "--fold-above", "64KiB", gpu_program("timed.c"), size)
    bench = tutti("bench", "allreduce", "--gpus", "-n", 16, *H100, "--sizes", size, "--algorithm",
                  "selector:nccl", "--csv")
    [timed] = csv.DictReader(bench.stdout.splitlines())
    allreduce, copy = map(float, result.stdout.split())
    assert allreduce == pytest.approx(float(timed["seconds"]), rel=0.02)
    # PCIe 5 has 16 lanes of 4 GB/s.
    assert size / 64e9 < copy < size / 45e9 + 15e-6


@pytest.mark.parametrize("host", HOSTS)
def test_gpus_work_while_their_host_sleeps(host, gpu_program, simulate):
    program = (*H100, "--ranks-as", host, gpu_program("timed.c"), 1 << 16)
    awake, asleep = (float(simulate(4, *program, *more).stdout.split()[0])
                     for more in ([], ["overlap"]))
    assert asleep == pytest.approx(awake, rel=0.1)


@pytest.mark.parametrize("host", HOSTS)
def test_skipped_kernels_are_never_hidden(host, gpu_program, simulate, tutti):
    program = ("--ranks-as", host, *H100, gpu_program("timed.c"), 8, "overlap")
    result = simulate(2, "--quiet", "--kernel", "b*=3s", "--kernel", "bussy=1s", *program)
    assert result.report["kernels"] == [
        {"name": "busy", "launches": 2, "duration_s": 3, "skipped": True}]
    assert "NOT REAL" in result.stderr
    assert "'bussy' has given no kernel its time; did you mean 'busy'?" in result.stderr
    assert re.search(r"skipped kernel +busy, 2 launches of next to no time",
                     simulate(2, *program).stderr)
    for bad in ("busy", "=1s", "busy=soon"):
        refused = tutti("run", "-n", 2, "--kernel", bad, *program)
        assert refused.returncode == 2 and "--kernel" in refused.stderr


def at(text):
    return rf", at main \({line_of('mistakes.c', text)}\)"


MISTAKES = {
    "counts": ["disagree about the counts",
               "rank 1: ncclAllReduce with 200 ncclFloat32, ncclSum, in stream 1 of GPU 1"
               + at('"counts"'), "with 100 ncclFloat32"],
    "types": ["disagree about the type", "rank 1: ncclAllReduce with 100 ncclInt32"],
    "roots": ["disagree about the root", "root 1, in the default stream of GPU 1"],
    "order": ["call different collectives", "rank 1: ncclBcast .*" + at("early"),
              "ncclAllReduce .*" + at("in order")],
    "message": ["rank 1: ncclRecv with 200", "rank 0: ncclSend with 100"],
    "crossed": ["in different orders", "rank 1, GPU 1, stream 1: runs .*" + at("first"),
                "ranks 0, 2, 3, stream 1: has yet to start .*" + at("second"),
                "rank 1 queued it behind other work", "made by ncclCommSplit"],
    "absent": ["ranks 0, 2, 3, stream 1: runs .*" + at("without one"), "rank 1 did not call it"],
    "ungrouped": ["runs ncclSend .*" + at("alone"), "queued the receive behind other work"],
    "gone": ["rank 1 had ended", "runs ncclAllReduce"],
    "split": ["ncclCommSplit has not ended" + at("partly"), "rank 1 did not call it"],
}


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named_with_its_streams_and_lines(mistake, host, gpu_program, tutti):
    result = tutti("run", "-n", 4, *H100, "--ranks-as", host, gpu_program("mistakes.c"), mistake)
    assert result.returncode == 3
    for pattern in MISTAKES[mistake]:
        assert re.search(pattern, result.stderr), result.stderr


def test_a_hang_is_explained_to_a_program_that_polls(gpu_program, tutti):
    result = tutti("run", "-n", 2, *H100, "--poll-limit", "0.1s", gpu_program("mistakes.c"),
                   "polled")
    assert result.returncode == 3 and "in different orders" in result.stderr


def test_opposite_orders_in_two_streams_are_a_warning(gpu_program, simulate_on_both):
    program = (*H100, gpu_program("mistakes.c"))
    assert re.search(r"opposite orders.*(\n  rank \d: ncclAllReduce, at main.*){4}",
                     simulate_on_both(4, *program, "apart").stderr)
    assert "warning" not in simulate_on_both(4, *program, "alike").stderr


def test_an_abort_ends_a_hang(gpu_program, simulate_on_both):
    assert "warning" not in simulate_on_both(4, *H100, gpu_program("mistakes.c"), "aborted").stderr


def test_a_short_buffer_is_an_error(gpu_program, tutti):
    result = tutti("run", "-n", 2, *H100, gpu_program("mistakes.c"), "overrun")
    assert result.returncode == 4
    assert "needs 2097152 bytes, but its allocation ends after 1048576" in result.stderr


def test_cuda_12_has_its_own_layout_and_lacking_functions_say_so(compile_c, simulate):
    program = compile_c("""
        #include <stdio.h>
        int cudaGetDeviceProperties_v2(int *, int), cudaRuntimeGetVersion(int *);
        int cudaMallocArray(void), cudaStreamGetId_ptsz(void *, long *);
        int cudaStreamGetId(void *, long *);
        int main(void) {
          int p[260] = {[258] = 7}, version;
          long own, usual;
          cudaGetDeviceProperties_v2(p, 0), cudaRuntimeGetVersion(&version);
          cudaStreamGetId_ptsz(0, &own), cudaStreamGetId(0, &usual);
          printf("%d %d %d %d %d %d\\n", version / 1000, p[360 / 4], p[388 / 4], p[258],
                 own != usual, cudaMallocArray());
        }""", "-l:libcudart.so.12")
    result = simulate(1, *H100, program)
    assert result.stdout == "12 9 132 7 1 801\n"
    assert re.search(r"cudaMallocArray is not implemented.*\n.*main\.c", result.stderr)


def test_a_script_gets_the_libraries_with_gpus(compile_c, simulate):
    program = compile_c("""
        #include <cuda_runtime.h>
        int main(void) { int count = 0; cudaGetDeviceCount(&count); return count != 8; }
        """, "-lcudart")
    simulate(2, *H100, "--gpus", "sh", "-c", program)


def test_a_static_runtime_is_refused(compile_c, tutti):
    program = compile_c("""
        #include <dlfcn.h>
        #include <stdio.h>
        int main(void) {
          return !dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetExportTable")
                 && puts("cudaErrorLaunchFailure");
        }""", "-ldl")
    result = tutti("run", "-n", 1, *H100, program)
    assert result.returncode == 2 and "--cudart shared" in result.stderr
