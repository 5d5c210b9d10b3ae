"""--slurm at sites with limits and several clusters, which stand-ins for Slurm's commands play."""

import os
import shutil

import pytest

from conftest import ROOT
from sweeps import SweepRig, rows_of


@pytest.fixture
def rig(build, tmp_path):
    (tmp_path / "bin").mkdir()
    for name in ["sbatch", "squeue", "scontrol", "scancel"]:
        (tmp_path / "bin" / name).symlink_to(ROOT / "tests" / "system" / "slurm_stand_in.sh")
    return SweepRig(tmp_path, shutil.copy(build("swept.c"), tmp_path))


def at_site(rig, *options, **site):
    path = f"{rig.folder / 'bin'}:{os.environ['PATH']}"
    return rig.sweep("--slurm", *options, env={**os.environ, "PATH": path, **site})


def test_a_limit_on_submitted_jobs_only_makes_the_arrays_smaller(rig):
    options = ["-n", "1,2,4,5,6,7,8"]
    table = rig.undisturbed(*options)
    result = at_site(rig, *options, SITE_LIMIT="2")
    assert (result.returncode, result.stdout) == (0, table), result.stderr
    assert rig.noted("start") == [1, 2, 4, 5, 6, 7, 8]


def test_a_sweep_waits_while_other_jobs_fill_the_limit(rig):
    (rig.folder / "other-jobs").write_text("a\nb\nc\n")
    result = at_site(rig, "-n", "2,4", SITE_LIMIT="1")
    assert result.returncode == 0 and "waiting for room" in result.stderr, result.stderr


def test_a_limit_that_lets_nothing_in_is_bad_input(rig):
    result = at_site(rig, "-n", "2,4", SITE_LIMIT="0")
    assert result.returncode == 2 and "MaxSubmit" in result.stderr


@pytest.mark.parametrize("options, site", [(["--sbatch=--clusters=far"], {}),
                                           (["--sbatch=-Mfar"], {}),
                                           ([], {"SBATCH_CLUSTERS": "far"}),
                                           ([], {"SITE_CLUSTER": "far"})])
def test_tasks_are_looked_for_on_their_own_cluster(rig, options, site):
    result = at_site(rig, "-n", 2, *options, **site)
    assert result.returncode == 0, result.stderr


def test_a_point_has_the_commands_variables_where_slurm_passes_none(rig):
    (local,) = rows_of(rig.sweep("-n", 2, "--results", "local",
                                 env={**os.environ, "SWEPT_SHARE": "64"}))
    assert rows_of(at_site(rig, "-n", 2, SWEPT_SHARE="64")) == [local]
    assert local["bytes"] == "1024"
