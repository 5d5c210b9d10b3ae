"""The manual's example builds against an installed Tutti, and predicts what the commands do."""

import pytest

from conftest import ROOT, execute, output_of
from test_install import install

EXAMPLE = ROOT / "examples" / "library"
SETTING = ["--ranks-per-host", 1]


@pytest.fixture(scope="module")
def what_if(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    install(folder / "prefix")
    output_of("cmake", "-S", EXAMPLE, "-B", folder / "out", "-G", "Ninja",
              f"-DCMAKE_PREFIX_PATH={folder / 'prefix'}")
    output_of("cmake", "--build", folder / "out")
    return folder / "out" / "what_if"


def test_the_manual_shows_the_example():
    page = (ROOT / "docs" / "library.md").read_text()
    assert all((EXAMPLE / name).read_text() in page for name in ("what_if.cpp", "CMakeLists.txt"))


def test_the_library_agrees_with_the_commands(what_if, build, simulate, tutti, tmp_path):
    program = build("one_call.c"), "alltoall", 4096
    lines = output_of(what_if, *program, cwd=tmp_path).splitlines()
    seconds = {name: float(figure) for name, figure in map(str.split, lines[-3:])}
    for platform in ("ethernet", "infiniband"):
        run = simulate(16, "--platform", platform, *SETTING, *program)
        assert seconds[platform] == pytest.approx(run.report["simulated_s"], abs=2e-9)
    row = tutti("bench", "allreduce", "-n", 16, "--platform", "infiniband", *SETTING, "--algorithm",
                "ring", "--sizes", "1MiB", "--csv").stdout.splitlines()[-1]
    assert seconds["allreduce"] == pytest.approx(float(row.split(",")[-1]), rel=1e-4)


def test_bad_input_is_an_exception(what_if, tmp_path):
    result = execute(what_if, "no-such-program", cwd=tmp_path)
    assert result.returncode == 2 and "no summary" in result.stderr
