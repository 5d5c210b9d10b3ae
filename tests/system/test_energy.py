"""Joules, against a formula and against SimGrid's plugin."""

import re

import pytest

from conftest import execute
from sweeps import rows_of

PLATFORM = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="z" routing="Full">
  <host id="a" {}><prop id="wattage_per_state" value="{}"/></host>
  <host id="b" speed="1Gf"><prop id="wattage_per_state" value="7:9"/></host>
  <host id="unused" speed="1Gf"><prop id="wattage_per_state" value="1000:2000"/></host>
  <link id="l" bandwidth="1GBps" latency="0"/>
  <route src="a" dst="b"><link_ctn id="l"/></route>
  <route src="a" dst="unused"><link_ctn id="l"/></route>
  <route src="b" dst="unused"><link_ctn id="l"/></route>
</zone></platform>"""


@pytest.mark.parametrize("host, watts", [
    ('speed="1Gf" core="4"', "100:200"),
    ('speed="1Gf"', "100:120:200"),
    ('speed="2Gf,1Gf" core="3" pstate="1"', "100:120:200, 50:60.5:100")])
def test_joules_are_simgrids_and_carry_over_to_toml(tutti, simulate_once, build, tmp_path,
                                                    host, watts):
    (tmp_path / "p.xml").write_text(PLATFORM.format(host, watts))
    (tmp_path / "hosts").write_text("a\na\nb\n")
    (tmp_path / "p.toml").write_text(tutti("platform", "p.xml", "--toml", cwd=tmp_path).stdout)
    smpi = execute("smpirun", "-np", 3, "-platform", "p.xml", "-hostfile", "hosts",
                   "--cfg=plugin:host_energy", "--cfg=smpi/cpu-threshold:1",
                   build("loaded.c", mpi="smpi"), cwd=tmp_path)
    expected = float(re.search(r"used hosts: (\S+) Joules", smpi.stderr)[1])
    for platform in ["p.xml", "p.toml"]:
        result = simulate_once(3, "--platform", platform, "--hostfile", "hosts", build("loaded.c"),
                               cwd=tmp_path)
        assert result.report["joules"] == pytest.approx(expected, rel=1e-5)
        assert re.search(r"energy +[\d.]+ J", result.stderr)


def test_a_sweep_has_the_joules_of_each_point(tutti, build, tmp_path):
    result = tutti("sweep", "-n", 2, "--csv", "--compute", "none", "--platform", "ethernet",
                   "--set", "nodes.speed=1Gf", "--set", "nodes.cores=2", "--ranks-per-host", "1,2",
                   "--set", "nodes.idle_power=100W", "--set", "nodes.busy_power=0.3kW",
                   build("loaded.c"), cwd=tmp_path)
    # The run takes 4 s, and its 3 s of computation each add 100 W.
    assert [float(row["joules"]) for row in rows_of(result)] == pytest.approx([1100, 700], rel=1e-5)


@pytest.mark.parametrize("keys, complaint", [
    (["idle_power=100W"], "busy_power"),
    (["idle_power=100", "busy_power=1kW"], "unit"),
    (["idle_power=-1W", "busy_power=1kW"], "watts")])
def test_bad_figures_of_power_are_refused(tutti, keys, complaint):
    result = tutti("platform", "ethernet", *[word for key in keys
                                             for word in ["--set", "nodes." + key]])
    assert result.returncode == 2 and complaint in result.stderr


def test_a_platform_whose_wattage_cannot_be_read_still_runs(simulate_once, build, tmp_path):
    (tmp_path / "p.xml").write_text(PLATFORM.format('speed="1Gf,2Gf"', "100:200"))
    result = simulate_once(1, "--platform", tmp_path / "p.xml", build("loaded.c"))
    assert "joules" not in result.report and re.search(r"p\.xml:4.*2 speeds", result.stderr)
