"""What each of the ways to state a speed does to a run and to a replay."""

import pytest

# One second of this machine on each rank, and as many flops as the argument says.
WORK = """#include <mpi.h>
#include <stdlib.h>
#include <tutti.h>
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  tutti_compute_real_seconds(1);
  tutti_compute_flops(atof(argv[1]));
  MPI_Finalize();
}"""


@pytest.fixture(scope="module")
def work(build, tmp_path_factory):
    source = tmp_path_factory.mktemp("speed") / "work.c"
    source.write_text(WORK)
    return build(source, mpi="tutti")


@pytest.mark.parametrize("options, seconds", [
    ("--set nodes.core_speed=2", 0.5),
    ("--set nodes.core_speed=2 --core-speed 5 --set scale.speed=0.5", 0.2),
    ("--set nodes.core_speed=2 --set nodes.node-1.core_speed=25%", 4),
    ("--set nodes.core_speed=2 --set nodes.speed=4Gf --cfg smpi/host-speed:1Gf", 0.25),
])
def test_the_factors_divide_this_machines_seconds(options, seconds, work, simulate):
    report = simulate(2, "--platform", "ethernet", "--ranks-per-host", 1, *options.split(),
                      work, 0).report
    assert report["simulated_s"] == pytest.approx(seconds, rel=1e-3)
    assert not report["notes"]


def test_a_speed_in_flops_never_does_nothing_in_silence(work, simulate):
    def run(flops):
        return simulate(1, "--platform", "ethernet", "--set", "nodes.speed=2Gf", work, flops).report

    idle, used = run(0), run(6e9)
    assert idle["simulated_s"] == pytest.approx(1, rel=1e-3)
    assert "nodes.speed had no effect" in idle["notes"][0] and "core_speed" in idle["notes"][0]
    assert used["simulated_s"] == pytest.approx(4, rel=1e-3)
    assert not used["notes"]
