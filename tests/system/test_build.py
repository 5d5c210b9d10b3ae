"""What lets Tutti build and run on other systems, and the rule that CI skips nothing."""

import os
import re
import shutil
import sys

import pytest

from conftest import BIN, ROOT, execute, output_of

LIBRARIES = ["libmpi.so", "libmpi_abi.so", "libmpifort.so", "libmpi.so.40",
             "libmpi_mpifh.so.40", "libtutti-dispatch.so", "libtutti-overlay.so"]
OF_THE_SYSTEM = ("libc.", "libm.", "ld-linux", "libgcc_s.", "libmpi.")


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_program_gets_no_other_libraries_with_tuttis(library):
    dynamic = output_of("readelf", "--dynamic", BIN.parent / "lib" / library)
    needed = re.findall(r"NEEDED.*\[(.*)\]", dynamic)
    assert needed and all(name.startswith(OF_THE_SYSTEM) for name in needed), needed


def test_packages_that_cannot_be_installed_are_named_and_the_build_goes_on(tmp_path):
    (tmp_path / "cat").symlink_to(shutil.which("cat"))
    result = execute(shutil.which("bash"), ROOT / "scripts" / "install-packages", "build",
                     env={"PATH": str(tmp_path)})
    assert result.returncode == 0 and "libfmt-dev" in result.stderr


@pytest.mark.parametrize("ci, status", [("true", 1), ("", 0)])
def test_a_skipped_test_fails_in_ci_alone(tmp_path, ci, status):
    shutil.copy(ROOT / "tests" / "system" / "conftest.py", tmp_path)
    (tmp_path / "test_skip.py").write_text("import pytest\ndef test_it(): pytest.skip('why')\n")
    result = execute(sys.executable, "-m", "pytest", tmp_path, env=os.environ | {"CI": ci})
    assert result.returncode == status, result.stdout
